"""A formula, its bounds and the rows that it is to fit, as the searches see them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...arithmetic.decimals import Floats
from ...budget import Budget, budget_for_a_fit
from ...solver.sample import Sample
from ...solver.scaling import scale_to_one
from ..formula import Formula, Mask
from .rows import bin_starts, pooled, sorted_rows, spread_rows

_OVERHEAD = 600  # a call to numpy costs as much as this many rows
LONG, _BINS = 5000, 2000  # rows
_WIDE_GAP = 0.2  # of the span of x
_ROUNDING = 1e-27  # of the SSE, for each row


@dataclass(frozen=True)
class Domain:
    """Where each parameter may lie. It may end on a bound, but a positive one never reaches 0."""

    lower: Floats
    upper: Floats
    is_positive: Mask

    @cached_property
    def is_bounded(self) -> Mask:
        return np.asarray(np.isfinite(self.lower) | np.isfinite(self.upper))

    @cached_property
    def has_bounds(self) -> bool:
        return bool(self.is_bounded.any())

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


class Minimum(NamedTuple):
    parameters: Floats
    sse: float
    variance_factors: Floats | None = None  # the diagonal of (JᵀJ)⁻¹, where it is sharp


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
        """So many rows, or up to about twice that if x is uneven. Each weighs for those near it."""
        if self.n <= most:
            return self
        if most not in self._thinned:
            scale = self.factors.max()
            factors = self.factors / scale if self.factors.min() < scale else None
            rows, weights = spread_rows(self.x[0], factors, most)
            x, factors = np.take(self.x, rows, axis=1), np.sqrt(weights / weights.max()) * scale
            self._thinned[most] = replace(self, x=x, y=self.y[rows], factors=factors)
        return self._thinned[most]

    @cached_property
    def _thinned(self) -> dict[int, Self]:
        return {}

    def condensed(self, most: int) -> Self:
        """About so many rows, with nearly the same minimum where neighbours can be averaged."""
        return self.in_bins(most) if self.n > most and self.can_pool else self.thinned(most)

    def in_bins(self, most: int) -> Self:
        scale = self.factors.max()
        weights = np.square(self.factors / scale)
        x, y, weights = pooled(self.x[0], self.y, weights, bin_starts(self.x[0], most))
        return replace(self, x=x[None], y=y, factors=np.sqrt(weights) * scale)

    @cached_property
    def binned(self) -> Self | None:
        """Long data in bins, whose minimum is a small part of a standard error from its own."""
        if self.n <= LONG or not self.can_pool:
            return None
        binned = self.condensed(_BINS)
        return binned if binned.n >= len(self.formula.keys) else None

    @property
    def can_pool(self) -> bool:
        return len(self.x) == 1 and not self.formula.is_rugged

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
    def has_wide_gap(self) -> bool:
        x = self.x[0]
        return bool(np.diff(x).max(initial=0) > _WIDE_GAP * (x[-1] - x[0]))

    @cached_property
    def total_sum_of_squares(self) -> float:
        weights = np.square(self.factors / self.factors.max())
        mean = self.y @ weights / weights.sum()
        return float(np.square((self.y - mean) * self.factors).sum())

    @property
    def sse_of_rounding(self) -> float:
        """Two SSEs that differ by less than this cannot be told apart."""
        return self.n * _ROUNDING

    @cached_property
    def _work_to_start_and_of_each(self) -> tuple[float, float]:
        parameters = len(self.formula.keys)
        operations = self.formula.operations + parameters
        return (operations + 12) * _OVERHEAD, (self.n + 10) * (operations + parameters**2 / 6)

    def work(self, count: int = 1) -> float:
        """Of so many Jacobians, and of the linear algebra that a step does with each."""
        to_start, of_each = self._work_to_start_and_of_each
        return to_start + count * of_each

    def residuals(self, parameters: Floats) -> Floats:
        self.budget.spend(self.work(parameters.size // parameters.shape[-1]) / 3)
        return self._from_curve(self.formula.at(parameters, self.x))

    def with_jacobian(
        self, parameters: Floats, wanted: Mask | None = None
    ) -> tuple[Floats, Floats]:
        self.budget.spend(self.work(parameters.size // parameters.shape[-1]))
        curve, rows = self.formula.with_jacobian(parameters, self.x, wanted)
        rows *= self.factors
        return self._from_curve(curve), rows

    def _from_curve(self, curve: Floats) -> Floats:
        curve -= self.y
        curve *= self.factors
        return curve

    def second_order_term(self, parameters: Floats, steps: Floats) -> Floats:
        """Σ r·∇²r, the part of the Hessian that Gauss–Newton leaves out, by differences."""
        bent = np.flatnonzero(~self.formula.is_linear)
        moved = (parameters + np.diag(steps))[bent]
        residuals, rows = self.with_jacobian(np.vstack([parameters, moved]))
        changes = (rows[1:] - rows[0]) @ residuals[0]
        changes /= (moved - parameters).sum(axis=1, keepdims=True)
        term = np.zeros((len(parameters), len(parameters)))
        term[bent], term[:, bent] = changes, changes.T
        return term

    def sse(self, parameters: Floats) -> Floats:
        return sums_of_squares(self.residuals(parameters))

    def ceiling(self, parameters: Floats) -> float:
        residuals, rows = self.with_jacobian(parameters)
        noise = rounding(parameters, lengths_of(rows), self.n)
        return ceiling(float(sums_of_squares(residuals)), noise, self.n)


def lengths_of(rows: Floats) -> Floats:
    """Safe from overflow."""
    peaks = np.abs(rows).max(axis=1, initial=1e-300)
    return np.asarray(peaks * np.linalg.norm(rows / peaks[:, None], axis=1))


def rounding(parameters: Floats, lengths: Floats, n: int) -> float:
    """The length of the rounding errors in n residuals, from those of the Jacobian's rows."""
    return 1e-15 * (math.sqrt(n) + float(np.abs(parameters) @ lengths))


def ceiling(sse: float, noise: float, n: int) -> float:
    """The highest SSE that rounding errors of that length could confuse with this one."""
    root = (
        math.sqrt(sse) * (1 + 1e-10) + (noise if noise < np.inf else 0) + math.sqrt(n * _ROUNDING)
    )
    return root * root


def sums_of_squares(residuals: Floats) -> Floats:
    """Infinite where the curve cannot be worked out."""
    sums: Floats = np.fmin(np.vecdot(residuals, residuals), np.inf)
    return sums
