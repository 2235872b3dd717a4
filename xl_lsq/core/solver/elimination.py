"""Gauss–Jordan elimination of the normal equations, by the sweep operator."""

import functools
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import ZERO, Decimals
from . import rank
from .design import Design


class Elimination(NamedTuple):
    """All in working values, with the constant first."""

    swept: Decimals  # [[(XᵀX)⁻¹, b], [·, SSE]], with zeros for each term that was dropped
    kept: NDArray[np.bool_]
    # Each term's auxiliary regression, on the terms before it:
    auxiliary_coefficients: list[Decimals]
    pivots: list[Decimal]  # its residual sum of squares
    lengths: Decimals  # each term's Euclidean norm
    is_certain: bool  # whether better sums could not change which terms are kept


@functools.lru_cache(maxsize=8)
def _triangle(size: int) -> tuple[NDArray[np.intp], ...]:
    """The row and column of each entry in the upper triangle, and each entry's place among them."""
    rows, columns = np.triu_indices(size)
    places = np.empty((size, size), np.intp)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return rows, columns, places


def eliminate(design: Design, sums: Decimals, lengths: Decimals, accuracy: Decimal) -> Elimination:
    """Sweep the terms in their own order, passing over any that depends on the earlier ones.

    `accuracy` is the relative error of the sums, which must be too small to sway that decision.
    """
    # This form of the sweep keeps the matrix symmetric, so one triangle will do.
    # It gives −(XᵀX)⁻¹, whose sign is put right at the end.
    rows, columns, places = _triangle(len(sums))
    packed, auxiliary, pivots, is_certain = sums[rows, columns], [], [], True
    kept = np.zeros(len(sums) - 1, dtype=bool)
    unshifted = design.unshifted_lengths(lengths)
    for j in range(len(kept)):
        column = packed[places[j]]
        pivot = column[j]
        auxiliary.append(column[:j])
        pivots.append(pivot)
        if j == 0:
            kept[j] = design.has_constant
        elif j == 1 or kept[j - 1] or not design.terms.are_nested:
            weights = abs(column[:j])
            error = accuracy * (lengths[j] + weights @ lengths[:j]) ** 2
            spread = sums[j, j] - (sums[0, j] ** 2 / sums[0, 0] if kept[0] else 0)
            sizes = spread, unshifted[j] ** 2, unshifted[j] + weights[1:] @ unshifted[1:j]
            kept[j] = rank.is_independent(pivot - error, *sizes)
            is_certain &= bool(kept[j] or not rank.is_independent(pivot + error, *sizes))
        if kept[j]:
            row = column / pivot
            packed -= column[rows] * row[columns]
            row[j] = -1 / pivot
        packed[places[j]] = row if kept[j] else ZERO
    swept = packed[places]
    swept[:-1, :-1] *= -1
    return Elimination(swept, kept, auxiliary, pivots, lengths[:-1], is_certain)
