"""Which column is a series' time, where figures must never be taken for it."""

import re
from typing import NamedTuple

import numpy as np

from ..cells.block import Block
from ..cells.parsing.periods import parse_period
from ..cells.parsing.text import Kind
from ..cells.time.label_axis import CYCLES
from ..core.arithmetic.decimals import Floats
from ..core.series.calendar import is_modern_date, is_year
from ..core.series.timeline import on_the_calendar
from .outline import is_mostly_time

_GLIMPSE = 1000
_FOR_TIME = re.compile(
    r"^.?$|^dat|time|when|second|minute|hour|day|week|month|quarter|year|period", re.IGNORECASE
)


class Roles(NamedTuple):
    time: int | None
    figures: list[int]
    like_dates: list[int]  # by their size, as 45,000 is


class TimeFinder(NamedTuple):
    body: Block
    labels: list[str]
    numeric: list[int]

    def roles(self, columns: list[int], periods: list[int], *, is_y_among_them: bool) -> Roles:
        """Of these columns of numbers, given the columns of labels for periods."""
        if is_y_among_them and len(columns) == 1:
            return Roles(periods[-1] if periods else None, columns, [])
        if periods := [*periods, *filter(self.numbers_periods, columns)]:
            columns = [j for j in columns if j not in periods and not self.holds_years(j)]
        values = {j: known(self.body.numbers[:_GLIMPSE, j]) for j in columns}
        dated = [j for j in columns if is_mostly_time(values[j])]
        named = [j for j in columns if _FOR_TIME.search(self.labels[j])]
        steps = {j: _usual_step(values[j]) for j in columns}
        even = [j for j, step in steps.items() if step in (1, 7) or (step and j in named)]
        is_spare = len(columns) > is_y_among_them
        likeliest_first = [
            *(j for j in dated if self._holds_dates(j, values[j]) and is_spare),
            *reversed(periods),
            *(j for j in dated if j in even),
            *(j for j in dated if is_ordered(values[j]) and j in named),
            *(j for j in even if j == columns[0]),
        ]
        time = next(iter(likeliest_first), None)
        figures = [j for j in columns if j != time]
        # A column that never varies, such as an account's code, is not what is forecast.
        return Roles(time, [j for j in figures if len(np.unique(values[j])) > 1] or figures, dated)

    def numbers_periods(self, column: int) -> bool:
        """Whether it is such as Month, holding 1 to 12, in a table that has a column of years."""
        period = parse_period(f"{self.labels[column]} 1")
        if not (period and period.year is None and CYCLES.get(period.unit, 1) > 1):
            return False
        numbers = np.arange(1, CYCLES[period.unit] + 2)  # A year may have 53 weeks or 13 periods.
        values = known(self.body.numbers[:, column])
        is_counted = len(values) > 0 and bool(np.isin(values, numbers).all())
        return is_counted and any(map(self.holds_years, self.numeric))

    def holds_years(self, column: int) -> bool:
        values = known(self.body.numbers[:, column])
        if not is_year(values).all():
            return False
        steps = np.abs(np.diff(values))
        is_named = self.labels[column].lower().endswith(("year", "yr", "fy"))
        return is_named or bool(0 in steps and steps.max() == 1)

    def holds_only_dates(self, column: int) -> bool:
        """Stricter than `_holds_dates`: a header such as "Sales to date" is not enough."""
        values = np.unique(known(self.body.numbers[:_GLIMPSE, column]))
        if len(values) < 3 or not is_modern_date(values).all():
            return False
        return self.labels[column].lower() == "date" or self._looks_dated(column, values)

    def _holds_dates(self, column: int, values: Floats) -> bool:
        return "date" in self.labels[column].lower().split() or self._looks_dated(column, values)

    def _looks_dated(self, column: int, values: Floats) -> bool:
        """Whether it is written as dates, or steps as the calendar does, whatever its header."""
        if Kind.DATE_TEXT in self.body[:_GLIMPSE, column].kinds():
            return True
        dates = np.unique(values)
        return len(dates) > 2 and bool(is_modern_date(dates).all() and on_the_calendar(dates))


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def is_ordered(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(abs(np.sign(steps).sum()) >= 0.6 * len(steps))


def _usual_step(values: Floats) -> float | None:
    """If it is the only one, but for a few gaps and for months of different lengths."""
    if not len(steps := np.diff(np.sort(values))) or not (usual := float(np.median(steps))):
        return None
    return usual if np.mean(np.abs(steps / usual - 1) < 0.12) >= 0.7 else None
