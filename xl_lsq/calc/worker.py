"""The Python process that Calc starts. It answers on its output until its input closes."""

import contextlib
import os
import pickle
import sys
import traceback
from typing import Any

from ..core.errors import Refusal
from ..core.series.calendar import date_system
from ..functions import FUNCTIONS
from ..tables.selection import Piece
from .extension.child import PROTOCOL
from .wire import from_calc, to_calc


def _call(name: str, arguments: list[Any]) -> Any:
    return to_calc(FUNCTIONS[name](*(None if a is None else from_calc(a) for a in arguments)))


def _press(areas: list[Any], button: str, *choices: Any) -> Any:
    from ..reports import buttons  # formulas need not wait for these
    from ..reports.layout import Report
    from .painting import plain

    pieces = [Piece(top, left, from_calc(rows), *rest) for top, left, rows, *rest in areas]
    answer = getattr(buttons, button)(pieces, *choices)
    return plain(answer) if isinstance(answer, Report) else tuple(answer)


def _answer(kind: str, first_year: int, *request: Any) -> tuple[str, Any]:
    """A refusal or nothing, and the result."""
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
            pickle.dump(answer, answers, PROTOCOL)
            answers.flush()
            answer = _answer(*pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    serve()
