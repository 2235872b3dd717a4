"""A sheet of a file, as a spreadsheet would hold it once opened."""

import bisect
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.addresses import Area
from ..cells.block import Block
from ..cells.parsing.text import Locale
from ..core.errors import VALUE, LsqError
from ..tables.outline import LONGEST_GAP
from ..tables.selection import SelectedArea

LONGEST_COLUMN_GAP = 8


class Sheet(NamedTuple):
    name: str
    block: Block  # from A1, but with long runs of empty rows and columns cut short
    is_date: NDArray[np.bool_]
    rows: Sequence[int]  # the sheet's number for each of the block's rows
    columns: Sequence[int]
    locale: Locale
    is_1904: bool = False
    is_text_file: bool = False
    is_duration: NDArray[np.bool_] | None = None  # which of the dates; a text file does not say

    def within(self, area: Area) -> tuple[slice, slice]:
        return (
            slice(bisect.bisect_left(self.rows, area.top), bisect.bisect(self.rows, area.bottom)),
            slice(
                bisect.bisect_left(self.columns, area.left), bisect.bisect(self.columns, area.right)
            ),
        )

    def selected_area(self, area: Area | None) -> SelectedArea:
        rows, columns = self.within(area) if area else np.s_[:, :]
        block = self.block[rows, columns]
        if area and not block.numbers.size:
            raise LsqError(VALUE, f"There is nothing in {area.address()}.")
        numbers = self.rows[rows], self.columns[columns]
        corner = numbers[0][0], numbers[1][0]
        return SelectedArea(*corner, block, (), (), self.locale, self.is_text_file, *numbers)

    def date_format(self, area: Area) -> str | None:
        """A number format for these cells, if they hold dates or times."""
        cells = self.within(area)
        serials = self.block.numbers[cells][self.is_date[cells]]
        if not len(serials):
            return None
        if self.is_duration is not None and self.is_duration[cells].any():
            return "[h]:mm:ss"
        if 0 <= serials.min() < 1:  # which is before the first date
            return "hh:mm:ss" if serials.max() < 1 else "[h]:mm:ss"
        return "yyyy-mm-dd hh:mm:ss" if (serials % 1).any() else "yyyy-mm-dd"


def with_short_gaps(used: Iterable[int], longest: int = LONGEST_GAP) -> Sequence[int]:
    """The row or column numbers to read: these ascending ones, and a few from each gap."""
    edges = np.array([0, *used])
    if not (is_long := np.diff(edges) > longest + 1).any():
        return range(1, max(edges[-1], 1) + 1)
    starts, stops = [1, *edges[1:][is_long]], [*edges[:-1][is_long] + longest + 1, edges[-1] + 1]
    return [number for run in map(range, starts, stops) for number in run]


def runs(numbers: Sequence[int]) -> list[slice]:
    """The places of each stretch of consecutive numbers."""
    edges = [0, *(np.flatnonzero(np.diff(numbers) > 1) + 1).tolist(), len(numbers)]
    return [*map(slice, edges, edges[1:])]


def padded(rows: list[list[Any]]) -> list[list[Any]]:
    """A rectangle of at least one cell."""
    width = max([1, *map(len, rows)])
    return [row if len(row) == width else row + [None] * (width - len(row)) for row in rows or [[]]]
