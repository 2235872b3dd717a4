"""Gauss–Jordan elimination of the normal equations, by the sweep operator."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import (
    NEEDS_ALL_DIGITS,
    Decimals,
    as_decimals,
    digits_for,
    dot,
    rough_root,
)
from . import rank
from .design import Design
from .sweeps import DecimalSweeps, DoubleDoubleSweeps, Matrix


class Elimination(NamedTuple):
    """All in working values, with the constant first."""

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
    norms = [*map(rough_root, sums.diagonal().tolist())]
    is_wide = len(norms) > DoubleDoubleSweeps.FEWEST_TERMS and accuracy > NEEDS_ALL_DIGITS
    with digits_for(accuracy):
        if is_wide and DoubleDoubleSweeps.can_hold(norms):
            return _eliminate(design, DoubleDoubleSweeps(sums), norms, accuracy)
        return _eliminate(design, DecimalSweeps(sums.tolist()), norms, accuracy)


def _eliminate(
    design: Design,
    sweeps: DecimalSweeps | DoubleDoubleSweeps,
    norms: list[Decimal],
    accuracy: Decimal,
) -> Elimination:
    unshifted = design.unshifted_lengths(norms)
    auxiliary: Matrix = [[]]
    kept, pivots, is_certain = [design.has_constant], sweeps.up_to_diagonal(0), True
    sweeps.sweep(0, kept[0])
    spreads = sweeps.diagonal()
    for j in range(1, len(norms) - 1):
        auxiliary.append(coefficients := sweeps.up_to_diagonal(j))
        pivots.append(pivot := coefficients.pop())
        is_kept = False
        if j == 1 or kept[-1] or not design.terms.are_nested:
            length = norms[j] + dot(map(abs, coefficients), norms)
            error, sizes = accuracy * length * length, (spreads[j], unshifted[j] * unshifted[j])
            if not (is_kept := rank.is_plainly_independent(pivot - error, *sizes)):
                combined = unshifted[j] + dot(map(abs, coefficients[1:]), unshifted[1:])
                is_kept = rank.is_independent(pivot - error, *sizes, combined)
                is_certain &= is_kept or not rank.is_independent(pivot + error, *sizes, combined)
        kept.append(is_kept)
        sweeps.sweep(j, is_kept)
    return Elimination(sweeps.matrix(), kept, auxiliary, pivots, norms, is_certain)
