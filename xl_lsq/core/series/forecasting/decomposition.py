"""A series as its trend, its season and what is left."""

import numpy as np

from ...arithmetic.decimals import Floats
from .seasons import filled, moving_average
from .series import Series, adjusted

_SHORTEST_AVERAGE = 3


@np.errstate(all="ignore")
def decomposed(series: Series) -> Floats:
    """Rows of the trend, the season, y without it, and the remainder: factors, or else amounts."""
    are_factors = bool(series.y.min() > 0)
    parts = adjusted(series, power=0 if are_factors else 1)
    lengths, values = parts.season.lengths, filled(parts.values, parts.ordinary)
    window = max(lengths, default=max(min(parts.year, series.span // 4), _SHORTEST_AVERAGE))
    season = np.exp(parts.season.indices) if are_factors else parts.season.indices * parts.unit
    if are_factors and lengths:  # Factors that average 1 keep a cycle's total.
        mean = moving_average(season, window)
        season, values = season / mean, values * mean
    trend = moving_average(values, window) if series.span > window else values
    if are_factors:  # A steep fall could cross zero where it is extrapolated to an end.
        trend = np.maximum(trend, values.min() / 2)
    trend, season = trend[parts.known] * parts.unit, season[parts.known]
    without = np.divide if are_factors else np.subtract
    rest = without(series.y, season)
    return np.array([trend, season, rest, without(rest, trend)])


def next_indices(series: Series) -> tuple[Floats, bool]:
    """For the cycle after the data, whose length is given, and whether they are factors."""
    [length], are_factors = series.cycles.lengths, bool(series.y.min() > 0)
    parts = adjusted(series, length, 0 if are_factors else 1)
    indices = parts.season.indices[-length:]
    if are_factors:
        return np.exp(indices) / np.exp(indices).mean(), True
    return indices * parts.unit, False
