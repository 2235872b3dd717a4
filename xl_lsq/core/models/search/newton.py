"""Newton's method on the nonlinear parameters, for a minimum that Gauss–Newton cannot prove.

That is one where the Jacobian is singular though the SSE curves upwards, as it often is for
Nelson–Siegel, whose best β2 can be exactly zero. It is also one with very large residuals.
"""

import numpy as np

from ...arithmetic.decimals import Floats
from .problem import Minimum, Problem
from .projection import linearised

_STEPS, _DIFFERENCE, _LONGEST_STEP = 8, 1e-5, 0.05
_LEAST_CURVATURE, _MOST_CONDITION = 1e-5, 1e6


def newton_minimum(problem: Problem, near: Floats) -> Minimum | None:
    """Steps and differences are shares of each parameter's size."""
    free = ~problem.is_solved_for
    count = int(np.count_nonzero(free))
    if not (count and near[free].all()):
        return None
    ceiling = problem.ceiling(near)
    shifts = _DIFFERENCE * np.vstack([np.zeros(count), np.eye(count), -np.eye(count)])
    for _ in range(_STEPS):
        stack, sizes = np.tile(near, (len(shifts), 1)), np.abs(near[free])
        stack[:, free] += shifts * sizes
        stack, sse, gradients, _ = linearised(problem, stack)
        gradients *= sizes / np.abs(stack[:, free])
        hessian = (gradients[1 : 1 + count] - gradients[1 + count :]) / (2 * _DIFFERENCE)
        if not np.isfinite(hessian).all():
            return None
        floor = _LEAST_CURVATURE * sse[0] + 1e12 * problem.sse_of_rounding
        floor = max(floor, 1e-7 * np.abs(hessian).max(), 10 * np.abs(hessian - hessian.T).max())
        if not np.linalg.eigvalsh(hessian)[0] > floor:
            return None
        step = np.linalg.solve(hessian, -gradients[0])
        near = stack[0]
        if np.abs(step).max() < 1e-8:
            is_sound = sse[0] <= ceiling and _has_independent_terms(problem, near)
            return Minimum(near, float(sse[0])) if is_sound else None
        near[free] += step * min(1, _LONGEST_STEP / np.abs(step).max()) * sizes
    return None


def _has_independent_terms(problem: Problem, parameters: Floats) -> bool:
    if not problem.is_solved_for.any():
        return True
    terms = problem.with_jacobian(parameters, problem.is_solved_for)[1]
    sizes = np.abs(terms).max(axis=1, keepdims=True)
    return bool(sizes.all() and np.linalg.cond(terms / sizes) < _MOST_CONDITION)
