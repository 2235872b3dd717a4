"""Variable projection (Golub and Pereyra), for a stack of parameter vectors at once."""

from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ..formula import Mask
from .problem import Problem, sums_of_squares

_DEPENDENT = 1e-11
_ITERATIONS_TO_STALL, _ROUGHLY, _WORK_PER_ITERATION = 8, 1e-3, 8e4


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
    """With those parameters solved for: all of them, the residuals, and an orthonormal basis.

    This is modified Gram–Schmidt, which unlike LAPACK takes the whole stack in each call.
    """
    parameters = np.where(linear, 0.0, parameters)
    residuals, rows = problem.with_jacobian(parameters)
    basis = rows[:, linear]
    count = basis.shape[1]
    sizes = np.abs(basis).max(axis=2)
    sizes[sizes == 0] = 1
    basis /= sizes[..., None]
    triangle, solution = np.empty((len(basis), count, count)), np.empty((len(basis), count))
    for j in range(count):
        unit = basis[:, j]
        length = np.sqrt(np.vecdot(unit, unit))
        triangle[:, j, j] = length = np.where(length < _DEPENDENT, np.inf, length)
        unit /= length[:, None]
        if j + 1 < count:
            triangle[:, j, j + 1 :] = shares = np.vecdot(basis[:, j + 1 :], unit[:, None])
            basis[:, j + 1 :] -= shares[..., None] * unit[:, None]
        solution[:, j] = -np.vecdot(residuals, unit)
        residuals += solution[:, j, None] * unit
    for j in reversed(range(count)):
        solution[:, j] -= np.vecdot(triangle[:, j, j + 1 :], solution[:, j + 1 :])
        solution[:, j] /= triangle[:, j, j]
    parameters[:, linear] = solution / sizes
    return parameters, residuals, basis


def completed(problem: Problem, parameters: Floats) -> Candidates:
    """With the linear parameters solved for, and held within their bounds."""
    if (problem.formula.is_linear & problem.domain.is_bounded).any():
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
    residuals, rows = problem.with_jacobian(parameters)
    rows = rows[:, ~linear] * _units(parameters[:, ~linear])[..., None]
    if linear.any():
        rows -= (rows @ basis.mT) @ basis
    gradient, curvature = np.vecdot(rows, residuals[:, None]), rows @ rows.mT
    is_lost = ~np.isfinite(curvature).all(axis=(1, 2))
    gradient[is_lost] = curvature[is_lost] = 0
    return parameters, sums_of_squares(residuals), gradient, curvature


def _units(parameters: Floats) -> Floats:
    return np.where(parameters == 0, 1.0, np.abs(parameters))


def descend(
    problem: Problem, starts: Floats, iterations: int, tolerance: float, first_damping: float = 1e-2
) -> Candidates:
    """Levenberg–Marquardt from every start at once, within the bounds. No SSE ever rises."""
    free, domain = ~problem.is_solved_for, problem.domain
    parameters, sse, gradient, curvature = linearised(problem, starts.copy())
    damping, failures = np.full(len(sse), first_damping), np.zeros(len(sse))
    moving = np.flatnonzero(np.isfinite(sse) & free.any())
    for _ in range(iterations):
        if not len(moving):
            break
        problem.budget.spend(_WORK_PER_ITERATION)
        here = parameters[moving]
        pulls = np.zeros(here.shape)
        pulls[:, free] = gradient[moving]
        is_held = domain.pressed(here, pulls)[:, free]
        steps, promised = _steps(gradient[moving], curvature[moving], damping[moving], is_held)
        # A positive parameter moves by a factor, which is a step in its logarithm.
        here[:, free] = np.where(
            domain.is_positive[free],
            here[:, free] * np.exp(np.clip(steps, -2, 2)),
            here[:, free] + steps * _units(here[:, free]),
        )
        trial = linearised(problem, domain.clipped(here))
        is_better = trial[1] < sse[moving]
        # One that is far above the best need not be followed to its last digits.
        enough = np.where(sse[moving] > 2 * sse.min(), _ROUGHLY, tolerance) * sse[moving]
        is_done = promised <= enough + problem.sse_of_rounding
        is_done &= (damping[moving] < 1e-4) | ~is_better & (promised < 1e-13 * sse[moving])
        gain = (sse[moving] - trial[1]) / promised
        for kept, new in zip((parameters, sse, gradient, curvature), trial, strict=True):
            kept[moving[is_better]] = new[is_better]
        failures[moving] = np.where(is_better, 0, failures[moving] + 1)
        change = np.where(gain > 0.6, 0.15, np.where(gain > 0.25, 0.8, 2.0))
        change = np.where(is_better, change, 2 ** (1 + failures[moving]))
        damping[moving] = np.maximum(damping[moving] * change, 1e-14)
        moving = moving[~is_done & (failures[moving] < _ITERATIONS_TO_STALL) & (promised > 0)]
    return Candidates(parameters, sse)


def _steps(
    gradient: Floats, curvature: Floats, damping: Floats, is_held: Mask
) -> tuple[Floats, Floats]:
    """Marquardt's steps, and the fall in SSE that each promises."""
    lengths = np.sqrt(np.diagonal(curvature, axis1=1, axis2=2))
    scales = np.where((lengths > 1e-150) & ~is_held, 1 / lengths, 0)
    pulls = -gradient * scales
    damped = curvature * scales[:, None] * scales[..., None]
    damped += damping[:, None, None] * np.eye(gradient.shape[1])
    steps = np.linalg.solve(damped, pulls[..., None])[..., 0]
    return steps * scales, np.vecdot(steps, pulls + damping[:, None] * steps)
