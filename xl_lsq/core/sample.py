"""The observations that a model is fitted to."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .precision import Floats
from .spans import Span, spans


class Numbering(NamedTuple):
    """How a message points at an observation."""

    first: int = 1
    noun: str = "row"
    suffix: str = " of the data"

    def place(self, index: int) -> str:
        return f"{self.noun} {self.first + index}{self.suffix}"


WITHIN_THE_DATA = Numbering()


@dataclass(frozen=True)
class Sample:
    """Numbers for y and each x. Note that `x[j]` is the whole of variable j."""

    x: Floats
    y: Floats
    weights: Floats | None
    names: tuple[str, ...]
    y_name: str = "y"
    has_categories: bool = False
    numbering: Numbering = WITHIN_THE_DATA
    kept: NDArray[np.intp] | None = None  # each row's position before any were dropped

    @property
    def n(self) -> int:
        return len(self.y)

    def place(self, index: int) -> str:
        return self.numbering.place(index if self.kept is None else int(self.kept[index]))

    @cached_property
    def x_spans(self) -> list[Span]:
        return spans(self.x)

    @cached_property
    def y_span(self) -> Span:
        return spans(self.y[None])[0]

    def keeping(self, rows: NDArray[np.bool_]) -> Self:
        kept = np.flatnonzero(rows)
        return replace(
            self,
            x=self.x.take(kept, axis=1),
            y=self.y[kept],
            weights=None if self.weights is None else self.weights[kept],
            kept=kept if self.kept is None else self.kept[kept],
        )
