"""The x and y that a user means by a selection or a file, and where they are on the sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.addresses import Area, column_letters
from ..cells.block import Block
from ..cells.findings import listed
from ..cells.observations import Observations, observe
from ..cells.orientation import Variables
from ..cells.parsing.numbers import looks_like_a_figure
from ..cells.parsing.text import Locale
from ..cells.predictors import refuse_text
from ..cells.time.labels import has_split_years
from ..cells.time.misread_dates import refuse_misread_dates
from ..core.errors import DIV0, NA, VALUE, LsqError, counted, quoted
from ..core.series.calendar import is_modern_date, to_days
from ..core.solver.sample import Numbering, refuse_too_many
from .cell_classes import CellClasses, classify
from .column_choice import Candidates, ColumnRequest
from .direction import runs_across
from .outline import Outline, find_outline
from .summary_rows import summary_rows
from .time_columns import as_periods, refuse_mixed_scenarios, with_their_years

_MOST_LINES_ACROSS, _LONGEST_SKIP, _GLIMPSE = 5000, 2, 100


class SelectedArea(NamedTuple):
    """Cells, and the sheet row and column of the first."""

    top: int
    left: int
    block: Block
    formats: Sequence[str] = ()  # each column's number format
    hidden: Sequence[int] = ()  # the rows that a filter hides, counted from 0
    locale: Locale = Locale()
    is_text_file: bool = False  # if so, its numbers and dates are text only because a CSV is
    # Each row's and each column's number, where long runs of empty ones have been taken out.
    rows: Sequence[int] = ()
    columns: Sequence[int] = ()


@dataclass(frozen=True)
class SourceRange:
    """One variable's cells, without the header."""

    area: Area
    cells: Block  # always as a column
    along: Sequence[int] = ()  # each cell's row, or column, if they are not all of the area's
    number_format: str = "General"

    def address(self, index: int) -> str:
        if self.area.width == 1:
            row = self.along[index] if self.along else self.area.top + index
            return f"{column_letters(self.area.left)}{row}"
        column = self.along[index] if self.along else self.area.left + index
        return f"{column_letters(column)}{self.area.top}"


@dataclass(frozen=True)
class Selection:
    xs: list[SourceRange]  # none means 1, 2, 3…
    y: SourceRange
    data: Observations
    header_row: int | None
    notes: list[str]

    @property
    def x(self) -> SourceRange | None:
        return self.xs[0] if self.xs else None

    def with_formats(self, format_of: Callable[[Area], str]) -> "Selection":
        *xs, y = (replace(s, number_format=format_of(s.area)) for s in (*self.xs, self.y))
        return replace(self, xs=xs, y=y)

    def x_format(self, column: int = 0) -> str:
        """The number format for an x, which may count something other than its cells hold."""
        if (axis := self.data.predictors[column].axis) is None:
            return self.xs[column].number_format if self.xs else "General"
        return "yyyy-mm-dd" if axis.is_dates and not axis.origin else "General"

    @property
    def sources(self) -> list[SourceRange]:
        """The cells of x, if there is one, and of y."""
        return [*self.xs[:1], self.y]


class _Lines:
    """Variables as the columns of a block, with each one's place on the sheet.

    That is its column and its rows or, where the data runs across, its row and its columns.
    """

    def __init__(
        self, block: Block, places: list[tuple[int, Sequence[int]]], is_across: bool
    ) -> None:
        self.block, self.places, self.is_across = block, places, is_across
        self.numbering = Numbering(places[-1][1], "column" if is_across else "row", "")
        self.cells = classify(block)

    def outline(self, chosen: Sequence[int] = (), header: int | None = None) -> Outline:
        return find_outline(self.block, self.cells, self.numbering, chosen, header)

    def labels(self, row: int | None) -> list[str]:
        return ["" if row is None else self._label(row, j) for j in range(len(self.places))]

    def _label(self, row: int, column: int) -> str:
        cell = self.block.cell(row, column)
        if not isinstance(cell, float):
            return self.block.label(row, column)
        return str(to_days(np.array([cell]))[0]) if is_modern_date(cell) else f"{cell:.15g}"

    def candidates(self, outline: Outline) -> Candidates:
        rows = outline.rows
        return Candidates(
            body=self.block[rows.start : rows.stop],
            labels=self.labels(outline.header),
            letters=[(str if self.is_across else column_letters)(p[0]) for p in self.places],
            numeric=outline.value_columns,
            periods=outline.period_columns,
            sublabels=self.labels(rows.start - 1 if rows.start else None),
            noun="row" if self.is_across else "column",
        )

    def source(self, column: int, rows: range, cells: Block) -> SourceRange:
        line, along = self.places[column]
        along = along[rows.start : rows.stop]
        if self.is_across:
            return SourceRange(Area(line, along[0], line, along[-1]), cells, along)
        return SourceRange(Area(along[0], line, along[-1], line), cells, along)


def select(selected: Sequence[SelectedArea], asked: ColumnRequest) -> Selection:
    """One area is searched for its table. Of several, the last is y and the others are x."""
    weights = candidates = None
    if len(selected) == 1:
        lines, overview = _oriented(selected[0], asked)
        candidates, weights = lines.candidates(overview).without(asked.weights_name)
        x_columns, y_column = candidates.choose(asked)
        chosen, header = [*x_columns, y_column], overview.header
    else:
        lines, header = _lines_of_areas(selected, asked), None
        chosen = [*range(len(lines.places))]
    refuse_too_many(len(chosen) - 1)
    outline = lines.outline(chosen, header)
    labels = lines.labels(outline.header)
    rows, cells, subtotals, notes = _without_summaries(lines, outline, chosen, selected[-1].locale)

    columns = [cells[:, k : k + 1] for k in range(len(chosen))]
    if selected[-1].is_text_file:
        for j, column in zip(chosen, columns, strict=True):
            _refuse_a_lone_percent_sign(column[:_GLIMPSE], labels[j])
            refuse_misread_dates(column, quoted(labels[j] or "x"))
        columns = [column if has_split_years(column) else column.typed() for column in columns]
    *xs, y = (lines.source(j, rows, column) for j, column in zip(chosen, columns, strict=True))
    x_cells = Block.side_by_side([x.cells for x in xs]) if xs else None
    left = lines.block[rows.start : rows.stop, : chosen[-1]]
    if x_cells and candidates and len(xs) == 1:
        is_numbered = asked.needs_time and candidates.time_finder.numbers_periods(chosen[0])
        x_cells = as_periods(x_cells, labels[chosen[0]]) if is_numbered else x_cells
        if is_numbered or chosen[0] in outline.period_columns:
            later = (j for j in candidates.numeric if j > chosen[0] and j != chosen[-1])
            beside = [*filter(candidates.time_finder.holds_years, later), *range(chosen[0])]
            x_cells = with_their_years(x_cells, lines.block[rows.start : rows.stop][:, beside])
    weight_cells = None
    if weights is not None:
        weight_cells = lines.block[rows.start : rows.stop, weights : weights + 1]
        weight_cells = weight_cells.read_again(selected[-1].locale)
    data = observe(
        Variables(y.cells, x_cells, weight_cells, lines.is_across),
        lines.numbering.after(rows.start),
        [labels[j] for j in (chosen[-1], *chosen[:-1])],
        may_have_header=False,
        subtotals=subtotals,
    )
    if not asked.takes_many_x:
        data = _for_a_line(data)
    if not data.sample.has_categories or not asked.takes_many_x:
        refuse_mixed_scenarios(left, data.sample)
    along, hidden = lines.numbering.numbers, len(selected[-1].hidden)
    header_row = None if outline.header is None or lines.is_across else along[outline.header]
    filtered = [f"Left out {counted(hidden, 'row')} that a filter hides."] if hidden else []
    return Selection(xs, y, data, header_row, [*filtered, *outline.notes, *notes])


def _oriented(area: SelectedArea, asked: ColumnRequest) -> tuple[_Lines, Outline]:
    """The way that the table runs, or else the way in which the names asked for are found."""
    down = _Lines(*_placed(area, is_across=False), is_across=False)
    outline = down.outline()
    is_across = runs_across(down.block, down.cells, outline)
    has_names = down.candidates(outline).has_names(asked)
    if (has_names and not is_across) or down.block.shape[0] > _MOST_LINES_ACROSS:
        return down, outline
    across = _Lines(*_placed(area, is_across=True), is_across=True)
    overview = across.outline()
    if across.candidates(overview).has_names(asked) or (is_across and not has_names):
        return across, overview
    return down, outline


def _without_summaries(
    lines: _Lines, outline: Outline, chosen: list[int], locale: Locale
) -> tuple[range, Block, NDArray[np.intp], list[str]]:
    """The data's rows and chosen cells, the subtotals that lie among them, and notes."""
    rows = slice(outline.rows.start, outline.rows.stop)
    body, classes = lines.block[rows], CellClasses(*(part[rows] for part in lines.cells))
    cells = body[:, chosen]
    if (again := cells.read_again(locale)) is not cells:
        cells, body = again, replace(body, numbers=body.numbers.copy())
        body.numbers[:, chosen] = cells.numbers
    is_summary = summary_rows(
        body, classes, chosen, lines.labels(outline.header), lines.numbering.after(rows.start)
    )
    has_data = (classes.is_value | classes.is_period)[:, chosen].any(axis=1) & ~is_summary
    if not is_summary.any() or not has_data.any():
        return outline.rows, cells, np.empty(0, np.intp), []
    first, last = np.flatnonzero(has_data)[[0, -1]].tolist()
    first = first if is_summary[:first].any() else 0
    found = np.flatnonzero(is_summary)
    is_amid = (first < found) & (found < last)
    ends = listed(found[~is_amid], lines.numbering.after(rows.start))
    notes = [] if is_amid.all() else [f"Left out the totals in {ends}."]
    kept = range(rows.start + first, rows.start + last + 1)
    return kept, cells[first : last + 1], found[is_amid] - first, notes


def _refuse_a_lone_percent_sign(column: Block, name: str) -> None:
    """A printed table may show the sign on its first row alone."""
    is_number = ~np.isnan(column.numbers[:, 0])
    signs = ["%" in text for text in column.texts()[is_number, 0].tolist()]
    if signs and signs[0] and (np.abs(column.numbers[is_number, 0][~np.array(signs)]) > 1).any():
        raise LsqError(VALUE, f"Only some figures of {quoted(name)} have a % sign. Give it to all.")


def _for_a_line(data: Observations) -> Observations:
    """For a line, repeating months are time and not a category, and 1 kg, 2 kg are refused."""
    levels = data.predictors[0].levels
    if not levels or len(data.predictors) > 1:
        return data
    if any(map(looks_like_a_figure, levels)):
        assert data.variables.x
        refuse_text(data.predictors[0].name, data.variables.x, data.sample.numbering)
    timed = data.over_time() if len(levels) > 2 else data
    steps = np.abs(np.diff(timed.sample.x[0]))
    skips = steps.max() > _LONGEST_SKIP * max(steps.min(), 1)
    return data if skips or timed.sample.has_categories else timed


def _placed(
    area: SelectedArea, *, is_across: bool
) -> tuple[Block, list[tuple[int, Sequence[int]]]]:
    block, (height, width) = area.block, area.block.shape
    rows = area.rows or range(area.top, area.top + height)
    columns = area.columns or range(area.left, area.left + width)
    if area.hidden:
        if not len(shown := np.delete(np.arange(height), area.hidden)):
            raise LsqError(DIV0, "A filter hides every selected row.")
        block, rows = block[shown], (shown + area.top).tolist()
    if is_across:
        return block.transposed(), [(row, columns) for row in rows]
    return block, [(column, rows) for column in columns]


def _lines_of_areas(selected: Sequence[SelectedArea], asked: ColumnRequest) -> _Lines:
    is_across = selected[-1].block.shape[0] == 1
    parts = [_placed(area, is_across=is_across) for area in selected]
    blocks, places = [block for block, _ in parts], [p for _, some in parts for p in some]
    if blocks[-1].shape[1] > 1 or (len(places) > 2 and not asked.takes_many_x):
        raise LsqError(
            VALUE, f"The selection does not show which column is y. {asked.how_to_choose}"
        )
    if len(lengths := sorted({block.shape[0] for block in blocks})) > 1:
        raise LsqError(
            NA, f"The selections differ in length: {lengths[0]:,} cells and {lengths[-1]:,}."
        )
    return _Lines(Block.side_by_side(blocks), places, is_across)
