"""The Python process that Calc starts. It answers on its output until its input closes."""

import contextlib
import os
import pickle
import sys
import traceback
from typing import Any

from ..cells.addresses import Area
from ..cells.block import Block
from ..cells.collector import uncollected
from ..core.errors import LsqError, Refusal
from ..core.series.calendar import date_system
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from ..tables.selection import SelectedArea
from .extension.child import send
from .wire import from_calc, to_calc

# The optional arguments for which 0 means something of its own.
_MAY_BE_ZERO = ("risk_free", "season", "width", "steps", "most")


def _call(name: str, values: list[Any]) -> Any:
    function = FUNCTIONS[name]
    given: list[Block | None] = [None if value is None else from_calc(value) for value in values]
    if any(value == 0 for value in values):
        zeros = [block for block, value in zip(given, values, strict=True) if value == 0]
        with contextlib.suppress(LsqError):  # which the call itself then reports
            given = _without_blanks(function, given, zeros)
    return to_calc(function.answer(*given))


def _without_blanks(
    function: Function, given: list[Block | None], zeros: list[Block | None]
) -> list[Block | None]:
    """Calc passes a lone blank cell as 0. It is an argument left out, where 0 would be illegal."""
    return [
        None if a.is_optional and a.name not in _MAY_BE_ZERO and any(b is z for z in zeros) else b
        for a, b in zip(function.arguments, function.bind(tuple(given)), strict=True)
    ]


def _press(button: str, areas: list[Any], facts: dict[str, Any], chosen: dict[str, str]) -> Any:
    from ..reports import buttons  # formulas need not wait for these
    from ..reports.placement import HostSheet
    from .painting import CALC

    selected = [SelectedArea(top, left, from_calc(rows), *rest) for top, left, rows, *rest in areas]
    for name in ("filled", "merged", "shown"):
        facts[name] = [Area(*edges) for edges in facts[name]]
    sheet = HostSheet(**facts, protection_menu="Tools menu")
    return CALC.plain(*buttons.press(button, selected, sheet, chosen))


def _answer(kind: str, first_year: int, *request: Any) -> tuple[str, Any]:
    """The message of a refusal, or "" if there is none, and the result."""
    if first_year not in (1899, 1904):
        return "xl_lsq needs dates that count from 1899-12-30 or 1904-01-01.", None
    try:
        with date_system(is_1904=first_year == 1904):
            return "", (_call if kind == "call" else _press)(*request)
    except Refusal as refusal:
        return str(refusal), None
    except Exception as fault:  # a restart would not mend it
        traceback.print_exc()
        return f"xl_lsq met a fault: {fault!r}", None


def serve() -> None:
    # Whatever a library prints goes to the error stream, and not among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    answer: Any = "ready"
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            send(answer, answers)
            answer = uncollected(lambda: _answer(*pickle.load(sys.stdin.buffer)))


if __name__ == "__main__":
    serve()
