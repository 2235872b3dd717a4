"""One curve can often be written in several ways. This picks the one that a person would."""

import itertools
from dataclasses import replace

import numpy as np

from ...arithmetic.decimals import Floats
from ...errors import NUM, LsqError
from ..expressions import is_linear_in, names_in
from .problem import Problem
from .projection import Candidates, completed

_ROWS, _MOST_PAIRED = 300, 12
_PLATEAUS = (("bottom", "top"), ("lower", "upper"), ("low", "high"), ("ymin", "ymax"))


def plainest(problem: Problem, finalists: Candidates) -> Floats:
    """Of those with the least SSE: the lowest frequencies, and the fewest negative parameters."""
    parameters, sse = finalists
    ties = parameters[
        np.sqrt(sse) <= np.sqrt(sse[0]) * (1 + 1e-9) + 10 * problem.sse_of_rounding**0.5
    ]
    few = problem.thinned(_ROWS)
    residuals = few.residuals(ties)
    if np.abs(residuals - residuals[0]).max() > 0.05 * np.abs(residuals[0]).max() + 1e-9:
        raise LsqError(
            NUM,
            "The data does not determine this curve: two different ones fit it equally well. "
            "Choose between them with starting values or bounds.",
        )
    turns = total_angles(problem, ties)
    ties = ties[~(turns > 1.001 * turns.min())]
    best = ties[np.argmin(np.count_nonzero(ties < 0, axis=1))]
    return _with_plain_signs(replace(few, y=few.formula.at(best, few.x)), best)


def right_way_up(problem: Problem, found: Floats) -> Floats | None:
    """A start for the same curve, if this one has its Top under its Bottom and need not.

    A sigmoid stays as it is when its plateaus swap and its slope changes sign, which would also
    get round any bounds on them.
    """
    keys = problem.formula.keys
    for low, high in (map(keys.index, pair) for pair in _PLATEAUS if {*pair} <= {*keys}):
        for slope in np.flatnonzero(
            ~problem.formula.is_linear & (found[low] > found[high])
        ).tolist():
            mirrored = found.copy()
            mirrored[[low, high, slope]] = found[high], found[low], -found[slope]
            start, few = problem.domain.clipped(mirrored), problem.thinned(_ROWS)
            with np.errstate(all="ignore"):
                is_the_same = np.allclose(few.residuals(mirrored), few.residuals(found), atol=1e-9)
            if is_the_same and start[slope] == mirrored[slope]:
                return start
    return None


def total_angles(problem: Problem, stack: Floats) -> Floats:
    """How far each one's waves turn across the data. An alias turns further than it need."""
    x = problem.thinned(_ROWS).x
    spreads = (np.ptp(angle.at(stack, x), axis=1) for angle in problem.formula.angles)
    return sum(spreads, np.zeros(len(stack)))


def _half_turns(problem: Problem, parameters: Floats) -> Floats:
    """For each phase, the change that adds π to its angle. Zero for the other parameters."""
    half_turns, names = np.zeros(parameters.shape), list(names_in(problem.formula.expression))
    may_turn = np.array([names.count(key) == 1 for key in problem.formula.keys])
    for angle in problem.formula.angles:
        rows = angle.with_jacobian(parameters, problem.thinned(8).x)[1]
        is_phase = (np.ptp(rows, axis=-1) == 0) & (rows[..., 0] != 0) & may_turn
        is_phase &= [is_linear_in(angle.expression, frozenset([key])) for key in angle.keys]
        half_turns = np.where(is_phase, np.pi / np.abs(rows[..., 0]), half_turns)
    return np.where(problem.domain.is_bounded, 0, half_turns)


def with_phases_wrapped(problem: Problem, parameters: Floats) -> Floats:
    """Each phase within half a turn of zero. One of many turns would have lost its digits."""
    if not problem.formula.angles:
        return parameters
    turns = 2 * _half_turns(problem, parameters)
    return np.where(turns > 0, parameters - turns * np.round(parameters / turns), parameters)


def _with_plain_signs(exact: Problem, best: Floats) -> Floats:
    """Flip signs and turn phases, so long as the curve stays that of `exact`."""
    half_turns, identity = _half_turns(exact, best), np.eye(len(best))
    is_phase, is_linear = half_turns > 0, exact.formula.is_linear
    costs = np.where(is_phase, 0, np.where(is_linear, 1, len(best)))
    others = np.flatnonzero(~is_linear & ~exact.domain.is_positive)
    groups = [
        *itertools.combinations(others, 1),
        *itertools.combinations(others[:_MOST_PAIRED], 2),
    ]
    flips = np.array([1 - 2 * identity[list(group)].sum(axis=0) for group in groups])
    while groups and (best < 0) @ costs:
        moves = np.vstack([best * flips, best + np.diag(half_turns)[is_phase]])
        trials, sse = completed(exact, moves)
        is_the_same = (sse < 1e7 * exact.sse_of_rounding) & exact.domain.holds(trials)
        scores = np.where(is_the_same, (trials < 0) @ costs, np.inf)
        if not scores.min() < (best < 0) @ costs:
            break
        best = trials[scores.argmin()]
    return with_phases_wrapped(exact, best)
