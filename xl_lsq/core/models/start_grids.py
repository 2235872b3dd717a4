"""For each named curve, values of its nonlinear parameters that cover what the x could show.

Each takes the x in order, and gives an axis for each such parameter.
"""

import numpy as np

from ..arithmetic.decimals import Floats

_SLOPES = np.array([0.3, 0.6, 1.2, 2.4, 4.8, 9.6, 19.2])
_SKEWS = np.array([0.12, 0.35, 1, 2.8, 8])
_WIDTHS = 0.5 ** np.arange(6, -1, -1)  # as shares of the span of x
_RATES = np.array([-64.0, -32, -16, -8, -4, -2, 2, 4, 8, 16, 32, 64])  # over the span of x


def _evenly(first: float, last: float, count: int) -> Floats:
    return first + np.arange(count) * ((last - first) / (count - 1))


def _geometrically(first: float, last: float, count: int) -> Floats:
    return np.exp(_evenly(np.log(first), np.log(last), count))


def _scales(x: Floats, beyond: float, count: int) -> Floats:
    return _geometrically(x[np.searchsorted(x, 0, "right")] / beyond, x[-1] * beyond, count)


def _places(x: Floats, count: int) -> Floats:
    margin = (x[-1] - x[0]) / 8
    return _evenly(x[0] - margin, x[-1] + margin, count)


def dose_response(x: Floats) -> list[Floats]:
    return [_SLOPES, _scales(x, 2, 14)]


def skewed_dose_response(x: Floats) -> list[Floats]:
    return [*dose_response(x), _SKEWS]


def sigmoid(x: Floats) -> list[Floats]:
    return [_RATES / (x[-1] - x[0]), _places(x, 11)]


def peak(x: Floats) -> list[Floats]:
    return [_places(x, 21), _WIDTHS * (x[-1] - x[0])]


def saturation(x: Floats) -> list[Floats]:
    return [_scales(x, 100, 40)]


def no_tau(x: Floats) -> list[Floats]:
    return []


def one_tau(x: Floats) -> list[Floats]:
    return [_scales(x, 10, 96)]


def two_taus(x: Floats) -> list[Floats]:
    return [_scales(x, 4, 36)] * 2


def decay(x: Floats) -> list[Floats]:
    """Up to rates so quick that the first or the last x stands alone."""
    first_gap = x[np.searchsorted(x, x[0], "right")] - x[0]
    last_gap = x[-1] - x[np.searchsorted(x, x[-1]) - 1]
    slowest = 0.1 / (x[-1] - x[0])
    growth = _geometrically(min(8 / last_gap, 5000 * slowest), slowest, 16)
    return [np.concatenate([-growth, _geometrically(slowest, 8 / first_gap, 32)])]
