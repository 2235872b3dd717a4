"""The x and y that a user means by a selection or a file, and where they are on the sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.errors import NA, VALUE, LsqError
from ..core.sample import Numbering
from .addresses import Area, column_letters
from .block import Block
from .column_choice import Candidates, Wishes
from .observations import Observations, observe, refuse_errors
from .orientation import Variables
from .table_finder import Table, find_table
from .text import Kind


class Piece(NamedTuple):
    """Cells, and the sheet row and column of the first."""

    top: int
    left: int
    block: Block


@dataclass(frozen=True)
class Strip:
    """One variable's cells, without the header."""

    area: Area
    cells: Block  # always as a column

    def address(self, index: int) -> str:
        if self.area.width == 1:
            return f"{column_letters(self.area.left)}{self.area.top + index}"
        return f"{column_letters(self.area.left + index)}{self.area.top}"


@dataclass(frozen=True)
class Selection:
    xs: list[Strip]  # none means 1, 2, 3…
    y: Strip
    data: Observations
    header_row: int | None
    notes: list[str]

    @property
    def x(self) -> Strip | None:
        return self.xs[0] if self.xs else None


class _Lines(NamedTuple):
    """Variables as the columns of a block, with the sheet position of each one's first cell."""

    block: Block
    corners: list[tuple[int, int]]
    runs_across: bool

    def key(self, column: int) -> str:
        row, left = self.corners[column]
        return str(row) if self.runs_across else column_letters(left)

    def strip(self, column: int, rows: range) -> Strip:
        top, left = self.corners[column]
        if self.runs_across:
            area = Area(top, left + rows[0], top, left + rows[-1])
        else:
            area = Area(top + rows[0], left, top + rows[-1], left)
        return Strip(area, self.block[rows.start : rows.stop, column : column + 1])


def select(pieces: Sequence[Piece], wishes: Wishes) -> Selection:
    """One piece is searched for its table. Of several, the last is y and the others are x."""
    lines = _lines_of_block(pieces[0]) if len(pieces) == 1 else _lines_of_pieces(pieces, wishes)
    (top, left), width = lines.corners[-1], len(lines.corners)
    numbering = Numbering(left, "column", "") if lines.runs_across else Numbering(top, "row", "")
    x_columns, y_column = list(range(width - 1)), width - 1
    if len(pieces) == 1:
        overview = find_table(lines.block, numbering)
        body, letters = (
            lines.block[overview.rows.start : overview.rows.stop],
            [*map(lines.key, range(width))],
        )
        candidates = Candidates(
            body, _labels(lines.block, overview), letters, overview.value_columns
        )
        x_columns, y_column = candidates.choose(wishes)
    table = find_table(lines.block, numbering, [*x_columns, y_column])
    labels = _labels(lines.block, table)

    xs, y = [lines.strip(j, table.rows) for j in x_columns], lines.strip(y_column, table.rows)
    numbering = numbering._replace(first=numbering.first + table.rows.start)
    x_cells = Block.side_by_side([x.cells for x in xs]) if xs else None
    refuse_errors([x_cells, y.cells], numbering)
    names = [labels[j] for j in (y_column, *x_columns)]
    data = observe(
        Variables(y.cells, x_cells, None, lines.runs_across),
        numbering,
        names,
        may_have_header=False,
    )
    header_row = None if table.header is None or lines.runs_across else top + table.header
    return Selection(xs, y, data, header_row, table.notes)


def _labels(block: Block, table: Table) -> list[str]:
    width = block.shape[1]
    return ["" if table.header is None else block.label(table.header, j) for j in range(width)]


def _lines_of_block(piece: Piece) -> _Lines:
    top, left, block = piece
    height, width = block.shape
    has_value = ~np.isnan(block.numbers)
    rows, columns = (np.count_nonzero(has_value.any(axis=axis)) for axis in (1, 0))
    # Two records under a header also fill just two rows, but they have the header's words too.
    if rows <= 2 < columns and np.count_nonzero(block.kinds() == Kind.WORD, axis=1).max() < 3:
        return _Lines(block.transposed(), [(top + i, left) for i in range(height)], True)
    return _Lines(block, [(top, left + j) for j in range(width)], False)


def _lines_of_pieces(pieces: Sequence[Piece], wishes: Wishes) -> _Lines:
    runs_across = pieces[-1].block.shape[0] == 1
    blocks = [piece.block.transposed() if runs_across else piece.block for piece in pieces]
    corners = [
        (top + j, left) if runs_across else (top, left + j)
        for (top, left, _), block in zip(pieces, blocks, strict=True)
        for j in range(block.shape[1])
    ]
    if blocks[-1].shape[1] > 1 or (len(corners) > 2 and not wishes.takes_many_x):
        raise LsqError(
            VALUE, f"The selection does not show which column is y. {wishes.how_to_choose}"
        )
    if len(lengths := sorted({block.shape[0] for block in blocks})) > 1:
        raise LsqError(
            NA, f"The selections differ in length: {lengths[0]:,} cells and {lengths[-1]:,}."
        )
    return _Lines(Block.side_by_side(blocks), corners, runs_across)
