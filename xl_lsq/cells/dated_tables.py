"""Reading a block whose first column is dates."""

from typing import NamedTuple

import numpy as np

from ..core.errors import DIV0, VALUE, LsqError
from ..core.series import calendar
from ..core.series.dated import Dated
from .block import Block
from .observations import observe, refuse_errors
from .orientation import Variables
from .values import Cell, Grid, number_grid


class DatedTable(NamedTuple):
    table: Dated
    header: list[str] | None  # the date's label, then each column's


def read_dated(block: Block, name: str) -> DatedTable:
    refuse_errors([block])
    if block.shape[0] <= 2 < block.shape[1] and _holds_dates(block[:1]):
        block = block.transposed()
    if block.shape[1] < 2:
        raise LsqError(VALUE, f"{name} needs a column of dates, then one or more of numbers.")
    # The rules for a header and for stray text are those of any data.
    data = observe(Variables(block[:, :1], block[:, 1:], None), labels=["date"])
    if data.sample.has_categories:
        raise LsqError(VALUE, f"{name} has a column of words, where numbers should be.")
    rows = np.flatnonzero(~np.isnan(data.every_row.y))
    if not len(rows):
        raise LsqError(DIV0, f"{name} has no row with a date.")
    stamps = data.every_row.y[rows]
    days, is_months = calendar.to_days(stamps), calendar.are_months(stamps)
    order = np.argsort(days, kind="stable")
    if (index := calendar.first_repeat(days[order])) is not None:
        first, second = (data.start + 1 + rows[order[index + k]] for k in (0, 1))
        shown = f"{stamps[order[index]]:.0f}" if is_months else days[order[index]]
        raise LsqError(
            VALUE, f"The date {shown} is in {name} twice, in its rows {first} and {second}."
        )
    table = Dated(
        days,
        stamps if is_months else calendar.to_serials(days),
        data.every_row.x[:, rows],
        is_months,
    )
    labels = [block.label(data.start - 1, j) for j in range(block.shape[1])]
    return DatedTable(table[order], labels if data.start else None)


def _holds_dates(row: Block) -> bool:
    numbers = row.numbers[~np.isnan(row.numbers)]
    return len(numbers) > 2 and bool((numbers > 10_000).all() and (numbers % 1 == 0).all())


def dated_grid(table: Dated, header: list[str] | None) -> Grid:
    rows = number_grid(np.vstack([table.stamps, table.values]).T)
    if header is None:
        return rows
    labels: list[Cell] = [header[0] or "Date", *header[1:]]
    return [labels, *rows]
