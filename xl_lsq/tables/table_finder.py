"""Finding the table in a selection or a file, under its titles and above its totals and notes.

A row that holds a number is only ever left out with a note that says so.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..cells.block import Block
from ..cells.parsing.text import Kind
from ..core.errors import DIV0, VALUE, LsqError, quoted
from ..core.solver.sample import Numbering

_VALUE_KINDS = (Kind.NUMBER, Kind.NUMBER_TEXT, Kind.DATE_TEXT, Kind.UNCLEAR, Kind.ERROR)
_SUMMARY_LABEL = re.compile(
    r"(grand |sub-? ?)?(totals?|sum|average|avg|mean|median|st(d|andard)?\.? ?dev(iation)?)"
    r"\.?( \d{4})?:?",
    re.I,
)
_FEWEST_ROWS_TO_TOTAL = 4


@dataclass(frozen=True)
class Table:
    """Indexes into the block that was searched."""

    header: int | None
    rows: range
    value_columns: list[int]
    notes: list[str]


def find_table(block: Block, numbering: Numbering, chosen: Sequence[int] = ()) -> Table:
    """With columns chosen, only they and the labels on their left have a say."""
    kinds = block.kinds()[:, : max(chosen) + 1 if chosen else None]
    is_value, is_word = np.isin(kinds, _VALUE_KINDS), kinds == Kind.WORD
    counts = is_value.sum(axis=0)
    is_numeric = (counts >= min(2, counts.max())) & (4 * counts >= is_word.sum(axis=0))
    columns = np.flatnonzero(is_numeric if is_numeric.any() else counts == counts.max())
    if chosen:
        columns = np.array([j for j in chosen if is_numeric[j]] or chosen)
    if not counts[columns].any():
        raise LsqError(DIV0, "There are no numbers in the data.")
    values, words = is_value[:, columns].sum(axis=1), is_word[:, columns].sum(axis=1)
    is_data = values >= min(2, values.max())
    is_heading = (values == 0) & (words > 0)
    is_blank = kinds.max(axis=1) == Kind.BLANK

    first = int(np.argmax(is_data))
    headings = np.flatnonzero(is_heading[:first])
    start = int(headings[-1]) + 1 if len(headings) else 0
    start += int(np.argmin(is_blank[start:]))
    # A units row may follow the header, and a title may precede it, but neither is wider.
    widths = np.count_nonzero(kinds[headings], axis=1)
    header = _first_of_last_run(headings[widths == widths.max()]) if len(headings) else None
    notes = []
    if values[:start].any():
        notes.append(f"Left out everything above {numbering.place(start)}.")

    is_header = is_heading & (words >= min(2, len(columns)))
    end = _end(first, is_data, is_header, is_blank, (values > 0) & (words > 0))
    end = int(np.flatnonzero(values[:end])[-1]) + 1
    if values[end:].any():
        notes.append(f"Left out everything below {numbering.place(end - 1)}.")
    if not chosen:
        return Table(header, range(start, end), columns.tolist(), notes)
    summaries = _summary_rows(block, is_word, range(start, end))
    if _adds_up(block, columns, start, end - 1):
        summaries[end - 1] = ""
    while end - 1 > start and end - 1 in summaries:
        notes.append(f"Left out the totals in {numbering.place(end - 1)}.")
        end = int(np.flatnonzero(values[: end - 1]).max(initial=start)) + 1
    for row, label in summaries.items():
        if row < end and values[row]:
            place = numbering.place(row)
            raise LsqError(VALUE, f"{quoted(label)} in {place} is a total amid the data.")
    return Table(header, range(start, end), columns.tolist(), notes)


def _end(
    first: int,
    is_data: NDArray[np.bool_],
    is_header: NDArray[np.bool_],
    is_blank: NDArray[np.bool_],
    is_labelled_value: NDArray[np.bool_],
) -> int:
    """Where, after a blank row, a second table or the footnotes begin."""
    last = int(np.flatnonzero(is_data)[-1])
    is_other = is_header | (is_labelled_value & (np.arange(len(is_data)) > last))
    data_rows = np.flatnonzero(is_data)
    for row in np.flatnonzero(is_other[first + 1 :]) + first + 1:
        above = int(data_rows[np.searchsorted(data_rows, row) - 1])
        if is_blank[above:row].any():
            return above + int(np.argmax(is_blank[above:row]))
    return len(is_data)


def _summary_rows(block: Block, is_word: NDArray[np.bool_], rows: range) -> dict[int, str]:
    """The label of each row that is marked as a total or an average."""
    if block.marks is None:
        return {}
    places = np.nonzero(is_word[rows.start : rows.stop])
    words = block.marks[1][rows.start :][places].tolist()
    labels = {word for word in set(words) if _SUMMARY_LABEL.fullmatch(word.strip())}
    found = {
        rows.start + int(row): w for row, w in zip(places[0], words, strict=True) if w in labels
    }
    return {} if 2 * len(found) > len(rows) else found  # so many make a category


def _adds_up(block: Block, columns: NDArray[np.intp], start: int, row: int) -> bool:
    if len(columns) < 2 or row - start < _FEWEST_ROWS_TO_TOTAL:
        return False
    with np.errstate(all="ignore"):
        sums = np.nansum(block.numbers[start:row, columns], axis=0)
        return bool(sums.all() and np.allclose(block.numbers[row, columns], sums, 1e-12, 0))


def _first_of_last_run(rows: NDArray[np.intp]) -> int:
    breaks = np.flatnonzero(np.diff(rows) > 1)
    return int(rows[breaks[-1] + 1 if len(breaks) else 0])
