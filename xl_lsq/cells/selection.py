"""The x and y that a user means by a selection or a file, and where they are on the sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.errors import DIV0, NA, VALUE, LsqError, counted, quoted
from ..core.sample import Numbering
from .addresses import Area, column_letters
from .block import Block
from .observations import Observations, observe, refuse_errors
from .orientation import Variables
from .table_finder import Table, find_table
from .text import Kind

_MOST_LISTED = 12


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
    x: Strip | None  # None means 1, 2, 3…
    y: Strip
    data: Observations
    header_row: int | None
    notes: list[str]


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


def select(
    pieces: Sequence[Piece],
    how_to_choose: str,
    x_name: str | None = None,
    y_name: str | None = None,
) -> Selection:
    """One piece is searched for its table. Of two, the first is x. A name is a header or letter."""
    lines = _lines_of_block(pieces[0]) if len(pieces) == 1 else _lines_of_pair(pieces)
    top, left = lines.corners[-1]
    numbering = Numbering(left, "column", "") if lines.runs_across else Numbering(top, "row", "")
    x_column: int | None = 0
    y_column = 1
    if len(pieces) == 1:
        overview = find_table(lines.block, numbering)
        x_column, y_column = _choose(lines, overview, (x_name, y_name), how_to_choose)
    table = find_table(lines.block, numbering, [j for j in (x_column, y_column) if j is not None])
    labels = _labels(lines.block, table)

    x = None if x_column is None else lines.strip(x_column, table.rows)
    y = lines.strip(y_column, table.rows)
    numbering = numbering._replace(first=numbering.first + table.rows.start)
    variables = Variables(y.cells, x.cells if x else None, None, lines.runs_across)
    refuse_errors([variables.x, variables.y], numbering)
    names = [labels[y_column], "" if x_column is None else labels[x_column]]
    data = observe(variables, numbering, names, may_have_header=False)
    has_header_above = table.header is not None and not lines.runs_across
    header_row = top + (table.header or 0) if has_header_above else None
    return Selection(x, y, data, header_row, table.notes)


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


def _lines_of_pair(pieces: Sequence[Piece]) -> _Lines:
    shapes = [piece.block.shape for piece in pieces]
    runs_across = all(height == 1 for height, _ in shapes)
    if len(pieces) != 2 or not (runs_across or all(width == 1 for _, width in shapes)):
        raise LsqError(VALUE, "Select one block, or two single columns: x first, then y.")
    if shapes[0] != shapes[1]:
        x_cells, y_cells = (counted(max(shape), "cell") for shape in shapes)
        raise LsqError(NA, f"The two selections differ in length: {x_cells} and {y_cells}.")
    x, y = (piece.block.transposed() if runs_across else piece.block for piece in pieces)
    return _Lines(x.beside(y), [(piece.top, piece.left) for piece in pieces], runs_across)


def _choose(
    lines: _Lines, table: Table, names: tuple[str | None, str | None], how_to_choose: str
) -> tuple[int | None, int]:
    labels = _labels(lines.block, table)

    def listed(columns: list[int]) -> str:
        shown = [f"{lines.key(j)} {quoted(labels[j])}".removesuffix(' ""') for j in columns]
        return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")

    def named(name: str) -> int:
        wanted = " ".join(name.split()).casefold()
        every = range(len(labels))
        found = [j for j in every if labels[j].casefold() == wanted] or [
            j for j in every if lines.key(j).casefold() == wanted
        ]
        if len(found) != 1:
            fault = "names several columns" if found else "is not a column. There are"
            raise LsqError(VALUE, f"{quoted(name)} {fault}: {listed(found or [*every])}.")
        return found[0]

    x, y = (None if name is None else named(name) for name in names)
    others = [j for j in table.value_columns if j not in (x, y)]
    if len(others) > [x, y].count(None) > 0:
        columns = listed(table.value_columns)
        raise LsqError(VALUE, f"There are several columns of numbers: {columns}. {how_to_choose}")
    if y is None and not others:
        raise LsqError(VALUE, "There is no column of numbers left for y.")
    if y is None and x is None and len(others) == 1:
        _refuse_empty_neighbour(lines.block, table.rows, labels, others[0])
    y = others.pop() if y is None else y
    if x is None:
        x = others[0] if others else _two_groups_before(lines.block, table.rows, y)
    return x, y


def _two_groups_before(block: Block, rows: range, y: int) -> int | None:
    """Words on y's left are x if they make two groups, as in a formula. Otherwise they label."""
    groups = {block.label(row, y - 1).casefold() for row in rows} - {""} if y else set()
    return y - 1 if len(groups) == 2 < len(rows) else None


def _refuse_empty_neighbour(block: Block, rows: range, labels: list[str], lone: int) -> None:
    """Counting x as 1, 2, 3… would be wrong if the other column was meant to hold numbers."""
    kinds = block[rows.start : rows.stop].kinds()
    for j, label in enumerate(labels):
        if label and abs(j - lone) == 1 and np.isin(kinds[:, j], (Kind.BLANK, Kind.GAP)).all():
            raise LsqError(DIV0, f"The column {quoted(label)} has no numbers.")
