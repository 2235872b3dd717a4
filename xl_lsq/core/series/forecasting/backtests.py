"""Forecasts from past origins against what happened, and the simple methods to beat."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ...arithmetic.decimals import Floats
from ...arithmetic.sizes import unit_of
from ...budget import map_within_budget
from ...errors import DIV0, LsqError, counted
from ...inference.intervals import t_multiplier
from ..calendar import Integers

_MOST_ORIGINS, _FEWEST_ROWS = 12, 3
_SLACK = 1e-12  # so that rounding does not put an exact forecast outside its band

# For some rows, from all those before them: the forecasts, lower bounds and upper bounds.
Forecaster: TypeAlias = Callable[[slice], Floats]


class Score(NamedTuple):
    mae: float
    mape: float  # a fraction, over the values that are not zero
    in_band: float


def origins(periods: Integers, horizon: int, cycle: int) -> list[slice]:
    """The rows that each forecast is judged on. It is made from all the rows before them.

    The origins are spread over the last three horizons or cycles, within the later half.
    """
    last = int(np.searchsorted(periods, periods[-1] - horizon, "right"))
    if last < _FEWEST_ROWS:
        raise LsqError(
            DIV0,
            f"A backtest holds back the last {counted(horizon, 'period')}, and needs "
            f"{_FEWEST_ROWS} rows before them. Shorten the horizon.",
        )
    earliest = max(last - 3 * max(horizon, cycle, 4) + 1, len(periods) // 2, _FEWEST_ROWS)
    if last >= 2 * cycle:  # Judge a seasonal method on enough history to see the season.
        earliest = max(earliest, 2 * cycle)
    starts = np.unique(np.linspace(min(earliest, last), last, _MOST_ORIGINS).round().astype(int))
    stops = np.searchsorted(periods, periods[starts - 1] + horizon, "right")
    return [slice(a, max(a + 1, b)) for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]


@np.errstate(all="ignore")
def score(forecaster: Forecaster, y: Floats, tests: list[slice]) -> Score:
    refusal = (
        f"A backtest fits this model {len(tests)} times, which is more work than one formula may "
        'take. Use fewer rows, a shorter season, or "auto".'
    )
    lengths = [rows.start for rows in tests]
    bands = map_within_budget(forecaster, tests, lengths, lambda _: refusal, are_alike=True)
    forecast, lower, upper = np.hstack(bands)
    actual = np.concatenate([y[rows] for rows in tests])
    misses, sizes = np.abs(actual - forecast), np.abs(actual)
    slack = _SLACK * sizes.max()
    inside = (lower - slack <= actual) & (actual <= upper + slack)
    return Score(
        float(misses.mean()),
        float((misses / sizes)[sizes > 0].sum() / np.count_nonzero(sizes)),
        float(inside.sum() / np.count_nonzero(upper == upper)),
    )


def repeating(periods: Integers, y: Floats, cycle: int, level: float) -> Forecaster:
    """The last value at the same place in the cycle, with the band of a random walk."""
    unit, phases = unit_of(y), periods % cycle
    y, order = y / unit, np.argsort(phases, kind="stable")
    follows = np.diff(phases[order]) == 0
    later = order[1:][follows]
    squares = np.diff(y[order])[follows] ** 2 / (np.diff(periods[order])[follows] / cycle)

    def forecaster(rows: slice) -> Floats:
        latest = np.full(cycle, -1)
        np.maximum.at(latest, phases[: rows.start], np.arange(rows.start))
        sources = np.where(latest < 0, rows.start - 1, latest)[phases[rows]]
        seen, cycles = (
            squares[later < rows.start],
            np.ceil((periods[rows] - periods[sources]) / cycle),
        )
        reach = t_multiplier(level, len(seen)) * np.sqrt(seen.sum() / len(seen) * cycles)
        return np.multiply(unit, [y[sources], y[sources] - reach, y[sources] + reach], dtype=float)

    return forecaster
