"""A rectangle of cells, held as arrays so that a million rows stay quick."""

import contextlib
import datetime as dt
import itertools
import math
import numbers
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.budget import is_patient
from ..core.errors import NUM, VALUE, LsqError
from ..core.series.calendar import epoch
from .limits import MAX_TEXT_CELLS, MAX_TEXTS, MAX_WORDS, refuse_past
from .parsing.dates import serial
from .parsing.shapes import factorize
from .parsing.text import Kind, Locale, has_points_beside_hundreds, may_be_read_two_ways, read_texts
from .values import Cell, CellError, Grid

ROW_TYPES = (list, tuple, np.ndarray)
_NO_LOCALE = Locale()
_STRETCH = 1024
# Datetimes are left out: two an hour apart compare as equal when the clocks go back.
_ALIKE_IF_EQUAL = {str, float, int, bool, type(None), CellError}
_AS_THEY_ARE = (str, CellError)


@dataclass(frozen=True)
class Block:
    numbers: Floats  # each cell's value, or NaN if it has none
    # The kind and content of each text or error cell; None if there is none.
    marks: tuple[NDArray[np.uint8], NDArray[np.object_]] | None = None

    @classmethod
    def of_rows(
        cls,
        rows: Sequence[Sequence[Any]],
        convert: Callable[[Any], Cell] | None = None,
        locale: Locale = _NO_LOCALE,
    ) -> Self:
        """`convert` turns whatever is not a float into a cell."""
        width = len(rows[0]) if len(rows) else 0
        others: list[Any] = []
        places = []
        values = np.empty((len(rows), width))
        # A stretch at a time, so that each pass over its cells finds them in the cache.
        for start in range(0, max(len(rows), 1), _STRETCH):
            stretch = rows[start : start + _STRETCH]
            is_rows = all(issubclass(kind, ROW_TYPES) for kind in set(map(type, stretch)))
            if not (width and is_rows and set(map(len, stretch)) == {width}):
                raise LsqError(VALUE, "A range must be rows of equal length, with a cell in each.")
            cells: list[Any] = []
            any(map(cells.extend, stretch))  # quicker than chain, or a comprehension
            numbers = cells
            if not (set(map(type, cells)) == {float} if convert else _are_plain_numbers(cells)):
                numbers = [cell if type(cell) is float else math.nan for cell in cells]
            # struct reads a list of floats twice as fast as numpy does.
            struct.pack_into(f"{len(cells)}d", values.data, 8 * start * width, *numbers)
            if convert or numbers is not cells:  # Calc sends an error as a NaN
                own = np.flatnonzero(np.isnan(values[start : start + _STRETCH]))
                others += map(cells.__getitem__, own.tolist())
                places.append(start * width + own)
        if not others:
            return cls(values)
        return cls.of_parts(values, np.concatenate(places), others, convert or python_cell, locale)

    @classmethod
    def of_parts(
        cls,
        values: Floats,
        places: NDArray[np.intp],
        others: Sequence[Any],
        convert: Callable[[Any], Cell],
        locale: Locale = _NO_LOCALE,
    ) -> Self:
        """Fills `values` with `others`, which stand at `places`, counted row by row.

        Each different one is converted and read once.
        """
        if not others:
            return cls(values)
        cells: list[Any]
        if set(map(type, others)) <= _ALIKE_IF_EQUAL:
            distinct, codes = factorize(others)
            cells = [*map(convert, distinct)]
        else:
            cells, codes = factorize(map(convert, others))
        kinds, found = _read(cells, codes, locale)
        values.put(places, found[codes])
        if kinds.max() <= Kind.NUMBER:
            return cls(values)
        has_reasons = any(cells[k].reason for k in np.flatnonzero(kinds == Kind.ERROR).tolist())
        marks = np.zeros(values.shape, np.uint8), np.empty(values.shape, object)
        marks[0].put(places, kinds := kinds[codes])
        marks[1].put(places, np.fromiter(cells, object)[codes])
        if has_reasons:  # equal errors may have different reasons
            errors = np.flatnonzero(kinds == Kind.ERROR).tolist()
            marks[1].put(places[errors], np.fromiter((convert(others[k]) for k in errors), object))
        return cls(values, marks)

    @property
    def shape(self) -> tuple[int, int]:
        height, width = self.numbers.shape
        return height, width

    @property
    def has_words(self) -> bool:
        """Whether it holds text that is neither a gap nor a value."""
        return self.marks is not None and bool(self.marks[0].max(initial=0) >= Kind.WORD)

    def kinds(self) -> NDArray[np.uint8]:
        plain = (~np.isnan(self.numbers)).astype(np.uint8)
        return plain if self.marks is None else np.maximum(plain, self.marks[0])

    def cell(self, row: int, column: int) -> Cell:
        if self.marks is not None and self.marks[0].item(row, column) > Kind.NUMBER:
            content: Cell = self.marks[1][row, column]
            return content
        number = self.numbers.item(row, column)
        return None if math.isnan(number) else number

    def rows(self) -> Grid:
        cells = self.numbers.astype(object)
        cells[np.isnan(self.numbers)] = None
        if self.marks:
            np.copyto(cells, self.marks[1], where=self.marks[0] > Kind.NUMBER)
        grid: Grid = cells.tolist()
        return grid

    def label(self, row: int, column: int) -> str:
        """A cell's text on one line, or "" if it holds none."""
        cell = self.cell(row, column)
        return " ".join(cell.split()) if isinstance(cell, str) else ""

    def texts(self) -> NDArray[np.object_]:
        """Each cell's text, or "" if it holds none."""
        if self.marks is None:
            return np.full(self.shape, "", object)
        return np.where(self.marks[0] >= Kind.GAP, self.marks[1], "")

    def read_again(self, locale: Locale) -> Self:
        """With only these cells as evidence for text that can be read in two ways."""
        if self.marks is None:
            return self
        is_value = np.isin(self.marks[0], (Kind.NUMBER_TEXT, Kind.DATE_TEXT, Kind.AMBIGUOUS))
        columns = [
            texts[mask].tolist() for texts, mask in zip(self.marks[1].T, is_value.T, strict=True)
        ]
        if not any(may_be_read_two_ways(texts) for texts in columns):
            return self
        if any(map(has_points_beside_hundreds, columns)) and locale.usual_grouping is None:
            locale = locale._replace(usual_decimal=None)
        (texts, codes), copy = factorize(self.marks[1][is_value]), self.rearranged(np.copy)
        kinds, values = read_texts(texts, locale)
        assert copy.marks
        copy.marks[0][is_value], copy.numbers[is_value] = kinds[codes], values[codes]
        return copy

    def typed(self, stays_text: Any = False) -> Self:
        """With numbers and dates for their text, as when a spreadsheet opens a text file."""
        if self.marks is None:
            return self
        kinds, contents = self.marks
        is_value = np.isin(kinds, (Kind.NUMBER_TEXT, Kind.DATE_TEXT)) & np.logical_not(stays_text)
        kinds = np.where(is_value, np.uint8(Kind.NUMBER), kinds)
        return type(self)(self.numbers, (kinds, contents) if (kinds > Kind.NUMBER).any() else None)

    def blanked(self, where: Any) -> Self:
        """A copy with those cells, or those rows, emptied."""
        copy = self.rearranged(np.copy)
        copy.numbers[where] = np.nan
        if copy.marks:
            copy.marks[0][where] = Kind.BLANK
        return copy

    def rearranged(self, change: Callable[[Any], Any]) -> Self:
        """The same change of shape, made to every array."""
        marks = self.marks and (change(self.marks[0]), change(self.marks[1]))
        return type(self)(change(self.numbers), marks)

    def __getitem__(self, index: Any) -> Self:
        return self.rearranged(lambda array: array[index])

    @classmethod
    def side_by_side(cls, blocks: Sequence[Self]) -> Self:
        if len(blocks) == 1:
            return blocks[0]
        numbers = _by_column([block.numbers for block in blocks])
        if not any(block.marks for block in blocks):
            return cls(numbers)
        contents = [b.marks[1] if b.marks else np.empty(b.shape, object) for b in blocks]
        return cls(numbers, (_by_column([block.kinds() for block in blocks]), _by_column(contents)))

    def transposed(self) -> Self:
        return self.rearranged(np.transpose)


def _by_column(arrays: list[Any]) -> Any:
    """Side by side, with each column in one piece of memory, as a fit reads them."""
    joined = np.empty((sum(array.shape[1] for array in arrays), len(arrays[0])), arrays[0].dtype)
    return np.concatenate([array.T for array in arrays], out=joined).T


def _are_plain_numbers(cells: list[Any]) -> bool:
    """Python adds up its own numbers much faster than it can look at their types."""
    with contextlib.suppress(TypeError, ArithmeticError), np.errstate(all="ignore"):
        return type(cells[-1]) in (float, int) and type(sum(cells, 0.0)) is float
    return False


def _read(
    cells: list[Cell], codes: NDArray[np.intp], locale: Locale
) -> tuple[NDArray[np.uint8], Floats]:
    """Each one's kind and value. A number's kind is left blank, as its value tells it."""
    is_text = np.fromiter(map(isinstance, cells, itertools.repeat(str)), bool)
    texts: list[Any] = [*itertools.compress(cells, is_text.tobytes())]
    if not is_patient():
        refuse_past(MAX_TEXTS, len(texts), "A range", "different texts")
        refuse_past(MAX_TEXT_CELLS, int(np.count_nonzero(is_text[codes])), "A range", "text cells")
        if (
            len(texts) > MAX_WORDS
            and np.mean(read_texts(texts[::997], locale)[0] == Kind.WORD) > 0.6
        ):
            refuse_past(MAX_WORDS, len(texts), "A range", "different texts, most of them words")
    if len(texts) == len(cells):
        return read_texts(texts, locale)
    others = [*itertools.compress(cells, (~is_text).tobytes())]
    kinds, values = np.empty(len(cells), np.uint8), np.empty(len(cells))
    kinds[~is_text] = [Kind.ERROR if isinstance(c, CellError) else Kind.BLANK for c in others]
    values[~is_text] = [cell if isinstance(cell, float) else math.nan for cell in others]
    kinds[is_text], values[is_text] = read_texts(texts, locale)
    return kinds, values


def python_cell(value: Any) -> Cell:
    """A Python value as a cell would hold it: dates as serials, and TRUE as 1."""
    if isinstance(value, _AS_THEY_ARE) or value is None:
        return value
    if isinstance(value, np.datetime64):
        return python_cell(value.astype("M8[us]").item())
    if isinstance(value, dt.date):
        return serial(value) if value == value else None  # pandas' NaT is not itself
    if isinstance(value, dt.time):
        return serial(dt.datetime.combine(epoch(), value))
    if isinstance(value, dt.timedelta):
        return value / dt.timedelta(days=1)
    if isinstance(value, int | numbers.Real | Decimal | np.bool_):
        try:
            return float(value)
        except OverflowError:
            raise LsqError(NUM, "A number is too large for a cell.") from None
    raise LsqError(VALUE, f"A cell cannot hold a {type(value).__name__}.")
