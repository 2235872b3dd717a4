"""Time as a textbook counts it: 1, 2, 3… from the earliest period."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...core.arithmetic.decimals import Floats
from ...core.errors import VALUE, LsqError, quoted
from ...core.series import calendar, timeline
from ...core.solver.sample import Sample
from ..observations import Observations
from .series import TimeSeries


@dataclass(frozen=True)
class PeriodNumbers:
    """A period that is skipped, or that has no y, keeps its number."""

    data: Observations  # with x as time
    series: TimeSeries  # each time once, whether or not it has a y

    @classmethod
    def of(cls, data: Observations) -> Self:
        data = data.over_time()
        x = data.every_row.x[0].copy()
        x[data.subtotals] = np.nan
        times, rows = np.unique(x, return_index=True)
        series = data._replace(sample=data.every_row.keeping(rows[np.isfinite(times)])).series()
        if series.timeline.periods is None:
            name = quoted(data.sample.names[0])
            raise LsqError(
                VALUE, f'{name} has uneven steps, so it has no periods. Use the "basic" form.'
            )
        return cls(data, series)

    @property
    def _times(self) -> Floats:
        return np.asarray(self.series.sample.x[0])

    @property
    def numbers(self) -> Floats:
        """Those of the series."""
        assert self.series.timeline.periods is not None
        return np.asarray(self.series.timeline.periods + 1, float)

    @property
    def sample(self) -> Sample:
        sample = self.data.sample
        return replace(sample, x=self.numbers[np.searchsorted(self._times, sample.x)])

    def formula(self, x: str) -> str:
        """A native formula for the number of the period that x is in."""
        return self._template.format(x=x)

    @cached_property
    def _template(self) -> str:
        times, steps = self._times, self.numbers[-1] - 1
        if not (self.series.axis.is_dates and (found := timeline.on_the_calendar(times))):
            # Even steps get 3 places, so that a time typed in between does not pass for a period.
            places = 0 if timeline.of_numbers(times, None).periods is None else 3
            return f"ROUND(({{x}}{-times[0]:+.15G})/{np.ptp(times) / steps:.15G},{places})+1"
        if found.step == "business day":
            # Backwards, NETWORKDAYS gives −2 for the day before, which is period 0.
            start = f"{np.floor(times[0]):.0f}"
            return f"NETWORKDAYS({start},{{x}})+IF({{x}}<{start},2,0)"
        first, last = (day.item() for day in calendar.to_days(times[[0, -1]]))
        step = (12 * (last.year - first.year) + last.month - first.month) / steps
        months = f"12*(YEAR({{x}})-{first.year})+MONTH({{x}})-{first.month}"
        return f"{months}+1" if step == 1 else f"({months})/{step:g}+1"
