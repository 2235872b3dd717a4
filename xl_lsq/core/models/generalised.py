"""Generalised least squares, for errors with a known covariance."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, precise
from ..errors import NUM, LsqError
from ..solver.regression import Regression
from ..solver.sample import Sample
from .fit import Fit
from .linear import LINEAR, ORIGIN
from .uncertainty import Inference

MAX_ROWS = 2000


@dataclass(frozen=True)
class _WhitenedInference(Inference):
    """Whitening mixes the rows, so a row's own figures, such as its leverage, stay undefined."""

    whitened: Regression

    @property
    def df(self) -> float:
        return self.whitened.df

    @property
    def standard_errors(self) -> Decimals:
        return self.whitened.standard_errors(self.whitened.sigma)


@precise
def generalised_fit(sample: Sample, covariance: Floats) -> Fit:
    from scipy import linalg

    ordinary = LINEAR.curve(sample)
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

    # Whitening rounds, so it is applied to orthonormal terms and to the ordinary residuals.
    columns = np.vstack([ordinary.regression.orthonormal_terms, ordinary.residuals])
    whitened = linalg.solve_triangular(root, columns.T, lower=True, check_finite=False).T
    if not np.isfinite(whitened).all():
        raise LsqError(NUM, "The data is too large for this covariance.")
    correction = ORIGIN.curve(replace(sample.with_x(whitened[:-1]), y=whitened[-1]))
    loadings = ordinary.regression.loadings
    curve = ordinary.with_coefficients(ordinary.coefficients + loadings @ correction.coefficients)
    derivatives = np.hstack([np.full((len(loadings), 1), Decimal(0)), loadings])
    derivatives[~solution.kept] = UNDEFINED
    regression = Regression(correction.regression.solution, derivatives=derivatives)
    return Fit("generalised", curve, _WhitenedInference(curve, regression))
