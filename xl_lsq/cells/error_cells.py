"""Error values in the data."""

from collections.abc import Sequence

import numpy as np

from ..core.errors import NA, LsqError
from ..core.solver.sample import WITHIN_THE_DATA, Numbering
from .block import Block
from .parsing.text import Kind


def refuse_errors(blocks: Sequence[Block | None], numbering: Numbering = WITHIN_THE_DATA) -> None:
    """Raise the first error cell met, row by row."""
    found = [
        (row, order, block.marks[1][row, column])
        for order, block in enumerate(blocks)
        if block and block.marks
        for row, column in np.argwhere(block.marks[0] == Kind.ERROR)[:1].tolist()
    ]
    if found:
        row, _, error = min(found, key=lambda place: place[:2])
        where = f"There is a {error} error in {numbering.place(row)}."
        raise LsqError(error.code, f"{where} {error.reason}".strip())


def with_ends_as_gaps(block: Block) -> Block:
    """#N/A before a column's first value or after its last marks a period with no figure yet."""
    if block.marks is None or not (is_missing := block.marks[0] == Kind.ERROR).any():
        return block
    is_missing[is_missing] = [error.code == NA for error in block.marks[1][is_missing]]
    has_value = ~np.isnan(block.numbers) | (block.marks[0] >= Kind.WORD)
    above, below = (np.logical_or.accumulate(has_value[::step], axis=0)[::step] for step in (1, -1))
    return block.blanked(is_missing & (above ^ below))
