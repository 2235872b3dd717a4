"""A curve's formula as a function of its parameters, with exact derivatives."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from .equations import variable_names
from .expressions import (
    RULES,
    Expression,
    Operation,
    difference,
    is_linear_in,
    names_in,
    operations_in,
)

Mask: TypeAlias = NDArray[np.bool_]
_BLOCK = 8192  # rows at a time, so that the intermediate values stay in the cache


class _Step(NamedTuple):
    kind: str
    operands: tuple[int, ...]  # positions on the tape
    varying: tuple[int, ...]  # which of those depend on a parameter


@dataclass(frozen=True)
class Formula:
    """Parameters come as one vector, or as a stack of them, which gives a stack of results."""

    expression: Expression
    keys: tuple[str, ...]  # the parameters' names, in lower case

    @cached_property
    def _tape(self) -> tuple[list[Expression], list[_Step], int]:
        """The leaves, parameters first; each distinct operation; and the result's position."""
        operations = dict.fromkeys(operations_in(self.expression))
        parts = [self.expression, *(part for o in operations for part in o.operands)]
        leaves: list[Expression] = [
            p for p in dict.fromkeys([*self.keys, *parts]) if not isinstance(p, Operation)
        ]
        places = {part: place for place, part in enumerate([*leaves, *operations])}
        varies = [leaf in self.keys for leaf in leaves]
        steps = []
        for operation in operations:
            operands = tuple(places[part] for part in operation.operands)
            varying = tuple(side for side, place in enumerate(operands) if varies[place])
            steps.append(_Step(operation.kind, operands, varying))
            varies.append(bool(varying))
        return leaves, steps, places[self.expression]

    @property
    def operations(self) -> int:
        return len(self._tape[1])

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

    def _moving(self, parts: Iterator[Expression]) -> list["Formula"]:
        keys = set(self.keys)
        return [Formula(p, self.keys) for p in dict.fromkeys(parts) if keys & set(names_in(p))]

    def _forward(self, parameters: Floats, x: Floats) -> list[Any]:
        leaves, steps, _ = self._tape
        named = named_variables(x)
        values: list[Any] = list(parameters if parameters.ndim == 1 else parameters.T[..., None])
        values += [named[leaf] if isinstance(leaf, str) else leaf for leaf in leaves[len(values) :]]
        for kind, operands, _ in steps:
            values.append(RULES[kind][0](*[values[place] for place in operands]))
        return values

    def at(self, parameters: Floats, x: Floats) -> Floats:
        curve = np.empty((*parameters.shape[:-1], x.shape[1]))
        for start in range(0, x.shape[1], _BLOCK):
            block = slice(start, start + _BLOCK)
            curve[..., block] = self._forward(parameters, x[:, block])[self._tape[2]]
        return curve

    def with_jacobian(self, parameters: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The curve at each x, and a row of derivatives for each parameter, by reverse mode."""
        leaves, steps, result = self._tape
        curve = np.empty((*parameters.shape[:-1], x.shape[1]))
        rows = np.empty((*parameters.shape, x.shape[1]))
        for start in range(0, x.shape[1], _BLOCK):
            block = slice(start, start + _BLOCK)
            values = self._forward(parameters, x[:, block])
            adjoints: dict[int, Any] = {result: 1.0}
            for place in range(len(values) - 1, len(leaves) - 1, -1):
                kind, operands, varying = steps[place - len(leaves)]
                arguments = [values[operand] for operand in operands]
                for side in varying:
                    term, operand = adjoints[place], operands[side]
                    if kind != "+":
                        term = term * RULES[kind][1 + side](*arguments, values[place])
                    adjoints[operand] = adjoints[operand] + term if operand in adjoints else term
            curve[..., block] = values[result]
            for j in range(len(self.keys)):
                rows[..., j, block] = adjoints.get(j, 0.0)
        # The chain rule can meet 0·∞ where the derivative is 0, as for (b·x)^c at x = 0.
        if (is_undefined := np.isnan(rows)).any():
            rows[is_undefined & np.isfinite(curve)[..., None, :]] = 0
        return curve, rows


def named_variables(x: Floats) -> dict[str, Floats]:
    return {"x1": x[0]} | dict(zip(variable_names(len(x)), x, strict=True))
