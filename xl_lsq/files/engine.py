"""The formualizer calculation engine, with the LSQ_ functions in it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import formualizer

from ..cells.values import CellError, Result
from ..core.errors import VALUE
from ..functions import FUNCTIONS
from ..functions.declaration import Function

_ERROR_CODES = {
    "Null": "#NULL!",
    "Div": "#DIV/0!",
    "Value": "#VALUE!",
    "Ref": "#REF!",
    "Name": "#NAME?",
    "Num": "#NUM!",
    "Na": "#N/A",
    "Spill": "#SPILL!",
    "Calc": "#CALC!",
}
_ERROR_KINDS = {code: kind for kind, code in _ERROR_CODES.items()}


class Engine:
    def __init__(self, path: Path | None = None) -> None:
        """An empty workbook, or an .xlsx file with its names and formulas."""
        mode = formualizer.WorkbookMode.Ephemeral
        self.workbook = (
            formualizer.Workbook.from_bytes(path.read_bytes(), mode=mode)
            if path
            else formualizer.Workbook(mode=mode)
        )
        self.workbook.set_temporal_egress("serial")
        self._reasons: dict[str, str] = {}  # the engine's errors cannot carry these
        for name, function in FUNCTIONS.items():
            self.workbook.register_function(name, self._callback(function))

    def _callback(self, function: Function) -> Callable[..., Any]:
        def call(*values: Any) -> Any:
            arguments = [self.to_result(value) for value in values]
            # The engine passes a skipped argument as zero. Only a last argument can mean that.
            for index, argument in enumerate(function.arguments[: len(values) - 1]):
                if argument.is_optional and values[index] == 0:
                    arguments[index] = None
            result = function(*arguments)
            if isinstance(result, CellError):
                self._reasons.setdefault(result.code, result.reason)
            return to_engine(result)

        return call

    def to_result(self, value: Any) -> Any:
        if isinstance(value, list):
            return [[c if type(c) is float else self.to_result(c) for c in row] for row in value]
        if isinstance(value, dict):
            code = _ERROR_CODES.get(value["kind"], VALUE)
            return CellError(code, self._reasons.get(code, ""))
        return float(value) if type(value) is int else value

    def forget_reasons(self) -> None:
        self._reasons.clear()


def to_engine(result: Result) -> Any:
    if isinstance(result, list):
        return [[to_engine(cell) for cell in row] for row in result]
    if isinstance(result, CellError):
        return {"type": "Error", "kind": _ERROR_KINDS.get(result.code, "Value")}
    return result
