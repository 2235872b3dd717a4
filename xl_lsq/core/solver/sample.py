"""The observations that a model is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NUM, VALUE, LsqError, quoted
from .spans import Span, span_of, spans
from .weighting import Weighting

MAX_TERMS = 250


def refuse_too_many(terms: int) -> None:
    if terms > MAX_TERMS:
        raise LsqError(NUM, f"x makes {terms:,} terms, and the limit is {MAX_TERMS}.")


class Numbering(NamedTuple):
    """How a message points at an observation."""

    numbers: Sequence[int] = range(1, 2**31)
    noun: str = "row"
    suffix: str = " of the data"

    def place(self, index: int) -> str:
        return f"{self.noun} {self.numbers[index]}{self.suffix}"

    def after(self, count: int) -> "Numbering":
        return self._replace(numbers=self.numbers[count:]) if count else self


WITHIN_THE_DATA = Numbering()


@dataclass(frozen=True)
class Sample:
    """Numbers for y and each x. Note that `x[j]` is the whole of variable j."""

    x: Floats
    y: Floats
    weights: Floats | None
    names: tuple[str, ...]
    y_name: str = "y"
    # For each variable: which x column it is an indicator (dummy) of, or None if it is numeric.
    categories: tuple[int | None, ...] = ()
    numbering: Numbering = WITHIN_THE_DATA
    kept: NDArray[np.intp] | None = None  # each row's position before any were dropped
    weighting: Weighting | None = None  # the rule that made the weights, if one did

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def has_categories(self) -> bool:
        return any(column is not None for column in self.categories)

    @property
    def root_weights(self) -> Floats | float:
        return 1.0 if self.weights is None else np.sqrt(self.weights)

    def whitened(self, values: Floats) -> Floats:
        """Times the roots of the weights, with no copy where there are none."""
        return values if self.weights is None else values * self.root_weights

    def weighted_by(self, weighting: Weighting) -> Self:
        self.require_weighable(weighting)
        if (is_undefined := np.isnan(weights := weighting.at(self.x, self.y))).any():
            row = int(np.argmax(is_undefined))
            name = quoted(self.names[0] if weighting.variable == "x" else self.y_name)
            raise LsqError(
                NUM,
                f"{name} is {weighting.values(self.x, self.y)[row]:g} in {self.place(row)}, where "
                f'"{weighting.word}" gives no weight. Leave it out, or give a range of weights.',
            )
        return replace(self, weights=weights, weighting=weighting)

    def require_weighable(self, weighting: Weighting) -> None:
        if weighting.variable == "x" and (len(self.x) > 1 or self.has_categories):
            raise LsqError(VALUE, f'Weights of "{weighting.word}" need one x, of numbers.')

    def weights_at(self, x: Floats, y: Floats) -> Floats | None:
        """The weights of new points, or None where unequal weights follow no known rule."""
        if self.weighting:
            return self.weighting.at(x, y)
        if self.weights is None:
            return np.ones(len(y))
        return None if np.ptp(self.weights) else np.full(len(y), self.weights[0])

    def columns(self) -> list[list[int]]:
        """The variables of each x column: one, or a category's indicators."""
        groups: dict[int, list[int]] = {}
        for j, column in enumerate(self.categories or [None] * len(self.x)):
            groups.setdefault(-1 - j if column is None else column, []).append(j)
        return list(groups.values())

    def place(self, index: int) -> str:
        return self.numbering.place(index if self.kept is None else int(self.kept[index]))

    @cached_property
    def spans(self) -> list[Span]:
        """Those of each x, and then that of y."""
        return [*spans(self.x), span_of(self.y)]

    def with_x(self, x: Floats) -> Self:
        """The same rows, with other variables."""
        return replace(self, x=x, names=("x",) * len(x), categories=())

    def keeping(self, kept: NDArray[np.intp]) -> Self:
        return replace(
            self,
            x=np.array([values[kept] for values in self.x])
            if len(self.x) > 1
            else self.x[0][kept][None],
            y=self.y[kept],
            weights=None if self.weights is None else self.weights[kept],
            kept=kept if self.kept is None else self.kept[kept],
        )
