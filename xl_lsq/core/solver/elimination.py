"""Gauss–Jordan elimination of the normal equations, by the sweep operator."""

from decimal import Decimal
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import ONE, ZERO, Decimals, as_decimals, digits_for, dot, rough_root
from . import rank
from .design import Design

Matrix: TypeAlias = list[list[Decimal]]


class Elimination(NamedTuple):
    """All in working values, with the constant first.

    Lists of decimals are nearly as quick as arrays of them when long, and far quicker when short.
    """

    swept: Matrix  # [[−(XᵀX)⁻¹, b], [bᵀ, SSE]], with zeros for each term that was dropped
    is_kept: list[bool]
    # Each term's auxiliary regression, on the terms before it:
    auxiliary_coefficients: Matrix
    pivots: list[Decimal]  # its residual sum of squares
    norms: list[Decimal]  # of each term, and then of y
    is_certain: bool  # whether better sums could not change which terms are kept

    @property
    def kept(self) -> NDArray[np.bool_]:
        return np.array(self.is_kept)

    @property
    def lengths(self) -> Decimals:
        """The terms' norms."""
        return as_decimals(self.norms[:-1])

    @property
    def inverse(self) -> Decimals:
        """(XᵀX)⁻¹."""
        size = len(self.is_kept)
        negated = [value.copy_negate() for line in self.swept[:-1] for value in line[:-1]]
        return as_decimals(negated).reshape(size, size)

    @property
    def coefficients(self) -> Decimals:
        return as_decimals(self.swept[-1][:-1])


def eliminate(design: Design, sums: Decimals, accuracy: Decimal) -> Elimination:
    """Sweep the terms in their own order, passing over any that depends on the earlier ones.

    `accuracy` is the relative error of the sums, which must be too small to sway that decision.
    """
    with digits_for(accuracy):
        return _eliminate(design, sums.tolist(), accuracy)


def _eliminate(design: Design, matrix: Matrix, accuracy: Decimal) -> Elimination:
    size = len(matrix)
    norms = [rough_root(matrix[j][j]) for j in range(size)]
    unshifted = design.unshifted_lengths(norms)
    auxiliary: Matrix = [[]]
    kept, pivots, is_certain = [design.has_constant], [matrix[0][0]], True
    _sweep(matrix, 0, kept[0])
    spreads = [matrix[j][j] for j in range(size)]
    for j in range(1, size - 1):
        auxiliary.append(coefficients := matrix[j][:j])
        pivots.append(pivot := matrix[j][j])
        is_kept = False
        if j == 1 or kept[-1] or not design.terms.are_nested:
            length = norms[j] + dot(map(abs, coefficients), norms)
            error, sizes = accuracy * length * length, (spreads[j], unshifted[j] * unshifted[j])
            if not (is_kept := rank.is_plainly_independent(pivot - error, *sizes)):
                combined = unshifted[j] + dot(map(abs, coefficients[1:]), unshifted[1:])
                is_kept = rank.is_independent(pivot - error, *sizes, combined)
                is_certain &= is_kept or not rank.is_independent(pivot + error, *sizes, combined)
        kept.append(is_kept)
        _sweep(matrix, j, is_kept)
    return Elimination(matrix, kept, auxiliary, pivots, norms, is_certain)


def _sweep(matrix: Matrix, j: int, is_kept: bool) -> None:
    """This form of the sweep keeps the matrix symmetric, so each pair is worked out once."""
    column = matrix[j]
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
