"""The order in which the searches are tried, and what is said when none succeeds."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...arithmetic.decimals import Floats
from ...errors import NUM, LsqError
from .grid import Grid, clear_minimum
from .levenberg_marquardt import Smooth, levenberg_marquardt
from .local_minimum import evaluations, local_minimum
from .multistart import explore
from .plainest import plainest
from .problem import LONG, Minimum, Problem
from .projection import descend


class Undetermined(LsqError):
    """No minimum was found at which the data fixes every parameter."""


def minimise(
    problem: Problem, start: Floats, patience: int | None = None, grid: Grid | None = None
) -> Floats:
    """Only a point that is shown to be a minimum is returned, never just where a search stopped.

    `start` is NaN for a parameter that has none. A start chooses among the local minima.
    """
    with np.errstate(all="ignore"):
        is_missing, nothing = np.isnan(start), np.full(len(start), np.nan)
        if problem.formula.is_linear.all():
            if not np.isfinite(problem.residuals(np.zeros(len(start)))).all():
                raise _cannot_be_worked_out()
            start = np.where(is_missing, problem.domain.clipped(np.zeros(len(start))), start)
            return _required(_from_start(problem, start, np.inf))
        if is_missing.all():
            found = _from_grid(problem, grid) if grid else None
            return _required(found or _from_draws(problem, nothing, patience, np.inf))
        ceiling = np.inf if is_missing.any() else problem.ceiling(start)
        if (is_missing & ~problem.is_solved_for).any():
            found = _from_draws(problem, start, patience, ceiling)
        else:
            found = _from_start(problem, start, ceiling)
        if found is None:
            return _required(_from_draws(problem, nothing, patience, ceiling))
        # A minimum that explains next to nothing is a failed start, if another does far better.
        if found.sse > 0.9 * problem.total_sum_of_squares:
            with suppress(LsqError):
                return _required(_from_draws(problem, nothing, patience, found.sse / 2))
        return found.parameters


def _cannot_be_worked_out() -> LsqError:
    return LsqError(NUM, "The curve cannot be worked out at every x of the data.")


def _required(found: Minimum | None) -> Floats:
    if found is None:
        raise Undetermined(
            NUM,
            "The data does not determine this curve: its fit did not converge on one set of "
            "parameters. Check that no two do the same job, and that the data shows its shape. "
            "Starting values or bounds may help.",
        )
    return found.parameters


def _from_start(problem: Problem, start: Floats, ceiling: float) -> Minimum | None:
    for near in _descents(problem.thinned(LONG), start):
        found = finished(problem, near)
        if found and found.sse <= ceiling:
            return found
    return None


def _descents(problem: Problem, start: Floats) -> Iterator[Floats]:
    is_plain = not (problem.domain.has_bounds or np.isnan(start).any())
    if is_plain and problem.formula.is_linear.all():
        yield start
    elif is_plain and np.isfinite(problem.sse(start)):
        smooth = Smooth(problem.residuals, problem.with_jacobian)
        yield levenberg_marquardt(smooth, start, evaluations(problem))
        yield levenberg_marquardt(smooth, start, evaluations(problem), first_step=1)
    yield descend(problem, start[None], min(evaluations(problem) // 2, 300), 1e-13).parameters[0]


def _from_draws(
    problem: Problem, given: Floats, patience: int | None, ceiling: float
) -> Minimum | None:
    """If the least SSE is where a parameter runs off to infinity, no other minimum will do."""
    finalists = explore(problem, given, patience)
    if not len(finalists.sse):
        if np.isnan(given).all():
            raise _cannot_be_worked_out()
        return None
    found = finished(problem, plainest(problem, finalists))
    return found if found and found.sse <= ceiling else None


def _from_grid(problem: Problem, grid: Grid) -> Minimum | None:
    binned = problem.binned or problem
    found = clear_minimum(binned, grid)
    if found and binned is not problem:
        found = local_minimum(problem, found.parameters)
    return found if found and not _is_zero_to_rounding(problem, found.parameters) else None


def finished(problem: Problem, near: Floats) -> Minimum | None:
    """The minimum for all the rows, from near that for some."""
    if not np.isfinite(near).all():
        return None
    if problem.n > LONG:
        near = _approached(problem, near)
    found = local_minimum(problem, near)
    return found if found and not _is_zero_to_rounding(problem, found.parameters) else None


def _approached(problem: Problem, near: Floats) -> Floats:
    """From the minimum for some of the rows, to a point nearer that for them all."""
    if problem.binned and not problem.formula.is_linear.all():
        found = local_minimum(problem.binned, near)
        near = found.parameters if found and found.variance_factors is not None else near
    if problem.domain.has_bounds or problem.formula.kinks:
        near = descend(problem, near[None], min(evaluations(problem), 50), 1e-12).parameters[0]
    return near


def _is_zero_to_rounding(problem: Problem, found: Floats) -> bool:
    """Whether a parameter that must be above zero has sunk so low that it no longer matters."""
    if not (is_positive := problem.domain.is_positive).any():
        return False
    few = problem.binned or problem.thinned(LONG)
    effects = np.abs(few.with_jacobian(found)[1] * found[:, None]).max(axis=1)
    return bool((effects[is_positive] < 1e-13).any())
