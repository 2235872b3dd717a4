"""The roles of a selection's rows: titles, a header, units, then data, and notes below.

A row that holds a number is only ever left out with a note that says so.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..cells.block import Block
from ..cells.parsing.text import Kind
from ..cells.time.stamps import is_stamp
from ..core.arithmetic.decimals import Floats
from ..core.errors import DIV0, LsqError
from ..core.series.calendar import is_modern_date, is_year
from ..core.solver.sample import Numbering
from .cell_classes import CellClasses, Mask

LONGEST_GAP = 1000  # rows. Whatever lies beyond is no part of the table
_MOST_PREAMBLE_ROWS, _GLIMPSE = 6, 1000
TIME_TESTS = (is_year, is_modern_date, is_stamp)


@dataclass(frozen=True)
class Outline:
    """Indexes into the block that was searched."""

    header: int | None
    rows: range  # the data, with any summaries in it
    value_columns: list[int]
    period_columns: list[int]
    notes: list[str]


def find_outline(
    block: Block,
    cells: CellClasses,
    numbering: Numbering,
    chosen: Sequence[int] = (),
    known_header: int | None = None,
) -> Outline:
    """Where columns are chosen, only they and the labels on their left are looked at."""
    is_value, is_period, is_word, is_filled = (
        part[:, : max(chosen) + 1 if chosen else None] for part in cells
    )
    is_datum = is_value | is_period
    counts, is_timed = is_value.sum(axis=0), is_period.sum(axis=0) > is_value.sum(axis=0)
    is_numeric = (counts >= min(2, counts.max())) & (4 * counts >= is_word.sum(axis=0)) & ~is_timed
    numeric = np.flatnonzero(is_numeric if is_numeric.any() else counts == counts.max())
    timed = np.flatnonzero(is_timed)
    columns = np.union1d(numeric, timed)
    if chosen:
        columns = np.array([j for j in chosen if is_numeric[j] or is_timed[j]] or chosen)
    if not counts[columns].any():
        raise LsqError(DIV0, "There are no numbers in the data.")
    values, words = is_datum[:, columns].sum(axis=1), is_word[:, columns].sum(axis=1)
    if known_header is not None and is_datum[known_header].any():
        values[known_header], words[known_header] = 0, len(columns)
    # A figure or two may stand beside a header, as a model's inputs do.
    leading = slice(int(np.argmax(values >= words + (values == 0))))
    values[leading][words[leading] > np.maximum(values[leading], 1)] = 0
    widths, notes = is_filled.sum(axis=1), []
    is_data = values >= min(2, values.max())
    first = _first_data_row(is_data, (values == 0) & (words > 0), widths)
    for row in range(max(first - 2, 0), min(first + 2, len(values) - 1)):
        if row <= first and values[row] and is_data[row + 1 :].any():
            is_named = bool(((values == 0) & (words > 0) & (widths >= widths[row]))[:row].any())
            if _is_a_heading(block, cells, row, columns, is_named):
                values[row], words[row], is_data[row] = 0, len(columns), False
                first = row + int(np.argmax(is_data[row:]))
    is_heading = (values == 0) & (words > 0)

    headings = np.flatnonzero(is_heading[:first])
    start = int(headings[-1]) + 1 if len(headings) else 0
    start += int(np.argmax(widths[start:] > 0))
    if values[:start].any():
        notes.append(f"Left out everything above {numbering.place(start)}.")

    # After a blank row, words where figures were start a second table, or the footnotes.
    is_time = is_timed[columns].any() or is_mostly_time(
        block.numbers[first:, columns[0]][is_data[first:]]
    )
    is_other = is_heading & (words >= min(2 if is_time else 1, len(columns)))
    is_other |= (values > 0) & (words > 0) & (np.arange(len(words)) > np.flatnonzero(is_data)[-1])
    end = _end(first, is_data, is_other, widths == 0)
    filled = np.flatnonzero(values[:end])
    is_far = (np.diff(filled) > LONGEST_GAP) & (filled[:-1] >= first)
    end = int(filled[np.argmax(is_far) if is_far.any() else -1]) + 1
    if values[end:].any():
        notes.append(f"Left out everything below {numbering.place(end - 1)}.")
    header = header_among(headings, widths)
    return Outline(header, range(start, end), numeric.tolist(), timed.tolist(), notes)


def _first_data_row(is_data: Mask, is_heading: Mask, widths: NDArray[np.intp]) -> int:
    """Past any preamble such as "Currency, USD" and "Scale, 1000" above the header."""
    rows, headings = np.flatnonzero(is_data), np.flatnonzero(is_heading)
    for heading in headings[headings > rows[0]][:_MOST_PREAMBLE_ROWS].tolist():
        above = int(np.searchsorted(rows, heading))
        if above > _MOST_PREAMBLE_ROWS or 2 * above >= len(rows):
            break
        has_a_header = (widths[headings[headings < rows[0]]] >= widths[heading]).any()
        is_set_apart = not widths[rows[above - 1] : heading].all()
        is_preamble = (above == 1 and is_set_apart) if has_a_header else above == 1 or is_set_apart
        if is_preamble and widths[heading] >= max(widths[rows[above]] - 1, 2):
            return int(rows[above])
    return int(rows[0])


def _is_a_heading(
    block: Block, cells: CellClasses, row: int, columns: NDArray[np.intp], is_named: bool
) -> bool:
    """Whether a row of values is years or dates over figures that are not, or 000 for thousands."""
    if cells.is_period[row, columns].any():
        return False
    held = columns[cells.is_value[row, columns]]
    if is_named and all(block.label(row, j).strip("'’") == "000" for j in held):
        return True
    numbered = [f"({number})" for number in range(1, len(held) + 1)]
    if is_named and len(held) > 1 and [block.label(row, j) for j in held] == numbered:
        return True
    tops, below = block.numbers[row, held], block.numbers[row + 1 : row + _GLIMPSE, held]
    is_time = next((test for test in TIME_TESTS if test(tops).all()), None)
    is_unlabelled = (
        cells.is_word[row + 1, : held[0]].any() and not cells.is_filled[row, : held[0]].any()
    )
    if is_time is None or (
        len(np.unique(tops)) < len(tops) - 1 + (len(tops) < 3) and not is_unlabelled
    ):
        return False
    # Large numbers are dates only if they were written so, or stand beside a heading.
    is_written = (block[row : row + 1].kinds()[0, held] == Kind.DATE_TEXT).all()
    has_labels = cells.is_word[row:, : held[0]].any() or cells.is_period[row:].any()
    if is_time is not is_year and not (is_written or has_labels):
        return False
    has_figures = ~np.isnan(below)
    is_like = (2 * is_time(below).sum(axis=0) > has_figures.sum(axis=0)).any()
    lowest, highest = np.fmin.reduce(below), np.fmax.reduce(below)
    reach = np.maximum(highest - lowest, np.abs(highest) / 10)
    stands_out = ((tops < lowest - reach) | (tops > highest + reach)).all()
    steps = np.diff(tops)
    are_in_turn = is_time is is_year and len(tops) > 1 and (np.abs(steps) == 1).all()
    if is_named:
        # Under a header, a row of data is far likelier than a second header.
        return bool(stands_out and (are_in_turn or is_unlabelled) and not is_like)
    is_beside_a_name = cells.is_word[row, columns].any() and is_time is is_year
    if is_like and not (are_in_turn and not (is_time(below) | ~has_figures).all(axis=0).any()):
        return bool(is_beside_a_name and cells.is_period[row + 1 :, columns].any())
    return bool(stands_out or are_in_turn or is_beside_a_name)


def is_mostly_time(values: Floats) -> bool:
    values = values[:_GLIMPSE]
    return any(2 * np.count_nonzero(test(values)) > len(values) for test in TIME_TESTS)


def header_among(headings: NDArray[np.intp], widths: NDArray[np.intp]) -> int | None:
    """A units row may follow the header, and a title may precede it, but neither is wider."""
    if not len(headings):
        return None
    rows = headings[widths[headings] == widths[headings].max()]
    return int(rows[np.flatnonzero(np.diff(rows, prepend=-2) > 1)[-1]])


def _end(first: int, is_data: Mask, is_other: Mask, is_blank: Mask) -> int:
    data_rows = np.flatnonzero(is_data)
    for row in np.flatnonzero(is_other[first + 1 :]) + first + 1:
        above = int(data_rows[np.searchsorted(data_rows, row) - 1])
        if is_blank[above:row].any():
            return above + int(np.argmax(is_blank[above:row]))
    return len(is_data)
