"""Nonlinear least squares by Levenberg–Marquardt, variable projection and Gauss–Newton."""

import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NUM, LsqError

# Evaluations are capped by the work that they take, so that a hopeless fit ends soon.
_MOST_EVALUATIONS, _MOST_WORK, _FEWEST_EVALUATIONS = 3000, 2e8, 40
_POLISHING_STEPS = 30
_HUGE = 1e100


class Problem(NamedTuple):
    """Both functions take the parameters. All is weighted, on a scale where y is about one."""

    residuals: Callable[[Floats], Floats]  # ŷ − y
    with_jacobian: Callable[[Floats], tuple[Floats, Floats]]  # and a row of derivatives each
    is_linear: NDArray[np.bool_]  # the parameters in which, together, the curve is linear


def minimise(problem: Problem, start: Floats) -> Floats:
    """Only a point that is shown to be a minimum is returned, never just where a search stopped."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        residuals = problem.residuals(start)
        if not np.isfinite(residuals).all():
            raise LsqError(NUM, "The curve cannot be worked out at its starting values.")
        work = len(residuals) * len(start)
        budget = int(min(max(_MOST_WORK / work, _FEWEST_EVALUATIONS), _MOST_EVALUATIONS))
        for candidate in _searches(problem, start, budget):
            if (found := _polished(problem, candidate)) is not None:
                return found
    raise LsqError(
        NUM,
        "The curve's fit did not converge. Try other starting values, "
        "and check that no two parameters do the same job.",
    )


def _searches(problem: Problem, start: Floats, budget: int) -> Iterator[Floats]:
    if problem.is_linear.all():
        yield start
    yield _levenberg_marquardt(problem, start, budget)
    yield _levenberg_marquardt(problem, start, budget, first_step=1)
    if problem.is_linear.any() and not problem.is_linear.all():
        yield _with_linear_parameters_solved(problem, start, budget)


def _levenberg_marquardt(
    problem: Problem, start: Floats, budget: int, first_step: float = 100
) -> Floats:
    from scipy import optimize

    def residuals(parameters: Floats) -> Floats:
        found = problem.residuals(parameters)
        return found if found @ found < _HUGE else np.full(len(found), _HUGE)

    def derivatives(parameters: Floats) -> Floats:
        rows = problem.with_jacobian(parameters)[1]
        return rows if np.isfinite(rows).all() else np.nan_to_num(rows, posinf=0, neginf=0)

    options = {
        "col_deriv": True,
        "ftol": 1e-12,
        "xtol": 1e-15,
        "maxfev": budget,
        "factor": first_step,
    }
    found: Floats = optimize.leastsq(residuals, start, Dfun=derivatives, **options)[0]
    return found


def _with_linear_parameters_solved(problem: Problem, start: Floats, budget: int) -> Floats:
    """Variable projection, which needs no good start for the linear parameters."""
    linear = problem.is_linear

    def completed(others: Floats) -> Floats:
        parameters = np.zeros(len(start))
        parameters[~linear] = others
        residuals, rows = problem.with_jacobian(parameters)
        parameters[linear] = _least_squares(rows[linear], -residuals)[0]
        return parameters

    def with_jacobian(others: Floats) -> tuple[Floats, Floats]:
        residuals, rows = problem.with_jacobian(completed(others))
        absorbed = _least_squares(rows[linear], rows[~linear].T)[0].T @ rows[linear]
        return residuals, rows[~linear] - absorbed

    reduced = Problem(
        lambda others: problem.residuals(completed(others)), with_jacobian, linear[~linear]
    )
    return completed(_levenberg_marquardt(reduced, start[~linear], budget // 4, first_step=0.1))


def _least_squares(rows: Floats, target: Floats) -> tuple[Floats, bool]:
    """A step in plain doubles, and whether the Jacobian has full rank."""
    sizes = np.abs(rows).max(axis=1)
    if not (np.isfinite(sizes).all() and np.isfinite(target).all()):
        return np.full((len(rows), *target.shape[1:]), np.nan), False
    sizes[sizes < 1e-300] = 1
    step, _, rank, _ = np.linalg.lstsq((rows / sizes[:, None]).T, target, rcond=1e-13)
    return (step.T / sizes).T, bool(rank == len(rows))


def _polished(problem: Problem, parameters: Floats) -> Floats | None:
    """Gauss–Newton steps for as long as they shrink. None unless they end up negligible."""
    best, least_change = None, np.inf
    for _ in range(_POLISHING_STEPS):
        residuals, rows = problem.with_jacobian(parameters)
        step, is_determined = _least_squares(rows, -residuals)
        change = float(np.linalg.norm(step @ rows))
        if not (is_determined and change < least_change):
            break
        least_change = change
        rounding = 1e-15 * np.linalg.norm(1 + np.abs(parameters) @ np.abs(rows))
        # A parameter that is heading for infinity barely moves the curve, yet takes long steps.
        has_settled = (np.abs(step) <= 1e-4 * np.abs(parameters)) | (
            np.abs(step) * np.linalg.norm(rows, axis=1) <= rounding
        )
        if change <= 1e-5 * np.linalg.norm(residuals) + rounding and has_settled.all():
            best = parameters
            if change <= 1e-11 * np.linalg.norm(residuals):
                break
        parameters = parameters + step
    return best
