"""Curves that are a sum of terms, each times a coefficient."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise
from ..solver.design import Design
from ..solver.moments import deviance, sum_of_squares
from ..solver.regression import Regression
from ..solver.terms import Columns
from .curve import Anova, Curve, Role, Total


@dataclass(frozen=True)
class LinearCurve(Curve):
    """Any coefficients on the terms of a least-squares problem."""

    least_squares: Regression
    working: Decimals  # the coefficients of the working terms, which predict without cancellation
    # Takes the coefficients on the fit's scale, with the constant first, and how many digits.
    write: Callable[[Decimals, int], str]

    @property
    def regression(self) -> Regression:
        return self.least_squares

    @property
    def _design(self) -> Design:
        return self.least_squares.solution.design

    def predict(self, x: Floats) -> Floats:
        return self._design.predict(self.working, self.least_squares.variables(x))

    def _find_residuals(self) -> Floats:
        return self._design.in_y(self._design.working_residuals(self.working))

    @cached_property
    @precise
    def sse(self) -> Decimal:
        """That of least squares, plus a square for the step from it along each orthogonal term."""
        solution, design = self.least_squares.solution, self._design
        elimination, steps = solution.elimination, (self.working - solution.working).tolist()
        if not solution.sse or any(
            b for b, kept in zip(steps, elimination.is_kept, strict=True) if not kept
        ):
            return sum_of_squares(self.residuals, self.sample.weights)
        excess = ZERO
        for j in reversed(range(len(steps))):
            excess += elimination.pivots[j] * steps[j] * steps[j]
            for i, share in enumerate(elimination.auxiliary_coefficients[j]):
                steps[i] += share * steps[j]
        return solution.sse + excess * design.response.unit**2 / Decimal(design.weight_scale)

    @property
    def total(self) -> Total:
        return self._total_on_scale

    @property
    def _total_on_scale(self) -> Total:
        return Total(self.least_squares.solution.sst, self.sample.n - self._design.has_constant)

    def equation(self, digits: int) -> str:
        return self.write(self.coefficients, digits)

    @property
    def roles(self) -> tuple[Role, ...]:
        intercepts = (Role.INTERCEPT,) * self._design.has_constant
        return intercepts + (Role.SLOPE,) * (len(self.names) - len(intercepts))

    @property
    def x_floor(self) -> float:
        return 0.0 if self._design.terms.are_logarithms else -np.inf

    @property
    def falls(self) -> bool:
        return bool(self.coefficients[-1] < 0)

    @property
    def variance_inflation(self) -> Floats:
        first, factors = int(self._design.has_constant), np.full(len(self.names), np.nan)
        slopes = np.flatnonzero(self.least_squares.solution.kept[1:]) + first
        # The inverse of the coefficients' correlation matrix has the factors on its diagonal.
        inverse = np.linalg.inv(self.least_squares.unit_loadings[slopes, first:])
        factors[slopes] = np.vecdot(inverse.T, inverse.T)
        return factors

    @precise
    def with_coefficients(self, coefficients: Decimals) -> "LinearCurve":
        """Another curve on the terms of the "linear" model: a constant, then each x."""
        terms, y_axis = self._design.terms, self._design.response
        assert isinstance(terms, Columns)
        known = np.array([ZERO if b.is_nan() else b for b in coefficients])
        known[0] -= y_axis.origin
        working = terms.to_working_units(known) / y_axis.unit
        return LinearCurve(
            self.sample, self.names, coefficients, self.least_squares, working, self.write
        )


class LeastSquaresCurve(LinearCurve):
    """The solver's own answer, whose sums of squares are known exactly and give an F test."""

    def _find_residuals(self) -> Floats:
        return self.least_squares.residuals()

    def equation(self, digits: int) -> str:
        return self.write(self.least_squares.solution.coefficients, digits)

    def open_terms(self, x: Floats) -> Floats | None:
        if not self._design.has_constant:
            return None
        orthonormal = self.least_squares.orthonormal_at(self.least_squares.variables(x))
        return np.asarray(orthonormal[1:] / orthonormal[0])  # so that each is about 1 in size

    @property
    def sse(self) -> Decimal:
        return self.least_squares.solution.sse

    @property
    @precise
    def anova(self) -> Anova:
        total, sse = self._total_on_scale, self.least_squares.solution.sse
        df = total.df - self.least_squares.df
        mean_square = max(total.sum_of_squares - sse, ZERO) / df if df else UNDEFINED
        return Anova("ANOVA", total, sse, df, mean_square)

    @property
    def deviance(self) -> float:
        return deviance(self.sse, self.sample)


class LogLinearCurve(LeastSquaresCurve):
    """Least squares on ln y. The solver's sums are of ln y, so those of y must be found anew."""

    @cached_property
    def sse(self) -> Decimal:
        return sum_of_squares(self.residuals, self.sample.weights)

    @property
    def total(self) -> Total:
        return self._total_about_mean
