"""A sample on its timeline: the season that its calendar suggests, and its whole periods."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arithmetic.decimals import Floats
from ...errors import DIV0, NUM, VALUE, LsqError
from ...solver.sample import Sample
from ..calendar import UNITS_PER_YEAR, Integers
from ..timeline import Timeline
from .seasons import UNKNOWN_CYCLES, Cycles
from .series import Series

LONGEST_SEASON = 2100  # which takes in a week of five-minute steps
LONGEST_SPAN = 200_000


def uneven_steps() -> LsqError:
    return LsqError(VALUE, "Seasons need x to step evenly, or by the month or business day.")


@dataclass(frozen=True)
class History:
    sample: Sample  # oldest first
    line: Timeline
    places: Floats  # each row's steps past the timeline's end, so none is above zero

    @classmethod
    def of(cls, sample: Sample, line: Timeline) -> "History":
        if line.periods is None:
            return cls(sample, line, line.steps_to(sample.x[0]))
        return cls(sample, line, (line.periods - line.periods[-1]).astype(float))

    def first(self, count: int) -> "History":
        """As it stood after so many rows. Steps are still counted from the timeline's end."""
        return replace(
            self, sample=self.sample.keeping(np.arange(count)), places=self.places[:count]
        )

    @cached_property
    def periods(self) -> Integers:
        """Each row's nearest whole period, with the last as 0. Uneven rows may share one."""
        return np.asarray(np.rint(np.maximum(self.places - self.places[-1], -(2**52))), np.int64)

    @cached_property
    def has_own_periods(self) -> bool:
        return bool(np.diff(self.periods).all())

    def cycles(self, season: int | None) -> Cycles:
        if season is not None:
            return Cycles.given(season)
        if (year := self.line.per_year) is None:
            return UNKNOWN_CYCLES
        day = year / UNITS_PER_YEAR["day"]
        counts = (day, 7 * day, year)
        return Cycles(tuple(round(count) for count in counts if 1.9 < count <= LONGEST_SEASON))

    def series(self, season: int | None) -> Series:
        """Row for row, for the functions that fill in every period."""
        if not self.has_own_periods:
            raise uneven_steps()
        if (span := 1 - int(self.periods[0])) > LONGEST_SPAN:
            raise LsqError(NUM, f"x spans {span:,} periods, and the limit is {LONGEST_SPAN:,}.")
        return self._series(self.periods, self.sample.y, season)

    def evened(self, season: int | None) -> Series:
        """The series on whole periods. Unevenly spaced rows are interpolated linearly."""
        if self.line.periods is not None:
            return self._series(self.periods, self.sample.y, season)
        periods = np.unique(self.periods)
        return self._series(periods, self.at(periods, self.sample.y), season)

    def at(self, periods: Integers, values: Floats) -> Floats:
        """The rows' `values`, interpolated at these periods, or extrapolated before the first."""
        places = self.places - self.places[-1]
        before = np.minimum(periods - places[0], 0) / (places[-1] - places[0])
        return np.asarray(np.interp(periods, places, values) + before * (values[-1] - values[0]))

    def _series(self, periods: Integers, y: Floats, season: int | None) -> Series:
        if season and season > 1 and len(y) <= season:
            raise LsqError(DIV0, f"A season of {season} needs at least {season + 1} rows.")
        year = self.line.per_year
        return Series(periods, y, self.cycles(season), (year and max(round(year), 1)) or None)
