"""The header of a formula's ranges."""

import math
from typing import NamedTuple

import numpy as np

from ..core.errors import VALUE, LsqError, quoted
from ..core.series.calendar import is_modern_date, is_year
from ..core.solver.sample import Numbering
from .block import Block
from .error_cells import refuse_errors
from .parsing.dates import has_the_shape_of_a_date
from .parsing.numbers import looks_like_a_figure
from .parsing.periods import parse_period
from .parsing.text import Kind
from .time.labels import mostly_periods

_MOST_ROWS, _GLIMPSE = 12, 50
_EMPTY = (Kind.BLANK, Kind.GAP)


class Header(NamedTuple):
    end: int  # the index of the first row below it
    labels: list[str]  # y's, then each x's


NO_HEADER = Header(0, [])


def find_header(y: Block, x: Block | None, numbering: Numbering) -> Header:
    """The first row that holds anything, if it names the columns, with any title and units."""
    blocks = [y] if x is None else [y, x]
    if y.shape[0] < 1 or all(block.marks is None for block in blocks):
        return NO_HEADER
    if y.shape[0] > 1 and y.label(0, 0) and not math.isnan(y.numbers[1, 0]):
        # Most headers are one row of words, straight above the figures.
        rows = [block.marks[0][0].tolist() if block.marks else [Kind.NUMBER] for block in blocks]
        if all(kind == Kind.WORD for row in rows for kind in row):
            return Header(1, [b.label(0, j) for b in blocks for j in range(b.shape[1])])
    first = 0
    if not any(block[:1].kinds().any() for block in blocks):
        first = int(np.argmax(np.hstack([block.kinds() for block in blocks]).any(axis=1)))
    top = Block.side_by_side([block[first : first + _MOST_ROWS + _GLIMPSE] for block in blocks])
    if not top.marks or not top.marks[0][0].max() >= Kind.DATE_TEXT:
        return NO_HEADER
    # A title leaves y's cell empty.
    named = int(np.argmax(top.kinds()[:_MOST_ROWS, 0] > Kind.BLANK))
    has_title = bool(named and np.isnan(top.numbers[:named]).all())
    has_title = has_title and _names_the_columns(top[named:], numbering.after(first + named))
    if has_title:
        first, top = first + named, top[named:]
    elif not _names_the_columns(top, numbering.after(first)):
        return NO_HEADER
    kinds, count = top.kinds(), 1
    while x and count < min(_MOST_ROWS, len(kinds)) and _is_prose(top[count : count + 1]):
        count += 1
    widths = np.count_nonzero(kinds[:count], axis=1)
    row, end = int(np.argmax(widths)), int(np.flatnonzero(widths)[-1]) + 1
    refuse_errors([top[:end]], numbering.after(first))
    return Header(first + end, [top.label(row, j) for j in range(top.shape[1])])


def _names_the_columns(top: Block, numbering: Numbering) -> bool:
    kinds, numbers = top.kinds(), top.numbers
    is_number = kinds[0] == Kind.NUMBER
    if not is_year(numbers[0, is_number]).all():
        return False
    for j in np.flatnonzero(kinds[0] == Kind.WORD).tolist():
        # A word above other words may be a category's first row. Above periods, it is a header.
        below, text = top[1:, j : j + 1], top.label(0, j)
        is_all_words = below.has_words and np.isin(below.kinds(), (Kind.WORD, *_EMPTY)).all()
        if j == 0 or not is_all_words:
            if not is_number.any() or not (j == 0 or _is_like_data(text)):
                return not is_number.any() or not is_year(numbers[1:, is_number]).any()
        elif not _is_like_data(text) and mostly_periods(below.texts()[:, 0]):
            return True
    return not is_number.any() and _is_a_date_over_figures(top, numbering)


def _is_a_date_over_figures(top: Block, numbering: Numbering) -> bool:
    kinds = top.kinds()
    if (kinds[0] == Kind.NUMBER_TEXT).any():
        return False
    for j in np.flatnonzero(np.isin(kinds[0], (Kind.DATE_TEXT, Kind.AMBIGUOUS))).tolist():
        figures = top.numbers[1:, j][np.isin(kinds[1:, j], (Kind.NUMBER, Kind.NUMBER_TEXT))]
        is_date = has_the_shape_of_a_date(top.label(0, j)) or top.numbers[0, j] >= 1
        if not is_date or not len(figures) or (kinds[1:, j] == Kind.DATE_TEXT).any():
            continue
        if not is_modern_date(figures).all():
            return True
        if j == 0:
            raise LsqError(
                VALUE,
                f"{quoted(top.label(0, j))} in {numbering.place(0)} could be a header or a date "
                "like the numbers under it. Leave it out of the range, or enter it as a date.",
            )
    return False


def _is_like_data(text: str) -> bool:
    return bool(parse_period(text)) or has_the_shape_of_a_date(text) or looks_like_a_figure(text)


def _is_prose(row: Block) -> bool:
    if not np.isin(row.kinds(), (Kind.BLANK, Kind.WORD)).all():
        return False
    is_category_without_y = row.kinds()[0, 0] == Kind.BLANK and row.has_words
    texts = row.texts()[0, 1:]
    return not (is_category_without_y or any(map(_is_like_data, texts)))
