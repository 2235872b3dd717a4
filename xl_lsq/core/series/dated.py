"""Tables with a date in each row: joining them, and taking returns.

Each column is taken on its own, so that one column's gap never changes another's figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NA, NUM, LsqError
from . import calendar
from .calendar import UNITS_PER_YEAR, Days, Integers, period_numbers

_WEEK, _LONGEST_CLOSURE = 7, 31


@dataclass(frozen=True)
class Dated:
    """In order of date, with no date twice. A period stands at its last day."""

    days: Days
    x: Floats  # each date as its column counts it
    values: Floats  # a row for each column, with NaN for a gap
    unit: str = "day"  # what each row stands for

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> Self:
        # take is several times as quick as indexing both axes.
        values = self.values[:, rows] if isinstance(rows, slice) else self.values.take(rows, axis=1)
        return type(self)(self.days[rows], self.x[rows], values, self.unit)

    def where(self, is_kept: Any) -> Self:
        return self if is_kept.all() else self[is_kept.nonzero()[0]]

    def complete(self) -> Self:
        return self.where(~np.isnan(self.values).any(axis=0))

    def is_one_row_each(self, unit: str) -> bool:
        return calendar.first_repeat(period_numbers(self.days, unit)) is None

    def by_period(self, unit: str) -> tuple[Self, Days]:
        """Each column's last value in each period, and the day of each of those values.

        One row of days stands for all the columns where they are alike.
        """
        periods = period_numbers(self.days, unit)
        if (is_last := periods[:-1] != periods[1:]).all():
            return self, self.days[None]
        ends = np.append(is_last, True).nonzero()[0]
        if not np.isnan(self.values).any():
            return self[ends], self.days[None, ends]
        positions = np.where(np.isnan(self.values), -1, np.arange(len(periods)))
        latest = np.maximum.accumulate(positions, axis=1)[:, ends]
        is_within = (latest >= 0) & (periods[latest] == periods[ends])
        values = np.where(is_within, np.take_along_axis(self.values, latest, axis=1), np.nan)
        rows = np.where(is_within.any(axis=0), latest.max(axis=0), ends)
        return replace(self[rows], values=values), self.days[latest]

    def ratios(self, *, log: bool = False) -> Self:
        """The return from each row to the next."""
        if (below := np.nonzero(self.values <= 0)[1]).size:
            raise LsqError(NUM, f"A price on {self.days[below.min()]} is not above zero.")
        with np.errstate(all="ignore"):
            simple = np.diff(self.values) / self.values[:, :-1]
            return replace(self[1:], values=np.log1p(simple) if log else simple)

    def spans_one_period(self, unit: str) -> NDArray[np.bool_]:
        """Whether each step is one period. A few days are, as markets have holidays."""
        if unit == "day" and len(self.days) > 1:
            usual = calendar.usual_unit(self.days)
            # Every ten days, or twice a month, is neither weekly nor monthly.
            nearness = np.median(np.diff(self.days).astype(float)) * UNITS_PER_YEAR[usual] / 365.25
            unit = usual if 0.9 < nearness < 1.1 and self.is_one_row_each(usual) else unit
        steps = np.diff(period_numbers(self.days, unit))
        if unit == "day" and len(steps):
            return np.asarray(steps <= max(_LONGEST_CLOSURE, 3 * np.median(steps)))
        return np.asarray(steps == 1)


def _stop_early(values: Floats, shortfalls: NDArray[np.timedelta64]) -> None:
    """Blank each column's last value if it falls over a week short, unless they all do."""
    if (lengths := shortfalls.astype(float)).max(initial=0) <= _WEEK:
        return
    for column, days in zip(values, np.broadcast_to(lengths, values.shape), strict=True):
        if len(rows := np.flatnonzero(~np.isnan(column))):
            usual = np.median(days[rows[:-1]]) if len(rows) > 1 else 0
            if days[rows[-1]] > _WEEK + (usual if usual > _WEEK else 0):
                column[rows[-1]] = np.nan


def returns(prices: Dated, unit: str, *, log: bool = False) -> Dated:
    """NaN for a return that lacks either price, or whose list stops early in its period."""
    ends, priced = prices.by_period(unit)
    ends = replace(ends, values=ends.values.copy())
    _stop_early(ends.values, calendar.period_ends(period_numbers(ends.days, unit), unit) - priced)
    found = ends.ratios(log=log)
    found.values[:, ~ends.spans_one_period(unit)] = np.nan
    return found


def _matched(tables: Sequence[Dated], unit: str) -> list[Dated]:
    """Each table, cut down to the periods that they all have."""
    tables = [*tables]
    for index, table in enumerate(tables if unit != "day" else ()):
        tables[index], priced = table.by_period(unit)
        if tables[index] is not table:
            _stop_early(tables[index].values, tables[index].days - priced)
    if all(np.array_equal(table.days, tables[0].days) for table in tables[1:]):
        return tables
    periods = [period_numbers(table.days, unit) for table in tables]
    common = reduce(lambda some, others: some[_is_among(some, others)], periods)
    return [t.where(_is_among(own, common)) for t, own in zip(tables, periods, strict=True)]


def _is_among(periods: Integers, others: Integers) -> NDArray[np.bool_]:
    """Both are in order, which np.isin would take twice as long for not knowing."""
    if not len(others):
        return np.zeros(len(periods), bool)
    return np.asarray(others.take(others.searchsorted(periods), mode="clip") == periods)


def with_bars_as_periods(first: Dated, second: Dated) -> list[Dated]:
    """Beside trading days, a monthly list that is dated on weekends too names months, not days."""
    return [_as_periods(first, second), _as_periods(second, first)]


def _as_periods(table: Dated, other: Dated) -> Dated:
    days = table.days
    if not (table.unit == other.unit == "day" and len(days) > 2 and len(other.days) > 1):
        return table
    if days[1] - days[0] < _WEEK * calendar.DAY or not np.is_busday(other.days).all():
        return table
    ends = calendar.period_ends(period_numbers(days, "month"), "month")
    are_firsts = (days == days.astype("M8[M]")).all() and calendar.usual_unit(days) == "month"
    if (are_firsts or (days == ends).all()) and not np.is_busday(days).all():
        return replace(table, days=ends, unit="month")
    within = days[(days > other.days[0]) & (days < other.days[-1])]
    are_mondays = np.is_busday(days, "Mon").all() and calendar.usual_unit(other.days) == "day"
    if are_mondays and not np.isin(within, other.days).all():
        raise LsqError(
            NA,
            "One list is dated on Mondays, holidays too, so each price may be its week's last. "
            "Date each by its own day, or give both lists weekly.",
        )
    return table


def coarsest(*units: str) -> str:
    return min(units, key=UNITS_PER_YEAR.__getitem__)


def finest_of(tables: Sequence[Dated]) -> int:
    """Which table's dates a join shows."""
    return max(range(len(tables)), key=lambda index: UNITS_PER_YEAR[tables[index].unit])


def joined(tables: Sequence[Dated], unit: str, *, by_period: bool = False) -> Dated:
    """The tables side by side, on the last date that they share in each period.

    A table of months matches any day of its month, and likewise for other periods. With
    `by_period`, so does any table with one row for each, such as month ends beside trading days.
    """
    tables, own = [*tables], coarsest(*(table.unit for table in tables))
    meeting = unit if own == "day" else own
    daily = [
        index
        for index, table in enumerate(tables)
        if table.unit == "day" and not (by_period and table.is_one_row_each(meeting))
    ]
    if len(daily) > 1:
        for index, table in zip(daily, _matched([tables[i] for i in daily], "day"), strict=True):
            tables[index] = table
    tables = _matched(tables, meeting)
    values = np.vstack([table.values for table in tables])
    if not (has_value := ~np.isnan(values).all(axis=0)).any():
        raise LsqError(NA, "The tables have no date in common.")
    return _matched([replace(tables[finest_of(tables)], values=values).where(has_value)], unit)[0]
