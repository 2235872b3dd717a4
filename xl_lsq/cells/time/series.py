"""Observations as a time series: oldest first, with no time twice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arithmetic.decimals import Floats
from ...core.errors import DIV0, NUM, VALUE, LsqError
from ...core.series import calendar
from ...core.series.forecasting.history import History
from ...core.series.timeline import Timeline
from ...core.solver.sample import Sample
from ..block import Block
from .axis import YEARS, TimeAxis
from .label_axis import LabelAxis


@dataclass(frozen=True)
class TimeSeries:
    sample: Sample  # oldest first, with time as its one x. `kept` gives each row's input position
    axis: TimeAxis
    is_strict: bool = False  # for a named trend, which takes irregular dates as they stand

    def __post_init__(self) -> None:
        if (index := calendar.first_repeat(x := self.sample.x[0])) is not None:
            noun = "date" if self.axis.is_dates else "period"
            places = " and ".join(self.sample.place(index + k) for k in (0, 1))
            raise LsqError(VALUE, f"The {noun} {self.axis.name(x[index])} is in both {places}.")
        y = self.sample.y
        if len(y) > 2 and calendar.is_year(y[0]) and self._has_years_for_y():
            raise LsqError(
                VALUE, "y holds years, and x does not step as time does. Swap the two columns."
            )

    def _has_years_for_y(self) -> bool:
        years = np.sort(self.sample.y)
        is_a_run = calendar.is_year(years).all() and (np.diff(years) == 1).all()
        return bool(is_a_run) and self.timeline.periods is None

    @cached_property
    def timeline(self) -> Timeline:
        x = self.sample.x[0]
        if len(x) < 2:
            raise LsqError(DIV0, f"A series needs at least 2 periods, and the data has {len(x)}.")
        with np.errstate(all="ignore"):
            if not np.isfinite(np.ptp(x)):
                raise LsqError(NUM, "x spans more than a cell can hold.")
            return self.axis.timeline(x, self.is_strict)

    @cached_property
    def history(self) -> History:
        line = self.timeline
        if line.per_year is None and isinstance(self.axis, LabelAxis):  # such as P1 to P13
            line = line._replace(per_year=self.axis.cycle)
        return History.of(self.sample, line)

    def later(self, cells: Block) -> Floats:
        """A column of other cells as x, or NaN. A label with no year means its next one."""
        axis = LabelAxis.of_years() if self.axis == YEARS else self.axis
        return axis.read(cells, after=float(self.sample.x[0, -1]) if self.sample.n else None)

    def in_words(self, x: float) -> str:
        """Such as "Jan 2023" for a monthly series, "3 Jan 2023" for a daily one, or "FY24"."""
        if self.axis.origin is None or isinstance(self.axis, LabelAxis) or self.axis == YEARS:
            return self.axis.name(x)
        day = self.axis.last_days(np.array([x]))[0].item()
        is_monthly = self.axis.unit == "month" or self.timeline.step in calendar.MONTHS_IN
        return f"{day:%b %Y}" if is_monthly else f"{day.day} {day:%b %Y}"
