"""LSQ_CHECK's findings for a call to any function."""

from typing import Any

from ..cells.block import Block
from ..cells.options import read_starts, read_whole_number, single_cell
from ..cells.python_values import as_block
from ..cells.values import CellError, as_grid
from ..core.errors import LsqError
from . import FUNCTIONS
from .check import check


def explanation(name: str, *values: Any) -> list[str]:
    """Why the call fails, if it does, and what CHECK finds in its data."""
    function = FUNCTIONS[name]
    errors = (c for row in as_grid(function(*values)) for c in row if isinstance(c, CellError))
    sentences = [f"{error}: {error.reason}" for error in errors if error.reason][:1]
    try:
        given = dict(zip((a.name for a in function.arguments), function.bind(values), strict=True))
        if model := _implied_model(name, given):
            given["model"] = as_block(model)
    except LsqError:
        return sentences
    if "data" not in given:
        return sentences or [f"{name} gives no error."]
    findings = as_grid(check(*(given.get(argument.name) for argument in check.arguments)))
    return list(dict.fromkeys([*sentences, *(str(row[0]) for row in findings[1:])]))


def _implied_model(name: str, given: dict[str, Block | None]) -> str | None:
    """The `model` text for the functions that name their model in their own way."""
    if degree := given.get("degree"):
        return f"poly {read_whole_number(degree, 'degree')}"
    if (formula := given.get("formula")) and (start := given["start"]):
        starts = (f"{key}={value!r}" for key, value in read_starts(start))
        return "; ".join([str(single_cell(formula, "formula")), *starts])
    if name == "LSQ_FIT_EXP":
        method = given["method"]
        return "exp direct" if method and method.label(0, 0).lower() == "direct" else "exp"
    return None
