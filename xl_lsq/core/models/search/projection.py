"""Variable projection (Golub and Pereyra), for a stack of parameter vectors at once."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ..formula import Mask
from .gram_schmidt import regress_in_place
from .problem import Domain, Problem, sums_of_squares

_FIGURES_IN_THE_CACHE = 10_000
_ITERATIONS_TO_STALL, _WORK_PER_ITERATION = 8, 8e4
_GAINS, _CHANGES_OF_DAMPING = np.array([0.25, 0.6]), np.array([2.0, 0.8, 0.15])
_FORGETTING = 0.3  # of the pace at which an SSE has been falling, at each step


class Candidates(NamedTuple):
    parameters: Floats  # a row for each
    sse: Floats

    def best(self, count: int) -> "Candidates":
        order = np.argsort(self.sse, kind="stable")[:count]
        order = order[np.isfinite(self.sse[order])]
        return Candidates(self.parameters[order], self.sse[order])

    def joined(self, other: "Candidates") -> "Candidates":
        return Candidates(*map(np.concatenate, zip(self, other, strict=True)))

    def distinct(self) -> "Candidates":
        """In order of SSE, and only the first of those that have reached the same minimum."""
        parameters, sse = self.best(len(self.sse))
        is_new = np.diff(sse, prepend=-np.inf) > 1e-5 * sse
        return Candidates(parameters[is_new], sse[is_new])


def _projected(problem: Problem, parameters: Floats, linear: Mask) -> tuple[Floats, Floats, Floats]:
    """With those parameters solved for: all of them, the residuals, and an orthonormal basis."""
    parameters = np.where(linear, 0.0, parameters)
    residuals, basis = problem.with_jacobian(parameters, linear)
    parameters[:, linear] = -regress_in_place(basis, residuals)
    return parameters, residuals, basis


def completed(problem: Problem, parameters: Floats) -> Candidates:
    """With the linear parameters solved for, and held within their bounds."""
    if len(parameters) > (most := 1 + _FIGURES_IN_THE_CACHE // problem.n):
        starts = range(0, len(parameters), most)
        parts = [completed(problem, parameters[start : start + most]) for start in starts]
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    if problem.domain.has_bounds and (problem.formula.is_linear & ~problem.is_solved_for).any():
        unbounded = _projected(problem, parameters, problem.formula.is_linear)[0]
        parameters = problem.domain.clipped(unbounded)
    parameters, residuals, _ = _projected(problem, parameters, problem.is_solved_for)
    return Candidates(parameters, sums_of_squares(residuals))


def linearised(problem: Problem, parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The parameters completed, the SSE, and Jᵀr and JᵀJ for Kaufman's reduced Jacobian J.

    The last two are per unit of each parameter's own size, so that no scale can overflow them.
    """
    linear = problem.is_solved_for
    if linear.any():
        parameters, _, basis = _projected(problem, parameters, linear)
    residuals, rows = problem.with_jacobian(parameters, ~linear)
    rows *= _units(parameters[:, ~linear])[..., None]
    if linear.any():
        rows -= (rows @ basis.mT) @ basis
    gradient, curvature = np.vecdot(rows, residuals[:, None]), rows @ rows.mT
    if not math.isfinite(curvature.sum()):
        is_lost = ~np.isfinite(curvature).all(axis=(1, 2))
        gradient[is_lost] = curvature[is_lost] = 0
    return parameters, sums_of_squares(residuals), gradient, curvature


def _units(parameters: Floats) -> Floats:
    return np.where(parameters == 0, 1.0, np.abs(parameters))


def descend(
    problem: Problem,
    starts: Floats,
    iterations: int,
    tolerance: float,
    first_damping: float = 1e-2,
    within: float = 1.0,
) -> Candidates:
    """Levenberg–Marquardt from every start at once, within the bounds. No SSE ever rises.

    One is left where it is once it is too slow to come `within` that factor of the least SSE.
    """
    free, domain = ~problem.is_solved_for, problem.domain
    parameters, sse, gradient, curvature = linearised(problem, starts.copy())
    ends = Candidates(parameters.copy(), sse.copy())
    moving, is_moving = np.arange(len(sse)), np.isfinite(sse) & free.any()
    damping, failures, pace = np.full(len(sse), first_damping), *np.zeros((2, len(sse)))
    for left in range(iterations, 0, -1):
        if not (count := np.count_nonzero(is_moving)):
            break
        if count < len(moving):
            state: list[Any] = [
                moving,
                parameters,
                sse,
                gradient,
                curvature,
                damping,
                failures,
                pace,
            ]
            moving, parameters, sse, gradient, curvature, damping, failures, pace = (
                part[is_moving] for part in state
            )
        problem.budget.spend(_WORK_PER_ITERATION)
        moved, promised = _moved(domain, free, parameters, gradient, curvature, damping)
        trial = linearised(problem, moved)
        fall = sse - trial[1]
        is_better = fall > 0
        is_done = promised <= tolerance * sse + problem.sse_of_rounding
        is_done &= (damping < 1e-4) | ~is_better & (promised < 1e-13 * sse)
        for kept, new in zip((parameters, sse, gradient, curvature), trial, strict=True):
            np.copyto(kept.T, new.T, where=is_better)
        ends.parameters[moving], ends.sse[moving] = parameters, sse
        failures = np.where(is_better, 0, failures + 1)
        change = _CHANGES_OF_DAMPING[_GAINS.searchsorted(fall / promised)]
        damping = np.maximum(damping * np.where(is_better, change, 2 ** (1 + failures)), 1e-14)
        pace = np.fmax(_FORGETTING * pace, np.fmax(fall, promised))
        is_done |= left * pace < sse - within * ends.sse.min()
        is_moving = ~is_done & (failures < _ITERATIONS_TO_STALL) & (promised > 0)
    return ends


def _moved(
    domain: Domain,
    free: Mask,
    parameters: Floats,
    gradient: Floats,
    curvature: Floats,
    damping: Floats,
) -> tuple[Floats, Floats]:
    """After one of Marquardt's steps each, and the fall in SSE that it promises."""
    lengths = np.sqrt(curvature.diagonal(axis1=1, axis2=2))
    is_movable = lengths > 1e-150
    if domain.has_bounds:
        slopes = np.zeros(parameters.shape)
        slopes[:, free] = gradient
        is_movable &= ~domain.pressed(parameters, slopes)[:, free]
    scales = np.where(is_movable, 1 / lengths, 0)
    pulls = -gradient * scales
    damped = curvature * scales[:, None] * scales[..., None]
    damped += damping[:, None, None] * np.eye(gradient.shape[1])
    steps = np.linalg.solve(damped, pulls[..., None])[..., 0]
    promised = np.vecdot(steps, pulls + damping[:, None] * steps)
    steps *= scales
    moved, here = parameters.copy(), parameters[:, free]
    # A positive parameter moves by a factor, which is a step in its logarithm.
    factors = np.exp(np.minimum(np.maximum(steps, -2), 2))
    moved[:, free] = np.where(domain.is_positive[free], here * factors, here + steps * _units(here))
    return domain.clipped(moved), promised
