"""Least-squares residuals, which the tests refit with fewer rows or more terms."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.blocks import row_blocks
from ..arithmetic.decimals import Floats
from ..models.fit import Fit
from ..solver.regression import externally_studentized, internally_studentized, leverages_of

_ROUNDING = 1e-16  # a sum of squares this far below what it was taken from is rounding error
_WELL_CONDITIONED, _MOST_PASSES = 1e-3, 4  # a ratio of eigenvalues that costs few digits
_MANY_ROWS = 10_000  # with which the terms no longer matter to the Durbin–Watson test


@dataclass(frozen=True)
class Residuals:
    """Weighted, on the fit's scale, and in units of the first fit's σ."""

    terms: Floats  # orthonormal, a row for each
    values: Floats
    # Several tests in turn leave out the same outliers.
    _latest_subset: dict[bytes, "Residuals"] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, fit: Fit) -> "Residuals":
        regression = fit.curve.regression
        return cls(regression.orthonormal_terms, regression.scaled_residuals)

    @property
    def df(self) -> int:
        return len(self.values) - len(self.terms)

    @property
    def sse(self) -> float:
        return float(self.values @ self.values)

    @property
    def are_zero(self) -> bool:
        """Or undefined: either way, there is nothing to test."""
        return not self.sse > _ROUNDING

    @property
    def autocorrelation(self) -> float:
        """At a lag of one row."""
        return float(self.values[1:] @ self.values[:-1]) / self.sse

    @property
    def autocorrelation_p(self) -> float:
        """Durbin and Watson's test, by a beta distribution with the statistic's exact moments."""
        from scipy import special

        n, df, steps = len(self.values), self.df, np.diff(self.values)
        # The traces of MA and (MA)², where M makes residuals and A sums squared differences.
        differences = np.diff(self.terms[: len(self.terms) * (n < _MANY_ROWS)])
        second, products = np.diff(differences, prepend=0, append=0), differences @ differences.T
        trace = 2 * (n - 1) - products.trace()
        trace_of_square = 6 * n - 8 - 2 * np.sum(second**2) + np.sum(products**2)
        mean = trace / df / 4
        variance = (df * trace_of_square - trace**2) / (df**2 * (df + 2)) / 8
        if not variance > _ROUNDING:
            return 1.0
        size = mean * (1 - mean) / variance - 1
        below = special.betainc(mean * size, (1 - mean) * size, steps @ steps / self.sse / 4)
        return 2 * float(min(below, 1 - below))

    def studentized(self) -> Floats:
        internal = internally_studentized(self.values, leverages_of(self.terms), self.df)
        return externally_studentized(internal, self.df)

    def of_rows(self, rows: NDArray[np.intp]) -> "Residuals":
        """Had only these rows been fitted."""
        if len(rows) == len(self.values):
            return self
        if (key := rows.tobytes()) not in self._latest_subset:
            self._latest_subset.clear()
            whitener = self._whitener_for(rows)
            terms = np.empty((len(whitener), len(rows)))
            for some in row_blocks(len(rows), len(terms)):
                np.matmul(whitener, self.terms.take(rows[some], axis=1), out=terms[:, some])
            self._latest_subset[key] = _on(terms, self.values[rows])
        return self._latest_subset[key]

    def _whitener_for(self, rows: NDArray[np.intp]) -> Floats:
        """What makes the terms orthonormal over these rows."""
        if len(rows) >= _MANY_ROWS:
            # The other rows are fewer, and will do unless they hold nearly all of some term.
            others = np.delete(self.terms, rows, axis=1)
            products = np.eye(len(others)) - others @ others.T
            if np.linalg.eigvalsh(products)[0] > _WELL_CONDITIONED:
                return _whitener_from(products)
        return _whitener(self.terms.take(rows, axis=1))

    def prewhitened(self, r: float) -> "Residuals":
        """Had each row been fitted less r times the row before it. The first row is lost."""
        terms, values = self.terms, self.values
        terms = terms[:, 1:] - r * terms[:, :-1]
        return _on(_whitener(terms) @ terms, values[1:] - r * values[:-1])

    def reweighted(self, factors: Floats) -> "Residuals":
        """Had each row been multiplied by its factor."""
        terms = self.terms * factors
        # Several times as quick as a QR factorisation. Each pass mends what the last could not see.
        for _ in range(_MOST_PASSES):
            variances, directions = np.linalg.eigh(terms @ terms.T)
            terms = (directions / np.sqrt(np.maximum(variances, 1e-13 * variances[-1]))).T @ terms
            if variances[0] > _WELL_CONDITIONED * variances[-1]:
                break
        values = _on(terms, self.values * factors).values
        return Residuals(terms, values * math.sqrt(self.sse / (values @ values)))

    def new_parts(self, columns: Floats) -> tuple[Floats, Floats]:
        """Of what each column adds to the terms: the correlations, and products with the values.

        Both are zero for a column that the terms explain.
        """
        shares, products = columns @ self.terms.T, np.zeros((len(columns), len(columns)))
        with_values = np.zeros(len(columns))
        for rows in row_blocks(len(self.values), len(columns)):
            parts = columns[:, rows] - shares @ self.terms[:, rows]
            products += parts @ parts.T
            with_values += parts @ self.values[rows]
        is_new = products.diagonal() > _ROUNDING * np.vecdot(columns, columns)
        lengths = np.sqrt(np.where(is_new, products.diagonal(), np.inf))
        return products / np.outer(lengths, lengths), with_values / lengths

    def with_terms(self, columns: Floats) -> "Residuals":
        """Had these been terms too. One that the others explain adds nothing."""
        lengths = np.sqrt(np.vecdot(columns, columns))
        columns = columns / np.where(lengths > 0, lengths, 1)[:, None]
        for _ in range(2):  # Gram–Schmidt needs a second pass where the first cancels
            columns = columns - (columns @ self.terms.T) @ self.terms
        added = _whitener(columns) @ columns
        values = self.values - (added @ self.values) @ added
        return Residuals(np.vstack([self.terms, added]), values)

    def prediction_t(self, is_left_out: NDArray[np.bool_]) -> Floats:
        """Each such row's error under a fit of the rest, over that error's standard error."""
        rest = np.flatnonzero(~is_left_out)
        if len(whitener := self._whitener_for(rest)) < len(self.terms):
            return np.zeros(np.count_nonzero(is_left_out))  # the rest do not determine the fit
        left_out = whitener @ self.terms[:, is_left_out]
        step = whitener @ (self.terms @ np.where(is_left_out, 0, self.values))
        values = (self.values - (step @ whitener) @ self.terms)[rest]
        variance = max(float(values @ values), _ROUNDING) / (len(values) - len(whitener))
        errors = self.values[is_left_out] - step @ left_out
        t: Floats = errors / np.sqrt(variance * (1 + np.vecdot(left_out.T, left_out.T)))
        return t


def _on(terms: Floats, values: Floats) -> Residuals:
    """What these orthonormal terms leave of the values."""
    return Residuals(terms, values - (terms @ values) @ terms)


def _whitener(rows: Floats) -> Floats:
    """A matrix that makes these rows orthonormal, less any direction in which they vanish.

    Their norms must be of the order of one, or zero.
    """
    return _whitener_from(rows @ rows.T)


def _whitener_from(products: Floats) -> Floats:
    variances, directions = np.linalg.eigh(products)
    kept = variances > 1e-13 * variances.max(initial=0) + _ROUNDING
    whitener: Floats = (directions[:, kept] / np.sqrt(variances[kept])).T
    return whitener


def is_perfect(fit: Fit) -> bool:
    """Whether the residuals are only the rounding of y, and so say nothing."""
    return bool(np.abs(fit.residuals).max() <= 1e-13 * np.abs(fit.sample.y).max())
