"""Least absolute deviations for several x, which is a linear program.

An interior-point search comes close to the minimum. From there it is a short way to a vertex,
a plane through as many rows as it has coefficients, which is then worked out exactly.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.sizes import median
from ..errors import NUM, LsqError
from ..solver.normal_equations import solve
from .linear import LINEAR
from .linear_curves import LinearCurve

_MOST_STEPS, _MOST_ROUNDS = 100, 30
_GAP = 1e-11  # of a typical residual, for each row
_INSIDE = 0.99995  # how much of the way to a bound a step may go
_CLIP = 1e4  # in typical residuals


def absolute_plane(start: LinearCurve) -> LinearCurve:
    """From least squares. A weight counts as that many rows."""
    sample, curve = start.sample, start
    weights = 1.0 if sample.weights is None else sample.weights / sample.weights.max()
    terms = start.regression.orthonormal_at(sample.x) * weights
    terms /= np.maximum(terms.max(axis=1), -terms.min(axis=1))[:, None]
    rounding, clip = 1e-15 * np.abs(sample.y) * weights, _CLIP
    typical_before = np.inf
    # A wild outlier would swamp the search's digits. Only its side matters, so it is clipped.
    # It has also dragged the start far off, so the search is repeated until the scale settles.
    for _ in range(_MOST_ROUNDS):
        residuals = curve.residuals * weights
        sizes = (sizes := np.abs(residuals))[sizes > rounding]
        if not len(sizes) or (typical := median(sizes)) > 1e-3 * typical_before:
            return curve if curve is not start else start.with_coefficients(start.coefficients)
        clipped = (residuals / typical).clip(-clip, clip)
        rows, left = _vertex(terms, _interior_point(terms, clipped))
        if (left * clipped <= 0)[np.abs(clipped) == clip].any():
            clip *= _CLIP
            continue
        through = replace(sample.keeping(rows), weights=None)
        kept_x = through.x * start.regression.solution.kept[1:, None]
        curve = start.with_coefficients(solve(LINEAR.design(through.with_x(kept_x))).coefficients)
        typical_before = typical
    raise _no_convergence()


def _no_convergence() -> LsqError:
    return LsqError(NUM, "The absolute fit did not converge.")


def _longest_step(*shrinkages: Floats) -> float:
    """Each is the share of a positive variable that a whole step would take from it."""
    return _INSIDE / max(_INSIDE, *[shares.item(shares.argmax()) for shares in shrinkages])


def _interior_point(terms: Floats, y: Floats) -> Floats:
    """The residuals near the minimum, by Mehrotra's predictor–corrector (Frisch–Newton) method.

    Each residual is `above` − `below`. The dual has a `share` in [0, 1] for each row, and a
    `rest` of 1 − share. At the minimum, share·below and rest·above are both zero.
    """
    n, target = len(y), terms.sum(axis=1) / 2
    share, rest = np.full(n, 0.5), np.full(n, 0.5)
    above, below = np.maximum(y, 0) + 1, np.maximum(-y, 0) + 1
    scaled = np.empty_like(terms)
    for _ in range(_MOST_STEPS):
        if (gap := share @ below + rest @ above) < _GAP * n:
            return np.asarray(above - below)
        low, high = below / share, above / rest
        weights, residuals = 1 / (low + high), above - below
        np.multiply(terms, np.sqrt(weights), scaled)
        normal = scaled @ scaled.T
        normal.flat[:: len(terms) + 1] *= 1 + 1e-14  # it is singular where many planes tie
        drift = terms @ share - target

        # The predictor aims straight at a gap of zero.
        step = np.linalg.solve(normal, terms @ (weights * residuals) + drift)
        move = weights * (residuals - step @ terms)
        d_below, d_above = -below - low * move, high * move - above
        dual = _longest_step(-move / share, move / rest)
        primal = _longest_step(-d_below / below, -d_above / above)
        reached = (share + dual * move) @ (below + primal * d_below)
        reached += (rest - dual * move) @ (above + primal * d_above)

        # The corrector aims at the central path, and the further in the less that achieved.
        centre = gap / (2 * n) * (reached / gap) ** 3
        push_below, push_above = (centre - move * d_below) / share, (centre + move * d_above) / rest
        residuals += push_below - push_above
        step = np.linalg.solve(normal, terms @ (weights * residuals) + drift)
        move = weights * (residuals - step @ terms)
        d_below, d_above = push_below - below - low * move, push_above - above + high * move
        move *= _longest_step(-move / share, move / rest)
        primal = _longest_step(-d_below / below, -d_above / above)
        share, rest = share + move, rest - move
        above, below = above + primal * d_above, below + primal * d_below
    raise _no_convergence()


def _vertex(terms: Floats, residuals: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The rows that a plane of no greater cost passes through, and its residuals.

    Each move keeps to the rows found so far, goes downhill, and stops at the next row it meets.
    """
    free, rows = np.eye(len(terms)), []
    lengths = np.sqrt(np.einsum("ij,ij->j", terms, terms))
    while len(free):
        falls = free[0] @ terms
        falls[np.abs(falls) < 1e-9 * lengths] = 0
        distances, is_met = residuals / falls, falls != 0
        is_ahead = is_met & (distances * (np.sign(residuals) @ falls or 1) >= 0)
        reachable = np.where(is_ahead if is_ahead.any() else is_met, np.abs(distances), np.inf)
        rows.append(row := int(reachable.argmin()))
        residuals = residuals - distances[row] * falls
        residuals[row] = 0
        # Householder's reflection turns the first direction to that row, and the rest away from it.
        mirror = free @ terms[:, row]
        mirror[0] += math.copysign(math.hypot(*mirror), mirror[0])
        mirror /= math.hypot(*mirror)
        free = free[1:] - 2 * mirror[1:, None] * (mirror @ free)
    return np.array(rows), residuals
