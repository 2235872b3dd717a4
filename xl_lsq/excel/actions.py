"""What the ribbon's buttons ask of Python. Each answers with one row: "ok" and its values."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.column_choice import Wishes
from ..cells.selection import Piece, Selection, select
from ..core.errors import Refusal, quoted
from ..core.models import parse_model
from ..functions.explanation import explanation
from ..reports.regression_report import RegressionReport
from ..reports.worked_table import WorkedTable
from ..templates import template_path
from . import painting, sharing, wire
from .safe_xlwings import xw

# More live formulas and chart points than this would freeze Excel for too long.
MOST_TABLE_ROWS = 100_000


def _action(answer: Callable[..., Iterable[Any]]) -> Callable[..., list[list[Any]]]:
    @functools.wraps(answer)
    def run(*values: Any) -> list[list[Any]]:
        try:
            with wire.in_date_system(values) as plain:
                # With fewer than two values, xlwings would not send an array.
                return [["ok", *(list(answer(*plain)) or [""])]]
        except Refusal as refusal:
            return [["refused", str(refusal)]]

    run.__annotations__ = {}  # xlwings would take them for converters
    declared: Callable[..., list[list[Any]]] = xw.ret("raw")(xw.func(run))
    for name in inspect.signature(answer).parameters:
        declared = xw.arg(name, "raw")(declared)
    return declared


def _selection(pieces: Sequence[Any], *, takes_many_x: bool) -> Selection:
    blank = Block.of_rows([[None]])
    blocks = [Piece(top, left, wire.from_vba(cells) or blank) for top, left, cells, _ in pieces]
    advice = "Select x, then hold Ctrl and select the one column of y."
    return select(blocks, Wishes(advice, takes_many_x=takes_many_x, last_is_y=takes_many_x))


def _x_format(pieces: Sequence[Any], selection: Selection) -> str:
    _, first_column, _, formats = pieces[0]
    x_format: str = formats[selection.x.area.left - first_column] if selection.x else "General"
    return "General" if "@" in x_format else x_format


def _table(pieces: Sequence[Any], form: str) -> WorkedTable:
    selection = _selection(pieces, takes_many_x=False)
    if selection.data.every_row.n > MOST_TABLE_ROWS:
        raise Refusal(
            f"The button writes at most {MOST_TABLE_ROWS:,} rows. "
            "For more, use the LSQ_ formulas or xl-lsq table."
        )
    return WorkedTable(selection, form)


@_action
def table_needs(pieces: Sequence[Any], form: str) -> Iterator[Any]:
    """Where x and y are, then the rows and columns that must be free."""
    table = _table(pieces, form)
    areas = [(table.selection.x or table.selection.y).area, table.selection.y.area]
    yield from (area.address() for area in areas)
    # A spare row above and below keeps an Excel table from growing to take this one in.
    yield from (max(table.top - 1, 1), table.bottom + (table.bottom < LAST_ROW))
    yield from (max(area.right for area in areas), table.width)


@_action
def worked_table(pieces: Sequence[Any], form: str, left: int) -> Iterator[Any]:
    table = _table(pieces, form)
    return painting.steps(table.report(left, _x_format(pieces, table.selection)))


@_action
def regression_report(pieces: Sequence[Any], model: str, sheet_name: str) -> Iterator[Any]:
    selection = _selection(pieces, takes_many_x=True)
    report = RegressionReport.of(selection, parse_model(model), f"the sheet {quoted(sheet_name)}")
    return painting.steps(report.layout(_x_format(pieces, selection)))


@_action
def call_in(formula: str) -> list[str]:
    from .formula_text import first_call  # the other buttons need not wait for its engine

    return first_call(formula)


@_action
def explain(name: str, arguments: Sequence[Any]) -> list[str]:
    return ["\n\n".join(explanation(name, *map(wire.from_vba, arguments)))]


@_action
def template(name: str) -> list[str]:
    return [str(template_path(name))]


@_action
def share_name(original: str) -> tuple[str, str]:
    return sharing.suggestion(original)


@_action
def share_check(original: str, target: str) -> tuple[()]:
    sharing.check_target(original, Path(target))
    return ()


@_action
def share_finish(target: str, failure: str) -> tuple[()]:
    sharing.finish(Path(target), failure)
    return ()
