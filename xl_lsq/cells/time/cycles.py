"""The seasons that data might have, by how its x steps through time."""

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.inference.seasonality import Cycle
from ...core.series.calendar import UNITS_PER_YEAR
from ..observations import Observations
from .axis import TimeAxis, plain_axis

_LENGTHS = {
    "hour": 24,
    "day": 7,
    "half-month": 24,
    "fiscal month": 12,
    "week": 52,
    "month": 12,
    "quarter": 4,
    "half-year": 2,
}
_OF_A_PLAIN_COUNT = (4, 7, 12)  # it may well count quarters, days or months


def cycles_in(data: Observations, rows: NDArray[np.intp] | None) -> list[Cycle]:
    """For these rows of `every_row`, or all, by the first x column that steps as time does."""
    sample = data.every_row
    for predictor, (j, *_) in zip(data.predictors, sample.columns(), strict=True):
        x = sample.x[j] if rows is None else sample.x[j][rows]
        may_be_time = predictor.levels is None and (predictor.axis or _is_whole_or_sorted(x))
        if may_be_time and (cycles := _cycles(x, predictor.axis)):
            return cycles
    return []


def _is_whole_or_sorted(x: Floats) -> bool:
    """From the first rows alone, which spares most columns a sort."""
    first = x[:16]
    return not (first % 1).any() or bool(
        (first[1:] > first[:-1]).all() | (first[1:] < first[:-1]).all()
    )


@np.errstate(all="ignore")
def _cycles(x: Floats, axis: TimeAxis | None) -> list[Cycle]:
    times, places = np.unique(x, return_inverse=True)
    if len(times) < 4 or not np.isfinite(np.ptp(times)):
        return []
    line = (axis or plain_axis(times)).timeline(times)
    if line.periods is None:
        return []
    if line.step == "business day" and line.per_year:
        lengths = [round(line.per_year / UNITS_PER_YEAR["week"])]
    elif line.step in _LENGTHS:
        lengths = [_LENGTHS[line.step]]
    elif line.step == "period" and len(times) == len(x):
        lengths = [length for length in _OF_A_PLAIN_COUNT if len(times) >= 2 * length]
    else:
        lengths = []
    periods = line.periods[places]
    # Within one cycle, indicators would fit any shape at all, and call it a season.
    return [Cycle(periods, n, line.step) for n in lengths if len(times) >= 1.5 * n]
