"""The formualizer calculation engine, with the LSQ_ functions in it."""

from collections.abc import Callable
from typing import Any

import formualizer

from ..cells.addresses import LAST_COLUMN, sheet_prefix
from ..cells.block import Block
from ..cells.parsing.text import Locale
from ..cells.values import CellError, Result
from ..core.errors import VALUE
from ..core.series.calendar import date_system
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from .cell_by_cell import PREFIX, SINGLE_VALUES, cell_by_cell, empty_workbook, engine_settings
from .xlsx_formulas import Prepared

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
    def __init__(
        self, file: Prepared | None = None, locale: Locale | None = None, *, is_1904: bool = False
    ) -> None:
        """An empty workbook, or an .xlsx file with its names and formulas."""
        self.workbook = (
            formualizer.Workbook.from_bytes(file.content, config=engine_settings(is_1904=is_1904))
            if file
            else empty_workbook(is_1904=is_1904)
        )
        self.workbook.set_temporal_egress("serial")
        self._is_1904, self._locale = is_1904, locale or Locale()
        self._reasons: dict[str, str] = {}  # the engine's errors cannot carry these
        for name, function in FUNCTIONS.items():
            self.workbook.register_function(name, self._callback(function))
        for name in SINGLE_VALUES:
            self.workbook.register_function(PREFIX + name, cell_by_cell(name, is_1904=is_1904))

    def height(self, sheet: str) -> int:
        return self.extent(f"{sheet_prefix(sheet)}A:XFD") // LAST_COLUMN

    def extent(self, address: str) -> int:
        """How many cells whole rows or columns hold, as far as they are used."""
        return self.workbook.range_page(address, limit=1, include_values=False).total

    def _callback(self, function: Function) -> Callable[..., Any]:
        def call(*values: Any) -> Any:
            arguments = [self.to_result(value) for value in values]
            # The engine passes a skipped argument as zero. Only a last argument can mean that.
            for index, argument in enumerate(function.arguments[: len(values) - 1]):
                if argument.is_optional and values[index] == 0:
                    arguments[index] = None
            with date_system(is_1904=self._is_1904):
                result = function(*map(self._as_block, arguments))
            if isinstance(result, CellError):
                self._reasons.setdefault(result.code, result.reason)
            return to_engine(result)

        return call

    def _as_block(self, argument: Any) -> Any:
        return (
            Block.of_rows(argument, locale=self._locale) if isinstance(argument, list) else argument
        )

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
        return [[c if type(c) is float else to_engine(c) for c in row] for row in result]
    if isinstance(result, CellError):
        return {"type": "Error", "kind": _ERROR_KINDS.get(result.code, "Value")}
    return result
