"""Classing each cell as a value, a period or a word, by its text and its column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.block import Block
from ..cells.parsing.dates import has_the_shape_of_a_date
from ..cells.parsing.numbers import looks_like_a_figure
from ..cells.parsing.periods import looks_like_time, parse_period
from ..cells.parsing.shapes import by_shape, factorize
from ..cells.parsing.text import VALUE_KINDS, Kind
from ..cells.time.label_axis import MAX_LABELS
from ..cells.time.labels import mostly_periods

Mask = NDArray[np.bool_]

_GLIMPSE = 200


class CellClasses(NamedTuple):
    is_value: Mask  # a number or a date, or text such as 1.2M that was meant for one
    is_period: Mask  # a label such as Jan, in a column of time
    is_word: Mask
    is_filled: Mask


def classify(block: Block) -> CellClasses:
    # Column by column in memory, numpy sums a long, narrow mask many times faster, either way.
    kinds = np.asfortranarray(block.kinds())
    is_value = np.logical_or.reduce([kind.value == kinds.T for kind in VALUE_KINDS]).T
    is_word = kinds == Kind.WORD.value
    is_period, is_filled = np.zeros_like(is_word), kinds > Kind.BLANK.value
    widths = is_filled.sum(axis=1)
    for j in np.flatnonzero(is_word.any(axis=0)).tolist():
        assert block.marks
        rows = np.flatnonzero(is_word[:, j])
        words = block.marks[1][rows, j].tolist()
        some = dict.fromkeys(words[:_GLIMPSE])
        if any(map(_is_meant_for_time, some)):
            found = rows[_where(_is_meant_for_time, words)]
            # One label such as FY24 above a column of figures is its header, and not a period.
            found = (
                found[found > np.argmax(is_value[:, j])] if _heads(found, is_value[:, j]) else found
            )
            is_period[found, j] = is_value[:, j].any() or _is_time(rows, words, found)
        if is_value[:, j].any() or any(map(_is_meant_for_a_value, some)):
            found = rows[_where(_is_meant_for_a_value, words) & ~is_period[rows, j]]
            if len(found) == 1 and not is_value[: found[0], j].any():
                # A lone figure-like text at the top, such as 10Y, is a header unless it has one.
                found = found[(found > 0) & (widths[found - 1] >= widths[found])]
                found = found[[not parse_period(block.label(i, j)) for i in found]]
            is_value[found, j] = True
    # A time of day among other figures is no figure, but a footer.
    is_clock = kinds == Kind.DATE_TEXT.value
    is_clock[is_clock] = block.numbers[is_clock] < 1
    is_clock &= 2 * is_clock.sum(axis=0) < is_value.sum(axis=0)
    is_value, is_word = is_value & ~is_clock, is_word | is_clock
    return CellClasses(is_value, is_period, is_word & ~is_value & ~is_period, is_filled)


def _heads(periods: NDArray[np.intp], is_value: Mask) -> bool:
    return bool(is_value.any() and np.count_nonzero(periods < np.argmax(is_value)) == 1)


def _is_time(rows: NDArray[np.intp], words: list[str], periods: NDArray[np.intp]) -> bool:
    """Whether the words from the first period to the last are mostly periods."""
    first, last = np.searchsorted(rows, periods[[0, -1]])
    return len(periods) > 1 and mostly_periods(
        dict.fromkeys(words[first : last + 1]), _is_meant_for_time
    )


def _is_meant_for_time(text: str) -> bool:
    return bool(parse_period(text)) or (looks_like_time(text) and not has_the_shape_of_a_date(text))


def _is_meant_for_a_value(text: str) -> bool:
    return looks_like_a_figure(text) or has_the_shape_of_a_date(text)


def _where(test: Callable[[str], object], words: list[str]) -> Mask:
    distinct, codes = factorize(words)
    if len(distinct) <= MAX_LABELS:
        return np.array([bool(test(word)) for word in distinct])[codes]
    # So many cannot be read as periods anyway, and one of each shape shows what they are meant for.
    passes = np.zeros(len(distinct), bool)
    for alike in by_shape(distinct, test):
        passes[alike.places] = bool(test(alike.text))
    return passes[codes]
