"""Whether the data tells a curve's least SSE apart from its other minima."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arithmetic.decimals import Floats
from .problem import Problem
from .projection import completed, descend

_LEVEL, _STANDARD_ERRORS = 0.95, 2
_GRID, _MOST_VALLEYS, _ITERATIONS = 28, 12, 15
_ROWS_FOR_THE_GRID, _ROWS_TO_DESCEND = 100, 2000


def rival_minimum(problem: Problem, best: Floats, errors: Floats) -> Floats | None:
    """Parameters outside the standard errors of `best`, which an F test still does not reject.

    Those that are not linear must be one or two scales of x, as a yield curve's τs are. The test
    is that of their profile likelihood.
    """
    scales = ~problem.formula.is_linear
    with np.errstate(all="ignore"):
        starts = _valleys(problem.thinned(_ROWS_FOR_THE_GRID))
        ends = descend(problem.thinned(_ROWS_TO_DESCEND), starts, _ITERATIONS, 1e-4)
        others = ends.best(len(starts)).parameters
        # Without noise the standard errors are only rounding, and cannot say what is the same.
        is_other = (np.abs(others / best - 1) > 0.01)[:, scales].any(axis=1)
        is_other &= (np.abs(others - best) > _STANDARD_ERRORS * np.nan_to_num(errors)).any(axis=1)
        if not is_other.any():
            return None
        from scipy import special

        rival: Floats = others[is_other][0]
        count, df = int(scales.sum()), max(problem.n - len(best), 1)
        limit = problem.ceiling(best) * (1 + count / df * special.fdtri(count, df, _LEVEL))
        return rival if problem.sse(rival) <= limit else None


def _valleys(problem: Problem) -> Floats:
    """The lowest local minima on a geometric grid of the scales, which covers the x."""
    scales, x = ~problem.formula.is_linear, problem.x[problem.x > 0]
    count = int(scales.sum())
    grid = np.zeros((*[_GRID] * count, len(scales)))
    axis = np.geomspace(x.min() / 2, x.max(), _GRID)
    grid[..., scales] = np.stack(np.meshgrid(*[axis] * count), axis=-1)
    parameters, sse = completed(problem, grid.reshape(-1, len(scales)))
    padded = np.pad(sse.reshape(grid.shape[:-1]), 1, constant_values=np.inf)
    around = sliding_window_view(padded, (3,) * count).reshape(len(sse), -1)
    valleys = np.flatnonzero(sse <= around.min(axis=1))
    return parameters[valleys[np.argsort(sse[valleys], kind="stable")[:_MOST_VALLEYS]]]
