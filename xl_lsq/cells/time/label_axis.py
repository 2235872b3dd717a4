"""The axis of a column of labels such as Q1 2024, which reads and writes more like them."""

import datetime as dt
import math
from dataclasses import dataclass, field

import numpy as np

from ...core.arithmetic.decimals import Floats
from ...core.errors import NUM, LsqError
from ...core.series import calendar
from ...core.series.calendar import FIRST_YEAR, is_modern_date, is_year
from ..block import Block
from ..parsing.periods import Period, parse_period
from ..parsing.shapes import factorize
from .axis import TimeAxis

MAX_LABELS = 50_000
CYCLES = {"year": 1, "half-year": 2, "quarter": 4, "month": 12, "period": 12, "week": 52}
_FIRST_MONDAY = dt.date(1969, 12, 29)  # of the calendar's week 0


def refuse_too_many_labels(count: int) -> None:
    if count > MAX_LABELS:
        raise LsqError(
            NUM,
            f"A column has {count:,} different labels for periods, and the limit is "
            f"{MAX_LABELS:,}. Give them as numbers or dates.",
        )


def full_year(year: int, near: int) -> int:
    return year if year >= 100 else near + (year - near + 50) % 100 - 50


def ordinal(period: Period, cycle: int, near_year: int, first_month: int = 1) -> float:
    """The calendar's number for a period that has a year. NaN if there is no such period."""
    assert period.year is not None
    year, number = full_year(period.year, near_year), 1 if period.number is None else period.number
    if period.unit != "week":
        year -= 1 < first_month <= number
        return (year - 1970) * cycle + number - 1 if 1 <= number <= cycle else math.nan
    try:
        return (dt.date.fromisocalendar(year, number, 1) - _FIRST_MONDAY).days // 7
    except ValueError:
        return math.nan


@dataclass(frozen=True, kw_only=True)
class LabelAxis(TimeAxis):
    latest: Period  # later labels are written like this one
    offset: int  # x plus this is the period's ordinal, or with no year, its number less one
    cycle: int | None  # periods until the numbers start again. None for a plain count
    near_year: int = 2000  # which settles the century of FY24
    first_month: int = 1  # of a fiscal year whose months go by name, and which is named for its end
    known: dict[float, str] = field(default_factory=dict, compare=False)  # the column's own labels

    @classmethod
    def of_years(cls) -> "LabelAxis":
        """For reading FY26 beside plain years."""
        latest = Period("year", 2000, None, False, "{year}")
        return cls("year", -1970, latest=latest, offset=-1970, cycle=1)

    def write(self, x: Floats) -> list[float | str]:
        return [self.known.get(value) or self._label(round(value)) for value in x.tolist()]

    def _label(self, x: int) -> str:
        number = x + self.offset
        if self.latest.year is not None and self.latest.unit == "week":
            year, week, _ = (_FIRST_MONDAY + dt.timedelta(weeks=number)).isocalendar()
            return self.latest.label(year, week)
        years, within = divmod(number, self.cycle) if self.cycle else (0, number)
        return self.latest.label(1970 + years + (1 < self.first_month <= within + 1), within + 1)

    def read(self, column: Block, after: float | None = None) -> Floats:
        x = self._of_numbers(column.numbers[:, 0])
        if column.marks is None:
            return x
        texts, codes = factorize(column.texts()[:, 0].tolist())
        refuse_too_many_labels(len(texts))
        periods = [*map(parse_period, texts)]
        rows = np.flatnonzero(np.array([*map(bool, periods)], bool)[codes])
        x[rows] = np.array([self._of_period(p) if p else np.nan for p in periods])[codes[rows]]
        if self.cycle and self.latest.year is None and len(rows):
            x[rows] = self._in_turn(x[rows], after)
        return x

    def _of_numbers(self, values: Floats) -> Floats:
        if self.latest.year is None:
            return np.where(np.abs(values) < FIRST_YEAR, values, np.nan)
        is_count = is_year(np.floor(values)) if self.unit == "year" else np.abs(values) < FIRST_YEAR
        x = np.where(is_count, values, np.nan)
        if self.origin is not None and not self.is_fiscal:
            days = calendar.to_days(values[is_date := is_modern_date(values)])
            x[is_date] = calendar.period_numbers(days, self.unit) - self.origin
        return x

    def _of_period(self, period: Period) -> float:
        if period.unit != self.latest.unit or (period.year is None) != (self.latest.year is None):
            return math.nan
        if period.year is None:
            x, usual = (period.number or 0) - 1 - self.offset, CYCLES.get(period.unit, 0)
            if self.cycle or usual < 12 or not self.known or max(self.known) > usual + 1:
                return x
            # Week 1 follows Week 52, if that is nearer than going back to it.
            later = x + max(usual, max(self.known))
            return later if later - max(self.known) < min(self.known) - x else x
        if self.first_month > 1 and not period.has_a_fiscal_year:
            return math.nan
        return ordinal(period, self.cycle or 1, self.near_year, self.first_month) - self.offset

    def _in_turn(self, x: Floats, after: float | None) -> Floats:
        """Where each label with no year next occurs. Consecutive ones run on into later years."""
        assert self.cycle
        start = min(self.known) if after is None else after + 1
        x = start + (x - start) % self.cycle
        if (np.diff(x) % self.cycle == 1).all():
            return np.arange(x[0], x[0] + len(x))
        return x
