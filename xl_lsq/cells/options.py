"""Arguments that are a single number or an option word."""

import math
import re
from collections.abc import Collection

import numpy as np

from ..core.errors import NUM, VALUE, LsqError, quoted
from ..core.inference.intervals import Errors
from ..core.models.fit import Model
from ..core.models.linear import LINEAR
from ..core.models.names import parse_model, tidied
from .block import Block
from .error_cells import refuse_errors
from .parsing.text import Kind
from .values import Cell, CellError
from .weights import parse_weighting


def single_cell(block: Block, name: str) -> Cell:
    if block.shape != (1, 1):
        raise LsqError(VALUE, f"{name} must be one value, and not a range.")
    cell = block.cell(0, 0)
    if isinstance(cell, CellError):
        raise LsqError(cell.code, f"{name} is a {cell} error.")
    return cell


def read_number(block: Block, name: str) -> float:
    single_cell(block, name)
    if not math.isfinite(number := float(block.numbers[0, 0])):
        raise LsqError(VALUE, f"{name} must be a number.")
    return number


def read_whole_number(block: Block, name: str) -> int:
    if not (number := read_number(block, name)).is_integer():
        raise LsqError(VALUE, f"{name} must be a whole number.")
    return int(number)


def read_level(block: Block | None) -> float:
    level = 0.95 if block is None else read_number(block, "level")
    if not 0 < level < 1:
        raise LsqError(NUM, "level must be a fraction between 0 and 1, such as 0.95.")
    return level


def read_rate(block: Block | None) -> float | None:
    rate = None if block is None else read_number(block, "rate")
    if rate is not None and rate <= 0:
        raise LsqError(NUM, "rate must be above zero.")
    return rate


def read_word(cell: Cell, legal: Collection[str], name: str) -> str:
    word = _tidied(cell)
    if word not in legal:
        raise LsqError(VALUE, f"{quoted(word)} is not a {name}. Use one of: {', '.join(legal)}.")
    return word


def read_model(block: Block | None) -> Model:
    if block is None:
        return LINEAR
    if weighting := parse_weighting(text := str(single_cell(block, "model"))):
        raise LsqError(VALUE, f'Weights come after the model, as in "linear", "{weighting.word}".')
    return parse_model(text)


def read_errors(block: Block | None) -> Errors:
    return parse_errors("classic" if block is None else single_cell(block, "errors"))


def parse_errors(cell: Cell) -> Errors:
    word = _tidied(cell)
    if match := re.fullmatch(r"hac ?([0-9]{1,9})", word):
        return Errors("hac", int(match[1]))
    kinds = ("classic", "hc1", "hc3", "hac", "hac 4", "known")
    return Errors(read_word(word, kinds, "kind of errors"))


def read_starts(block: Block) -> list[tuple[str, float]]:
    """A curve's starting values, from rows (or columns) of a name and a number. A blank is NaN."""
    refuse_errors([block])
    if min(block.shape) == 1 and not np.isfinite(block.numbers).any():
        names = (block.label(i, j) for i, j in np.ndindex(block.shape))
        return [(name, math.nan) for name in names if name]
    for turned in (block, block.transposed()):
        if turned.shape[1] == 2:
            pairs = [
                (turned.label(i, 0), float(turned.numbers[i, 1])) for i in range(turned.shape[0])
            ]
            filled = [
                pair for pair, kinds in zip(pairs, turned.kinds(), strict=True) if kinds.any()
            ]
            has_header = turned.kinds()[0, 1] == Kind.WORD
            starts = filled[1:] if has_header else filled
            has_words = (turned.kinds()[int(has_header) :, 1] == Kind.WORD).any()
            has_names = not np.isfinite(turned.numbers[:, 0]).any()
            if starts and has_names and not has_words and all(name for name, _ in starts):
                return starts
    raise LsqError(VALUE, "start must be two columns: each parameter's name, and a number.")


def _tidied(cell: Cell) -> str:
    return tidied(str(cell or ""))
