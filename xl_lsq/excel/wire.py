"""How values cross between VBA and Python. LsqValues.bas is the other end."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..cells.array_results import ArrayResult
from ..cells.block import Block, python_cell
from ..cells.python_values import as_block
from ..cells.values import ERROR_NUMBERS, Cell, CellError, Result, rows_for_host
from ..core.errors import VALUE
from ..core.series.calendar import date_system
from .launch import IN_1904, PACKED_RANGE

# COM hands over CVErr(n) as the integer 0x800A0000 + n. A number in a cell is always a float.
_COM_ERROR_BASE = 0x800A0000 - 2**32
_ERROR_CODES = {number: code for code, number in ERROR_NUMBERS.items()}
JOINED_TEXT, OTHER_CELL, TEXT_SEPARATOR = 1, 2, "\x1f"  # in a packed range
_LONGEST_TEXT = 255  # longer text in an array has been known to spoil the whole result


@contextlib.contextmanager
def in_date_system(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """VBA wraps the first value of a call that comes from a workbook on the 1904 date system."""
    is_1904 = bool(values) and _is_marked(values[0], IN_1904)
    with date_system(is_1904=is_1904):
        yield [values[0][1], *values[1:]] if is_1904 else values


def _is_marked(value: Any, mark: str) -> bool:
    return (
        isinstance(value, tuple) and bool(value) and isinstance(value[0], str) and value[0] == mark
    )


def has_packed_range(values: Sequence[Any]) -> bool:
    """Only VBA packs a range, so such a call's result is bound for `to_vba`."""
    return any(_is_marked(value, PACKED_RANGE) for value in values)


def from_vba(value: Any) -> Block | None:
    """A packed range, rows of plain values, or one value."""
    if value is None:
        return None
    if not isinstance(value, list | tuple):
        return as_block(value if hasattr(value, "__array__") else _cell(value))
    if _is_marked(value, PACKED_RANGE):
        return _unpacked(*value[1:])
    is_flat = not (value and isinstance(value[0], list | tuple))
    return Block.of_rows([value], _cell).transposed() if is_flat else Block.of_rows(value, _cell)


def _unpacked(width: int, numbers: bytes, places: bytes, texts: str | None, others: Any) -> Block:
    values, at = np.frombuffer(bytearray(numbers)), np.frombuffer(places)[1:].astype(np.intp)
    kinds, values[at] = values[at], np.nan
    at = np.concatenate([at[kinds == JOINED_TEXT], at[kinds == OTHER_CELL]])
    # An empty string may come from VBA as a null pointer.
    cells = [*(texts or "").split(TEXT_SEPARATOR)[1:], *others[1:]]
    return Block.of_parts(values.reshape(-1, width), at, cells, _cell)


def _cell(value: Any) -> Cell:
    if type(value) is str:
        return value
    if type(value) is int and 2000 <= (number := value - _COM_ERROR_BASE) < 2100:
        return CellError(_ERROR_CODES.get(number, "#UNKNOWN!"))
    return python_cell(value)


def to_vba(result: Result) -> list[list[Any]]:
    """Rows in which an int is an error's number, so that no text can be mistaken for one."""
    if isinstance(result, str):
        return [[result]]
    if isinstance(result, ArrayResult) and result.numbers.size > 1:
        return [_packed(result)]
    return rows_for_host(result, _for_vba)


def _packed(result: ArrayResult[Cell]) -> list[Any]:
    """The mark, the width, the numbers as bytes, which places show which other cells, and those."""
    header, width = [cell for row in result.header for cell in row], result.numbers.shape[1]
    numbers = np.concatenate([np.zeros(len(header)), result.numbers.ravel()])
    codes = np.concatenate([np.arange(len(header)) + len(result.others) + 1, result.codes.ravel()])
    places = np.flatnonzero(codes)
    # A spare number comes first, since VBA has no empty array.
    pairs = np.append(0.0, np.column_stack([places, codes[places]]))
    others = map(_for_vba, [*result.others, *header])
    return [PACKED_RANGE, width, numbers.tobytes(), pairs.tobytes(), *others]


def _for_vba(cell: Cell) -> Any:
    if isinstance(cell, CellError):
        return ERROR_NUMBERS.get(cell.code, ERROR_NUMBERS[VALUE])
    if isinstance(cell, str) and len(cell) > _LONGEST_TEXT:
        return cell[: _LONGEST_TEXT - 1] + "…"
    return "" if cell is None else cell
