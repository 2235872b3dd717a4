"""The x and y that a user means by a selection or a file, and where they are on the sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..cells.addresses import Area, column_letters
from ..cells.block import Block
from ..cells.observations import Observations, observe, refuse_errors
from ..cells.orientation import Variables
from ..cells.parsing.text import Kind
from ..cells.stamps import Stamp, stamp_of
from ..core.errors import DIV0, NA, VALUE, LsqError, counted
from ..core.solver.sample import Numbering
from .column_choice import Candidates, Wishes
from .table_finder import find_table


class Piece(NamedTuple):
    """Cells, and the sheet row and column of the first."""

    top: int
    left: int
    block: Block
    formats: Sequence[str] = ()  # each column's number format
    hidden: Sequence[int] = ()  # the rows that a filter hides, counted from 0


@dataclass(frozen=True)
class Strip:
    """One variable's cells, without the header."""

    area: Area
    cells: Block  # always as a column
    rows: Sequence[int] = ()  # on the sheet, if they are not all of the area's
    stamp: Stamp | None = None  # if its numbers spell out dates

    def address(self, index: int) -> str:
        if self.area.width == 1:
            row = self.rows[index] if self.rows else self.area.top + index
            return f"{column_letters(self.area.left)}{row}"
        return f"{column_letters(self.area.left + index)}{self.area.top}"

    @property
    def values(self) -> Block:
        if self.stamp is None:
            return self.cells
        return replace(self.cells, numbers=self.stamp.serials(self.cells.numbers))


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

    def x_format(self, of_cells: str) -> str:
        return "yyyy-mm-dd" if self.x and self.x.stamp else of_cells

    @property
    def strips(self) -> list[Strip]:
        """Of a line: x if there is one, and y."""
        return [*self.xs[:1], self.y]


class _Lines(NamedTuple):
    """Variables as the columns of a block, with each one's place on the sheet.

    That is its column and its rows or, where the data runs across, its row and its columns.
    """

    block: Block
    places: list[tuple[int, Sequence[int]]]
    runs_across: bool

    def key(self, column: int) -> str:
        return (str if self.runs_across else column_letters)(self.places[column][0])

    def strip(self, column: int, rows: range) -> Strip:
        line, along = self.places[column]
        along = along[rows.start : rows.stop]
        cells = self.block[rows.start : rows.stop, column : column + 1]
        if self.runs_across:
            return Strip(Area(line, along[0], line, along[-1]), cells)
        return Strip(Area(along[0], line, along[-1], line), cells, along)


def select(pieces: Sequence[Piece], wishes: Wishes) -> Selection:
    """One piece is searched for its table. Of several, the last is y and the others are x."""
    lines = _lines_of_block(pieces[0]) if len(pieces) == 1 else _lines_of_pieces(pieces, wishes)
    along, width = lines.places[-1][1], len(lines.places)
    numbering = Numbering(along, "column" if lines.runs_across else "row", "")
    x_columns, y_column = list(range(width - 1)), width - 1
    if len(pieces) == 1:
        overview = find_table(lines.block, numbering)
        rows = overview.rows
        candidates = Candidates(
            body=lines.block[rows.start : rows.stop],
            labels=_labels(lines.block, overview.header),
            letters=[*map(lines.key, range(width))],
            numeric=overview.value_columns,
            sublabels=_labels(lines.block, rows.start - 1 if rows.start else None),
        )
        x_columns, y_column = candidates.choose(wishes)
    table = find_table(lines.block, numbering, [*x_columns, y_column])
    labels = _labels(lines.block, table.header)

    xs, y = [lines.strip(j, table.rows) for j in x_columns], lines.strip(y_column, table.rows)
    xs = [
        replace(x, stamp=stamp_of(x.cells.numbers[:, 0], labels[j]))
        for x, j in zip(xs, x_columns, strict=True)
    ]
    numbering = numbering.after(table.rows.start)
    x_cells = Block.side_by_side([x.values for x in xs]) if xs else None
    refuse_errors([x_cells, y.cells], numbering)
    names = [labels[j] for j in (y_column, *x_columns)]
    data = observe(
        Variables(y.cells, x_cells, None, lines.runs_across),
        numbering,
        names,
        may_have_header=False,
    )
    header_row = None if table.header is None or lines.runs_across else along[table.header]
    hidden = len(pieces[-1].hidden)
    filtered = [f"Left out {counted(hidden, 'row')} that a filter hides."] if hidden else []
    dated = [f"Read {x.area.address()} as {x.stamp.value}." for x in xs if x.stamp]
    return Selection(xs, y, data, header_row, [*filtered, *dated, *table.notes])


def _labels(block: Block, row: int | None) -> list[str]:
    return ["" if row is None else block.label(row, j) for j in range(block.shape[1])]


def _lines(piece: Piece, *, runs_across: bool) -> _Lines:
    block, (height, width) = piece.block, piece.block.shape
    rows: Sequence[int] = range(piece.top, piece.top + height)
    columns = range(piece.left, piece.left + width)
    if piece.hidden:
        if not len(shown := np.delete(np.arange(height), piece.hidden)):
            raise LsqError(DIV0, "A filter hides every selected row.")
        block, rows = block[shown], (shown + piece.top).tolist()
    if runs_across:
        return _Lines(block.transposed(), [(row, columns) for row in rows], runs_across)
    return _Lines(block, [(column, rows) for column in columns], runs_across)


def _lines_of_block(piece: Piece) -> _Lines:
    downwards = _lines(piece, runs_across=False)
    block = downwards.block
    has_value = ~np.isnan(block.numbers)
    rows, columns = (np.count_nonzero(has_value.any(axis=axis)) for axis in (1, 0))
    # Two records under a header also fill just two rows, but they have the header's words too.
    if rows <= 2 < columns and np.count_nonzero(block.kinds() == Kind.WORD, axis=1).max() < 3:
        return _lines(piece, runs_across=True)
    return downwards


def _lines_of_pieces(pieces: Sequence[Piece], wishes: Wishes) -> _Lines:
    runs_across = pieces[-1].block.shape[0] == 1
    parts = [_lines(piece, runs_across=runs_across) for piece in pieces]
    blocks, places = [part.block for part in parts], [p for part in parts for p in part.places]
    if blocks[-1].shape[1] > 1 or (len(places) > 2 and not wishes.takes_many_x):
        raise LsqError(
            VALUE, f"The selection does not show which column is y. {wishes.how_to_choose}"
        )
    if len(lengths := sorted({block.shape[0] for block in blocks})) > 1:
        raise LsqError(
            NA, f"The selections differ in length: {lengths[0]:,} cells and {lengths[-1]:,}."
        )
    return _Lines(Block.side_by_side(blocks), places, runs_across)
