"""A long result as arrays, which become rows of Python values only where a caller needs them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from .collector import uncollected

_Cell = TypeVar("_Cell")


@dataclass
class ArrayResult(Generic[_Cell]):
    """Header rows over a matrix of doubles, some of whose places show another cell instead."""

    numbers: Floats
    codes: NDArray[np.int32]  # 0 where the number shows, and k where `others[k - 1]` does
    others: list[_Cell] = field(default_factory=list)
    header: list[list[_Cell]] = field(default_factory=list)

    @classmethod
    def of(cls, numbers: Floats) -> Self:
        return cls(numbers, np.zeros(numbers.shape, np.int32, "F" if numbers.flags.fnc else "C"))

    def put(self, cell: _Cell, places: Any) -> Self:
        """Show the cell in these places of the matrix, which may be any numpy index."""
        self.others.append(cell)
        self.codes[places] = len(self.others)
        return self

    def put_each(self, cells: Mapping[int, _Cell], *, width: int | None = None) -> Self:
        """Fill the row at each index or, given a `width`, that one cell in row-major order."""
        # By identity, since errors that differ only in their reasons are equal.
        alike: dict[int, list[int]] = defaultdict(list)
        for index, cell in cells.items():
            alike[id(cell)].append(index)
        for indexes in alike.values():
            self.put(cells[indexes[0]], np.divmod(indexes, width) if width else indexes)
        return self

    def spread(self, positions: NDArray[np.intp], height: int, filler: _Cell) -> Self:
        """Move the rows to these positions in a taller matrix, and fill the rest."""
        shape = (height, self.numbers.shape[1])
        self.others.append(filler)
        numbers, codes = np.zeros(shape), np.full(shape, len(self.others), np.int32)
        numbers[positions], codes[positions] = self.numbers, self.codes
        self.numbers, self.codes = numbers, codes
        return self

    def under(self, *rows: Sequence[_Cell]) -> Self:
        self.header[:0] = map(list, rows)
        return self

    def rows(self, convert: Callable[[_Cell], Any] = lambda cell: cell) -> list[list[Any]]:
        """`convert` gives a host's own form of a cell. The matrix's numbers stay floats."""
        return uncollected(lambda: self._rows(convert))

    def _rows(self, convert: Callable[[_Cell], Any]) -> list[list[Any]]:
        cells: Any = self.numbers
        if self.others:
            others = np.array([None, *map(convert, self.others)], object)
            cells, places = cells.astype(object, order="C"), np.flatnonzero(self.codes > 0)
            cells.put(places, others[self.codes.take(places)])
        rows: list[list[Any]] = cells.tolist()
        rows[:0] = ([*map(convert, row)] for row in self.header)
        return rows
