"""One descent by MINPACK's Levenberg–Marquardt, and Gauss–Newton steps that prove a minimum."""

import math
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from .problem import Minimum, ceiling, lengths_of, rounding

_POLISHING_STEPS = 30
_HUGE = 1e100
_SLOW, _NEAR = 0.02, 0.03  # a step over the last one, and over the residuals
_MOST_INFLATION = 1e9  # up to this VIF, the normal equations give a step to six digits


class Smooth(NamedTuple):
    """A problem with no bounds or corners. Each function takes the parameters."""

    residuals: Callable[[Floats], Floats]
    with_jacobian: Callable[[Floats], tuple[Floats, Floats]]
    second_order_term: Callable[[Floats, Floats], Floats] | None = None
    is_long: bool = False  # so that the second-order term costs less than one more step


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
    with warnings.catch_warnings(action="ignore"):
        found: Floats = optimize.leastsq(residuals, start, Dfun=derivatives, **options)[0]
    return found


class _Step(NamedTuple):
    """A Gauss–Newton step."""

    step: Floats
    change: float  # how far it moves the curve
    lengths: Floats  # of the Jacobian's rows
    variance_factors: Floats | None  # None where the Jacobian is ill conditioned


def _step_by_normal_equations(rows: Floats, residuals: Floats) -> _Step | None:
    """Its own error only slows the steps: where they end depends on the gradient alone."""
    products = rows @ rows.T
    lengths = np.sqrt(products.diagonal())
    if not all(1e-140 < length < 1e140 for length in lengths.tolist()):
        return None
    try:
        inverse = np.linalg.inv(products / lengths / lengths[:, None])
    except np.linalg.LinAlgError:
        return None
    if not all(0 < inflation < _MOST_INFLATION for inflation in inverse.diagonal().tolist()):
        return None
    gradient = rows @ residuals / lengths
    step = inverse @ gradient
    factors = inverse.diagonal() / products.diagonal()
    return _Step(-step / lengths, math.sqrt(abs(step @ gradient)), lengths, factors)


def _step_by_svd(rows: Floats, residuals: Floats) -> _Step | None:
    """None unless the Jacobian has full rank."""
    sizes = np.abs(rows).max(axis=1)
    if not (np.isfinite(sizes).all() and np.isfinite(residuals).all() and sizes.min() > 1e-300):
        return None
    step, _, rank, _ = np.linalg.lstsq((rows / sizes[:, None]).T, -residuals, rcond=1e-13)
    if rank < len(rows):
        return None
    step /= sizes
    return _Step(step, float(np.linalg.norm(step @ rows)), lengths_of(rows), None)


def polished(problem: Smooth, parameters: Floats) -> Minimum | None:
    """Gauss–Newton steps for as long as they shrink.

    None unless they end up negligible, at an SSE no higher than that of the start.
    """
    best, least_change, last_step, highest = None, np.inf, 0 * parameters, None
    correction = None
    for _ in range(_POLISHING_STEPS):
        residuals, rows = problem.with_jacobian(parameters)
        found = _step_by_normal_equations(rows, residuals) or _step_by_svd(rows, residuals)
        if found is None or not found.change < least_change:
            break
        rate = found.change / least_change if least_change < np.inf else None
        is_slow = problem.is_long if rate is None else rate > _SLOW
        least_change, sse = found.change, float(residuals @ residuals)
        noise = rounding(parameters, found.lengths, len(residuals))
        highest = highest or ceiling(sse, noise, len(residuals))
        if found.change <= 1e-5 * math.sqrt(sse) + noise and sse <= highest:
            # The steps that would move the curve by no more than its rounding.
            resolution = noise / found.lengths
            # A parameter that is heading for infinity barely moves the curve, yet takes long steps.
            if (np.abs(found.step) <= np.maximum(1e-4 * np.abs(parameters), resolution)).all():
                # What the step will leave. Gauss–Newton's own rate is too uneven to foretell it.
                left = 100 * found.change * rate if rate and correction is not None else np.inf
                is_final = min(found.change, left) <= 1e-11 * math.sqrt(sse)
                factors = found.variance_factors if is_final or found.change <= noise else None
                best = Minimum(parameters, sse, factors), residuals, rows, resolution
                if is_final:
                    last_step = found.step if correction is None else correction @ found.step
                    break
        if is_slow and 1e3 * noise < found.change < _NEAR * math.sqrt(sse):
            correction = _newtons_correction(problem, parameters, residuals, rows, found)
        parameters = parameters + (found.step if correction is None else correction @ found.step)
    if best is None:
        return None
    minimum, residuals, rows, resolution = best
    if not _each_matters(problem, minimum.parameters, residuals, rows, resolution) or (
        minimum.variance_factors is None and _is_on_a_ridge(minimum.parameters, rows)
    ):
        return None
    return minimum._replace(parameters=minimum.parameters + last_step)


def _newtons_correction(
    problem: Smooth, parameters: Floats, residuals: Floats, rows: Floats, found: _Step
) -> Floats | None:
    """What turns Gauss–Newton's step into Newton's, which large residuals do not slow.

    None unless the SSE curves upwards, so that no saddle can draw the steps in.
    """
    if problem.second_order_term is None or found.variance_factors is None:
        return None
    steps = 1e-6 * math.sqrt(residuals @ residuals) / found.lengths
    scales = found.lengths * found.lengths[:, None]
    products = rows @ rows.T / scales
    hessian = products + problem.second_order_term(parameters, steps) / scales
    try:
        np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:
        return None
    correction = np.linalg.solve(hessian, products) * found.lengths / found.lengths[:, None]
    return correction if np.isfinite(correction).all() else None


def _is_on_a_ridge(parameters: Floats, rows: Floats) -> bool:
    """Whether some can change together, by a good share of their size, within the rounding.

    So it is with a·x/(b + x) on a straight line, where a and b are both as good as infinite.
    """
    peaks = np.abs(rows).max(axis=1)
    triangle = np.asarray(np.linalg.qr((rows / peaks[:, None]).T, mode="r"))
    directions, strengths, _ = np.linalg.svd(triangle.T)
    weakest = np.abs(directions[:, -1])
    noise = rounding(parameters, lengths_of(rows), rows.shape[1])
    is_free = noise / strengths[-1] * weakest / peaks > 1e-3 * np.abs(parameters)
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
