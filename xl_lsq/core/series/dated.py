"""Tables with a date in each row: joining them, and taking returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NA, NUM, LsqError
from .calendar import Days, period_numbers


@dataclass(frozen=True)
class Dated:
    """In order of date, with no date twice."""

    days: Days
    stamps: Floats  # each date as a result shows it: a serial number, or YYYYMM
    values: Floats  # a row for each column
    is_months: bool = False

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> Self:
        return replace(
            self, days=self.days[rows], stamps=self.stamps[rows], values=self.values[:, rows]
        )

    def complete(self) -> Self:
        return self[np.flatnonzero(~np.isnan(self.values).any(axis=0))]

    def last_of_each(self, frequency: str) -> Self:
        periods = period_numbers(self.days, frequency)
        return self[np.flatnonzero(np.diff(periods, append=periods[-1:] + 1))]

    def returns(self, *, log: bool = False) -> Self:
        if (below := np.nonzero(self.values <= 0)[1]).size:
            raise LsqError(NUM, f"A price on {self.days[below.min()]} is not above zero.")
        with np.errstate(all="ignore"):
            simple = np.diff(self.values) / self.values[:, :-1]
            return replace(self[1:], values=np.log1p(simple) if log else simple)


def _matched(tables: Sequence[Dated], frequency: str) -> list[Dated]:
    """Each table's last row in each period that they all have."""
    tables = [table.last_of_each(frequency) for table in tables]
    periods = [period_numbers(table.days, frequency) for table in tables]
    common = reduce(np.intersect1d, periods)
    return [table[np.searchsorted(own, common)] for table, own in zip(tables, periods, strict=True)]


def joined(tables: Sequence[Dated], frequency: str, *, by_period: bool = False) -> Dated:
    """The tables side by side, on the last date that they share in each period.

    A table of months matches any day of its month. With `by_period`, so does any table with one
    row for each period, such as month ends beside last trading days.
    """
    tables = [table.complete() for table in tables]
    has_months = any(table.is_months for table in tables)
    meeting = "monthly" if has_months else frequency

    def is_periodic(table: Dated) -> bool:
        return table.is_months or (
            by_period and len(table.last_of_each(meeting).days) == len(table.days)
        )

    if daily := [index for index, table in enumerate(tables) if not is_periodic(table)]:
        for index, table in zip(daily, _matched([tables[i] for i in daily], "daily"), strict=True):
            tables[index] = table
    tables = _matched(tables, meeting)
    if not len(tables[0].days):
        raise LsqError(NA, "The tables have no date in common.")
    dated = next((table for table in tables if not table.is_months), tables[0])
    return replace(dated, values=np.vstack([table.values for table in tables])).last_of_each(
        frequency
    )
