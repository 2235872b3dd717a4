"""A fitted model. Every output of the product is a small function of one."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Protocol

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise
from ..errors import DIV0, NA, VALUE, LsqError, counted, quoted
from ..solver.moments import Moments, moments, sum_of_squares
from ..solver.regression import Regression
from ..solver.sample import Sample


@dataclass(frozen=True)
class Fit:
    """A figure that the data or the model does not define is NaN."""

    model_name: str
    sample: Sample
    names: tuple[str, ...]
    coefficients: Decimals
    curve: Callable[[Floats], Floats]
    find_residuals: Callable[[], Floats]
    write_equation: Callable[[int], str]  # y's right-hand side, to so many digits
    regression: Regression | None  # None for a line that is not fitted by least squares
    is_linear: bool = False  # whether `regression` is the fit itself, and not its tangent
    has_constant: bool = True
    has_slopes: bool = True  # false for a typed curve, whose parameters are its author's own
    logs_x: bool = False
    logs_y: bool = False

    @property
    def rank(self) -> int:
        return self.regression.rank if self.regression else len(self.names)

    @property
    def df(self) -> int:
        return self.sample.n - self.rank

    @property
    def slopes(self) -> Decimals:
        self._require_slopes()
        return self.coefficients[self.has_constant :]

    @property
    def intercept(self) -> Decimal:
        self._require_slopes()
        intercept: Decimal = self.coefficients[0] if self.has_constant else ZERO
        return intercept

    def _require_slopes(self) -> None:
        if not self.has_slopes:
            raise LsqError(NA, "A typed curve has no slope or intercept: use LSQ_FIT.")

    @cached_property
    @precise
    def standard_errors(self) -> Decimals:
        if self.regression is None:
            return np.full(len(self.names), UNDEFINED)
        return self.in_own_units(self.regression.unit_errors * self.regression.sigma)

    @precise
    def in_own_units(self, errors: Decimals) -> Decimals:
        """The regression has ln a where the model has a, whose error is a times as large."""
        return np.array([errors[0] * self.coefficients[0], *errors[1:]]) if self.logs_y else errors

    @cached_property
    def moments(self) -> Moments:
        return moments(self.sample)

    @cached_property
    def residuals(self) -> Floats:
        if self.is_linear and self.regression and not self.regression.solution.sse:
            return np.zeros(self.sample.n)
        with np.errstate(all="ignore"):
            return self.find_residuals()

    @cached_property
    def sse(self) -> Decimal:
        """In y's own units, whatever the model, so that models compare."""
        if self.is_linear and self.regression and not self.logs_y:
            return self.regression.solution.sse
        return sum_of_squares(self.residuals, self.sample.weights)

    @property
    def sst(self) -> Decimal:
        if self.is_linear and self.regression and not self.logs_y:
            return self.regression.solution.sst
        return self.moments.ssyy

    def predict(self, x: Floats) -> Floats:
        """y at each new x, where `x[j]` is variable j. NaN where no double is the answer."""
        with np.errstate(all="ignore"):
            predictions = self.curve(x)
        is_beyond = np.isinf(predictions)
        if self.logs_y:
            is_beyond |= predictions == 0
        if self.logs_x:
            is_beyond |= (x <= 0).any(axis=0)
        return np.where(is_beyond, np.nan, predictions)


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def fit(self, sample: Sample) -> Fit: ...


def require_rows(sample: Sample, model: Model, needed: int) -> None:
    if sample.n < needed:
        raise LsqError(
            DIV0,
            f"This {model.name} fit needs at least {counted(needed, sample.numbering.noun)} "
            f"of numbers, and the data has {sample.n}.",
        )


def require_numbers(sample: Sample, model: Model) -> None:
    if sample.has_categories:
        raise LsqError(VALUE, f"The {model.name} model needs numbers for x, and x holds words.")


def require_one_x(sample: Sample, model: Model) -> None:
    if len(sample.x) > 1:
        terms = counted(len(sample.x), "term")
        raise LsqError(VALUE, f"The {model.name} model takes one x, and x makes {terms}.")


def never_varies(sample: Sample) -> LsqError:
    return LsqError(DIV0, f"{quoted(sample.names[0])} never varies, so there is no slope.")
