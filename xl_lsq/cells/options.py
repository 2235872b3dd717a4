"""Arguments that are a single number or an option word."""

import math
import re
from collections.abc import Collection

from ..core.errors import NUM, VALUE, LsqError, quoted
from ..core.models import LINEAR, NAMED_MODELS, Model, polynomial
from .block import Block
from .values import Cell, CellError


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


def read_word(cell: Cell, legal: Collection[str], name: str) -> str:
    word = _tidied(cell)
    if word not in legal:
        raise LsqError(VALUE, f"{quoted(word)} is not a {name}. Use one of: {', '.join(legal)}.")
    return word


def read_model(block: Block | None) -> Model:
    return LINEAR if block is None else parse_model(single_cell(block, "model"))


def parse_model(cell: Cell) -> Model:
    word = _tidied(cell)
    if word in NAMED_MODELS:
        return NAMED_MODELS[word]
    if match := re.fullmatch(r"poly ?([0-9]{1,9})", word):
        return polynomial(int(match[1]))
    return NAMED_MODELS[read_word(word, [*NAMED_MODELS, "poly 5"], "model")]


def _tidied(cell: Cell) -> str:
    return " ".join(str(cell or "").lower().split())
