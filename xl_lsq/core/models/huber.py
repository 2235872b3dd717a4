"""Huber's M-estimate: least squares for small residuals, and least absolute for large ones.

The scale is the median absolute residual (MAD), found together with the coefficients. Weights are
inverse variances, as for least squares.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, decimals, precise
from ..arithmetic.sizes import median
from ..budget import current_budget, is_patient
from ..errors import NUM, LsqError
from ..solver.moments import MAD_OF_NORMAL
from ..solver.regression import in_sigmas
from ..solver.sample import Sample
from .fit import Fit, require_size
from .linear import LINEAR
from .linear_curves import LinearCurve
from .uncertainty import LeastSquaresInference

_TUNING = 1.345  # residuals past this many scales count as large: 95% efficient for normal errors
_MOST_STEPS, _STEADY_STEPS, _TOLERANCE = 5000, 5, 1e-12
_ZERO_SCALE = 1e-24  # of y's size: far below y's own rounding, and above that of the residuals
_TOO_SLOW = (
    "The huber fit settles so slowly on this data that it is more work than one formula may take. "
    'Use fewer rows, "absolute", or xl_lsq.fit in Python.'
)


class _State(NamedTuple):
    """The weighted residuals of some coefficients, and the estimating equations there."""

    residuals: Floats
    scale: float
    middle: list[int]  # the one or two rows whose residuals give the median
    winsorized: Floats  # Huber's ψ, times the scale
    is_large: NDArray[np.bool_]
    gradient: Floats  # by each orthonormal term. It is zero at the estimate
    error: float  # its largest part

    @classmethod
    def of(cls, terms: Floats, residuals: Floats) -> "_State":
        sizes, half = np.abs(residuals), len(residuals) // 2
        ordered = np.partition(sizes, half)  # argpartition takes up to ten times as long
        upper = ordered.item(half)
        lower = upper if len(sizes) % 2 else ordered.item(ordered[:half].argmax())
        middle = [int((sizes == size).argmax()) for size in (lower, upper)]
        scale = (lower / 2 + upper / 2) / MAD_OF_NORMAL
        winsorized = np.copysign(np.minimum(sizes, _TUNING * scale), residuals)
        gradient = terms @ winsorized
        error = float(np.abs(gradient).max())
        return cls(residuals, scale, middle, winsorized, residuals != winsorized, gradient, error)

    def has_pattern_of(self, other: "_State") -> bool:
        return set(self.middle) == set(other.middle) and not (self.is_large ^ other.is_large).any()


def _reweighted_step(terms: Floats, state: _State) -> Floats:
    """One of iteratively reweighted least squares (IRLS), which is sure but slow."""
    rows = state.is_large.nonzero()[0]
    large, weights = terms.take(rows, axis=1), state.winsorized[rows] / state.residuals[rows]
    cross_products = np.eye(len(terms)) - (large * (1 - weights)) @ large.T
    return np.asarray(np.linalg.lstsq(cross_products, state.gradient, rcond=1e-12)[0])


def _newton_step(terms: Floats, state: _State) -> Floats:
    """To the estimate itself, if the same rows stay large and the same ones give the median.

    While they do, the equations are linear in the coefficients and the scale together.
    """
    rows, signs = state.is_large.nonzero()[0], np.sign(state.residuals)
    large = terms.take(rows, axis=1)
    sides = np.array([state.gradient, _TUNING * (large @ signs[rows])]).T
    hessian = np.eye(len(terms)) - large @ large.T
    step, per_scale = np.linalg.lstsq(hessian, sides, rcond=1e-12)[0].T
    median_falls = terms[:, state.middle] @ signs[state.middle] / 2
    if not (divisor := MAD_OF_NORMAL + median_falls @ per_scale) > 0:
        return np.zeros(len(terms))  # such a root repels IRLS, so it is not the estimate
    return np.asarray(step - per_scale * (median_falls @ step) / divisor)


def _is_safe_jump(terms: Floats, state: _State, step: Floats, steady_steps: int) -> bool:
    """A small sample can have several roots, and the estimate is the one that IRLS would reach.

    So a jump must be short, or else keep to a pattern of rows that IRLS has settled on.
    """
    # Just short of the end, where the scale may be zero and the rows' order mean nothing.
    almost = _State.of(terms, state.residuals - 0.999 * step @ terms)
    is_short = abs(almost.scale - state.scale) < 0.05 * state.scale
    return is_short or (steady_steps >= _STEADY_STEPS and almost.has_pattern_of(state))


@precise
def _estimate(start: LinearCurve, zero_scale: float) -> tuple[LinearCurve, _State]:
    """From least squares, in steps along its orthonormal terms."""
    regression, roots = start.regression, start.sample.root_weights
    terms, coefficients = regression.orthonormal_terms, start.coefficients
    state = _State.of(terms, start.residuals * roots)
    least_error, steady_steps, travelled = np.inf, 0, 0.0
    budget, size = current_budget(), len(terms)
    work = start.sample.n * (5 + size * (1.4 + size / 150))  # of a step's rows
    for _ in range(_MOST_STEPS):
        if state.error <= _TOLERANCE * state.scale or state.scale <= zero_scale:
            return start.with_coefficients(coefficients), state
        if not np.isfinite(state.error):
            break
        if not is_patient():
            # Residuals that were found afresh cost half as much again.
            budget.spend(2.5e4 + work * (1 if travelled else 1.5), _TOO_SLOW)
        least_error = min(least_error, state.error)
        step = _newton_step(terms, state)
        after = _State.of(terms, state.residuals - step @ terms)
        if not (after.error < least_error / 2 and _is_safe_jump(terms, state, step, steady_steps)):
            step = _reweighted_step(terms, state)
            after = _State.of(terms, state.residuals - step @ terms)
        steady_steps = steady_steps + 1 if after.has_pattern_of(state) else 0
        coefficients, state = coefficients + regression.loadings @ decimals(step), after
        # Updating residuals over a long way, as from a wild outlier, would cost them digits.
        if (travelled := travelled + np.abs(step).max()) > 100 * state.scale:
            residuals = start.with_coefficients(coefficients).residuals
            state, travelled = _State.of(terms, residuals * roots), 0.0
    raise LsqError(NUM, "The huber fit did not converge.")


@dataclass(frozen=True)
class _HuberInference(LeastSquaresInference):
    """That of least squares on the winsorized residuals, enlarged to allow for the clipping.

    This is Huber's asymptotic covariance with his correction for small samples, known as H1.
    """

    pseudo_residuals: Floats

    @property
    def sigma(self) -> Decimal:
        return Decimal(np.hypot.reduce(self.pseudo_residuals) / np.sqrt(self.df))

    @property
    def known_errors(self) -> Decimals:
        """What is clipped depends on a scale that only the residuals give."""
        return np.full(len(self.curve.names), UNDEFINED)

    @property
    def scaled_residuals(self) -> Floats:
        return in_sigmas(self.pseudo_residuals, self.regression.df)

    @property
    def studentized_residuals(self) -> Floats:
        """The whole residuals. No one row sways σ, so none needs to be left out of it."""
        weighted = self.curve.residuals * self.curve.sample.root_weights
        with np.errstate(all="ignore"):
            errors = float(self.sigma) * np.sqrt(1 - self.leverages)
            return np.where(errors > 0, weighted / errors, np.nan)


@dataclass(frozen=True)
class Huber:
    name: str = "huber"

    @precise
    @np.errstate(all="ignore")
    def fit(self, sample: Sample) -> Fit:
        require_size(sample, self, most_terms=150)
        start = replace(LINEAR, name=self.name).curve(sample)
        if not start.sse:
            line = start.with_coefficients(start.coefficients)
            return Fit(self.name, line, LeastSquaresInference(line))
        sizes = np.abs(sample.y * sample.root_weights)
        zero_scale = _ZERO_SCALE * median(sizes[sizes > 0])
        curve, state = _estimate(start, zero_scale)
        if state.scale <= zero_scale:
            # Over half of the rows lie exactly on the fit, and leave no scatter to judge it by.
            noise = start.regression.standard_errors(Decimal(1e4 * zero_scale))
            exact = np.where(abs(curve.coefficients) < noise, np.array(ZERO), curve.coefficients)
            return Fit.without_inference(self.name, start.with_coefficients(exact))
        small = 1 - np.count_nonzero(state.is_large) / sample.n
        correction = 1 + start.regression.rank / sample.n * (1 - small) / small
        inference = _HuberInference(curve, state.winsorized * (correction / small))
        return Fit(self.name, curve, inference)
