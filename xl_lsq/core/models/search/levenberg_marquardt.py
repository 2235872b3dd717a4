"""One descent by MINPACK's Levenberg–Marquardt, and Gauss–Newton steps that prove a minimum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from .problem import rounding

_POLISHING_STEPS = 30
_HUGE = 1e100


class Smooth(NamedTuple):
    """A problem with no bounds or corners. Both functions take the parameters."""

    residuals: Callable[[Floats], Floats]
    with_jacobian: Callable[[Floats], tuple[Floats, Floats]]


def levenberg_marquardt(
    problem: Smooth, start: Floats, evaluations: int, first_step: float = 100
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
        "maxfev": evaluations,
        "factor": first_step,
    }
    found: Floats = optimize.leastsq(residuals, start, Dfun=derivatives, **options)[0]
    return found


def _gauss_newton_step(rows: Floats, residuals: Floats) -> Floats | None:
    """None unless the Jacobian has full rank."""
    sizes = np.abs(rows).max(axis=1)
    if not (np.isfinite(sizes).all() and np.isfinite(residuals).all() and sizes.min() > 1e-300):
        return None
    step, _, rank, _ = np.linalg.lstsq((rows / sizes[:, None]).T, -residuals, rcond=1e-13)
    return step / sizes if rank == len(rows) else None


def polished(problem: Smooth, parameters: Floats) -> Floats | None:
    """Gauss–Newton steps for as long as they shrink. None unless they end up negligible."""
    best, least_change, last_step = None, np.inf, np.zeros(len(parameters))
    for _ in range(_POLISHING_STEPS):
        residuals, rows = problem.with_jacobian(parameters)
        if (step := _gauss_newton_step(rows, residuals)) is None:
            break
        if not (change := float(np.linalg.norm(step @ rows))) < least_change:
            break
        least_change = change
        noise = rounding(parameters, rows)
        # The steps that would move the curve by no more than its rounding.
        peaks = np.abs(rows).max(axis=1)
        resolution = noise / peaks / np.linalg.norm(rows / peaks[:, None], axis=1)
        # A parameter that is heading for infinity barely moves the curve, yet takes long steps.
        has_settled = np.abs(step) <= np.maximum(1e-4 * np.abs(parameters), resolution)
        if change <= 1e-5 * np.linalg.norm(residuals) + noise and has_settled.all():
            best = (parameters, residuals, rows, resolution)
            if change <= 1e-11 * np.linalg.norm(residuals):
                last_step = step
                break
        parameters = parameters + step
    if best and _each_matters(problem, *best) and not _is_on_a_ridge(best[0], best[2]):
        return best[0] + last_step
    return None


def _is_on_a_ridge(parameters: Floats, rows: Floats) -> bool:
    """Whether some can change together, by a good share of their size, within the rounding.

    So it is with a·x/(b + x) on a straight line, where a and b are both as good as infinite.
    """
    peaks = np.abs(rows).max(axis=1)
    triangle = np.asarray(np.linalg.qr((rows / peaks[:, None]).T, mode="r"))
    directions, strengths, _ = np.linalg.svd(triangle.T)
    weakest = np.abs(directions[:, -1])
    reach = rounding(parameters, rows) / strengths[-1] * weakest / peaks
    is_free = reach > 1e-3 * np.abs(parameters)
    return bool(strengths[-1] < 1e-8 * strengths[0] and is_free[weakest > 0.1].all())


def _each_matters(
    problem: Smooth, parameters: Floats, residuals: Floats, rows: Floats, resolution: Floats
) -> bool:
    """Whether a parameter with a tiny derivative is merely near zero, and not lost on a plateau.

    On a plateau, as with the rate of a step that is already sheer, the derivative is no guide.
    """
    for j in np.flatnonzero(1e5 * resolution > np.abs(parameters)):
        for step in (1e4 * resolution[j], -1e4 * resolution[j]):
            moved = parameters.copy()
            moved[j] += step
            surprise = problem.residuals(moved) - residuals - step * rows[j]
            if not np.linalg.norm(surprise) < np.linalg.norm(step * rows[j]) / 20:
                return False
    return True
