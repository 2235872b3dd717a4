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
from .decimals import ZERO, Decimals, Floats, decimals, precise
from .double_double import Doubled, two_sum

# The relative error of a block's dot product when its rounding errors all lean one way, as
# they do for a column of a few repeated values. It is usually a thousand times less.
_DOT_ROUNDING = 2.0**-47
# Up to this many pieces, matrix-vector products beat BLAS's matrix product.
_NARROW = 32


class CrossProducts(NamedTuple):
    sums: Decimals  # the first row and column are those of a column of ones
    accuracy: Decimal  # each sum's error, as a fraction of the product of its columns' lengths


@precise
def cross_products(
    columns: Callable[[slice], list[Doubled]], reaches: Sequence[float], n: int, slices: int
) -> CrossProducts:
    """`columns(rows)` gives a block of each column; `reaches` bound their root mean squares."""
    count = len(reaches)
    size = 1 + count * (slices + 1)
    rounders = [_rounders(reach, n, slices) for reach in reaches]
    blocks = row_blocks(n, size)
    pieces = _Pieces(size, blocks[0].stop, rounders)
    products = np.zeros((size, size + 1))
    for rows in blocks:
        if rows.stop - rows.start < pieces.height:
            pieces = _Pieces(size, rows.stop - rows.start, rounders)
        pieces.cut(columns(rows))
        products += pieces.products()
    products[0, 0] = n

    sums = _exact_sum(products[_piece_pairs(count, slices)].reshape(-1, count + 1, count + 1))
    squares = products.diagonal().tolist()
    remainder_share = max(
        squares[j - count] / (sum(squares[1 + j :: count]) or 1) for j in range(count)
    )
    return CrossProducts(sums, Decimal(2 * _DOT_ROUNDING * math.sqrt(remainder_share)))


def _rounders(reach: float, n: int, slices: int) -> list[Floats]:
    """For each slice, what to add to a value and take away again to round it to the slice's grid.

    A grid is 2⁻²⁶ of the length of what it cuts, so a sum of products fits in 53 bits.
    """
    rounders = []
    for _ in range(slices):
        grid = 2.0 ** (math.frexp(reach * math.sqrt(n))[1] - 26)
        rounders.append(np.array(1.5 * 2.0**52 * grid))
        reach = grid / 2
    return rounders


class _Pieces:
    """Room for a block: ones, then each column's first slice, second slice… and remainder."""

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
        # BLAS takes rows four at a time, so a piece meets the rest from the start of its four.
        # The last two meet the few that are left one by one.
        runs = [(i, max(i - (i - 1) % 4, 1), size) for i in range(size - 2)]
        runs += [(i, j, j + 1) for i in (size - 2, size - 1) for j in range(i, size)]
        self.dots = [(matrix[a:b], matrix[i], result[i, a:b]) for i, a, b in runs]

    def cut(self, columns: list[Doubled]) -> None:
        for (rest, low), (steps, remainder) in zip(columns, self.plans, strict=True):
            for rounder, piece in steps:
                if low is not None and rest is remainder:
                    rest, low = two_sum(rest, low)
                np.add(rest, rounder, piece)
                np.subtract(piece, rounder, piece)
                rest = np.subtract(rest, piece, remainder)
            if low is not None:
                remainder += low

    def products(self) -> Floats:
        """Each pair of pieces' dot product, in the upper triangle, then a column of zeros."""
        if len(self.matrix) > _NARROW:
            self.result[:, :-1] = self.matrix @ self.matrix.T
        else:
            for later_pieces, piece, found in self.dots:
                later_pieces.dot(piece, found)
        return self.result


@functools.lru_cache(maxsize=8)
def _piece_pairs(count: int, slices: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where in the upper triangle piece a of column i meets piece b of column j, by a, b, i, j."""
    size = 1 + count * (slices + 1)
    # The ones are a single piece. Their other pieces point at the column of zeros.
    piece = np.full((slices + 1, count + 1), size)
    piece[0, 0] = 0
    piece[:, 1:] = np.arange(1, size).reshape(slices + 1, count)
    left, right = piece[:, None, :, None], piece[None, :, None, :]
    return np.minimum(left, right) % size, np.maximum(left, right)


def _exact_sum(parts: Floats) -> Decimals:
    """Add along the first axis with no rounding, by lifting off the leading bits in turn."""
    total = np.full(parts.shape[1:], ZERO)
    headroom = 1 + len(parts).bit_length()
    while (largest := np.maximum.reduce(np.abs(parts))).any():
        rounder = np.ldexp(1.0, np.frexp(largest)[1] + headroom)
        leading = (parts + rounder) - rounder
        total += decimals(np.add.reduce(leading))
        parts -= leading
    return total
