"""A curve's formula as a function of its parameters, with exact derivatives."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.blocks import row_blocks
from ..arithmetic.decimals import Floats
from .equations import variable_names
from .expressions import Expression, difference, is_linear_in, names_in, operations_in
from .tape import Tape

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Formula:
    """Parameters come as one vector, or as a stack of them, which gives a stack of results."""

    expression: Expression
    keys: tuple[str, ...]  # the parameters' names, in lower case

    @cached_property
    def _tape(self) -> Tape:
        return Tape(self.expression, self.keys)

    @property
    def operations(self) -> int:
        return len(self._tape.forward)

    @cached_property
    def variables(self) -> set[str]:
        return set(names_in(self.expression)) - set(self.keys)

    @cached_property
    def is_linear(self) -> Mask:
        """Parameters in which, together, the curve is linear."""
        linear: frozenset[str] = frozenset()
        for key in self.keys:
            if is_linear_in(self.expression, linear | {key}):
                linear |= {key}
        return np.array([key in linear for key in self.keys])

    @cached_property
    def kinks(self) -> list["Formula"]:
        """The curve has a corner wherever one of these is zero."""
        return self._moving(
            operation.operands[0] if operation.kind == "abs" else difference(*operation.operands)
            for operation in operations_in(self.expression)
            if operation.kind in ("abs", "max", "min")
        )

    @cached_property
    def angles(self) -> list["Formula"]:
        return self._moving(
            operation.operands[0]
            for operation in operations_in(self.expression)
            if operation.kind in ("sin", "cos", "tan")
        )

    @property
    def is_rugged(self) -> bool:
        """Whether waves or corners give its SSE many minima."""
        return bool(self.angles or self.kinks)

    def _moving(self, parts: Iterator[Expression]) -> list["Formula"]:
        keys = set(self.keys)
        return [Formula(p, self.keys) for p in dict.fromkeys(parts) if keys & set(names_in(p))]

    def at(self, parameters: Floats, x: Floats) -> Floats:
        curve, tape = np.empty((*parameters.shape[:-1], x.shape[1])), self._tape
        for block in row_blocks(x.shape[1], 1):
            curve[..., block] = tape.run(parameters, x[:, block], tape.forward)[tape.result]
        return curve

    def with_jacobian(
        self, parameters: Floats, x: Floats, wanted: Mask | None = None
    ) -> tuple[Floats, Floats]:
        """The curve at each x, and a row of derivatives for each parameter, or each one wanted."""
        tape, stack = self._tape, parameters.shape[:-1]
        steps, places = tape.with_derivatives(wanted)
        curve, rows = np.empty((*stack, x.shape[1])), np.empty((*stack, len(places), x.shape[1]))
        for block in row_blocks(x.shape[1], 1):
            values = tape.run(parameters, x[:, block], steps)
            curve[..., block] = values[tape.result]
            for j, place in enumerate(places):
                rows[..., j, block] = values[place]
        # The chain rule can meet 0·∞ where the derivative is 0, as for (b·x)^c at x = 0.
        if np.count_nonzero(is_undefined := np.isnan(rows)):
            rows[is_undefined & np.isfinite(curve)[..., None, :]] = 0
        return curve, rows


def named_variables(x: Floats) -> dict[str, Floats]:
    return {"x1": x[0]} | dict(zip(variable_names(len(x)), x, strict=True))
