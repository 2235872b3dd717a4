"""The Explain button: why a call to any function fails, and the findings on its own fit."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..cells.observations import read_ranges
from ..cells.values import CellError, as_grid
from ..core.errors import LsqError
from . import FUNCTIONS
from .declaration import Function
from .findings import findings, reading_notes
from .parameters import Analysis


def explanation(name: str, *values: Any) -> list[str]:
    sentences: dict[str, None] = {}
    try:
        for sentence in _sentences(FUNCTIONS[name], values):
            sentences[sentence] = None
    except LsqError as error:
        sentences[f"{error.code}: {error}"] = None
    return list(sentences) or [f"{name} gives no error."]


def _sentences(function: Function, values: tuple[Any, ...]) -> Iterator[str]:
    parameters = function.read(values)
    try:
        cells = (cell for row in as_grid(function.body(*parameters)) for cell in row)
        error = next((cell for cell in cells if isinstance(cell, CellError) and cell.reason), None)
    except LsqError as refusal:
        error = CellError(refusal.code, refusal.message)
    if error:
        yield f"{error}: {error.reason}"
    yield from _findings(function, values, parameters)


def _findings(function: Function, values: tuple[Any, ...], parameters: list[Any]) -> Iterable[str]:
    if function.explain:
        return function.explain(*parameters)
    for parameter in parameters:
        if isinstance(parameter, Analysis):
            return findings(parameter)
    # With no one least-squares fit to diagnose, there is still how the data was read.
    given = dict(zip((a.name for a in function.arguments), function.bind(values), strict=True))
    return reading_notes(read_ranges(data, given["x"])) if (data := given.get("data")) else []
