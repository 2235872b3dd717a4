"""Lines that are not fitted by least squares: Deming, least absolute and minimax."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import Floats, precise
from ..errors import DIV0, NUM, LsqError
from ..solver.sample import Sample
from ..solver.terms import Columns
from .equations import monomial_text
from .fit import Fit, Model, require_one_x, require_rows
from .linear import LINEAR

_MOST_CUTS = 200


def _least_squares(sample: Sample, model: Model) -> Fit:
    require_one_x(sample, model)
    require_rows(sample, model, 2)
    return LINEAR.fit(sample)


def _line(start: Fit, name: str, intercept: Decimal, slope: Decimal) -> Fit:
    """Another line through the data of a least-squares one."""
    design = LINEAR.design(start.sample)
    assert isinstance(design.terms, Columns)
    x_axis, y_axis = design.terms.axes[0], design.response
    at_centre = intercept + slope * x_axis.origin - y_axis.origin
    working = np.array([at_centre, slope * x_axis.unit]) / y_axis.unit
    return replace(
        start,
        model_name=name,
        coefficients=np.array([intercept, slope]),
        curve=partial(design.predict, working),
        find_residuals=partial(design.residuals, working),
        write_equation=partial(monomial_text, [((), intercept), ((0,), slope)], start.sample.x),
        regression=None,
        is_linear=False,
    )


@dataclass(frozen=True)
class Deming:
    name: str
    ratio: float = 1.0  # y's error variance over x's

    @precise
    def fit(self, sample: Sample) -> Fit:
        start = _least_squares(sample, self)
        m, ratio = start.moments, Decimal(self.ratio)
        excess = m.ssyy - ratio * m.ssxx
        root = (excess * excess + 4 * ratio * m.ssxy * m.ssxy).sqrt()
        if not m.ssxy and excess >= 0:
            raise LsqError(DIV0, f"x and y are uncorrelated, so the {self.name} line has no slope.")
        slope = (
            (excess + root) / (2 * m.ssxy) if excess > 0 else 2 * ratio * m.ssxy / (root - excess)
        )
        return _line(start, self.name, m.mean_y - slope * m.mean_x, slope)


class _Probe(NamedTuple):
    """The best line of one slope."""

    slope: float
    cost: float
    gradient: float  # of the cost, with the slope
    anchors: tuple[int, ...]  # the line passes midway between these points


def _absolute(x: Floats, y: Floats, weights: Floats | None, slope: float) -> _Probe:
    offsets, half = y - slope * x, (len(y) - 1) // 2
    if weights is None:
        order, weights = np.argpartition(offsets, half), np.ones(len(y))
    else:
        order = np.argsort(offsets)
        totals = np.cumsum(weights[order])
        half = int(np.searchsorted(totals, totals[-1] / 2))
    pulls, median = weights.copy(), int(order[half])
    pulls[order[:half]] *= -1
    return _Probe(slope, pulls @ (offsets - offsets[median]), pulls @ (x[median] - x), (median,))


def _largest(x: Floats, y: Floats, weights: Floats | None, slope: float) -> _Probe:
    """Weights stand for repeated rows, which change nothing here."""
    offsets = y - slope * x
    top, bottom = int(offsets.argmax()), int(offsets.argmin())
    return _Probe(slope, offsets[top] - offsets[bottom], x[bottom] - x[top], (top, bottom))


def _lowest(probe: Callable[[float], _Probe]) -> _Probe:
    """The minimum of a convex, piecewise linear cost, by cutting where two tangents meet."""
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
class CornerLine:
    """A line whose cost has corners, so that the best one is parallel to two of the points."""

    name: str
    probe: Callable[[Floats, Floats, Floats | None, float], _Probe]

    @precise
    def fit(self, sample: Sample) -> Fit:
        start = _least_squares(sample, self)
        if not start.sse:
            return _line(start, self.name, *start.coefficients)
        # Search among the least-squares residuals, on a scale of one.
        x, y = sample.x[0], sample.y
        with np.errstate(all="ignore"):
            across, up = x / 2 - x[0] / 2, start.residuals
            across, up = across / np.abs(across).max(), up / np.abs(up).max()
            weights = None if sample.weights is None else sample.weights / sample.weights.max()
            best = _lowest(partial(self.probe, across, up, weights))
            gaps = [np.abs((up - up[i]) / (across - across[i]) - best.slope) for i in best.anchors]
            which, j = divmod(int(np.nanargmin(np.nan_to_num(gaps, nan=np.inf))), sample.n)
            i = best.anchors[which]
            corner = self.probe(across, up, weights, (up[j] - up[i]) / (across[j] - across[i]))
        slope = (Decimal(y[j]) - Decimal(y[i])) / (Decimal(x[j]) - Decimal(x[i]))
        offsets = [Decimal(y[k]) - slope * Decimal(x[k]) for k in corner.anchors]
        return _line(start, self.name, sum(offsets, Decimal()) / len(offsets), slope)


ABSOLUTE = CornerLine("absolute", _absolute)
MINIMAX = CornerLine("minimax", _largest)
