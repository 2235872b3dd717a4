"""Inverse prediction: the x that gives a reading, and the x whose prediction interval holds it."""

import math
from collections.abc import Callable
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats, precise
from ..errors import DIV0, NUM, LsqError
from ..models.fit import Fit
from ..solver.weighting import Weighting
from .intervals import intervals, t_multiplier

MAX_READINGS = 20_000
_NODES, _DECADES = 200, 15


@precise
def off_a_line(line: Fit, y: Floats, level: float) -> tuple[Floats, Floats, Floats]:
    """By Fieller's formula, for an unweighted line.

    The bounds are NaN where the slope is too uncertain for there to be any.
    """
    slope, m = line.slopes[0], line.moments
    if not slope:
        raise LsqError(DIV0, "The slope is zero, so no x can be found from y.")
    mean_y = float(m.mean_y)
    margin = abs(float(line.inference.sigma / slope)) * t_multiplier(level, line.df)
    spread = float(m.ssxx.sqrt())
    with np.errstate(all="ignore"):
        offsets = (y - mean_y - float(m.mean_y - Decimal(mean_y))) / np.float64(slope)
        certainty = 1 - np.square(np.float64(margin) / spread)
        certainty = certainty if certainty > 0 else math.nan
        halves = margin * np.sqrt(np.square(offsets / spread) + certainty * (1 + 1 / line.sample.n))
        ends = ((offsets - halves) / certainty, (offsets + halves) / certainty)
        return float(m.mean_x) + offsets, float(m.mean_x) + ends[0], float(m.mean_x) + ends[1]


@np.errstate(all="ignore")
def off_a_curve(
    fit: Fit, y: Floats, level: float, weights: Floats | Weighting
) -> tuple[Floats, Floats, Floats]:
    """For readings of those weights. x is NaN for one that the curve never reaches.

    A bound is NaN where the interval holds the reading all the way to the curve's end.
    """
    if np.count_nonzero(np.isfinite(y)) > MAX_READINGS:
        raise LsqError(NUM, f"At most {MAX_READINGS:,} readings can be read off a curve at once.")
    nodes, heights, direction = _monotonic_branch(fit)
    found, lower, upper = np.full((3, len(y)), np.nan)
    reached = np.flatnonzero((direction * y >= heights[0]) & (direction * y <= heights[-1]))
    after = np.searchsorted(heights, direction * y[reached]).clip(1)

    def miss(x: Floats, which: NDArray[np.intp]) -> Floats:
        return fit.predict(x[None]) - y[which]

    def excess(x: Floats, which: NDArray[np.intp]) -> Floats:
        """How far each reading is outside the prediction interval at its x."""
        if isinstance(weights, Weighting):
            own = weights.at(x[None], fit.predict(x[None]))
        else:
            own = weights[which]
        _, low, high = intervals(fit, x[None], level, own)
        return np.maximum(low - y[which], y[which] - high)

    found[reached] = _roots(miss, nodes[after - 1], nodes[after], reached)
    if fit.inference.has_standard_errors and len(reached):
        lower[reached] = _first_crossings(excess, found[reached], reached, nodes, after - 1, -1)
        upper[reached] = _first_crossings(excess, found[reached], reached, nodes, after, 1)
    return found, lower, upper


def _monotonic_branch(fit: Fit) -> tuple[Floats, Floats, int]:
    """Nodes across the data, and on for as long as the curve keeps its direction.

    With them come the curve's heights times that direction, and the direction.
    """
    x = fit.sample.x[0]
    first, last = x.min(), x.max()
    outwards = np.geomspace(1e-3, 10.0**_DECADES, _NODES) * (last - first)
    inwards = np.geomspace(10.0**-_DECADES, 1, _NODES)
    parts = [
        np.linspace(first, last, 2 * _NODES),
        np.sort(x)[:: 1 + len(x) // _NODES],
        first - outwards,
        last + outwards,
        # Doses span decades, down to a blank.
        *(end * inwards for end in (first, last)),
        [0.0],
    ]
    nodes = np.unique(np.concatenate(parts))
    heights = fit.predict(nodes[None])
    start, stop = np.searchsorted(nodes, [first, last])
    within = heights[start : stop + 1]
    rounding = 1e-14 * np.abs(within).max()
    if np.ptp(within) <= rounding:
        raise LsqError(DIV0, "The fit is flat, so no x can be found from y.")
    direction = 1 if heights[stop] > heights[start] else -1
    turns = np.flatnonzero(~(direction * np.diff(heights) >= -rounding))
    if len(inside := turns[(turns >= start) & (turns < stop)]):
        turn = inside[0] if inside[0] > start else inside[-1]
        raise LsqError(
            NUM,
            f"The {fit.model_name} fit turns within the data, near x = {nodes[turn]:.3g}, so one y "
            "may have two x. Use a model that only rises or only falls, or part of the data.",
        )
    start = turns[turns < start].max(initial=-1) + 1
    stop = turns[turns >= stop].min(initial=len(nodes) - 1)
    branch = slice(start, stop + 1)
    return nodes[branch], np.maximum.accumulate(direction * heights[branch]), direction


def _roots(
    function: Callable[[Floats, NDArray[np.intp]], Floats],
    one_end: Floats,
    other_end: Floats,
    which: NDArray[np.intp],
) -> Floats:
    """One in each bracket. Where rounding has spoilt a bracket, the root is its nearer end."""
    from scipy.optimize import elementwise

    if not len(which):
        return np.empty(0)
    ends = np.sort([one_end, other_end], axis=0)
    found = elementwise.find_root(
        lambda x, index: function(x, index.astype(np.intp)), tuple(ends), args=(which,), maxiter=70
    )
    left, right = np.abs(found.f_bracket)
    nearer = np.where(left <= right, *found.bracket)
    return np.where(np.isnan(left + right), np.nan, np.where(np.isnan(found.x), nearer, found.x))


def _first_crossings(
    excess: Callable[[Floats, NDArray[np.intp]], Floats],
    estimates: Floats,
    which: NDArray[np.intp],
    nodes: Floats,
    places: NDArray[np.intp],
    side: int,
) -> Floats:
    """Walks out from each estimate, in growing strides, until the interval loses the reading."""
    inner, outer = estimates.copy(), np.full(len(which), np.nan)
    walking, offset = np.arange(len(which)), 0
    while len(walking):
        reach = (places[walking] + side * offset).clip(0, len(nodes) - 1)
        distances = excess(nodes[reach], which[walking])
        is_out, is_in = distances > 0, distances <= 0
        outer[walking[is_out]], inner[walking[is_in]] = nodes[reach[is_out]], nodes[reach[is_in]]
        walking = walking[~is_out & (reach != (0 if side < 0 else len(nodes) - 1))]
        offset += 1 + offset // 4
    crossed = np.isfinite(outer)
    outer[crossed] = _roots(excess, inner[crossed], outer[crossed], which[crossed])
    return outer
