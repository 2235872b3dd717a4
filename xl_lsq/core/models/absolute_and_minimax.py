"""Lines of least absolute deviations (L1) and of least maximum deviation (minimax, L∞)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import Decimals, Floats, precise
from ..errors import NUM, LsqError
from ..solver.sample import Sample
from .absolute_plane import absolute_plane
from .curve import Curve
from .fit import Fit, pay_for_a_search, require_size
from .linear import LINEAR, least_squares_line

_MOST_CUTS = 200


class _Probe(NamedTuple):
    """The best line that has a given slope."""

    slope: float
    cost: float
    gradient: float  # the cost's derivative by the slope
    anchors: tuple[int, ...]  # the line passes midway between these points


def _absolute(x: Floats, y: Floats, weights: Floats | None, slope: float) -> _Probe:
    offsets, half = y - slope * x, (len(y) - 1) // 2
    if weights is None:
        order, weights = np.argpartition(offsets, half), np.ones(len(y))
    else:
        order = np.argsort(offsets)
        totals = np.cumsum(weights[order])
        half = int(np.searchsorted(totals, totals[-1] / 2))
    signed_weights, median = weights.copy(), int(order[half])
    signed_weights[order[:half]] *= -1
    return _Probe(
        slope,
        signed_weights @ (offsets - offsets[median]),
        signed_weights @ (x[median] - x),
        (median,),
    )


def _largest(x: Floats, y: Floats, weights: Floats | None, slope: float) -> _Probe:
    """Weights stand for repeated rows, which change nothing here."""
    offsets = y - slope * x
    top, bottom = int(offsets.argmax()), int(offsets.argmin())
    return _Probe(slope, offsets[top] - offsets[bottom], x[bottom] - x[top], (top, bottom))


def _lowest(probe: Callable[[float], _Probe]) -> _Probe:
    """The minimum of a convex, piecewise linear cost, by Kelley's cutting planes."""
    best = left = right = probe(0.0)
    step = 2.0**-10
    for _ in range(_MOST_CUTS):
        if left.gradient > 0:
            slope, step = left.slope - step, step * 8
        elif right.gradient < 0:
            slope, step = right.slope + step, step * 8
        elif not best.gradient:
            return best
        else:
            gap = left.cost - right.cost + right.gradient * (right.slope - left.slope)
            slope = left.slope + gap / (right.gradient - left.gradient)
            if not left.slope < slope < right.slope:
                return min(left, right, key=lambda end: end.cost)
        best = probe(slope)
        if best.gradient < 0:
            left, right = best, best if right.gradient < 0 else right
        else:
            left, right = best if left.gradient > 0 else left, best
    raise LsqError(NUM, "The search for the best line did not converge.")


@dataclass(frozen=True)
class PiecewiseLinearCost:
    """The least such cost is at a kink, where the line is parallel to one through two points."""

    name: str
    probe: Callable[[Floats, Floats, Floats | None, float], _Probe]

    def fit(self, sample: Sample) -> Fit:
        start = least_squares_line(sample, self)
        pay_for_a_search(sample)
        coefficients = self._best_line(start) if start.sse else start.coefficients
        return Fit.without_inference(self.name, start.with_coefficients(coefficients))

    @precise
    def _best_line(self, start: Curve) -> Decimals:
        sample = start.sample
        # Fit the least-squares residuals, scaled to ±1: the same problem, with no cancellation.
        x, y = sample.x[0], sample.y
        with np.errstate(all="ignore"):
            across, up = x / 2 - x[0] / 2, start.residuals
            across, up = across / np.abs(across).max(), up / np.abs(up).max()
            weights = None if sample.weights is None else sample.weights / sample.weights.max()
            best = _lowest(partial(self.probe, across, up, weights))
            gaps = [np.abs((up - up[i]) / (across - across[i]) - best.slope) for i in best.anchors]
            which, j = divmod(int(np.fmin(np.concatenate(gaps), np.inf).argmin()), sample.n)
            i = best.anchors[which]
            kink = self.probe(across, up, weights, (up[j] - up[i]) / (across[j] - across[i]))
        slope = (Decimal(y[j]) - Decimal(y[i])) / (Decimal(x[j]) - Decimal(x[i]))
        offsets = [Decimal(y[k]) - slope * Decimal(x[k]) for k in kink.anchors]
        return np.array([sum(offsets, Decimal()) / len(offsets), slope])


class _LeastAbsolute(PiecewiseLinearCost):
    @np.errstate(all="ignore")
    def fit(self, sample: Sample) -> Fit:
        if len(sample.x) == 1:
            return super().fit(sample)
        require_size(sample, self, most_figures=3_200_000)
        start = replace(LINEAR, name=self.name).curve(sample)
        return Fit.without_inference(self.name, absolute_plane(start))


ABSOLUTE = _LeastAbsolute("absolute", _absolute)
MINIMAX = PiecewiseLinearCost("minimax", _largest)
