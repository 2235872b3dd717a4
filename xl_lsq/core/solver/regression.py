"""A solved least-squares problem, with its covariance factors, leverages and residuals.

They come from a thin QR factorisation of the weighted design matrix, X = QR. The columns of Q
are called the orthonormal terms, and the rows of R⁻¹ the loadings.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import row_blocks
from ..arithmetic.combinations import combine
from ..arithmetic.decimals import (
    HALF_DIGITS,
    UNDEFINED,
    ZERO,
    Decimals,
    Floats,
    as_decimals,
    precise,
    rough_root,
    rough_roots,
)
from .normal_equations import Solution
from .work import pay_for_long_products

# Past this much cancellation among the terms, plain doubles would lose too many digits.
_MOST_CANCELLATION = 1000


def _unchanged(x: Floats) -> Floats:
    return x


@dataclass(frozen=True)
class Regression:
    solution: Solution
    variables: Callable[[Floats], Floats] = _unchanged  # makes this problem's x from the user's
    # For the delta method: ∂(the curve's coefficients)/∂(this problem's), where they differ.
    derivatives: Decimals | None = None

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df(self) -> int:
        return len(self.solution.design.sample.y) - self.solution.rank

    @property
    def sigma(self) -> Decimal:
        df = self.df
        return rough_root(HALF_DIGITS.divide(self.solution.sse, df)) if df else UNDEFINED

    def _for_coefficients(self, rows: Decimals) -> Decimals:
        if self.derivatives is not None:
            moved: Decimals = self.derivatives @ rows
            return moved
        return rows[0 if self.solution.design.has_constant else 1 :]

    @precise
    def standard_errors(self, sigma: Decimal) -> Decimals:
        if self.derivatives is not None:
            return as_decimals([length * sigma for length in self._loading_lengths()])
        factors = self._for_coefficients(self.solution.variance_factors).tolist()
        return as_decimals([rough_root(factor) * sigma for factor in factors])

    def _loading_lengths(self) -> Decimals:
        return rough_roots((self.loadings * self.loadings).sum(axis=1))

    @cached_property
    @precise
    def _basis(self) -> Decimals:
        """R⁻¹ for the working terms: each column combines them into one orthonormal term."""
        elimination = self.solution.elimination
        kept = np.flatnonzero(elimination.kept).tolist()
        basis = np.full((len(elimination.is_kept), len(kept)), ZERO)
        for column, j in enumerate(kept):
            length = (elimination.pivots[j] / Decimal(self.solution.design.weight_scale)).sqrt()
            basis[:j, column] = [b / -length for b in elimination.auxiliary_coefficients[j]]
            basis[j, column] = 1 / length
        return basis

    @cached_property
    @precise
    def loadings(self) -> Decimals:
        """R⁻¹ in the user's units: how each coefficient changes with each orthonormal term."""
        return self._for_coefficients(self.solution.design.terms.to_users_units(self._basis))

    @cached_property
    @precise
    def unit_loadings(self) -> Floats:
        """Each row over its length, so that their products are the coefficients' correlations."""
        return np.array(self.loadings / self._loading_lengths()[:, None], float)

    def orthonormal_at(self, variables: Floats) -> Floats:
        """Each orthonormal term (a row) at each point (a column) of this problem's x."""
        design, basis = self.solution.design, self._basis.astype(float)
        sizes = np.abs(basis).T @ self.solution.elimination.lengths.astype(float)
        is_plain = sizes < _MOST_CANCELLATION * design.weight_scale**0.5
        # The basis is triangular, so each column needs only the terms up to its own.
        ends = np.flatnonzero(self.solution.elimination.kept) + 1
        doubled = {
            j: [*map(double_double.from_decimal, self._basis[: ends[j], j])]
            for j in np.flatnonzero(~is_plain)
        }
        if doubled:
            pay_for_long_products(sum(map(len, doubled.values())) * variables.shape[1])
        found = np.empty((basis.shape[1], variables.shape[1]))
        with np.errstate(all="ignore"):
            for rows in row_blocks(variables.shape[1], len(basis)):
                terms = design.terms.of_any(variables[:, rows])
                highs = np.array([np.ones(len(terms[0][0])), *(high for high, _ in terms)])
                np.matmul(basis.T, highs, out=found[:, rows])
                for j, column in doubled.items():
                    found[j, rows] = combine(column, terms[: len(column) - 1])
        return found

    @cached_property
    def orthonormal_terms(self) -> Floats:
        """Qᵀ: a row for each term, and a column for each observation."""
        sample = self.solution.design.sample
        return sample.whitened(self.orthonormal_at(sample.x))

    @cached_property
    def leverages(self) -> Floats:
        return leverages_of(self.orthonormal_terms)

    @cached_property
    def _working_residuals(self) -> Floats:
        if not self.solution.sse:
            return np.zeros(self.solution.design.sample.n)
        with np.errstate(all="ignore"):
            return self.solution.design.working_residuals(self.solution.working)

    def residuals(self) -> Floats:
        """In y's own units."""
        with np.errstate(all="ignore"):
            return self.solution.design.in_y(self._working_residuals)

    @cached_property
    def scaled_residuals(self) -> Floats:
        """The weighted residuals on the scale that was fitted, over σ. NaN for a perfect fit."""
        with np.errstate(all="ignore"):
            weighted = self.solution.design.sample.whitened(self._working_residuals)
        return in_sigmas(weighted, self.df)


def leverages_of(orthonormal_terms: Floats) -> Floats:
    """The diagonal of the hat matrix. A value within rounding of 1 is made 1."""
    leverages: Floats = np.einsum("ij,ij->j", orthonormal_terms, orthonormal_terms)
    leverages[leverages > 1 - 1e-11] = 1
    return leverages


@np.errstate(all="ignore")
def in_sigmas(residuals: Floats, df: int) -> Floats:
    """Residuals over √(SSE/df), safe from overflow."""
    scaled: Floats = residuals / np.maximum(residuals.max(), -residuals.min())
    scaled *= np.sqrt(df / (scaled @ scaled))
    return scaled


@np.errstate(all="ignore")
def internally_studentized(residuals: Floats, leverages: Floats, df: int) -> Floats:
    """Each residual over its standard error. NaN for a row that the fit must pass through."""
    variances = 1 - leverages
    variances[variances <= 0] = np.nan
    variances *= residuals @ residuals / df
    return np.divide(residuals, np.sqrt(variances, variances), variances)


@np.errstate(all="ignore")
def externally_studentized(internal: Floats, df: int) -> Floats:
    """The same, with σ from the other rows. Infinite where those fit perfectly."""
    if df < 2:
        return np.full(len(internal), np.nan)
    others = df - internal * internal
    others[others < 1e-13 * df] = 0
    return internal * np.sqrt(np.divide(df - 1, others, others), others)
