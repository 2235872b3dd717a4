"""The design matrix and y of a least-squares problem, in working values (see `scaling`)."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import row_blocks
from ..arithmetic.combinations import combine
from ..arithmetic.cross_products import CrossProducts, cross_products
from ..arithmetic.decimals import Decimals, Floats, precise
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
    _summed: dict[int, CrossProducts] = field(default_factory=dict, init=False, compare=False)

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
        """The weighted sums of products of the constant, the terms and y, in that order.

        They are kept for problems that are derived from this one, and may have more slices.
        """
        if slices > max(self._summed, default=0):
            self._summed[slices] = self._sum(slices)
        return self._summed[max(self._summed)]

    def _sum(self, slices: int) -> CrossProducts:
        x, y, weights = self.sample.x, self.sample.y, self.sample.weights
        rms_bounds = [*self.terms.rms_bounds, self.response.rms_bound]

        def columns(rows: slice) -> list[DoubleDouble]:
            placed = self._log_y[rows] if self.response.is_log else self.response.place(y[rows])
            return [*self.terms.of_data(_contiguous(x[:, rows])), (placed, None)]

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

    @precise
    def predict(self, coefficients: Decimals, x: Floats) -> Floats:
        """y at each new x, from working coefficients."""
        uncentred = [coefficients[0] + Decimal(self.response.centre), *coefficients[1:]]
        pairs = [double_double.from_decimal(coefficient) for coefficient in uncentred]
        predictions = np.empty(x.shape[1])
        for rows in row_blocks(len(predictions), len(pairs)):
            fitted = combine(pairs, self.terms.of_any(_contiguous(x[:, rows])))
            predictions[rows] = self.response.unscaled(fitted)
        return predictions

    def working_residuals(self, coefficients: Decimals) -> Floats:
        """On the working scale, and with no digits lost where y − ŷ cancels."""
        pairs = [*(double_double.from_decimal(c.copy_negate()) for c in coefficients), (1.0, None)]
        x, y, axis = self.sample.x, self.sample.y, self.response
        working_residuals = np.empty(len(y))
        for rows in row_blocks(len(y), len(pairs)):
            placed = (self._log_y[rows], None) if axis.is_log else axis.place_any(y[rows])
            columns = [*self.terms.of_any(_contiguous(x[:, rows])), placed]
            working_residuals[rows] = combine(pairs, columns, axis.rms_bound * axis.is_log)
        return working_residuals

    def in_y(self, working_residuals: Floats) -> Floats:
        """The same residuals in y's own units."""
        if not self.response.is_log:
            return working_residuals / self.response.scale
        # y − ŷ = −y·(e^(−r) − 1), where r is the residual of ln y. In place, as r may be long.
        found = np.negative(working_residuals)
        np.multiply(np.expm1(found, out=found), self.sample.y, out=found)
        return np.negative(found, out=found)


def _contiguous(block: Floats) -> Floats:
    """numpy is slow on strided data, and slicing reads each column several times."""
    return block if block.strides[1] == block.itemsize else block.copy()
