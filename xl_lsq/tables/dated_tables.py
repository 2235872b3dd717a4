"""Reading a block whose first column is time, as it was pasted or downloaded."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.block import Block
from ..cells.error_cells import refuse_errors, with_ends_as_gaps
from ..cells.observations import observe
from ..cells.orientation import Variables
from ..cells.parsing.periods import parse_period
from ..cells.parsing.text import VALUE_KINDS, Kind
from ..cells.predictors import refuse_text
from ..cells.time.axis import COUNT, DATES, TimeAxis
from ..cells.time.labels import mostly_periods
from ..cells.values import Array, number_array
from ..core.errors import DIV0, VALUE, LsqError
from ..core.series import calendar
from ..core.series.dated import Dated
from ..core.solver.sample import Numbering
from .outline import header_among


class DatedTable(NamedTuple):
    table: Dated
    axis: TimeAxis
    header: list[str] | None  # the date's label, then each column's


def read_dated(block: Block, name: str, *, needs_calendar: bool = True) -> DatedTable:
    """Notes and headers are passed over, and so are subtotals, such as years below months."""
    if runs_across := _runs_across(block):
        block = block.transposed()
    if block.shape[1] < 2:
        refuse_errors([block])
        raise LsqError(VALUE, f"{name} needs a column of dates, then one or more of numbers.")
    numbering = Numbering(noun="column" if runs_across else "row", suffix=f" of {name}")
    headings, header = _headings(block) if block.has_words else (np.empty(0, np.intp), None)
    start = 0 if header is None else header + 1
    labels = [
        "" if header is None else block.label(header, j) or _number_text(block, header, j)
        for j in range(block.shape[1])
    ]
    body, numbering = (
        block.blanked(headings)[start:] if len(headings) else block,
        numbering.after(start),
    )
    body = with_ends_as_gaps(body)
    refuse_errors([body], numbering)
    for j in range(1, body.shape[1]):
        refuse_text(labels[j] or f"column {j + 1}", body[:, j : j + 1], numbering)

    # Every row with a date counts, whichever of its figures are missing.
    every = Block(np.zeros((body.shape[0], 1)))
    data = observe(Variables(every, body[:, :1], None), numbering, ["", labels[0] or "Date"], False)
    if not data.sample.n:
        raise LsqError(DIV0, f"{name} has no row with a date.")
    series = data.series()
    axis, x, rows = series.axis, series.sample.x[0], series.sample.kept
    assert rows is not None
    _refuse_a_second_table(block, headings[headings >= start], labels, rows.max() + start, name)
    if axis.origin is None and needs_calendar:
        raise LsqError(VALUE, f"{name} must start with a column of dates, or periods with a year.")
    if axis == COUNT:
        days = np.arange(len(x)).astype("M8[D]")  # a plain count gives only their order
    else:
        days = (axis if axis.origin is not None else TimeAxis("month", 0)).last_days(x)
    if axis.unit == "year" and (x % 1).any():
        raise LsqError(VALUE, f"{name} has fractions of years. Give dates instead.")
    if (index := calendar.first_repeat(days)) is not None:
        places = " and ".join(series.sample.place(index + k) for k in (0, 1))
        raise LsqError(VALUE, f"The date {days[index]} is in both {places}.")
    if axis.is_dates:
        axis, x = DATES, calendar.to_serials(days)
    table = Dated(days, x, body.numbers[rows, 1:].T, "day" if axis.origin is None else axis.unit)
    return DatedTable(table, axis, None if header is None else labels)


def _number_text(block: Block, row: int, column: int) -> str:
    return f"{block.numbers[row, column]:.15g}".removeprefix("nan")


def _runs_across(block: Block) -> bool:
    height, width = block.shape
    if width <= 2:
        return False
    numbers = block.numbers[0, ~np.isnan(block.numbers[0])]
    if len(numbers) <= 2:
        return block[:1].has_words and mostly_periods(block[:1].texts()[0, 1:]) and width > height
    is_time = (calendar.is_year(numbers) | ((numbers > 10_000) & (numbers % 1 == 0))).all()
    steps = np.diff(numbers)
    is_ordered = (steps > 0).all() or (steps < 0).all()
    is_labelled = height > 1 and (block.kinds()[1:, 0] == Kind.WORD).all()
    return bool(is_time and (height <= 2 or (is_ordered and is_labelled)))


def _headings(block: Block) -> tuple[NDArray[np.intp], int | None]:
    """The rows that hold only words, and which of those above the data names the columns."""
    kinds = block.kinds()
    is_prose = (kinds == Kind.WORD).any(axis=1) & ~np.isin(kinds, VALUE_KINDS).any(axis=1)
    for row in np.flatnonzero(is_prose & (kinds[:, 0] == Kind.WORD)).tolist():
        is_prose[row] = not parse_period(block.label(row, 0))
    # A header may hold numbers, such as Tokyo's tickers.
    is_prose[0] |= (
        kinds[0, 0] == Kind.WORD
        and not re.search(r"\d", block.label(0, 0))
        and not parse_period(block.label(0, 0))
    )
    rows = np.flatnonzero(is_prose)
    is_data = (
        ~is_prose & (kinds[:, 0] > Kind.BLANK) & np.isin(kinds[:, 1:], VALUE_KINDS).any(axis=1)
    )
    widths = np.count_nonzero(kinds[:, 1:], axis=1)
    return rows, header_among(rows[rows < np.argmax(is_data)], widths)


def _refuse_a_second_table(
    block: Block, headings: NDArray[np.intp], labels: list[str], last: int, name: str
) -> None:
    """Under another header, the same columns may well hold other things."""
    for row in headings[headings < last].tolist():
        words = [block.label(row, j) for j in range(1, block.shape[1])]
        has_data_above = not np.isnan(block.numbers[:row, 1:]).all()
        if any(words) and words != labels[1:] and has_data_above:
            raise LsqError(
                VALUE, f"A second table starts in row {row + 1} of {name}. Select just one."
            )


def dated_result(table: Dated, axis: TimeAxis, header: list[str] | None) -> Array:
    times = axis.write(table.x)
    numbers = [0.0 if isinstance(time, str) else time for time in times]
    result = number_array(np.vstack([numbers, table.values]).T, "")
    for row, time in enumerate(times):
        if isinstance(time, str):
            result.put(time, (row, 0))
    return result if header is None else result.under([header[0] or "Date", *header[1:]])
