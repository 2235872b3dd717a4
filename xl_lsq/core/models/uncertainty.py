"""The third part of a fit: the covariance, degrees of freedom and leverage, from its model."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats
from ..solver.regression import Regression, externally_studentized, internally_studentized
from .curve import Curve


@dataclass(frozen=True)
class Inference:
    """All is on the fit's scale, and all is NaN here: a model overrides what it defines."""

    curve: Curve

    @property
    def df(self) -> float:
        """Of the t distribution behind the tests and intervals."""
        return np.nan

    @property
    def has_standard_errors(self) -> bool:
        return not np.isnan(self.df)

    @property
    def sigma(self) -> Decimal:
        """The standard deviation of the error in a row whose weight is one."""
        return UNDEFINED

    @property
    def standard_errors(self) -> Decimals:
        return np.full(len(self.curve.names), UNDEFINED)

    @property
    def known_errors(self) -> Decimals:
        """The standard errors if each weight is exactly 1/σ², whatever the residuals are."""
        return np.full(len(self.curve.names), UNDEFINED)

    def variance_at(self, x: Floats) -> Floats:
        """The variance of the fitted value at each x, over σ²."""
        return np.full(x.shape[1], np.nan)

    @property
    def contributions(self) -> Floats:
        """How far each observation (a column) moves each coefficient, in standard errors.

        This is the empirical influence function, from which sandwich errors are made.
        """
        return np.full((len(self.curve.names), self.curve.sample.n), np.nan)

    @property
    def leverages(self) -> Floats:
        return np.full(self.curve.sample.n, np.nan)

    @property
    def studentized_residuals(self) -> Floats:
        return np.full(self.curve.sample.n, np.nan)

    @property
    def cooks_distances(self) -> Floats:
        return np.full(self.curve.sample.n, np.nan)


@dataclass(frozen=True)
class LeastSquaresInference(Inference):
    """A covariance of σ²(XᵀWX)⁻¹, where X is the design matrix or the curve's Jacobian."""

    @property
    def regression(self) -> Regression:
        return self.curve.regression

    @property
    def df(self) -> float:
        return self.regression.df

    @property
    def sigma(self) -> Decimal:
        return self.regression.sigma

    @property
    def scaled_residuals(self) -> Floats:
        """The weighted residuals that σ was estimated from, over σ."""
        return self.regression.scaled_residuals

    @property
    def standard_errors(self) -> Decimals:
        return self.regression.standard_errors(self.sigma)

    @property
    def known_errors(self) -> Decimals:
        return self.regression.standard_errors(Decimal(1))

    def variance_at(self, x: Floats) -> Floats:
        terms = self.regression.orthonormal_at(self.regression.variables(x))
        variances: Floats = np.einsum("ij,ij->j", terms, terms)
        return variances

    @property
    def contributions(self) -> Floats:
        moves = self.regression.unit_loadings @ self.regression.orthonormal_terms
        moves *= self.scaled_residuals
        return moves

    @property
    def leverages(self) -> Floats:
        return self.regression.leverages

    @cached_property
    def _internally_studentized(self) -> Floats:
        return internally_studentized(self.scaled_residuals, self.leverages, self.regression.df)

    @property
    def studentized_residuals(self) -> Floats:
        return externally_studentized(self._internally_studentized, self.regression.df)

    @cached_property
    def cooks_distances(self) -> Floats:
        squares, leverages = self._internally_studentized**2, self.leverages
        with np.errstate(all="ignore"):
            return squares / self.regression.rank * leverages / (1 - leverages)


@dataclass(frozen=True)
class KnownVariance(Inference):
    """For intervals where each weight is exactly 1/σ², so that nothing is estimated."""

    estimated: Inference

    @property
    def df(self) -> float:
        return np.inf

    @property
    def sigma(self) -> Decimal:
        return Decimal(1)

    def variance_at(self, x: Floats) -> Floats:
        return self.estimated.variance_at(x)
