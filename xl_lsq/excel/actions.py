"""What the ribbon's buttons ask of Python. Each answers with a record, for LsqActions.bas."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..cells.addresses import Area
from ..cells.block import Block
from ..core.errors import Refusal
from ..functions.explanation import explanation
from ..reports import buttons
from ..reports.placement import HostSheet
from ..reports.plain import Record
from ..tables.selection import SelectedArea
from ..templates import template_path
from . import sharing, wire
from .painting import EXCEL
from .safe_xlwings import xw


def _tokens(value: Any, found: list[Any]) -> list[Any]:
    """Flat, as nested lists do not cross whole. An int opens a list or, if negative, a record."""
    if isinstance(value, dict):
        found.append(-len(value))
        for name, field in value.items():
            found.append(name)
            _tokens(field, found)
    elif isinstance(value, list):
        found.append(len(value))
        for item in value:
            _tokens(item, found)
    else:
        found.append("" if value is None else value if type(value) in (str, bool) else float(value))
    return found


def _action(answer: Callable[..., Record]) -> Callable[..., list[list[Any]]]:
    @functools.wraps(answer)
    def run(*values: Any) -> list[list[Any]]:
        try:
            with wire.in_date_system(values) as plain:
                record = {"refusal": None} | answer(*plain)
        except Refusal as refusal:
            record = {"refusal": str(refusal)}
        return [_tokens(record, [])]

    run.__annotations__ = {}  # xlwings would take them for converters
    declared: Callable[..., list[list[Any]]] = xw.ret("raw")(xw.func(run))
    for name in inspect.signature(answer).parameters:
        declared = xw.arg(name, "raw")(declared)
    return declared


def _selected_areas(areas: Sequence[Any]) -> list[SelectedArea]:
    """As LsqSelection.bas sends them."""
    blank = Block.of_rows([[None]])
    return [
        SelectedArea(top, left, wire.from_vba(cells) or blank, formats, hidden or ())
        for top, left, cells, formats, hidden in areas
    ]


def _groups(flat: Sequence[Any] | None, size: int) -> list[Any]:
    """VBA sends Empty for a list of nothing."""
    return list(zip(*[iter(flat or ())] * size, strict=True))


def _sheet(facts: Sequence[Any]) -> HostSheet:
    """As LsqSheet.bas sends them."""
    named = dict(_groups(facts, 2))
    for name in ("filled", "merged", "shown"):
        named[name] = [Area(*edges) for edges in _groups(named[name], 4)]
    return HostSheet(**named, protection_menu="Review tab")


@_action
def press(
    button: str, areas: Sequence[Any], facts: Sequence[Any], choices: Sequence[str] | None
) -> Record:
    chosen = dict(_groups(choices, 2))
    return EXCEL.plain(*buttons.press(button, _selected_areas(areas), _sheet(facts), chosen))


@_action
def explain(name: str, arguments: Sequence[Any]) -> Record:
    with wire.in_date_system(arguments) as plain:
        return {"text": "\n\n".join(explanation(name, *map(wire.from_vba, plain)))}


@_action
def template(name: str) -> Record:
    return {"path": str(template_path(name))}


@_action
def share_name(original: str) -> Record:
    name, file_filter = sharing.suggestion(original)
    return {"name": name, "filter": file_filter}


@_action
def share_begin(original: str, target: str) -> Record:
    before, after = sharing.drafts(original, Path(target))
    return {"before": str(before), "after": str(after)}


@_action
def share_finish(
    before: str, after: str, target: str, frozen: Sequence[str] | None, failure: str
) -> Record:
    blocks = [(sheet, Area.parse(address)) for sheet, address in _groups(frozen, 2)]
    sharing.finish(Path(before), Path(after), Path(target), blocks, failure)
    return {}
