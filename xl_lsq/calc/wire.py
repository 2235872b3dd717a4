"""How values cross between Calc and Python."""

import struct
from typing import Any

from ..cells.block import Block
from ..cells.values import Cell, CellError, Result, rows_for_host
from ..core.errors import VALUE
from .extension.names import ERROR_NUMBERS, error_value

_ERROR_CODES = {number: code for code, number in ERROR_NUMBERS.items()}


def from_calc(value: Any) -> Block:
    """Rows, or one value."""
    return Block.of_rows(value if isinstance(value, tuple | list) else [[value]], _cell)


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value or None  # Calc passes a blank as ""
    number = struct.unpack("<Q", struct.pack("<d", value))[0] & 0xFFFF
    return CellError(_ERROR_CODES.get(number, VALUE))


def to_calc(result: Result) -> list[list[Any]]:
    return rows_for_host(result, cell_for_calc)


def cell_for_calc(cell: Cell) -> float | str:
    if isinstance(cell, CellError):
        return error_value(ERROR_NUMBERS.get(cell.code, ERROR_NUMBERS[VALUE]))
    return float(cell) if isinstance(cell, bool | float) else cell or ""
