"""The quick search: one grid of the nonlinear parameters, and one descent from its lowest point."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...arithmetic.decimals import Floats
from .local_minimum import local_minimum
from .problem import Minimum, Problem
from .projection import Candidates, completed, descend

# From the x in order, to the values in order of each nonlinear parameter.
Grid: TypeAlias = Callable[[Floats], list[Floats]]

_ROWS_FOR_THE_GRID, _MOST_VALLEYS, _ITERATIONS = 100, 24, 20
_MOST_UNEXPLAINED, _CLEARLY_HIGHER = 0.2, 4


def valleys(problem: Problem, axes: list[Floats]) -> Candidates:
    """The local minima on a grid, the lowest first."""
    shape = tuple(map(len, axes))
    grid = np.zeros((*shape, len(problem.formula.keys)))
    for j, axis in zip(np.flatnonzero(~problem.formula.is_linear), np.ix_(*axes), strict=True):
        grid[..., j] = axis
    parameters, sse = completed(problem, grid.reshape(-1, grid.shape[-1]))
    is_valley = sse == _least_around(sse.reshape(shape or 1)).ravel()
    return Candidates(parameters[is_valley], sse[is_valley]).best(_MOST_VALLEYS)


def _least_around(values: Floats) -> Floats:
    least = values.copy()
    for axis in range(values.ndim):
        view = least.swapaxes(0, axis)
        view[:-1] = pairs = np.minimum(view[:-1], view[1:])
        np.minimum(view[1:], pairs, out=view[1:])
    return least


def clear_minimum(problem: Problem, grid: Grid) -> Minimum | None:
    """None unless it explains most of y, is sharply determined, and no other valley is as low."""
    axes, few = grid(problem.x[0]), problem.condensed(_ROWS_FOR_THE_GRID)
    starts, heights = valleys(few, axes)
    found = local_minimum(problem, starts[0]) if len(starts) else None
    if not (found and _is_sharp(problem, found, axes)):
        return None
    sse = found.sse if few is problem else float(few.sse(found.parameters))
    if len(others := starts[1:][heights[1:] < _CLEARLY_HIGHER * sse]):
        ends = descend(few, others, _ITERATIONS, 1e-4)
        if problem.sse(ends.parameters).min() < found.sse * (1 - 1e-9):
            return None
    return found


def _is_sharp(problem: Problem, found: Minimum, axes: list[Floats]) -> bool:
    """Whether each nonlinear parameter is on the grid, with an error of under half a step."""
    df, is_nonlinear = problem.n - len(found.parameters), ~problem.formula.is_linear
    if found.variance_factors is None or df < 2:
        return False
    errors = np.sqrt(found.variance_factors * (found.sse / df))[is_nonlinear]
    for axis, value, error in zip(axes, found.parameters[is_nonlinear], errors, strict=True):
        above = int(axis.searchsorted(value))
        if not 0 < above < len(axis):
            return False
        # A single axis is fine enough for no valley to lie between its points.
        if len(axes) > 1 and not 2 * error < axis[above] - axis[above - 1]:
            return False
    return found.sse < _MOST_UNEXPLAINED * problem.total_sum_of_squares
