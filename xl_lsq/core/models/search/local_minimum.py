"""From near a minimum to the minimum itself, which may lie on a bound or at a corner."""

from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ...budget import WORK_PER_CALL
from ..formula import Formula, Mask
from .levenberg_marquardt import Smooth, levenberg_marquardt, polished
from .newton import newton_minimum
from .problem import Minimum, Problem
from .projection import descend

_MOST_EVALUATIONS, _MOST_SECOND_DERIVATIVES = 3000, 4_000_000
_CHANGES_OF_ACTIVE_SET = 4
_NEAR_A_CORNER, _OFF_A_CORNER, _STIFFNESS = 1e-3, 1e-7, 1e7


def evaluations(problem: Problem) -> int:
    """How many one descent may take, so that a hopeless one leaves work for the next."""
    return int(min(max(WORK_PER_CALL / 20 / problem.work(), 3), _MOST_EVALUATIONS))


def local_minimum(problem: Problem, near: Floats) -> Minimum | None:
    """None unless a minimum is shown, with every parameter determined and an SSE no higher."""
    if not (problem.domain.has_bounds or problem.formula.kinks):
        found = _solved(problem, near, problem.domain.is_bounded, [], np.empty(0))
        return found if found and problem.domain.holds(found.parameters) else None
    ceiling = problem.ceiling(near)
    for _ in range(_CHANGES_OF_ACTIVE_SET):
        is_held = _pressed(problem, near)
        if (corners := _corners(problem, near)) and (
            found := _solved(problem, near, is_held, corners, np.zeros(len(corners)))
        ):
            sides = _beside_corners(problem, found.parameters, is_held, corners)
            sse, least = float(problem.sse(found.parameters)), problem.sse(sides)
            if sse <= ceiling and least.min() > sse * (1 + 1e-13) + problem.sse_of_rounding:
                is_inside = problem.domain.holds(found.parameters)
                return Minimum(found.parameters, sse) if is_inside else None
            if least.min() < min(sse * (1 - 1e-13), ceiling):
                near = _descended(problem, sides[least.argmin()])
                continue
            if sse <= ceiling:
                return None  # the SSE is flat on one side
        found = _solved(problem, near, is_held, [], np.empty(0))
        if found and problem.domain.holds(found.parameters) and found.sse <= ceiling:
            if not (is_held & ~_pressed(problem, found.parameters)).any():
                return found
            near = found.parameters
        near = _descended(problem, near)
    return None


def _descended(problem: Problem, start: Floats) -> Floats:
    iterations = min(evaluations(problem) // 2, 100)
    end: Floats = descend(problem, problem.domain.clipped(start)[None], iterations, 1e-13)[0][0]
    return end


def _pressed(problem: Problem, parameters: Floats) -> Mask:
    """Those on a bound, unless the SSE falls by more than rounding as they leave it."""
    if not (on_bound := problem.domain.on_bound(parameters)).any():
        return on_bound
    residuals, rows = problem.with_jacobian(parameters)
    gradient = rows @ residuals
    noise = 1e-9 * np.sqrt(residuals @ residuals) + np.sqrt(problem.sse_of_rounding)
    gradient[~(np.abs(gradient) > noise * np.linalg.norm(rows, axis=1))] = 0
    return problem.domain.pressed(parameters, gradient)


class _Corner(NamedTuple):
    """A kink of the curve that lies on one of the rows, where the SSE has no derivative."""

    kink: Formula
    x: Floats
    scale: float


def _corners(problem: Problem, parameters: Floats) -> list[_Corner]:
    corners = []
    for kink in problem.formula.kinks:
        values = kink.at(parameters, problem.x)
        distances = np.abs(values)
        row = int(distances.argmin())
        next_nearest = distances[distances > distances[row]].min(initial=np.inf)
        if distances[row] < _NEAR_A_CORNER * next_nearest < np.inf:
            corners.append(_Corner(kink, problem.x[:, [row]], float(np.ptp(values))))
    return corners


def _beside_corners(
    problem: Problem, found: Floats, is_held: Mask, corners: list[_Corner]
) -> Floats:
    """The best points just to either side of each corner."""
    shifts = _OFF_A_CORNER * np.eye(len(corners))
    sides = (_solved(problem, found, is_held, corners, shift) for shift in (*shifts, *-shifts))
    return np.array([side.parameters if side else found for side in sides])


def _solved(
    problem: Problem, near: Floats, is_held: Mask, corners: list[_Corner], offsets: Floats
) -> Minimum | None:
    """With some parameters held, and each corner tied to its row by a very stiff residual."""
    if is_held.all():
        return Minimum(near, float(problem.sse(near)))
    is_free = ~is_held

    def whole(free: Floats) -> Floats:
        parameters = near.copy()
        parameters[is_free] = free
        return parameters

    def with_jacobian(free: Floats) -> tuple[Floats, Floats]:
        residuals, rows = problem.with_jacobian(parameters := whole(free), is_free)
        for (kink, x, scale), offset in zip(corners, offsets, strict=True):
            value, column = kink.with_jacobian(parameters, x, is_free)
            residuals = np.append(residuals, _STIFFNESS * (value / scale - offset))
            rows = np.hstack([rows, _STIFFNESS * column / scale])
        return residuals, rows

    def residuals(free: Floats) -> Floats:
        return with_jacobian(free)[0] if corners else problem.residuals(whole(free))

    smooth, free = Smooth(residuals, with_jacobian), near[is_free]
    if is_whole := len(free) == len(near) and not corners:
        few = problem.binned or problem
        is_cheap = few.n * len(near) ** 2 < _MOST_SECOND_DERIVATIVES
        term = few.second_order_term if is_cheap else None
        smooth = Smooth(problem.residuals, problem.with_jacobian, term, few is not problem)
    found = polished(smooth, free)
    if found is None and not problem.formula.kinks:
        free = levenberg_marquardt(smooth, free, min(evaluations(problem) // 4 + 2, 200))
        # Gauss–Newton's steps can grow even here, as with a far point on the crest of a wave.
        found = polished(smooth, free) or polished(smooth._replace(is_long=True), free)
        if found is None and is_whole and 40 * len(near) < evaluations(problem):
            return newton_minimum(problem, near)
    return found if is_whole or found is None else Minimum(whole(found.parameters), found.sse)
