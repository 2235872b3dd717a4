"""Gauss–Jordan elimination of the normal equations, which also decides the rank."""

import functools
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import ZERO, Decimals
from .design import Design

# A term is dropped when it differs from a mix of earlier ones only by the rounding of numbers
# that were saved with Excel's 15 digits, or from a constant only in a double's last bit.
_SAVED_ROUNDING = Decimal(2.0**-48)
_LAST_BIT = Decimal(2.0**-53)
_MOSTLY_EXPLAINED = Decimal("1e-3")


class Elimination(NamedTuple):
    """All in working values, with the constant first."""

    swept: Decimals  # [[(XᵀX)⁻¹, b], [·, SSE]], with zeros for each term that was dropped
    kept: NDArray[np.bool_]
    mixes: list[Decimals]  # each term's coefficients on the terms before it
    pivots: list[Decimal]  # the sum of squares that those leave of it
    lengths: Decimals  # of the terms themselves
    is_certain: bool  # whether better sums could not change which terms are kept


@functools.lru_cache(maxsize=8)
def _triangle(size: int) -> tuple[NDArray[np.intp], ...]:
    """The row and column of each entry in the upper triangle, and each entry's place among them."""
    rows, columns = np.triu_indices(size)
    places = np.empty((size, size), np.intp)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return rows, columns, places


def eliminate(design: Design, sums: Decimals, lengths: Decimals, accuracy: Decimal) -> Elimination:
    """Take the terms in their own order, passing over those that are already explained."""
    # Sweeping keeps the matrix symmetric, but for a sign at the end, so one triangle will do.
    rows, columns, places = _triangle(len(sums))
    packed, mixes, pivots, is_certain = sums[rows, columns], [], [], True
    kept = np.zeros(len(sums) - 1, dtype=bool)
    hidden = [Decimal(size) for size in (0, *design.terms.hidden_sizes, 0)]
    sizes = lengths + np.array(hidden) * lengths[0]
    for j in range(len(kept)):
        column = packed[places[j]]
        pivot = column[j]
        mixes.append(column[:j])
        pivots.append(pivot)
        if j == 0:
            kept[j] = design.has_constant
        elif j == 1 or kept[j - 1] or not design.terms.are_nested:
            mix = abs(column[:j])
            error = accuracy * (lengths[j] + mix @ lengths[:j]) ** 2
            spread = sums[j, j] - (sums[0, j] ** 2 / sums[0, 0] if kept[0] else 0)
            saved_rounding = _SAVED_ROUNDING * (sizes[j] + mix[1:] @ sizes[1:j])
            noise = max(
                min(saved_rounding**2, _MOSTLY_EXPLAINED**2 * spread), (_LAST_BIT * sizes[j]) ** 2
            )
            kept[j] = pivot > noise + error
            is_certain &= bool(kept[j] or pivot + error <= noise)
        if kept[j]:
            row = column / pivot
            packed -= column[rows] * row[columns]
            row[j] = -1 / pivot
        packed[places[j]] = row if kept[j] else ZERO
    swept = packed[places]
    swept[:-1, :-1] *= -1
    return Elimination(swept, kept, mixes, pivots, lengths[:-1], is_certain)
