"""How a typed Python function becomes a worksheet function.

Each parameter's annotation holds a `Reader`, which says what worksheet arguments it stands for
and how to read them. The UDFs, the VBA wrappers and the help are all made from that.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..cells.block import Block
from ..cells.parsing.text import Kind
from ..cells.python_values import as_block
from ..cells.values import Cell, CellError, Grid, Result, as_plain
from ..core.errors import VALUE, LsqError

_SKIPPED_BY_A_WORD = ("x", "table3", "risk_free")


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    is_optional: bool = False


@dataclass(frozen=True)
class Reader:
    """`read` takes a block for each argument, or None for an optional one that was left out."""

    arguments: tuple[Argument, ...]
    read: Callable[..., Any]


def _error_cell(error: LsqError) -> Result:
    return CellError(error.code, error.message)


@dataclass(frozen=True)
class Function:
    name: str
    help: str
    example: tuple[Any, ...]
    readers: tuple[Reader, ...]
    body: Callable[..., Result]
    on_error: Callable[[LsqError], Result]
    explain: Callable[..., Iterable[str]] | None

    @cached_property
    def arguments(self) -> list[Argument]:
        return [argument for reader in self.readers for argument in reader.arguments]

    @property
    def required(self) -> int:
        """How many arguments come before the first optional one. Hosts let the rest be omitted."""
        flags = [argument.is_optional for argument in self.arguments]
        return flags.index(True) if True in flags else len(flags)

    @property
    def signature(self) -> str:
        names = (f"[{a.name}]" if a.is_optional else a.name for a in self.arguments)
        return f"{self.name}({', '.join(names)})"

    def __call__(self, *values: Any) -> Cell | Grid:
        """The result in plain Python values, as `evaluate` gives it."""
        return as_plain(self.answer(*values))

    def answer(self, *values: Any) -> Result:
        """For a host: a long result is still an array."""
        try:
            return self.body(*self.read(values))
        except LsqError as error:
            return self.on_error(error)

    def read(self, values: tuple[Any, ...]) -> list[Any]:
        """The body's parameters."""
        blocks = iter(self.bind(values))
        return [reader.read(*(next(blocks) for _ in reader.arguments)) for reader in self.readers]

    def bind(self, values: tuple[Any, ...]) -> list[Block | None]:
        """A block or None for each argument, in order."""
        given = [None if value is None else as_block(value) for value in values]
        bound: list[Block | None] = []
        for argument in self.arguments:
            skips = given and self._is_skipped(argument, given[0])
            block = given.pop(0) if given and not skips else None
            if argument.is_optional and _is_left_out(block):
                block = None
            elif block is None:
                raise LsqError(VALUE, f"{self.signature} needs {argument.name}.")
            bound.append(block)
        if not all(map(_is_left_out, given)):
            raise LsqError(VALUE, f"There are too many arguments for {self.signature}.")
        return bound

    def _is_skipped(self, argument: Argument, block: Block | None) -> bool:
        """A word where x or level would stand is the next argument: LSQ_SSE(A2:B50, "exp")."""
        if not (argument.is_optional and _is_word(block)):
            return False
        if argument.name == "level":
            return argument is not self.arguments[-1] and not _is_left_out(block)
        return argument.name in _SKIPPED_BY_A_WORD


def _lone_cell(block: Block | None) -> object:
    return block.cell(0, 0) if block and block.shape == (1, 1) else block


def _is_word(block: Block | None) -> bool:
    return bool(block and block.shape == (1, 1) and block.kinds()[0, 0] in (Kind.WORD, Kind.GAP))


def _is_left_out(block: Block | None) -> bool:
    cell = _lone_cell(block)
    return cell is None or (isinstance(cell, str) and not cell.strip())


def worksheet_function(
    *example: Any,
    on_error: Callable[[LsqError], Result] = _error_cell,
    explain: Callable[..., Iterable[str]] | None = None,
) -> Callable[[Callable[..., Result]], Function]:
    """Declare LSQ_<NAME>, with the arguments of one example. The docstring is its help.

    The Explain button diagnoses a parameter that is an `Analysis`. A body that makes its own fit
    gives `explain`, which takes the body's parameters and gives the findings on that fit.
    """

    def declare(body: Callable[..., Result]) -> Function:
        parameters = inspect.signature(body).parameters.values()
        return Function(
            name=f"LSQ_{body.__name__.upper()}",
            help=" ".join((body.__doc__ or "").split()),
            example=example,
            readers=tuple(parameter.annotation.__metadata__[0] for parameter in parameters),
            body=body,
            on_error=on_error,
            explain=explain,
        )

    return declare
