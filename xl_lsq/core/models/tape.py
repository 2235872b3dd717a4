"""An expression and its derivatives as a flat list of steps, planned once and run many times."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from .expressions import RULES, Expression, Operation, names_in, unchanged

# A function, and what picks its arguments from the values so far. Its result joins those.
Step: TypeAlias = tuple[Callable[..., Any], Callable[[list[Any]], Any]]
_ZERO, _ONE = np.float64(0), np.float64(1)


def _step(function: Callable[..., Any], *places: int) -> Step:
    first = places[0]
    return function, itemgetter(*places) if places[1:] else itemgetter(slice(first, first + 1))


class Tape:
    """Values lie in order: the parameters, the variables, the numbers, then each step's result."""

    def __init__(self, expression: Expression, keys: tuple[str, ...]) -> None:
        variables = [name for name in dict.fromkeys(names_in(expression)) if name not in keys]
        self._expression, self._keys = expression, keys
        self._columns = [int(name[1:] or 1) - 1 for name in variables]
        self._numbers = [*dict.fromkeys([_ZERO, _ONE, *_numbers_in(expression)])]
        leaves = [*keys, *variables, *self._numbers]
        self._places: dict[object, int] = {leaf: place for place, leaf in enumerate(leaves)}
        self._operations: list[tuple[str, tuple[int, ...]]] = []
        self.result = self._place(expression)
        self.forward = [_step(RULES[kind][0], *operands) for kind, operands in self._operations]
        self._plans: dict[bytes | None, tuple[list[Step], list[int]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """The steps hold lambdas, which cannot be pickled."""
        return Tape, (self._expression, self._keys)

    def _place(self, part: Expression) -> int:
        """A part that the expression repeats is worked out once."""
        if not isinstance(part, Operation):
            return self._places[part]
        operation = (part.kind, tuple(map(self._place, part.operands)))
        if operation not in self._places:
            self._places[operation] = len(self._places)
            self._operations.append(operation)
        return self._places[operation]

    def with_derivatives(self, wanted: NDArray[np.bool_] | None) -> tuple[list[Step], list[int]]:
        """The steps, and where they leave the derivative by each wanted parameter."""
        if (key := None if wanted is None else wanted.tobytes()) not in self._plans:
            parameters = (
                range(len(self._keys)) if wanted is None else np.flatnonzero(wanted).tolist()
            )
            self._plans[key] = self._reverse_mode([*parameters])
        return self._plans[key]

    def _reverse_mode(self, parameters: list[int]) -> tuple[list[Step], list[int]]:
        first = len(self._places) - len(self._operations)
        operations, varying = [*enumerate(self._operations, first)], {*parameters}
        for place, (_, operands) in operations:
            if not varying.isdisjoint(operands):
                varying.add(place)
        steps, adjoints = self.forward.copy(), {self.result: self._places[_ONE]}

        def added(function: Callable[..., Any], *places: int) -> int:
            steps.append(_step(function, *places))
            return first + len(steps) - 1

        for place, (kind, operands) in reversed(operations):
            for operand, rule in zip(operands, RULES[kind][1:], strict=True):
                if operand in varying:
                    term = adjoints[place]
                    if rule is not unchanged:
                        term = added(rule, term, *operands, place)
                    if operand in adjoints:
                        term = added(np.add, adjoints[operand], term)
                    adjoints[operand] = term
        return steps, [adjoints.get(j, self._places[_ZERO]) for j in parameters]

    def run(self, parameters: Floats, x: Floats, steps: list[Step]) -> list[Any]:
        values = list(parameters if parameters.ndim == 1 else parameters.T[..., None])
        values += [x[j] for j in self._columns] + self._numbers
        for function, arguments in steps:
            values.append(function(*arguments(values)))
        return values


def _numbers_in(expression: Expression) -> list[float]:
    if isinstance(expression, Operation):
        return [number for part in expression.operands for number in _numbers_in(part)]
    return [] if isinstance(expression, str) else [expression]
