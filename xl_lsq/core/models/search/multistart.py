"""The global search: descents from the best of many seeded draws, in rounds."""

import numpy as np

from ...arithmetic.decimals import Floats
from .draws import Draws, periodogram
from .plainest import total_angles, with_phases_wrapped
from .problem import Problem
from .projection import Candidates, completed, descend
from .waves import are_aliased, with_turns_recounted

_ROWS_TO_EXPLORE, _ROWS_TO_RANK = 300, 5000
_WORK_TO_EXPLORE, _WORK_PER_ROUND, _WORK_TO_RANK = 1.3e8, 2e7, 4e7
_MOST_ROUNDS, _ITERATIONS, _FINALISTS = 24, 20, 6
_MOST_UNKNOWNS_TO_AGREE = 2


def explore(problem: Problem, given: Floats, patience: int | None) -> Candidates:
    """The lowest points found, the best first. `given` is NaN for each value that is to be drawn.

    It stops once `patience` rounds in a row have found nothing better.
    """
    few = (problem.binned or problem).condensed(max(_ROWS_TO_EXPLORE, 10 * len(given)))
    unknowns = int(np.count_nonzero(~problem.formula.is_linear))
    is_rugged = problem.formula.is_rugged
    if patience is None:
        patience = min(unknowns + 2 * is_rugged, 6)
    draws, descents = 96 * max(unknowns, 1) * (1 + is_rugged), 6 + 4 * unknowns
    work = few.work(draws) + 2 * _ITERATIONS * few.work(descents)
    share = min(_WORK_PER_ROUND / work, 1)
    draws, descents = int(draws * share) + 8, int(descents * share) + 1

    random = np.random.default_rng(0)
    spectrum = periodogram(problem) if problem.formula.angles else None
    found = Candidates(np.empty((0, len(given))), np.empty(0))
    limit, fruitless = problem.budget.spent + _WORK_TO_EXPLORE, 0
    for _ in range(_MOST_ROUNDS):
        starts = Draws(problem, draws, random, spectrum).parameters(given)
        chosen = _promising(completed(few, starts), descents)
        if len(found.sse) and unknowns > 1:
            # Keeping most of a good point finds the second peak or period, once the first is right.
            parents = found.distinct().best(3).parameters
            parents = parents[random.integers(len(parents), size=draws)]
            is_new = random.random(starts.shape) < random.uniform(0.15, 0.6, (draws, 1))
            is_new |= ~(is_new & ~problem.formula.is_linear).any(axis=1, keepdims=True)
            children = completed(few, np.where(is_new, starts, parents))
            chosen = np.vstack([chosen, _promising(children, descents)])
        ends = descend(few, with_phases_wrapped(few, chosen), _ITERATIONS, 1e-7)
        ends.sse[are_aliased(problem, ends.parameters)] = np.inf
        least = found.sse.min(initial=np.inf)
        found = found.joined(ends).best(200)
        is_better = ends.sse.min(initial=np.inf) < least * (1 - 1e-4) - few.sse_of_rounding
        fruitless = 0 if is_better else fruitless + 1
        if len(found.sse) and (fruitless >= patience or _is_agreed(problem, ends, found)):
            break
        if problem.budget.spent > limit:
            break
    return _ranked(problem, found) if len(found.sse) else found


def _is_agreed(problem: Problem, ends: Candidates, found: Candidates) -> bool:
    """Whether most descents on a simple curve came to the least SSE, and it explains most of y."""
    formula = problem.formula
    if formula.is_rugged or np.count_nonzero(~formula.is_linear) > _MOST_UNKNOWNS_TO_AGREE:
        return False
    agreeing = np.count_nonzero(ends.sse <= found.sse[0] * (1 + 1e-4) + problem.sse_of_rounding)
    most = 0.2 * problem.total_sum_of_squares
    return bool(2 * agreeing > len(ends.sse) and problem.sse(found.parameters[0]) < most)


def _promising(drawn: Candidates, count: int) -> Floats:
    """The best few, and a spread of the better half, as the best tend to share one valley."""
    ranked = drawn.best(max(len(drawn.sse) // 2, count)).parameters
    if len(ranked) <= count:
        return ranked
    places = np.arange(count) + (len(ranked) - count) * np.linspace(0, 1, count) ** 4
    return ranked[places.astype(np.intp)]


def _ranked(problem: Problem, found: Candidates) -> Candidates:
    """The finalists, taken to the ends of their valleys on more of the rows."""
    finalists = found.distinct().best(_FINALISTS)
    # Those that tie with the best stay too, so that the plainest way to write it can be chosen.
    ties = found.parameters[found.sse <= found.sse[0] * (1 + 1e-5) + problem.sse_of_rounding]
    ties = ties[np.argsort(total_angles(problem, ties), kind="stable")]
    ties = ties[:: 1 + len(ties) // (_FINALISTS if problem.n > _ROWS_TO_EXPLORE else 20)]
    starts, rows = np.vstack([finalists.parameters, ties]), _ROWS_TO_RANK
    while (
        20 * (more := (problem.binned or problem).thinned(rows)).work(len(starts)) > _WORK_TO_RANK
        and rows > 1000
    ):
        rows //= 2
    iterations = int(np.clip(_WORK_TO_RANK / 2 / more.work(len(starts)), 3, 100))
    ends = descend(more, with_phases_wrapped(more, starts), iterations, 1e-12, 1e-5)
    ends = ends.best(len(starts))
    if problem.formula.angles and problem.has_wide_gap and len(ends.sse):
        return with_turns_recounted(problem, more, ends)
    return ends
