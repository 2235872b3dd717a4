"""LSQ_CHECK's findings for a call to any function."""

from typing import Any

from ..cells.values import CellError, as_grid
from ..core.errors import LsqError
from ..core.models import Model
from . import FUNCTIONS
from .check import check


def explanation(name: str, *values: Any) -> list[str]:
    """Why the call fails, if it does, and what CHECK finds in its data."""
    function = FUNCTIONS[name]
    errors = (c for row in as_grid(function(*values)) for c in row if isinstance(c, CellError))
    sentences = [f"{error}: {error.reason}" for error in errors if error.reason][:1]
    try:
        given = dict(zip((a.name for a in function.arguments), function.bind(values), strict=True))
        # LSQ_FIT_POLY and LSQ_FIT_EXP name their model in their own way.
        for reader in function.readers:
            if [argument.name for argument in reader.arguments] in (["degree"], ["method"]):
                model = reader.read(given[reader.arguments[0].name])
                given["model"] = model.name if isinstance(model, Model) else None  # type: ignore[assignment]
    except LsqError:
        return sentences
    findings = as_grid(check(*(given.get(argument.name) for argument in check.arguments)))
    return list(dict.fromkeys([*sentences, *(str(row[0]) for row in findings[1:])]))
