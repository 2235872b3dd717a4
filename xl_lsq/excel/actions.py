"""What the ribbon's buttons ask of Python. Each answers with one row: "ok" and its values."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..cells.block import Block
from ..core.errors import Refusal
from ..functions.explanation import explanation
from ..reports import buttons
from ..tables.selection import Piece
from ..templates import template_path
from . import painting, sharing, wire
from .safe_xlwings import xw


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


def _pieces(areas: Sequence[Any]) -> list[Piece]:
    """As LsqSelection.bas sends them."""
    blank = Block.of_rows([[None]])
    return [
        Piece(top, left, wire.from_vba(cells) or blank, formats, hidden or ())
        for top, left, cells, formats, hidden in areas
    ]


@_action
def table_needs(areas: Sequence[Any], form: str) -> Iterable[Any]:
    return buttons.table_needs(_pieces(areas), form)


@_action
def table_beside(areas: Sequence[Any], form: str, left: int) -> Iterable[Any]:
    return painting.steps(buttons.table_beside(_pieces(areas), form, left))


@_action
def table_apart(areas: Sequence[Any], form: str, sheet_name: str) -> Iterable[Any]:
    return painting.steps(buttons.table_apart(_pieces(areas), form, sheet_name))


@_action
def regression_report(areas: Sequence[Any], model: str, sheet_name: str) -> Iterable[Any]:
    return painting.steps(buttons.regression_report(_pieces(areas), model, sheet_name))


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
