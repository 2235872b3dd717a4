"""What each button makes of the cells that a user has selected, in any spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from ..cells.addresses import LAST_ROW
from ..core.errors import Refusal, quoted
from ..core.models.names import parse_model
from ..tables.column_choice import Wishes
from ..tables.selection import Piece, Selection, Strip, select
from .layout import Report
from .regression_report import RegressionReport
from .standalone_table import standalone_table
from .worked_table import WorkedTable

# More live formulas and chart points than this would freeze a spreadsheet for too long.
MOST_TABLE_ROWS = 100_000


class Needs(NamedTuple):
    """Where x and y are, and the room that a table beside them takes."""

    x: str
    y: str
    top: int
    bottom: int
    after_column: int
    width: int


def table_needs(pieces: Sequence[Piece], form: str) -> Needs:
    table = WorkedTable(_for_a_table(pieces), form)
    x, y = table.selection.strips[0].area, table.selection.y.area
    # A spare row above and below keeps an Excel table from growing to take this one in.
    rows = max(table.top - 1, 1), table.bottom + (table.bottom < LAST_ROW)
    return Needs(x.address(), y.address(), *rows, max(x.right, y.right), table.width)


def table_beside(pieces: Sequence[Piece], form: str, left: int) -> Report:
    selection = _for_a_table(pieces)
    return WorkedTable(selection, form).report(left, _format(pieces, selection.x))


def table_apart(pieces: Sequence[Piece], form: str, sheet_name: str) -> Report:
    """For a filtered sheet, which would hide parts of a table beside the data."""
    selection = _for_a_table(pieces)
    formats = [_format(pieces, strip) for strip in selection.strips]
    return standalone_table(selection, form, formats, linked_to=sheet_name)


def regression_report(pieces: Sequence[Piece], model: str, sheet_name: str) -> Report:
    selection = _selection(pieces, takes_many_x=True)
    report = RegressionReport.of(selection, parse_model(model), f"the sheet {quoted(sheet_name)}")
    return report.layout(selection.x_format(_format(pieces, selection.x)))


def _selection(pieces: Sequence[Piece], *, takes_many_x: bool) -> Selection:
    advice = "Select x, then hold Ctrl and select the one column of y."
    return select(pieces, Wishes(advice, takes_many_x=takes_many_x, last_is_y=takes_many_x))


def _for_a_table(pieces: Sequence[Piece]) -> Selection:
    selection = _selection(pieces, takes_many_x=False)
    if selection.data.every_row.n > MOST_TABLE_ROWS:
        raise Refusal(
            f"The button writes at most {MOST_TABLE_ROWS:,} rows. "
            "For more, use the LSQ_ formulas or xl-lsq table."
        )
    return selection


def _format(pieces: Sequence[Piece], strip: Strip | None) -> str:
    formats = {j: code for p in pieces[::-1] for j, code in enumerate(p.formats, start=p.left)}
    code = formats[strip.area.left] if strip else "General"
    return "General" if "@" in code else code
