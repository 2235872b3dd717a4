"""Lists, arrays and pandas objects as blocks of cells."""

from typing import Any

import numpy as np

from ..core.errors import VALUE, LsqError
from ..core.series.calendar import DAY, epoch
from .block import ROW_TYPES, Block, python_cell
from .limits import MAX_ROWS, refuse_past

_DOUBLE = np.dtype(float)


def as_block(value: Any) -> Block:
    """One value is a single cell, and a flat sequence is a column."""
    if isinstance(value, Block):
        return value
    if type(value) is np.ndarray:
        return _of_array(value)
    if hasattr(value, "__array__"):
        return _of_array(_of_pandas(value) if hasattr(value, "isna") else np.asanyarray(value))
    if not isinstance(value, list | tuple | range):
        return Block.of_rows([[value]])
    refuse_past(MAX_ROWS, len(value), "The data", "rows")
    if value and isinstance(value[0], ROW_TYPES):
        return Block.of_rows(value)  # type: ignore[arg-type]
    return Block.of_rows([list(value)]).transposed()


def _of_pandas(value: Any) -> Any:
    array = np.asarray(value)
    if array.dtype == object:
        array = array.copy()
        array[np.asarray(value.isna())] = None
    return array


def _of_array(array: Any) -> Block:
    if array.ndim > 2 or not array.size:
        raise LsqError(VALUE, "An array must have one or two dimensions, and at least one value.")
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    refuse_past(MAX_ROWS, max(array.shape), "The data", "rows")
    if array.dtype is _DOUBLE and type(array) is np.ndarray:
        return Block(array)
    if array.dtype.kind in "Mm":
        is_moment = array.dtype.kind == "M"
        # Nanoseconds cannot span the years since the epoch.
        array = (array.astype("M8[us]") - np.datetime64(epoch()) if is_moment else array) / DAY
    if array.dtype.kind not in "biuf":
        return Block.of_rows(array.tolist(), _any_cell)
    array = array.astype(float, copy=False)
    return Block(array.filled(np.nan) if hasattr(array, "filled") else np.asarray(array))


def _any_cell(value: Any) -> Any:
    return python_cell(value.to_timestamp() if hasattr(value, "to_timestamp") else value)
