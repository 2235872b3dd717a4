"""The design matrix and y of a least-squares problem, in working values (see `scaling`)."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import row_blocks
from ..arithmetic.cross_products import CrossProducts, cross_products
from ..arithmetic.decimals import Decimals, Floats
from ..arithmetic.double_double import DoubleDouble
from .sample import Sample
from .scaling import Axis, scale_to_one
from .terms import Terms


@dataclass(frozen=True)
class Design:
    sample: Sample
    terms: Terms
    response: Axis
    has_constant: bool = True
    guessed_slope: float = 0.0  # the slope of a line that `quick_line` has subtracted from y

    @property
    def is_rounded(self) -> bool:
        """Whether the columns are exact only to double-double precision."""
        return self.terms.are_rounded or self.sample.weights is not None

    @property
    def weight_scale(self) -> float:
        """The power of two that the sums' weights were multiplied by."""
        weights = self.sample.weights
        return 1.0 if weights is None else scale_to_one(weights.max())

    def unshifted_lengths(self, lengths: list[Decimal]) -> list[Decimal]:
        """Bounds on the columns' norms before centring, which set the size of their rounding."""
        unshifted = lengths.copy()
        for j, shift in enumerate(self.terms.shifts, start=1):
            if shift:
                unshifted[j] += Decimal(shift) * lengths[0]
        return unshifted

    @cached_property
    def _log_y(self) -> Floats:
        """Kept, since the logarithms take longer than all the rest of a pass."""
        log_y = np.empty(self.sample.n)
        for rows in row_blocks(len(log_y), 1):
            log_y[rows] = self.response.place(self.sample.y[rows])
        return log_y

    def cross_products(self, slices: int) -> CrossProducts:
        """The weighted sums of products of the constant, the terms and y, in that order."""
        x, y, weights = self.sample.x, self.sample.y, self.sample.weights
        rms_bounds = [*self.terms.rms_bounds, self.response.rms_bound]

        def columns(rows: slice) -> list[DoubleDouble]:
            # numpy is slow on strided data, and slicing reads each column twice.
            block = x[:, rows] if x.strides[1] == x.itemsize else x[:, rows].copy()
            placed = self._log_y[rows] if self.response.is_log else self.response.place(y[rows])
            return [*self.terms.of_data(block), (placed, None)]

        if weights is None:
            return cross_products(columns, rms_bounds, len(y), slices)
        scale = self.weight_scale

        def whitened(rows: slice) -> list[DoubleDouble]:
            root = double_double.square_root(weights[rows] * scale)
            return [root, *(double_double.multiply(root, column) for column in columns(rows))]

        largest_root = float(np.sqrt(weights.max() * scale))
        rms_bounds = [largest_root * rms_bound for rms_bound in (1.0, *rms_bounds)]
        sums, accuracy = cross_products(whitened, rms_bounds, len(y), slices)
        return CrossProducts(sums[1:, 1:], accuracy)

    def predict(self, coefficients: Decimals, x: Floats) -> Floats:
        """y at each new x, from working coefficients."""
        pairs = [double_double.from_decimal(coefficient) for coefficient in coefficients]
        predictions = np.empty(x.shape[1])
        for rows in row_blocks(len(predictions), len(pairs)):
            fitted = combine(pairs, self.terms.of_any(x[:, rows]))
            predictions[rows] = self.response.restore(fitted)
        return predictions

    def working_residuals(self, coefficients: Decimals, fitted: Floats | None = None) -> Floats:
        """On the working scale. Double-double arithmetic keeps y − ŷ from cancelling.

        The same pass fills `fitted` with what `predict` would give.
        """
        negated = [double_double.from_decimal(c.copy_negate()) for c in coefficients]
        x, y, axis = self.sample.x, self.sample.y, self.response
        working_residuals = np.empty(len(y))
        for rows in row_blocks(len(y), len(negated)):
            high, low = combine(negated, self.terms.of_any(x[:, rows]))
            placed = (self._log_y[rows], None) if axis.is_log else axis.place_any(y[rows])
            np.add(*double_double.add((high, low), placed), out=working_residuals[rows])
            if fitted is not None:
                fitted[rows] = axis.restore((-high, -low))
        return working_residuals

    def in_y(self, working_residuals: Floats) -> Floats:
        """The same residuals in y's own units."""
        if not self.response.is_log:
            return working_residuals / self.response.scale
        # y − ŷ = −y·(e^(−r) − 1), where r is the residual of ln y. In place, as r may be long.
        found = np.negative(working_residuals)
        np.multiply(np.expm1(found, out=found), self.sample.y, out=found)
        return np.negative(found, out=found)


def combine(coefficients: list[DoubleDouble], terms: list[DoubleDouble]) -> DoubleDouble:
    """The first coefficient, plus each of the others times its term."""
    total = coefficients[0]
    for coefficient, term in zip(coefficients[1:], terms, strict=True):
        total = double_double.add(total, double_double.multiply(coefficient, term))
    return total
