"""Every minimum of a curve's SSE, and whether the data tells the least apart from the others."""

from dataclasses import replace

import numpy as np

from ...arithmetic.decimals import Floats
from .grid import Grid, valleys
from .problem import Problem
from .projection import Candidates, descend

_LEVEL, _STANDARD_ERRORS = 0.95, 2
_ROWS_FOR_THE_GRID, _ROWS_TO_DESCEND = 50, 200
_ITERATIONS, _FINALISTS = 40, 5
_LONGEST_SCALE = 300  # times the last x. Far past this, rounding errors would fit the noise


def valley_floors(problem: Problem, grid: Grid) -> Candidates:
    """Where each valley of the grid leads, the lowest first. Its SSE may be short by a constant.

    The nonlinear parameters must be scales of x, as a yield curve's τs are.
    """
    problem = problem.binned or problem
    longest = np.where(problem.formula.is_linear, np.inf, _LONGEST_SCALE * problem.x[0, -1])
    problem = replace(problem, domain=replace(problem.domain, upper=longest))
    starts = valleys(problem.condensed(_ROWS_FOR_THE_GRID), grid(problem.x[0])).parameters
    within = 1 + allowance(problem, max(problem.n / _ROWS_TO_DESCEND, 1))
    ends = descend(problem.condensed(_ROWS_TO_DESCEND), starts, _ITERATIONS, 1e-7, 1e-4, within)
    if problem.n > _ROWS_TO_DESCEND:
        starts = ends.distinct().parameters[:_FINALISTS]
        ends = descend(problem, starts, _ITERATIONS, 1e-9, 1e-5, within)
    return ends.best(len(starts))


def allowance(problem: Problem, sse: float) -> float:
    """How far above the least SSE an F test of the nonlinear parameters rejects others."""
    from scipy import special

    count = int(np.count_nonzero(~problem.formula.is_linear))
    df = max(problem.n - len(problem.formula.keys), 1)
    share = count / df * float(special.fdtri(count, df, _LEVEL))
    return sse * share + 1e4 * problem.sse_of_rounding


def are_elsewhere(problem: Problem, others: Floats, best: Floats, errors: Floats) -> Floats:
    """Those of the others that lie outside the standard errors of the best."""
    # Without noise the standard errors are only rounding, and cannot say what is the same.
    is_other = (np.abs(others / best - 1) > 0.01)[:, ~problem.formula.is_linear].any(axis=1)
    is_other &= (np.abs(others - best) > _STANDARD_ERRORS * np.nan_to_num(errors)).any(axis=1)
    return np.asarray(others[is_other])
