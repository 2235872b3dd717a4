"""The first part of a fit: the fitted function of x, and all that follows from it alone."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, precise
from ..solver.moments import Moments, moments, spread_of_y, sum_of_squares
from ..solver.regression import Regression
from ..solver.sample import Sample


class Role(Enum):
    """What a coefficient is to LSQ_INTERCEPT and LSQ_SLOPE."""

    INTERCEPT = auto()  # or the factor a of a·e^(bx)
    SLOPE = auto()
    OTHER = auto()


class Total(NamedTuple):
    """The variation in y that there is to explain."""

    sum_of_squares: Decimal
    df: int


class Anova(NamedTuple):
    title: str
    total: Total
    sse: Decimal
    regression_df: int | Decimal
    regression_mean_square: Decimal = UNDEFINED  # defined only where the F test holds


@dataclass(frozen=True)
class Curve(ABC):
    """A new kind of curve needs only the abstract members. The rest is right for any curve.

    An override may give a figure more exactly, or define one that is NaN here.
    """

    sample: Sample
    names: tuple[str, ...]
    coefficients: Decimals  # NaN for a term that was dropped

    @abstractmethod
    def predict(self, x: Floats) -> Floats:
        """y at each new x, where `x[j]` is variable j."""

    @abstractmethod
    def equation(self, digits: int) -> str:
        """The right-hand side of y = …, as a cell would take it."""

    @property
    @abstractmethod
    def regression(self) -> Regression:
        """Least squares on the curve's terms, or on its Jacobian if it is nonlinear.

        The rank and the residual tests come from this, however the curve itself was fitted.
        """

    @property
    def roles(self) -> tuple[Role, ...]:
        return (Role.OTHER,) * len(self.names)

    def open_terms(self, x: Floats) -> Floats | None:
        """Its terms at each x, for a fit that adds others to them and to a constant.

        None unless plain least squares on those would give this curve.
        """
        return None

    @property
    def is_partly_determined(self) -> bool:
        """Whether the NaN coefficients are ones that the data leaves open, as the notes say."""
        return False

    @property
    def is_one_of_many(self) -> bool:
        """Whether curves that fit as well differ from it within the range of the data."""
        return False

    @property
    def x_floor(self) -> float:
        """Every x must be above this: −∞, 0, or the double just under 0."""
        return -np.inf

    @property
    def falls(self) -> bool:
        """Whether it is lower at the greatest x than at the least. For one x."""
        x = self.sample.x
        with np.errstate(all="ignore"):
            first, last = self.predict(x[:, [x[0].argmin(), x[0].argmax()]])
        return bool(last < first)

    @cached_property
    def moments(self) -> Moments:
        return moments(self.sample)

    @cached_property
    def residuals(self) -> Floats:
        with np.errstate(all="ignore"):
            return self._find_residuals()

    def _find_residuals(self) -> Floats:
        return self.sample.y - self.predict(self.sample.x)

    @cached_property
    def sse(self) -> Decimal:
        return sum_of_squares(self.residuals, self.sample.weights)

    @cached_property
    def _total_about_mean(self) -> Total:
        return Total(spread_of_y(self.sample), self.sample.n - 1)

    @property
    def total(self) -> Total:
        """What R² measures the SSE against."""
        return self._total_about_mean

    @property
    def effective_rank(self) -> int | Decimal:
        """The degrees of freedom that the curve uses, which a penalty makes fewer than its rank."""
        return self.regression.rank

    @property
    @precise
    def anova(self) -> Anova:
        return Anova("ANOVA", self.total, self.sse, self.effective_rank - 1)

    @property
    def deviance(self) -> float:
        """−2 times the log-likelihood, for a curve that maximises one."""
        return np.nan

    @property
    def variance_inflation(self) -> Floats:
        """Each coefficient's variance inflation factor (VIF)."""
        return np.full(len(self.names), np.nan)
