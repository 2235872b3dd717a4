"""Sums of products of columns, to as many digits as are asked for, at the speed of BLAS.

Each column is cut into slices of about 20 bits on a fixed grid, and a remainder. Products of
such slices add up in doubles with no rounding at all, so only the small products that involve
a remainder are inexact (the splitting of Ozaki, Ogita, Oishi and Rump).
"""

import functools
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .blocks import aligned_empty, row_blocks
from .decimals import ZERO, Decimals, Floats, as_decimals, decimals, precise
from .double_double import DoubleDouble, two_sum

# The relative error of a block's dot product when its rounding errors all have one sign, as
# they do for a column of a few repeated values. It is usually a thousand times less.
_DOT_ROUNDING = 2.0**-47
_GRID = 2.0**-26  # a slice's spacing over its column's norm, so that products sum within 53 bits
ROUNDER = 1.5 * 2.0**52  # (v + c) − c is v rounded to a grid, where c is this times its spacing
# Up to this many slices, matrix-vector products beat BLAS's matrix product.
_NARROW = 32
# Up to these sizes, setting up the blocks would take longer than the sums.
FEW_FIGURES, _FEW_COLUMNS = 15_000, 12
_exact = Decimal.from_float


class CrossProducts(NamedTuple):
    sums: Decimals  # the first row and column are those of a column of ones
    accuracy: Decimal  # each sum's error, as a fraction of the product of its columns' norms


@precise
def cross_products(
    columns: Callable[[slice], list[DoubleDouble]], rms_bounds: Sequence[float], n: int, slices: int
) -> CrossProducts:
    """`columns(rows)` gives a block of each column; `rms_bounds` bound their root mean squares."""
    count = len(rms_bounds)
    if slices == 1 and n * (count + 1) <= FEW_FIGURES and count <= _FEW_COLUMNS:
        return _of_few_rows(columns(slice(n)), rms_bounds, n)
    size = 1 + count * (slices + 1)
    rounders = [_rounders(rms_bound, n, slices) for rms_bound in rms_bounds]
    blocks = row_blocks(n, size)
    sliced = _Slices(size, blocks[0].stop, rounders)
    products = np.zeros((size, size + 1))
    for rows in blocks:
        if rows.stop - rows.start < sliced.height:
            sliced = _Slices(size, rows.stop - rows.start, rounders)
        sliced.cut(columns(rows))
        products += sliced.products()
    products[0, 0] = n

    sums = _exact_sum(products[_slice_pairs(count, slices)].reshape(-1, count + 1, count + 1))
    squares = products.diagonal().tolist()
    remainder_share = max(
        squares[j - count] / (sum(squares[1 + j :: count]) or 1) for j in range(count)
    )
    return CrossProducts(sums, _accuracy(remainder_share))


def _sliced_products(
    columns: Sequence[DoubleDouble], rms_bounds: Sequence[float], n: int
) -> list[list[float]]:
    """Each leading slice and then each remainder, times a column of ones and times each of them."""
    count = len(columns)
    parts = np.empty((2 * count + 1, n))
    parts[0].fill(1)
    for j, (high, low) in enumerate(columns):
        rounder = ROUNDER * _grid(rms_bounds[j], n)
        leading = np.subtract(high + rounder, rounder, parts[1 + j])
        remainder = np.subtract(high, leading, parts[1 + j + count])
        if low is not None:
            remainder += low
    products: list[list[float]] = parts[1:].dot(parts.T).tolist()
    return products


def _of_few_rows(columns: list[DoubleDouble], rms_bounds: Sequence[float], n: int) -> CrossProducts:
    """One slice and a remainder, with no blocks."""
    products, size = _sliced_products(columns, rms_bounds, n), len(columns) + 1
    sums, remainder_share = [Decimal(n)] * size**2, 0.0
    for j in range(1, size):
        of_slice, of_remainder = products[j - 1], products[j + size - 2]
        sums[j] = sums[j * size] = _exact(of_slice[0]) + _exact(of_remainder[0])
        for i in range(1, j + 1):
            rest = i + size - 1
            small = of_slice[rest] + of_remainder[i] + of_remainder[rest]
            sums[i * size + j] = sums[j * size + i] = _exact(of_slice[i]) + _exact(small)
        if square := of_remainder[rest]:
            remainder_share = max(remainder_share, square / (of_slice[j] + square))
    return CrossProducts(as_decimals(sums).reshape(size, size), _accuracy(remainder_share))


def line_sums(x: Floats, y: Floats, rms_bounds: Sequence[float]) -> tuple[Decimal, ...]:
    """The same, written out for two columns: Σx, Σy, Σx², Σxy, Σy², and then the accuracy."""
    of_x, of_y, of_x_rest, of_y_rest = _sliced_products(((x, None), (y, None)), rms_bounds, len(x))
    (sum_x, xx, xy, x_xr, x_yr), (sum_y, _, yy, y_xr, y_yr) = of_x, of_y
    (sum_xr, _, _, xr_xr, xr_yr), (sum_yr, _, _, _, yr_yr) = of_x_rest, of_y_rest
    return (
        _exact(sum_x) + _exact(sum_xr),
        _exact(sum_y) + _exact(sum_yr),
        _exact(xx) + _exact(2 * x_xr + xr_xr),
        _exact(xy) + _exact(x_yr + y_xr + xr_yr),
        _exact(yy) + _exact(2 * y_yr + yr_yr),
        _accuracy(max(xr_xr / (xx + xr_xr or 1), yr_yr / (yy + yr_yr or 1))),
    )


def stacked_cross_products(stack: Floats) -> tuple[Floats, Floats, Floats]:
    """For each of a stack of matrices, whose rows are the columns of one short problem.

    Gives the exact leading part of the sums, the rest of them, and their accuracy.
    """
    squares = np.vecdot(stack, stack)
    rounders = np.ldexp(ROUNDER * _GRID, np.frexp(np.sqrt(squares))[1])[..., None]
    leading = (stack + rounders) - rounders
    remainders = stack - leading
    shares = np.vecdot(remainders, remainders) / squares
    rest = leading @ remainders.mT + remainders @ stack.mT
    return leading @ leading.mT, rest, 2 * _DOT_ROUNDING * np.sqrt(shares.max(axis=-1))


def _accuracy(remainder_share: float) -> Decimal:
    """From the largest share of any column's sum of squares that is in its remainder."""
    return _exact(2 * _DOT_ROUNDING * math.sqrt(remainder_share))


def _grid(rms_bound: float, n: int) -> float:
    return math.ldexp(_GRID, math.frexp(rms_bound * math.sqrt(n))[1])


def _rounders(rms_bound: float, n: int, slices: int) -> list[Floats]:
    rounders = []
    for _ in range(slices):
        grid = _grid(rms_bound, n)
        rounders.append(np.array(ROUNDER * grid))
        rms_bound = grid / 2
    return rounders


class _Slices:
    """A buffer for one block of rows: ones, then each column's slices, then the remainders."""

    def __init__(self, size: int, height: int, rounders: list[list[Floats]]) -> None:
        count = len(rounders)
        self.height = height
        self.matrix = matrix = aligned_empty(size, height)
        matrix[0] = 1
        self.plans = [
            (list(zip(rounders[j], matrix[1 + j : -count : count], strict=True)), matrix[j - count])
            for j in range(count)
        ]
        self.result = result = np.zeros((size, size + 1))
        # The upper triangle, as matrix-vector products. BLAS is quickest on rows in fours, so each
        # product starts at a multiple of four. The last two rows take single dot products.
        runs = [(i, max(i - (i - 1) % 4, 1), size) for i in range(size - 2)]
        runs += [(i, j, j + 1) for i in (size - 2, size - 1) for j in range(i, size)]
        self.dots = [(matrix[a:b], matrix[i], result[i, a:b]) for i, a, b in runs]

    def cut(self, columns: list[DoubleDouble]) -> None:
        for (rest, low), (steps, remainder) in zip(columns, self.plans, strict=True):
            for rounder, part in steps:
                if low is not None and rest is remainder:
                    rest, low = two_sum(rest, low)
                np.add(rest, rounder, part)
                np.subtract(part, rounder, part)
                rest = np.subtract(rest, part, remainder)
            if low is not None:
                remainder += low

    def products(self) -> Floats:
        """Each pair of slices' dot product, in the upper triangle, then a column of zeros."""
        if len(self.matrix) > _NARROW:
            self.result[:, :-1] = self.matrix @ self.matrix.T
        else:
            for later_slices, part, found in self.dots:
                later_slices.dot(part, found)
        return self.result


@functools.lru_cache(maxsize=8)
def _slice_pairs(count: int, slices: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where the upper triangle holds slice a of column i times slice b of j, by a, b, i, j."""
    size = 1 + count * (slices + 1)
    # The column of ones is all in its first slice. Its others point at the column of zeros.
    part = np.full((slices + 1, count + 1), size)
    part[0, 0] = 0
    part[:, 1:] = np.arange(1, size).reshape(slices + 1, count)
    left, right = part[:, None, :, None], part[None, :, None, :]
    return np.minimum(left, right) % size, np.maximum(left, right)


def _exact_sum(parts: Floats) -> Decimals:
    """Add along the first axis with no rounding, by summing the leading bits, then the rest."""
    total = np.full(parts.shape[1:], ZERO)
    headroom = 1 + len(parts).bit_length()
    while (largest := np.maximum.reduce(np.abs(parts))).any():
        rounder = np.ldexp(1.0, np.frexp(largest)[1] + headroom)
        leading = (parts + rounder) - rounder
        total += decimals(np.add.reduce(leading))
        parts -= leading
    return total
