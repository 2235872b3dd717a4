"""Generalised least squares, for errors with a known covariance."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Floats, precise
from ..errors import NUM, LsqError
from ..solver.regression import Regression
from ..solver.sample import Sample
from .fit import Fit
from .linear import LINEAR, ORIGIN

MAX_ROWS = 2000


@precise
def generalised_fit(sample: Sample, covariance: Floats) -> Fit:
    """A fit whose coefficients and errors are GLS's. Its curve is not for use."""
    from scipy import linalg

    ordinary = LINEAR.fit(sample)
    assert ordinary.regression
    solution = ordinary.regression.solution
    with np.errstate(all="ignore"):
        covariance = covariance / np.abs(covariance).max()
        spreads = np.sqrt(covariance.diagonal())
        if not (np.abs(covariance - covariance.T) <= 1e-9 * np.outer(spreads, spreads)).all():
            raise LsqError(NUM, "The covariance must be symmetric, with a positive diagonal.")
    try:
        root = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        root = np.zeros_like(covariance)
    if not (root.diagonal() > 1e-7 * spreads).all():
        raise LsqError(NUM, "The covariance is not positive definite.")

    # Whitening rounds, so it is applied to orthonormal terms and to what they leave of y.
    columns = np.vstack([ordinary.regression.scores, ordinary.residuals])
    whitened = linalg.solve_triangular(root, columns.T, lower=True, check_finite=False).T
    if not np.isfinite(whitened).all():
        raise LsqError(NUM, "The data is too large for this covariance.")
    correction = ORIGIN.fit(replace(sample.with_x(whitened[:-1]), y=whitened[-1]))
    assert correction.regression
    loadings = ordinary.regression.loadings
    sensitivity = np.hstack([np.full((len(loadings), 1), Decimal(0)), loadings])
    sensitivity[~solution.kept] = UNDEFINED
    return replace(
        ordinary,
        coefficients=ordinary.coefficients + loadings @ correction.coefficients,
        regression=Regression(correction.regression.solution, sensitivity=sensitivity),
        is_linear=False,
    )
