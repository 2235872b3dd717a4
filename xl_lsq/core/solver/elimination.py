"""Gauss–Jordan elimination of the normal equations, by the sweep operator."""

from decimal import Decimal
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import ONE, ZERO, Decimals, digits_for, dot
from . import rank
from .design import Design


class Elimination(NamedTuple):
    """All in working values, with the constant first."""

    swept: Decimals  # [[(XᵀX)⁻¹, b], [·, SSE]], with zeros for each term that was dropped
    kept: NDArray[np.bool_]
    # Each term's auxiliary regression, on the terms before it:
    auxiliary_coefficients: list[list[Decimal]]
    pivots: list[Decimal]  # its residual sum of squares
    lengths: Decimals  # each term's Euclidean norm
    is_certain: bool  # whether better sums could not change which terms are kept


def eliminate(design: Design, sums: Decimals, lengths: Decimals, accuracy: Decimal) -> Elimination:
    """Sweep the terms in their own order, passing over any that depends on the earlier ones.

    `accuracy` is the relative error of the sums, which must be too small to sway that decision.
    """
    with digits_for(accuracy):
        return _eliminate(design, sums, lengths, accuracy)


def _eliminate(design: Design, sums: Decimals, lengths: Decimals, accuracy: Decimal) -> Elimination:
    # Lists of decimals are nearly as quick as arrays of them when long, and far quicker when short.
    matrix, norms, size = sums.tolist(), lengths.tolist(), len(sums)
    unshifted = design.unshifted_lengths(norms)
    auxiliary: list[list[Decimal]] = [[]]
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
    swept = np.fromiter(chain(*matrix), object, size * size).reshape(size, size)
    inverse = swept[:-1, :-1]
    np.negative(inverse, inverse)
    return Elimination(swept, np.array(kept), auxiliary, pivots, lengths[:-1], is_certain)


def _sweep(matrix: list[list[Decimal]], j: int, is_kept: bool) -> None:
    """This form of the sweep keeps the matrix symmetric, and so gives −(XᵀX)⁻¹."""
    column = matrix[j]
    if is_kept:
        reciprocal = ONE / column[j]
        row = [value * reciprocal for value in column]
        row[j] = -reciprocal
        for i, k in combinations_with_replacement([*range(j), *range(j + 1, len(row))], 2):
            line = matrix[i]
            line[k] = matrix[k][i] = line[k] - column[i] * row[k]
    else:
        row = [ZERO] * len(column)
    for i, line in enumerate(matrix):
        line[j] = row[i]
    matrix[j] = row
