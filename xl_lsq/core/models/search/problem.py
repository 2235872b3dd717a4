"""A formula, its bounds and the rows that it is to fit, as the searches see them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...budget import Budget, budget_for_a_fit
from ...solver.sample import Sample
from ...solver.scaling import scale_to_one
from ..formula import Formula, Mask

_OVERHEAD = 600  # a call to numpy costs as much as this many rows


class Domain(NamedTuple):
    """Where each parameter may lie. It may end on a bound, but a positive one never reaches 0."""

    lower: Floats
    upper: Floats
    is_positive: Mask

    @property
    def is_bounded(self) -> Mask:
        return np.asarray(np.isfinite(self.lower) | np.isfinite(self.upper))

    def clipped(self, parameters: Floats) -> Floats:
        return np.minimum(np.maximum(parameters, self.lower), self.upper)

    def on_bound(self, parameters: Floats) -> Mask:
        return np.asarray((parameters == self.lower) | (parameters == self.upper))

    def pressed(self, parameters: Floats, gradient: Floats) -> Mask:
        """The active set: those on a bound, beyond which the SSE would fall."""
        return np.asarray(
            (parameters <= self.lower) & (gradient >= 0)
            | (parameters >= self.upper) & (gradient <= 0)
        )

    def holds(self, parameters: Floats) -> Mask:
        is_inside = (parameters >= self.lower) & (parameters <= self.upper)
        return np.asarray((is_inside & ((parameters > 0) | ~self.is_positive)).all(axis=-1))


def sorted_rows(sample: Sample) -> NDArray[np.intp]:
    """An order of the rows that does not depend on the order they came in."""
    order = np.argsort(sample.x[0])
    if np.diff(sample.x[0, order]).all():
        return order
    weights = () if sample.weights is None else (sample.weights,)
    return np.lexsort((*weights, sample.y, *sample.x[::-1]))


def spread_rows(n: int, count: int) -> NDArray[np.intp]:
    """The ends, and a row from each of equal stretches. Even steps would alias a wave."""
    offsets = np.random.default_rng(0).random(count - 2)
    edges = np.linspace(1, n - 1, count - 1).astype(np.intp)
    return np.concatenate([[0], edges[:-1] + (offsets * np.diff(edges)).astype(np.intp), [n - 1]])


@dataclass(frozen=True)
class Problem:
    """Residuals are ŷ − y, weighted, on a scale where y is about one."""

    formula: Formula
    domain: Domain
    x: Floats
    y: Floats
    factors: Floats
    budget: Budget

    @classmethod
    def of(cls, formula: Formula, domain: Domain, sample: Sample) -> Self:
        order = sorted_rows(sample)
        x, y = np.take(sample.x, order, axis=1), sample.y[order]
        factors = np.ones(sample.n) if sample.weights is None else np.sqrt(sample.weights[order])
        factors /= factors.max()
        factors *= scale_to_one(np.abs(y * factors).max())
        return cls(formula, domain, x, y, factors, budget_for_a_fit(sample.n))

    @property
    def n(self) -> int:
        return len(self.y)

    def thinned(self, most: int) -> Self:
        if self.n <= most:
            return self
        rows = spread_rows(self.n, most)
        x = np.take(self.x, rows, axis=1)
        return replace(self, x=x, y=self.y[rows], factors=self.factors[rows])

    @cached_property
    def is_solved_for(self) -> Mask:
        """The parameters that variable projection takes out of the search."""
        return self.formula.is_linear & ~self.domain.is_bounded

    @cached_property
    def closest_pair(self) -> Floats:
        """The two different x that are nearest to each other."""
        gaps = np.diff(self.x[0], append=np.inf)
        first = int(np.where(gaps > 0, gaps, np.inf).argmin())
        return self.x[:, first : first + 2]

    @cached_property
    def total_sum_of_squares(self) -> float:
        mean = np.average(self.y, weights=np.square(self.factors / self.factors.max()))
        return float(np.square((self.y - mean) * self.factors).sum())

    @property
    def sse_of_rounding(self) -> float:
        """Two SSEs that differ by less than this cannot be told apart."""
        return self.n * 1e-27

    def work(self, count: int = 1) -> float:
        """Of so many Jacobians, and of the linear algebra that a step does with each."""
        parameters = len(self.formula.keys)
        operations = self.formula.operations + parameters
        return (operations + 12) * _OVERHEAD + count * (self.n + 10) * (
            operations + parameters**2 / 6
        )

    def residuals(self, parameters: Floats) -> Floats:
        self.budget.spend(self.work(parameters.size // parameters.shape[-1]) / 3)
        return (self.formula.at(parameters, self.x) - self.y) * self.factors

    def with_jacobian(self, parameters: Floats) -> tuple[Floats, Floats]:
        self.budget.spend(self.work(parameters.size // parameters.shape[-1]))
        curve, rows = self.formula.with_jacobian(parameters, self.x)
        rows *= self.factors
        return (curve - self.y) * self.factors, rows

    def sse(self, parameters: Floats) -> Floats:
        return sums_of_squares(self.residuals(parameters))

    def ceiling(self, parameters: Floats) -> float:
        """The highest SSE that rounding could confuse with the SSE at those parameters."""
        residuals, rows = self.with_jacobian(parameters)
        noise = rounding(parameters, rows)
        noise = (noise if noise < np.inf else 0) + self.sse_of_rounding**0.5
        return float(np.square(np.sqrt(sums_of_squares(residuals)) * (1 + 1e-10) + noise))


def rounding(parameters: Floats, rows: Floats) -> float:
    """The length of the rounding errors in the residuals, where terms may cancel."""
    return 1e-15 * float(np.linalg.norm(1 + np.abs(parameters) @ np.abs(rows)))


def sums_of_squares(residuals: Floats) -> Floats:
    """Infinite where the curve cannot be worked out."""
    sums = np.vecdot(residuals, residuals)
    return np.where(np.isnan(sums), np.inf, sums)
