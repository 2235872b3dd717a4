"""A constant plus each column times its coefficient, with no digits lost to cancellation."""

import math

import numpy as np

from . import double_double
from .cross_products import ROUNDER
from .decimals import Floats
from .double_double import DoubleDouble

_FEWEST_ROWS = 1000  # below which slicing saves no time
# A sliced total is out by about 2⁻⁷⁸ of the largest possible one, so above this share of that it
# has every digit of a double.
_CLEAR_OF_ERROR = 2.0**-21
_MODERATE, _ABOUT_THE_SAME = 2.0**300, 6


def combine(
    coefficients: list[DoubleDouble], columns: list[DoubleDouble], rounded_at: float = 0.0
) -> Floats:
    """The constant comes first.

    A column that was rounded at the size `rounded_at` has no digits to lose in sums of that size.
    """
    if not columns or len(columns[0][0]) < _FEWEST_ROWS:
        return _in_double_doubles(coefficients, columns)
    peaks = [max(high.item(high.argmax()), -high.item(high.argmin())) or 1.0 for high, _ in columns]
    size = sum(abs(b) * peak for (b, _), peak in zip(coefficients, [1.0, *peaks], strict=True))
    if not all(1 / _MODERATE < value < _MODERATE for value in (size, *peaks)):
        return _in_double_doubles(coefficients, columns)
    if size < _ABOUT_THE_SAME * rounded_at:
        return _in_doubles(coefficients, columns)
    totals = _in_slices(coefficients, columns, peaks, size)
    if len(rows := np.flatnonzero(np.abs(totals) < _CLEAR_OF_ERROR * size)):
        doubted = [(a[rows], None if b is None else b[rows]) for a, b in columns]
        totals[rows] = _in_double_doubles(coefficients, doubted)
    return totals


def _in_doubles(coefficients: list[DoubleDouble], columns: list[DoubleDouble]) -> Floats:
    totals = np.full(len(columns[0][0]), coefficients[0][0])
    for (coefficient, _), (column, _) in zip(coefficients[1:], columns, strict=True):
        totals += coefficient * column
    return totals


def _in_double_doubles(coefficients: list[DoubleDouble], columns: list[DoubleDouble]) -> Floats:
    total = coefficients[0]
    for coefficient, column in zip(coefficients[1:], columns, strict=True):
        total = double_double.add(total, double_double.multiply(coefficient, column))
    rounded: Floats = total[0] + total[1]
    return rounded


def _in_slices(
    coefficients: list[DoubleDouble], columns: list[DoubleDouble], peaks: list[float], size: float
) -> Floats:
    """Each leading slice's products lie on one grid, so BLAS adds them with no rounding."""
    count, product_grid = len(columns), _spacing(size, 51)
    grids = [_spacing(peak, 26) for peak in peaks]
    parts = np.empty((2 * count, len(columns[0][0])))
    for (high, low), grid, leading, remainder in zip(
        columns, grids, parts[:count], parts[count:], strict=True
    ):
        np.add(high, ROUNDER * grid, leading)
        leading -= ROUNDER * grid
        np.subtract(high, leading, remainder)
        if low is not None:
            remainder += low
    steps = [product_grid / grid for grid in (1.0, *grids)]
    whole = [round(b / step) * step for (b, _), step in zip(coefficients, steps, strict=True)]
    rest = [b - cut + (low or 0.0) for (b, low), cut in zip(coefficients, whole, strict=True)]
    exact: Floats = np.dot(whole[1:], parts[:count])
    small = np.dot(rest[1:] + [b for b, _ in coefficients[1:]], parts)
    exact += whole[0]
    small += rest[0]
    exact += small
    return exact


def _spacing(largest: float, bits: int) -> float:
    """The step of the finest grid on which the largest value takes this many bits."""
    return math.ldexp(1.0, math.frexp(largest)[1] - bits)
