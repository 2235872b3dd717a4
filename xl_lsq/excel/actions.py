"""What the ribbon's buttons ask of Python. Each answers with one row: "ok" and its values."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.selection import Piece, select
from ..core.errors import Refusal
from ..functions.explanation import explanation
from ..reports.worked_table import WorkedTable
from . import painting, sharing, wire
from .safe_xlwings import xw

# More live formulas and chart points than this would freeze Excel for too long.
MOST_TABLE_ROWS = 100_000


def _action(answer: Callable[..., Iterable[Any]]) -> Callable[..., list[list[Any]]]:
    @functools.wraps(answer)
    def run(*values: Any) -> list[list[Any]]:
        try:
            # With fewer than two values, xlwings would not send an array.
            return [["ok", *(list(answer(*values)) or [""])]]
        except Refusal as refusal:
            return [["refused", str(refusal)]]

    run.__annotations__ = {}  # xlwings would take them for converters
    declared: Callable[..., list[list[Any]]] = xw.ret("raw")(xw.func(run))
    for name in inspect.signature(answer).parameters:
        declared = xw.arg(name, "raw")(declared)
    return declared


def _table(pieces: Sequence[Any]) -> WorkedTable:
    blocks = [
        Piece(top, left, wire.from_vba(cells) or Block.of_rows([[None]]))
        for top, left, cells, _ in pieces
    ]
    selection = select(blocks, "Select x, then hold Ctrl and select y.")
    if selection.data.every_row.n > MOST_TABLE_ROWS:
        raise Refusal(
            f"The button writes at most {MOST_TABLE_ROWS:,} rows. "
            "For more, use the LSQ_ formulas or xl-lsq table."
        )
    return WorkedTable(selection)


@_action
def table_needs(pieces: Sequence[Any]) -> Iterator[Any]:
    """Where x and y are, then the rows and columns that must be free."""
    table = _table(pieces)
    areas = [(table.selection.x or table.selection.y).area, table.selection.y.area]
    yield from (area.address() for area in areas)
    # A spare row above and below keeps an Excel table from growing to take this one in.
    yield from (max(table.top - 1, 1), table.bottom + (table.bottom < LAST_ROW))
    yield from (max(area.right for area in areas), table.width)


@_action
def worked_table(pieces: Sequence[Any], left: int) -> Iterator[Any]:
    table = _table(pieces)
    _, first_column, _, formats = pieces[0]
    x = table.selection.x
    x_format = formats[x.area.left - first_column] if x else "General"
    return painting.steps(table.report(left, "General" if "@" in x_format else x_format))


@_action
def call_in(formula: str) -> list[str]:
    from .formula_text import first_call  # the other buttons need not wait for its engine

    return first_call(formula)


@_action
def explain(name: str, arguments: Sequence[Any]) -> list[str]:
    return ["\n\n".join(explanation(name, *map(wire.from_vba, arguments)))]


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
