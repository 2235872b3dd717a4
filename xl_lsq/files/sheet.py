"""A sheet of a file, as a spreadsheet would hold it once opened."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.addresses import Area
from ..cells.block import Block
from ..cells.parsing.text import Locale
from ..core.errors import VALUE, LsqError
from ..tables.selection import Piece


class Sheet(NamedTuple):
    name: str
    block: Block  # from A1
    is_date: NDArray[np.bool_]
    is_1904: bool = False
    locale: Locale = Locale()
    is_text_file: bool = False

    def piece(self, area: Area | None) -> Piece:
        area = area or Area(1, 1, *self.block.shape)
        block = self.block[area.top - 1 : area.bottom, area.left - 1 : area.right]
        if not block.numbers.size:
            raise LsqError(VALUE, f"There is nothing in {area.address()}.")
        return Piece(area.top, area.left, block, locale=self.locale, is_text_file=self.is_text_file)

    def date_format(self, area: Area) -> str | None:
        """A number format for these cells, if they hold dates or times."""
        cells = np.s_[area.top - 1 : area.bottom, area.left - 1 : area.right]
        serials = self.block.numbers[cells][self.is_date[cells]]
        if not len(serials):
            return None
        if serials.max() < 1:
            return "hh:mm:ss"
        return "yyyy-mm-dd hh:mm:ss" if (serials % 1).any() else "yyyy-mm-dd"


def padded(rows: list[list[Any]]) -> list[list[Any]]:
    """A rectangle of at least one cell."""
    width = max([1, *map(len, rows)])
    return [row if len(row) == width else row + [None] * (width - len(row)) for row in rows or [[]]]
