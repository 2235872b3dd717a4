"""A series on whole periods, and its adjustment for season and wild values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...arithmetic.sizes import unit_of
from ..calendar import Integers
from .outliers import wild_periods
from .seasons import UNKNOWN_CYCLES, Cycles, Season, filled, find_season
from .smoothing import LONGEST_HISTORY

_CYCLES_KEPT = 8
_LONGEST_EPISODE = 52
_YEAR_IF_UNKNOWN = 4


class Series(NamedTuple):
    periods: Integers  # ascending, with gaps where a period is missing
    y: Floats
    cycles: Cycles
    per_year: int | None = None

    @property
    def span(self) -> int:
        return int(self.periods[-1] - self.periods[0]) + 1

    def last(self, span: int) -> "Series":
        start = np.searchsorted(self.periods, self.periods[-1] - span, "right")
        return self._replace(periods=self.periods[start:], y=self.y[start:])

    def recent(self) -> "Series":
        """As much as a forecast can use."""
        return self.last(max(LONGEST_HISTORY, _CYCLES_KEPT * max(self.cycles.lengths, default=0)))


class Adjusted(NamedTuple):
    """Each array has every period from the first, in multiples of `unit`."""

    unit: float
    values: Floats  # without the season, and with a line across each gap
    known: NDArray[np.bool_]
    wild: NDArray[np.bool_]
    season: Season
    year: int  # in periods, or a guess at it

    @property
    def ordinary(self) -> NDArray[np.bool_]:
        return self.known & ~self.wild


def adjusted(series: Series, horizon: int = 0, power: float | None = None) -> Adjusted:
    """`power` fixes the scale of the season, which is otherwise chosen from the data."""
    unit, places = unit_of(series.y), series.periods - series.periods[0]
    y, known = np.zeros(series.span), np.zeros(series.span, bool)
    y[places], known[places] = series.y / unit, True
    y = filled(y, known)
    season = find_season(y, known, series.cycles, horizon, power)
    year = series.per_year or max(season.lengths, default=_YEAR_IF_UNKNOWN)
    # One wild value can hide a season, so the calendar's is allowed for even if none was found.
    likely = () if series.cycles == UNKNOWN_CYCLES else series.cycles.lengths
    length = next((m for m in (*season.lengths, *likely) if 2 * m <= series.span), 0)
    wild = wild_periods(y, known, length, min(max(year, 2), _LONGEST_EPISODE))
    wild &= bool(length or not season.lengths)  # A peak that is seen once may be the season's.
    if wild.any():
        ordinary = known & ~wild
        season = find_season(filled(y, ordinary), ordinary, series.cycles, horizon, power)
    return Adjusted(unit, filled(season.removed_from(y), known), known, wild, season, year)
