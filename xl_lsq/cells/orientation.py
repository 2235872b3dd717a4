"""Which cells are x and which are y, with each observation turned into a row."""

from typing import NamedTuple

from ..core.errors import NA, VALUE, LsqError, counted
from .block import Block


class Variables(NamedTuple):
    y: Block
    x: Block | None  # None means 1, 2, 3…
    weights: Block | None
    runs_across: bool = False


def orient(
    data: Block, x: Block | None, weights: Block | None, *, pairs_blocks: bool = False
) -> Variables:
    """With `pairs_blocks`, two blocks of one shape pair up cell by cell, as in SLOPE and TREND."""
    if x is None:
        y, x, runs_across = _split(data)
    elif min(data.shape) == 1:
        runs_across = data.shape[1] > 1
        y = data.transposed() if runs_across else data
        x = alongside(y, x, runs_across, "x")
    elif x.shape == data.shape:
        if not pairs_blocks:
            raise LsqError(
                VALUE,
                f"With two ranges, the first is y: one column or one row, not {_size(data)}. "
                "To fit each of several y columns, use LSQ_EACH.",
            )
        y, x, runs_across = _as_column(data), _as_column(x), False
        weights = weights and _as_column(weights)
    else:
        code = NA if min(x.shape) > 1 and x.numbers.size != data.numbers.size else VALUE
        raise LsqError(
            code, f"With two ranges, the first is y: one column or one row, not {_size(data)}."
        )
    if weights is not None:
        if min(weights.shape) > 1:
            raise LsqError(VALUE, f"The weights must be one column or row, not {_size(weights)}.")
        weights = alongside(y, weights, runs_across, "the weights")
    return Variables(y, x, weights, runs_across)


def _split(data: Block) -> tuple[Block, Block | None, bool]:
    height, width = data.shape
    if min(height, width) > 2:
        raise LsqError(
            VALUE,
            f"A lone block must be one or two columns, and this is {_size(data)}. "
            "Give y and x as two ranges, y first.",
        )
    runs_across = width > 2
    if runs_across:
        data = data.transposed()
    return data[:, -1:], data[:, :1] if data.shape[1] == 2 else None, runs_across


def alongside(y: Block, other: Block, runs_across: bool, name: str) -> Block:
    """`other`, turned to have a row for each of y's. It runs y's way if it can."""
    if not runs_across and len(other.numbers) == len(y.numbers) > 1:
        return other
    turns = [other.transposed(), other] if runs_across else [other, other.transposed()]
    for turned in turns:
        # Beside a lone cell, a row or a column is several observations, and not several variables.
        if turned.shape[0] == y.shape[0] and (y.shape[0] > 1 or turned.shape[1] == 1):
            return turned
    length = max(other.shape) if min(other.shape) == 1 else turns[0].shape[0]
    raise LsqError(
        NA,
        f"The ranges differ in length: {counted(y.shape[0], 'cell')} of y, "
        f"but {length:,} of {name}.",
    )


def _as_column(block: Block) -> Block:
    return block.rearranged(lambda array: array.reshape(-1, 1))


def _size(block: Block) -> str:
    return f"{counted(block.shape[0], 'row')} by {counted(block.shape[1], 'column')}"
