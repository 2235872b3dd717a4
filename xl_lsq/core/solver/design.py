"""A linear least-squares problem, in working values."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import row_blocks
from ..arithmetic.cross_products import CrossProducts, cross_products
from ..arithmetic.decimals import Decimals, Floats
from ..arithmetic.double_double import Doubled
from .sample import Sample
from .scaling import Axis, scale_to_one
from .terms import Terms

_TEMPORARIES = 16  # about how many arrays a step in doubled precision keeps alive


@dataclass(frozen=True)
class Design:
    sample: Sample
    terms: Terms
    response: Axis
    has_constant: bool = True
    guessed_slope: float = 0.0  # already taken off y, in the sums of `quick_line` alone

    @property
    def is_rounded(self) -> bool:
        """Whether the columns are exact only to doubled precision."""
        return self.terms.are_rounded or self.sample.weights is not None

    @property
    def weight_scale(self) -> float:
        """The power of two that the sums' weights were multiplied by."""
        weights = self.sample.weights
        return 1.0 if weights is None else scale_to_one(weights.max())

    def unshifted_lengths(self, lengths: Decimals) -> Decimals:
        """Bounds on the columns' norms before centring, which set the size of their rounding."""
        shifts = [Decimal(shift) for shift in (0, *self.terms.hidden_sizes, 0)]
        unshifted: Decimals = lengths + np.array(shifts) * lengths[0]
        return unshifted

    def cross_products(self, slices: int) -> CrossProducts:
        """The weighted sums of products of the constant, the terms and y, in that order."""
        x, y, weights = self.sample.x, self.sample.y, self.sample.weights
        reaches = [*self.terms.reaches, self.response.reach]

        def columns(rows: slice) -> list[Doubled]:
            # numpy is slow along a stride, and cutting reads each column twice.
            block = x[:, rows] if x.strides[1] == x.itemsize else x[:, rows].copy()
            return [*self.terms.of_data(block), (self.response.place(y[rows]), None)]

        if weights is None:
            return cross_products(columns, reaches, len(y), slices)
        scale = self.weight_scale

        def whitened(rows: slice) -> list[Doubled]:
            root = double_double.square_root(weights[rows] * scale)
            return [root, *(double_double.multiply(root, column) for column in columns(rows))]

        largest_root = float(np.sqrt(weights.max() * scale))
        reaches = [largest_root * reach for reach in (1.0, *reaches)]
        sums, accuracy = cross_products(whitened, reaches, len(y), slices)
        return CrossProducts(sums[1:, 1:], accuracy)

    def predict(self, coefficients: Decimals, x: Floats) -> Floats:
        """y at each new x, from working coefficients."""
        pairs = [double_double.from_decimal(coefficient) for coefficient in coefficients]
        predictions = np.empty(x.shape[1])
        for rows in row_blocks(len(predictions), _TEMPORARIES):
            fitted = combine(pairs, self.terms.of_any(x[:, rows]))
            predictions[rows] = self.response.restore(fitted)
        return predictions

    def misfits(self, coefficients: Decimals) -> Floats:
        """The working y less the fit, with no digits lost to the subtraction."""
        negated = [double_double.from_decimal(c.copy_negate()) for c in coefficients]
        x, y = self.sample.x, self.sample.y
        misfits = np.empty(len(y))
        for rows in row_blocks(len(y), _TEMPORARIES):
            minus_fit = combine(negated, self.terms.of_any(x[:, rows]))
            np.add(
                *double_double.add(minus_fit, self.response.place_any(y[rows])), out=misfits[rows]
            )
        return misfits

    def residuals(self, coefficients: Decimals) -> Floats:
        """In y's own units."""
        if self.response.reference is None:
            return self.misfits(coefficients) / self.response.scale
        found = self.misfits(coefficients)
        np.expm1(np.negative(found, out=found), out=found)
        return np.negative(np.multiply(found, self.sample.y, out=found), out=found)


def combine(coefficients: list[Doubled], terms: list[Doubled]) -> Doubled:
    total = coefficients[0]
    for coefficient, term in zip(coefficients[1:], terms, strict=True):
        total = double_double.add(total, double_double.multiply(coefficient, term))
    return total
