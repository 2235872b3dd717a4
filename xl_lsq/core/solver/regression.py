"""The linear problem behind a fit, from which its standard errors and leverages come.

For a curve, that is its tangent problem at the solution.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import row_blocks
from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise, rough_roots
from .design import combine
from .normal_equations import Solution

# Past this much cancellation among the terms, plain doubles would lose too many digits.
_MOST_CANCELLATION = 1000


def _unchanged(x: Floats) -> Floats:
    return x


@dataclass(frozen=True)
class Regression:
    solution: Solution
    variables: Callable[[Floats], Floats] = _unchanged  # this problem's x, from the user's
    # How the fit's coefficients move with this problem's, where they are not the same ones.
    sensitivity: Decimals | None = None

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.solution.kept))

    @property
    def df(self) -> int:
        return self.solution.design.sample.n - self.rank

    @cached_property
    @precise
    def sigma(self) -> Decimal:
        variance = self.solution.sse / self.df if self.df else UNDEFINED
        sigma: Decimal = rough_roots(np.array([variance]))[0]
        return sigma

    def _for_coefficients(self, rows: Decimals) -> Decimals:
        if self.sensitivity is not None:
            moved: Decimals = self.sensitivity @ rows
            return moved
        return rows[0 if self.solution.design.has_constant else 1 :]

    @cached_property
    @precise
    def unit_errors(self) -> Decimals:
        """Each coefficient's standard error, were σ one."""
        if self.sensitivity is not None:
            return rough_roots((self.loadings * self.loadings).sum(axis=1))
        errors = rough_roots(self.solution.variance_factors)
        errors[~self.solution.kept] = UNDEFINED
        return self._for_coefficients(errors)

    @cached_property
    @precise
    def _basis(self) -> Decimals:
        """Columns that mix the working terms into ones that are orthonormal under the weights."""
        elimination = self.solution.elimination
        kept = np.flatnonzero(elimination.kept).tolist()
        basis = np.full((len(elimination.kept), len(kept)), ZERO)
        for column, j in enumerate(kept):
            length = (elimination.pivots[j] / Decimal(self.solution.design.weight_scale)).sqrt()
            basis[:j, column], basis[j, column] = elimination.mixes[j] / -length, 1 / length
        return basis

    @cached_property
    @precise
    def loadings(self) -> Decimals:
        """How each coefficient moves with each orthonormal term."""
        return self._for_coefficients(self.solution.design.terms.to_users_units(self._basis))

    def orthonormal(self, variables: Floats) -> Floats:
        """Each orthonormal term (a row) at each point (a column) of this problem's x."""
        design, basis = self.solution.design, self._basis.astype(float)
        sizes = np.abs(basis).T @ self.solution.elimination.lengths.astype(float)
        is_plain = sizes.max() < _MOST_CANCELLATION * design.weight_scale**0.5
        mixes = (
            [] if is_plain else [[*map(double_double.from_decimal, mix)] for mix in self._basis.T]
        )
        found = np.empty((basis.shape[1], variables.shape[1]))
        with np.errstate(all="ignore"):
            for rows in row_blocks(variables.shape[1], len(basis)):
                terms = design.terms.of_any(variables[:, rows])
                if is_plain:
                    highs = np.array([high for high, _ in terms])
                    found[:, rows] = basis[1:].T @ highs + basis[0, :, None]
                else:
                    found[:, rows] = [np.add(*combine(mix, terms)) for mix in mixes]
        return found

    @cached_property
    def scores(self) -> Floats:
        """The orthonormal terms of the data, each row of which is weighted."""
        sample = self.solution.design.sample
        return self.orthonormal(sample.x) * sample.root_weights

    @cached_property
    def leverages(self) -> Floats:
        leverages: Floats = np.einsum("ij,ij->j", self.scores, self.scores)
        return np.where(leverages > 1 - 1e-11, 1.0, leverages)

    @cached_property
    def scaled_residuals(self) -> Floats:
        """The weighted residuals on the scale that was fitted, over σ."""
        design = self.solution.design
        if not (self.df and self.solution.sse):
            return np.full(design.sample.n, np.nan)
        with np.errstate(all="ignore"):
            weighted: Floats = design.misfits(self.solution.working) * design.sample.root_weights
            weighted /= np.abs(weighted).max()
            return weighted * np.sqrt(self.df / (weighted @ weighted))
