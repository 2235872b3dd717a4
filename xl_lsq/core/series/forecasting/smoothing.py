"""Exponential smoothing with a damped trend, for a whole grid of constants at once.

Smoothing is a linear filter, so one matrix product gives every one-step error. The errors are
linear in the first level and slope too, which therefore come from least squares.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats

LONGEST_HISTORY = 512
_LEVEL_RATES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_SLOPE_SHARES = (0.0, 0.1, 0.3)
_DAMPINGS = (0.85, 0.95, 1.0)
_TINY = 1e-28  # an SSE below this, of values near 1, is rounding


class Smoothed(NamedTuple):
    errors: Floats  # of each one-step forecast
    mean: Floats  # for each period ahead
    growth: Floats  # each period's variance, over that of one step


class _Filters(NamedTuple):
    """The last axis runs over the grid."""

    alpha: Floats
    beta: Floats
    phi: Floats
    decay: Floats  # [lag, level or slope, level or slope]: what is left of a state
    from_state: Floats  # [level or slope, lag]: its part in a forecast
    to_state: Floats  # [level or slope, lag]: a value's part in a state
    weights: Floats  # [lag]: a value's part in a forecast
    inverses: Floats  # [rows − 1, level or slope, level or slope]: of the first state's Gram matrix


@cache
def _filters(has_slope: bool) -> _Filters:
    slopes = (_SLOPE_SHARES, _DAMPINGS) if has_slope else ((0.0,), (0.0,))
    alpha, share, phi = np.array(list(product(_LEVEL_RATES, *slopes))).T
    beta = alpha * share
    step = np.array([[1 - alpha, phi * (1 - alpha)], [-beta, phi * (1 - beta)]])
    decay = np.empty((LONGEST_HISTORY + 1, *step.shape))
    decay[0] = np.eye(2)[:, :, None]
    for lag in range(LONGEST_HISTORY):
        decay[lag + 1] = np.einsum("ijg,jkg->ikg", step, decay[lag])
    decay[np.abs(decay) < 1e-100] = 0  # denormal numbers are slow
    level, slope = from_state = np.moveaxis(decay[:, 0] + phi * decay[:, 1], 1, 0).copy()
    to_state = np.einsum("lijg,jg->ilg", decay, [alpha, beta]).copy()
    a, b, c = np.cumsum([level * level, level * slope, slope * slope], axis=1)
    c += not has_slope
    with np.errstate(all="ignore"):  # One row cannot fix both a level and a slope.
        inverses = np.moveaxis(np.array([[c, -b], [-b, a]]) / (a * c - b * b), 2, 0).copy()
    return _Filters(
        alpha, beta, phi, decay, from_state, to_state, to_state[0] + phi * to_state[1], inverses
    )


def windows(values: Floats, width: int) -> Floats:
    """As numpy's sliding_window_view, whose checks take longer than a short series' work."""
    return np.ndarray((len(values) - width + 1, width), float, values, 0, values.strides * 2)


def smoothed(y: Floats, horizon: int, count: int, *, has_slope: bool) -> Smoothed:
    """Averaged over the grid by likelihood. `count` of the values were observed."""
    n, grid, last = len(y), _filters(has_slope), y[-1]
    y = y - last  # so that a constant comes back unrounded
    earlier = windows(np.concatenate([y[-2::-1], np.zeros(n)]), n)[::-1]
    errors = y[:, None] - np.ascontiguousarray(earlier) @ grid.weights[:n]
    from_state = grid.from_state[:, :n]
    first = (grid.inverses[n - 1] * np.einsum("ilg,lg->ig", from_state, errors)).sum(axis=1)
    errors -= np.einsum("ilg,ig->lg", from_state, first)
    level, slope = y[::-1] @ grid.to_state[:, :n] + (grid.decay[n] * first).sum(axis=1)

    sse = np.einsum("lg,lg->g", errors, errors) + _TINY
    shares = (sse / sse.min()) ** (-count / 2)
    shares /= shares.sum()
    steps = np.full((horizon, len(shares)), grid.phi).cumprod(axis=0).cumsum(axis=0)
    means = level + slope * steps
    mean = means @ shares
    carried = np.square(grid.alpha + grid.beta * steps[:-1]) @ shares
    doubt = np.square(means - mean[:, None]) @ shares / (sse @ shares / count)
    return Smoothed(errors @ shares, last + mean, np.cumsum(np.append(1, carried)) + doubt)
