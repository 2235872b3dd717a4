"""What a cell can be, and how a figure becomes one."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.blocks import row_blocks
from ..core.arithmetic.decimals import Floats, to_float
from ..core.errors import NA, NUM
from .array_results import ArrayResult
from .limits import refuse_too_large

# Each of Excel's error values, with its number in VBA.
ERROR_NUMBERS = {
    "#NULL!": 2000,
    "#DIV/0!": 2007,
    "#VALUE!": 2015,
    "#REF!": 2023,
    "#NAME?": 2029,
    "#NUM!": 2036,
    "#N/A": 2042,
    "#GETTING_DATA": 2043,
    "#SPILL!": 2045,
    "#CONNECT!": 2046,
    "#BLOCKED!": 2047,
    "#UNKNOWN!": 2048,
    "#FIELD!": 2049,
    "#CALC!": 2050,
}


@dataclass(frozen=True)
class CellError:
    """An error value, such as `CellError("#N/A")`. `reason` says why, where xl_lsq knows."""

    code: str
    reason: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.code

    def __repr__(self) -> str:
        return f"CellError({self.code!r})"


Cell: TypeAlias = float | str | bool | CellError | None
Grid: TypeAlias = list[list[Cell]]
Array: TypeAlias = ArrayResult[Cell]
Result: TypeAlias = Cell | Grid | Array

NOT_AVAILABLE = CellError(NA, "The data does not define this figure.")
OUT_OF_RANGE = CellError(NUM, "The figure is too large or too small for a cell.")


def figure_cell(figure: Decimal) -> Cell:
    if figure.is_nan():
        return NOT_AVAILABLE
    number = to_float(figure)
    return OUT_OF_RANGE if math.isnan(number) else number


def figure_grid(figures: Iterable[Iterable[Decimal]]) -> Grid:
    return [[figure_cell(figure) for figure in row] for row in figures]


def number_array(numbers: Floats, undefined: Cell = OUT_OF_RANGE) -> Array:
    """A matrix as a result, with #NUM! for whatever a cell cannot hold, and `undefined` for NaN."""
    refuse_too_large(*numbers.shape)
    return _with_errors(numbers + 0.0, undefined)  # adding zero turns −0 into 0


def number_columns(columns: Sequence[NDArray[Any]], undefined: Cell = OUT_OF_RANGE) -> Array:
    """The same from its columns, which are copied only once."""
    refuse_too_large(len(columns[0]), len(columns))
    numbers = np.empty((len(columns), len(columns[0])))
    for column, copy in zip(columns, numbers, strict=True):
        np.add(column, 0.0, out=copy)
    return _with_errors(numbers.T, undefined)


def _with_errors(numbers: Floats, undefined: Cell) -> Array:
    result: Array = ArrayResult.of(numbers)
    in_memory = numbers.ravel("K")  # is checked in pieces, which stay in the cache
    for rows in row_blocks(numbers.size, 1):
        if not (is_legal := _is_legal(in_memory[rows])).all():
            result.others = [OUT_OF_RANGE, undefined]
            result.codes.ravel("K")[rows] = np.where(np.isnan(in_memory[rows]), 2, ~is_legal)
    return result


def _is_legal(numbers: Floats) -> NDArray[np.bool_]:
    sizes = np.abs(numbers)
    return np.asarray(((sizes >= sys.float_info.min) & (sizes < np.inf)) | (sizes == 0))


def number_grid(numbers: Floats, undefined: Cell = OUT_OF_RANGE) -> Grid:
    """The same as rows, for a short table that holds more than numbers."""
    return number_array(numbers, undefined).rows()


def as_plain(result: Result) -> Cell | Grid:
    return result.rows() if isinstance(result, ArrayResult) else result


def as_grid(result: Result) -> Grid:
    plain = as_plain(result)
    return plain if isinstance(plain, list) else [[plain]]


def rows_for_host(result: Result, convert: Callable[[Cell], Any]) -> list[list[Any]]:
    """Rows of floats, with every other cell as `convert` gives it."""
    if isinstance(result, ArrayResult):
        return result.rows(convert)
    return [[c if type(c) is float else convert(c) for c in row] for row in as_grid(result)]
