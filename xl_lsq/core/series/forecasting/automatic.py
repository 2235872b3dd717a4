"""The "auto" forecast: three smoothers of the seasonally adjusted series, combined."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...arithmetic.sizes import median
from ...errors import DIV0, LsqError
from ...inference.intervals import t_multiplier
from ..calendar import Integers
from .drivers import Effects
from .seasons import filled
from .series import Series, adjusted
from .smoothing import LONGEST_HISTORY, smoothed

# Chosen on the odd-numbered series of M3 and Tourism; see benchmarks/forecasts.py.
_DRIFT_PRIOR = 3.0  # against 1 for each damped trend
_RECENCY = 2.0  # the newest error has e² times the oldest's weight in the variance
_WIDENING = 3.0  # per horizon as long as the history, since the pattern itself may change
_MOST_DF, _T_SCALE = 10, 0.92  # real errors have tails like t's, whose variance is over 1

_PARAMETERS = 3
_ROUNDING, _TINY = 1e-13, 1e-28  # of values near 1


class Forecast(NamedTuple):
    bands: Floats  # rows of the forecasts, lower bounds and upper bounds
    season_lengths: tuple[int, ...]
    first_period: int  # of those that were fitted
    set_aside: Integers  # the periods with wild values


class _Member(NamedTuple):
    mean: Floats
    variance: Floats
    weight: Floats


@np.errstate(all="ignore")
def automatic(
    series: Series, horizon: int, level: float, effects: Effects | None = None
) -> Forecast:
    if series.y.max() <= 0 and series.y.any():  # such as costs, which accounts show as negative
        opposite = effects and Effects(-effects.past, -effects.ahead, effects.error)
        mirror = automatic(series._replace(y=-series.y), horizon, level, opposite)
        return mirror._replace(bands=0 - mirror.bands[[0, 2, 1]])
    floor = 0 if series.y.min() >= 0 else -np.inf
    if effects:
        series = series._replace(y=series.y - effects.past)
    series = series.recent()
    parts, n = adjusted(series, horizon), series.span
    used = np.flatnonzero(parts.ordinary)
    used = used[used > used[-1] - LONGEST_HISTORY]
    if len(used) < 2:
        raise LsqError(DIV0, f"A forecast needs 2 rows in the last {LONGEST_HISTORY} periods.")
    history, skipped = slice(used[0], used[-1] + 1), n - 1 - used[-1]
    known = parts.ordinary[history]
    y = filled(parts.values[history], known)

    mean, variance = _combined(_members(y, known, parts.year, skipped + horizon))[:, skipped:]
    is_positive = parts.values.min() >= 0
    mean = np.maximum(mean, 0) if is_positive else mean
    power = parts.season.power
    # An index errs ahead by as much as it flattered the errors behind.
    variance += 2 * parts.season.variance * (mean ** (1 - power) / (power or 1)) ** 2
    if effects:
        variance += np.square(effects.error / parts.unit)
    df = min(max(len(used) - 1 - min(parts.season.lengths, default=1), 1), _MOST_DF)
    error = _T_SCALE * np.sqrt(variance) * (variance > _ROUNDING**2)
    bands = _bands(mean, error, t_multiplier(level, df), is_positive=is_positive)
    if skipped:  # The last value may yet prove to be a new level.
        jump = parts.values[-1] - y[-1]
        bands[2 if jump > 0 else 1] += jump
    bands = parts.season.put_on(bands, n) * parts.unit + (effects.ahead if effects else 0)
    if len(used) < _PARAMETERS:
        bands[1:] = np.nan
    first = int(series.periods[0])
    set_aside = first + np.flatnonzero(parts.wild)
    return Forecast(np.maximum(bands, floor), parts.season.lengths, first, set_aside)


def _drift(y: Floats, year: int) -> float:
    """The drift per period: the median yearly change, shrunk to zero if it is noisy."""
    lag = max(min(year, len(y) // 3), 1)
    changes = y[lag:] - y[:-lag]
    signal = float(changes.sum() / len(changes)) ** 2
    noise = max(float(changes @ changes) / len(changes) - signal, 0) * lag / len(changes)
    return median(changes) / lag * signal / (signal + noise + _TINY**2)


def _members(y: Floats, known: NDArray[np.bool_], year: int, horizon: int) -> list[_Member]:
    """A level with drift (the Theta method), and damped trends in y and in ln y."""
    n, count = len(y), int(known.sum())
    recency = np.exp(_RECENCY * np.arange(n) / n)
    recency *= count / max(count - _PARAMETERS, 1) / recency[known].sum()
    widening = 1 + _WIDENING * np.arange(1, horizon + 1) / n

    def member(errors: Floats, mean: Floats, growth: Floats, weight: Floats) -> _Member:
        return _Member(mean, recency @ np.square(errors) * growth * widening, weight)

    def precision(errors: Floats) -> Floats:
        return np.full(horizon, 1 / (errors @ errors + _TINY))

    line = _drift(y, year) * np.arange(n + horizon)
    errors, mean, growth = smoothed(y - line[:n], horizon, count, has_slope=False)
    drifting = member(errors, mean + line[n:], growth, _DRIFT_PRIOR * precision(errors))
    if count < _PARAMETERS:
        return [drifting]
    errors, mean, growth = smoothed(y, horizon, count, has_slope=True)
    members = [drifting, member(errors, mean, growth, precision(errors))]
    if y.min() > 0:
        errors, logs, growth = smoothed(np.log(y), horizon, count, has_slope=True)
        mean = np.exp(np.minimum(logs, 200))
        # Its errors grow with it, so it counts for less as it runs away from the others.
        excess = np.maximum(mean / np.maximum(drifting.mean, y[-1]), 1)
        weight = precision(y * np.expm1(-errors)) / excess**2
        members.append(member(errors, mean, growth * mean**2, weight))
    return members


def _combined(members: list[_Member]) -> Floats:
    """The mean and variance of the mixture."""
    means, variances, weights = np.array(members).transpose(1, 0, 2)
    weights /= weights.sum(axis=0)
    mean = means[0] + (weights * (means - means[0])).sum(axis=0)
    return np.array([mean, (weights * (variances + np.square(means - mean))).sum(axis=0)])


def _bands(mean: Floats, error: Floats, multiplier: float, *, is_positive: bool) -> Floats:
    """A positive series' band is symmetric in √y, so it reaches further up than down."""
    reach = multiplier * error
    if not is_positive:
        return np.array([mean, mean - reach, mean + reach])
    size = np.maximum(mean, reach / 2) + _TINY
    skew = reach**2 / (4 * size)
    return np.array([mean, np.clip(mean - reach + skew, 0, mean), mean + reach + skew])
