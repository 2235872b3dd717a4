"""The sweep operator on a symmetric matrix, in decimals or, for a large one, in double-doubles.

Sweeping the terms of [[XᵀX, Xᵀy], [yᵀX, yᵀy]] leaves [[−(XᵀX)⁻¹, b], [bᵀ, SSE]]. A term that is
not kept has its row and column made zero.
"""

from decimal import Decimal
from typing import TypeAlias

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.decimals import ONE, ZERO, Decimals, Floats, decimals
from ..arithmetic.double_double_array import DoubleDoubleArray

Matrix: TypeAlias = list[list[Decimal]]


class DecimalSweeps:
    """Lists of decimals are nearly as quick as arrays when long, and far quicker when short."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix

    def matrix(self) -> Matrix:
        return self._matrix

    def diagonal(self) -> list[Decimal]:
        return [line[j] for j, line in enumerate(self._matrix)]

    def up_to_diagonal(self, j: int) -> list[Decimal]:
        return self._matrix[j][: j + 1]

    def sweep(self, j: int, is_kept: bool) -> None:
        """This form of the sweep keeps the matrix symmetric, so each pair is worked out once."""
        matrix, column = self._matrix, self._matrix[j]
        if not is_kept:
            for i, line in enumerate(matrix):
                line[j] = column[i] = ZERO
            return
        reciprocal, done = ONE / column[j], []
        for i, line in enumerate(matrix):
            if i != j:
                line[j] = multiple = column[i] * reciprocal
                done.append(i)
                for k in done:
                    line[k] = matrix[k][i] = line[k] - multiple * column[k]
        column[j] = -reciprocal
        matrix[j] = [line[j] for line in matrix]


class DoubleDoubleSweeps:
    """Several times as quick with many terms. It will do for sums that have under 28 digits."""

    FEWEST_TERMS = 40

    def __init__(self, sums: Decimals) -> None:
        self._lower = np.tril_indices(len(sums))
        high = (entries := sums[self._lower]).astype(float)
        self._pair = np.empty((2, *sums.shape))
        for part, values in zip(self._pair, (high, entries - decimals(high)), strict=True):
            part[self._lower] = part.T[self._lower] = values.astype(float)

    @staticmethod
    def can_hold(norms: list[Decimal]) -> bool:
        """With no overflow in the inverse, and no underflow in the low parts."""
        return all(1e-50 < float(norm) < 1e50 for norm in norms if norm)

    def matrix(self) -> Matrix:
        found = np.empty(self._pair.shape[1:], object)
        found[self._lower] = found.T[self._lower] = _as_decimals(self._pair[:, *self._lower])
        rows: Matrix = found.tolist()
        return rows

    def diagonal(self) -> list[Decimal]:
        return [*_as_decimals(self._pair.diagonal(axis1=1, axis2=2))]

    def up_to_diagonal(self, j: int) -> list[Decimal]:
        return [*_as_decimals(self._pair[:, j, : j + 1])]

    def sweep(self, j: int, is_kept: bool) -> None:
        pair, line = self._pair, np.zeros_like(self._pair[:, j])
        if is_kept:
            column = DoubleDoubleArray(*pair[:, j])
            pivot = column[j : j + 1]
            line[:] = (column / pivot).pair
            products = double_double.multiply((-line[0, :, None], -line[1, :, None]), column.pair)
            pair[:] = double_double.two_sum(*double_double.add((pair[0], pair[1]), products))
            line[:, j : j + 1] = (DoubleDoubleArray(-1.0) / pivot).pair
        pair[:, j] = pair[:, :, j] = line


def _as_decimals(pair: Floats) -> Decimals:
    return np.asarray(decimals(pair[0]) + decimals(pair[1]))
