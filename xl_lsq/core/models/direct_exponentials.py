"""a·e^(bx) and a·x^b, by least squares in y itself and not in ln y."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, decimals, precise
from ..errors import NUM, LsqError
from ..solver.regression import Regression
from ..solver.sample import Sample
from ..solver.terms import Columns
from .curve import Curve, Role
from .equations import monomial_text, variable_names
from .exponential_start import exponential_start
from .fit import Fit, require_numbers, require_rows, require_size
from .linear import LINEAR, LOG
from .nonlinear import NonlinearCurve, NonlinearModel
from .parameters import MAX_PARAMETERS
from .scales import LOG_SCALE
from .uncertainty import LeastSquaresInference


@dataclass(frozen=True)
class _Standardiser:
    """Shifts and scales each x, or ln x, so that dates neither overflow nor tie a to b."""

    terms: Columns
    kept: NDArray[np.bool_]  # the x columns that the others do not explain
    origins: Floats
    half_ranges: Floats

    @classmethod
    def of(cls, values: Floats, terms: Columns, kept: NDArray[np.bool_]) -> "_Standardiser":
        lowest, highest = values.min(axis=1), values.max(axis=1)
        return cls(terms, kept, lowest / 2 + highest / 2, highest / 2 - lowest / 2)

    @np.errstate(all="ignore")
    def __call__(self, x: Floats) -> Floats:
        return self.scaled(_working_values(self.terms, x)[self.kept])

    def scaled(self, values: Floats) -> Floats:
        return np.asarray((values - self.origins[:, None]) / self.half_ranges[:, None])

    @precise
    def as_lines(self) -> Decimals:
        """A column for each standardised x: its constant, then its slope on each of the user's."""
        widths = decimals(self.half_ranges)
        lines = np.full((len(self.kept) + 1, len(widths)), ZERO)
        lines[0] = decimals(-self.origins) / widths
        lines[1 + np.flatnonzero(self.kept), np.arange(len(widths))] = 1 / widths
        return self.terms.to_users_units(lines)


def _working_values(terms: Columns, x: Floats) -> Floats:
    return np.array([high for high, _ in terms.of_any(x)])


@dataclass(frozen=True)
class _Exponential(Curve):
    """A curve in the standardised x, with its coefficients restated for the user's."""

    inner: NonlinearCurve
    standardised: _Standardiser
    exponent: Decimals  # ln|a|, then each b
    derivatives: Decimals  # of each coefficient (a row), by those of the inner regression

    def predict(self, x: Floats) -> Floats:
        return self.inner.predict(self.standardised(x))

    def _find_residuals(self) -> Floats:
        return self.inner.residuals

    def equation(self, digits: int) -> str:
        monomials = [(), *((j,) for j in range(len(self.sample.x)))]
        return monomial_text(
            zip(monomials, self.exponent, strict=True),
            self.sample.x,
            digits,
            logs_x=self.standardised.terms.are_logarithms,
            logs_y=True,
            sign=int(Decimal(1).copy_sign(self.coefficients[0])),
        )

    def _jacobian(self, x: Floats) -> Floats:
        return self.inner.jacobian(self.standardised(x))

    @cached_property
    def regression(self) -> Regression:
        return Regression(self.inner.regression.solution, self._jacobian, self.derivatives)

    @property
    def roles(self) -> tuple[Role, ...]:
        return (Role.INTERCEPT, *[Role.SLOPE] * len(self.sample.x))

    @property
    def x_floor(self) -> float:
        return 0.0 if self.standardised.terms.are_logarithms else -np.inf

    @property
    def deviance(self) -> float:
        return self.inner.deviance


@dataclass(frozen=True)
class DirectExponential:
    name: str
    logs_x: bool = False

    @precise
    def fit(self, sample: Sample) -> Fit:
        if self.logs_x:
            require_numbers(sample, self)
        require_rows(sample, self, len(sample.x) + 1)
        require_size(sample, self, most_figures=8_000_000, most_terms=MAX_PARAMETERS - 1)
        line = replace(LOG if self.logs_x else LINEAR, name=self.name).curve(sample)
        terms, kept = line.regression.solution.design.terms, line.regression.solution.kept[1:]
        assert isinstance(terms, Columns)
        if not kept.any():
            raise LsqError(NUM, f"No x varies, so the {self.name} model has nothing to fit.")
        values = _working_values(terms, sample.x)[kept]
        standardised = _Standardiser.of(values, terms, kept)
        height, rates, top = exponential_start(sample.with_x(standardised.scaled(values)))
        # Anywhere else, a steep curve could be too small for a float.
        standardised = replace(standardised, origins=values[:, top].copy())
        inner = _exponential(height, rates).curve(sample.with_x(standardised.scaled(values)))

        lines, factor = standardised.as_lines(), inner.coefficients[0]
        exponent = lines @ inner.coefficients[1:]
        coefficients = LOG_SCALE.coefficients_in_y(exponent)
        # The inner regression's coefficients are an unused constant, its factor, and its rates.
        derivatives = np.hstack([np.full((len(exponent), 2), ZERO), lines])
        derivatives[0, 1] = coefficients[0]
        coefficients[0] *= factor
        derivatives[0, 2:] *= coefficients[0]
        coefficients[1:][~kept] = derivatives[1:][~kept] = UNDEFINED
        exponent[0] += abs(factor).ln()
        names = ("Factor", *line.names[1:])
        curve = _Exponential(
            sample, names, coefficients, inner, standardised, exponent, derivatives
        )
        return Fit(self.name, curve, LeastSquaresInference(curve))


def _exponential(factor: float, rates: Floats) -> NonlinearModel:
    """a·EXP(b1·x1 + …), with those starting values."""
    names = variable_names(len(rates))
    start = [("a", factor), *zip([f"b{name}" for name in names], rates.tolist(), strict=True)]
    return NonlinearModel.typed(f"a*EXP({'+'.join(f'b{name}*{name}' for name in names)})", start)
