"""The minima that a wave has at other frequencies: aliases, and counts of turns across a gap."""

import numpy as np

from ...arithmetic.decimals import Floats
from ..formula import Mask
from .plainest import with_phases_wrapped
from .problem import Problem, lengths_of
from .projection import Candidates, descend

_WORK_TO_RECOUNT, _ITERATIONS, _MOST_ROWS = 5e7, 20, 20_000
_TURNS = np.outer([-1, 1], [0.25, 0.5, 1, 2, 3, 5, 10, 30, 100]).ravel()
_MOST_ANGLE_IN_A_BIN = 0.3


def are_aliased(problem: Problem, stack: Floats) -> Mask:
    """Whether a wave turns by over π between even the closest x, so that a slower one fits too."""
    is_aliased = np.zeros(len(stack), bool)
    if len(problem.x) == 1:
        for angle in problem.formula.angles:
            is_aliased |= np.ptp(angle.at(stack, problem.closest_pair), axis=1) > np.pi * 1.000001
    return is_aliased


def with_turns_recounted(problem: Problem, some: Problem, found: Candidates) -> Candidates:
    """Retry each wave with more and fewer cycles: on the subsample, then on more rows."""
    found = _recounted(some, found, _TURNS)
    if some is problem:
        return found
    more = problem.thinned(_MOST_ROWS)
    if more is not problem and len(problem.x) == 1:
        bins = problem.in_bins(_MOST_ROWS)
        angles = [angle.at(found.parameters[0], bins.x) for angle in problem.formula.angles]
        if np.median(np.abs(np.diff(angles)), axis=1).max() < _MOST_ANGLE_IN_A_BIN:
            more = bins
    return _recounted(more, found, _TURNS[np.abs(_TURNS) <= 2])


def _recounted(problem: Problem, found: Candidates, turns: Floats) -> Candidates:
    """Each number of cycles across a gap is a local minimum, so move on to a lower one."""
    limit = problem.budget.spent + _WORK_TO_RECOUNT
    best = descend(problem, found.parameters[:1], _ITERATIONS, 1e-12, 1e-5)
    while problem.budget.spent < limit:
        starts = with_phases_wrapped(problem, _with_more_turns(problem, best.parameters[0], turns))
        iterations = int(np.clip(_WORK_TO_RECOUNT / 2 / problem.work(len(starts)), 3, _ITERATIONS))
        ends = descend(problem, starts, iterations, 1e-12, 1e-5)
        ends.sse[are_aliased(problem, ends.parameters)] = np.inf
        if not ends.sse.min() < best.sse[0] * (1 - 1e-7) - problem.sse_of_rounding:
            break
        found = best = descend(problem, ends.best(1).parameters, _ITERATIONS, 1e-12, 1e-5)
    return found


def _with_more_turns(problem: Problem, parameters: Floats, turns: Floats) -> Floats:
    """Each wave in turn made quicker or slower, with its phase kept at the median x."""
    x = problem.x[:, [0, problem.n // 2, -1]]
    turn = 2 * np.pi * (x[0] - x[0, 1]) / np.abs(x[0] - x[0, 1]).max()
    steps = []
    for angle in problem.formula.angles:
        rows = np.nan_to_num(angle.with_jacobian(parameters, x)[1], posinf=0, neginf=0)
        lengths = np.maximum(lengths_of(rows), 1e-300)
        steps.append(np.outer(turns, np.linalg.lstsq(rows.T / lengths, turn)[0] / lengths))
    return problem.domain.clipped(parameters + np.vstack(steps))
