"""The formualizer calculation engine, with the LSQ_ functions in it."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import formualizer

from ..cells.addresses import Area, column_letters
from ..cells.values import CellError, Result
from ..core.errors import VALUE
from ..core.series.calendar import date_system
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from ..package import read_parts, zipped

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
_ARRAY_AREA = re.compile(rb'<f (?=[^>]*t="array")[^>]*ref="([A-Z]+\d+:[A-Z]+\d+)"')
_PLAIN_CELL = re.compile(rb'<c r="([A-Z]+\d+)"[^>/]*>(?:<v>[^<]*</v>|<is>.*?</is>)</c>')


class Engine:
    def __init__(self, path: Path | None = None, *, is_1904: bool = False) -> None:
        """An empty workbook, or an .xlsx file with its names and formulas."""
        mode = formualizer.WorkbookMode.Ephemeral
        self.workbook = (
            formualizer.Workbook.from_bytes(_with_room_to_spill(path), mode=mode)
            if path
            else formualizer.Workbook(mode=mode)
        )
        self.workbook.set_temporal_egress("serial")
        self._is_1904 = is_1904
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
            with date_system(is_1904=self._is_1904):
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


def _with_room_to_spill(path: Path) -> bytes:
    """The engine spills every array formula, and its own saved values would be in the way."""
    parts = read_parts(path)
    for name, part in parts.items():
        areas = [Area.parse(address.decode()) for address in _ARRAY_AREA.findall(part)]
        if name.startswith("xl/worksheets/") and areas:
            filled = {
                f"{column_letters(column)}{row}".encode()
                for top, left, bottom, right in areas
                for row in range(top, bottom + 1)
                for column in range(left, right + 1)
            }
            parts[name] = _PLAIN_CELL.sub(lambda cell: b"" if cell[1] in filled else cell[0], part)  # noqa: B023
    return zipped(parts, zipfile.ZIP_STORED)
