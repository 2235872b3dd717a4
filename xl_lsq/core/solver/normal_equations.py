"""The one solver, for every model that is linear in its coefficients.

It solves the normal equations in 76-digit decimals. They square the condition number, which is
safe here because XᵀX can be summed to any precision. The solver starts with cheap sums, bounds the
error that they leave in every figure, and asks for better ones until each has 13 correct digits.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.cross_products import CrossProducts
from ..arithmetic.decimals import (
    DECIMAL_ROUNDING,
    ONE,
    UNDEFINED,
    ZERO,
    Decimals,
    as_decimals,
    dot,
    precise,
)
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from ..budget import current_budget
from . import error_bounds, quick_line
from .design import Design
from .elimination import Elimination, eliminate
from .error_bounds import TOLERANCE, Figures
from .simple_regression import plain_line
from .work import first_slices, pay_for_a_pass

_MOST_SLICES, _SLICE_GAIN = 8, 2**16  # each slice cuts the sums' error by at least this factor


class Solution(NamedTuple):
    """The constant comes first. All but `working` is in the user's units, of y or of ln y."""

    design: Design
    eliminated: Elimination | None  # None for a plain line, which seldom needs it
    rank: int
    coefficients: Decimals  # NaN for a term that was not kept
    variance_factors: Decimals  # the diagonal of (XᵀWX)⁻¹, with the same NaNs
    working: Decimals  # coefficients of the working terms, which predict without cancellation
    sse: Decimal
    sst: Decimal  # about the mean, or about zero for a model with no constant

    @property
    @precise
    def elimination(self) -> Elimination:
        if self.eliminated:
            return self.eliminated
        sums, accuracy = self.design.cross_products(slices=1)
        return eliminate(self.design, sums, accuracy + DECIMAL_ROUNDING)

    @property
    def kept(self) -> NDArray[np.bool_]:
        return self.elimination.kept


@precise
def solve(
    design: Design,
    summed: Callable[[int], CrossProducts] | None = None,
    *,
    of_residuals: bool = False,
) -> Solution:
    """`summed(slices)` stands in for the design's own sums, where they can be had from others.

    The coefficients `of_residuals` on their own terms are only rounding, and need no digits.
    """
    budget, terms, rows = current_budget(), design.terms.count, design.sample.n
    slices = first_slices(terms, rows)
    pay_for_a_pass(budget, terms, rows, slices, is_first=True)
    if not summed and (line := plain_line(design)):
        (coefficients, factors, sse), working, sst = line
        figures = as_decimals(coefficients + factors + working)
        return Solution(design, None, 2, figures[:2], figures[2:4], figures[4:], sse, sst)
    if rows >= quick_line.FEWEST_ROWS and not summed and (quick := quick_line.guessed(design)):
        solution, worst_error = _solve_from(quick, *quick_line.plain_sums(quick))
        if worst_error <= TOLERANCE and solution.kept.all():
            return solution
    while True:
        sums, accuracy = (summed or design.cross_products)(slices)
        solution, worst_error = _solve_from(design, sums, accuracy + DECIMAL_ROUNDING, of_residuals)
        if worst_error <= TOLERANCE or not accuracy or slices == _MOST_SLICES:
            return solution
        more = next((k for k in (1, 2) if worst_error <= TOLERANCE * _SLICE_GAIN**k), 3)
        slices = min(slices + more, _MOST_SLICES)
        pay_for_a_pass(budget, terms, rows, slices, is_first=False)


def _solve_from(
    design: Design, sums: Decimals, accuracy: Decimal, of_residuals: bool = False
) -> tuple[Solution, Decimal]:
    """The solution from sums of this accuracy, and any figure's worst relative error."""
    elimination = eliminate(design, sums, accuracy)
    kept, response = elimination.is_kept, design.response
    rank, unit = sum(kept), response.unit
    *working, sse = elimination.swept[-1]
    if guess := Decimal(design.guessed_slope) if design.guessed_slope else ZERO:
        working[1] += guess

    factors = [-elimination.swept[j][j] for j in range(len(kept))]
    condition = len(kept) * dot(factors, sums.diagonal().tolist())
    figures = Figures(*_in_users_units(design, elimination, working, factors), sse)
    worst_error, magnified = ZERO, (accuracy + DOUBLE_DOUBLE_ROUNDING) * condition
    wanted = Figures([], [], sse) if of_residuals else figures
    if guess or not error_bounds.are_plainly_small(wanted, sums[-1, -1], magnified):
        figures, worst_error = error_bounds.checked(design, elimination, figures, accuracy)
    coefficients, variance_factors, sse = figures

    total, squares = sums[0, -1], sums[-1, -1]
    if guess:
        total += guess * sums[0, 1]
        squares += guess * (2 * sums[1, -1] + guess * sums[1, 1])
    sst = squares - total * total / sums[0, 0] if design.has_constant else squares
    if not any(coefficients[1:]):
        sst = sse
    if rank < len(kept):
        for j in np.flatnonzero(~elimination.kept):
            coefficients[j] = variance_factors[j] = UNDEFINED
    if unit != 1 or design.weight_scale != 1:
        weight_scale = Decimal(design.weight_scale)
        coefficients = [coefficient * unit for coefficient in coefficients]
        variance_factors = [factor * weight_scale for factor in variance_factors]
        sse, sst = (squares * unit * unit / weight_scale for squares in (sse, sst))
    solution = Solution(
        design,
        elimination,
        rank,
        as_decimals(coefficients),
        as_decimals(variance_factors),
        as_decimals(working),
        sse,
        sst,
    )
    return solution, worst_error if elimination.is_certain else ONE


def _in_users_units(
    design: Design, elimination: Elimination, working: list[Decimal], factors: list[Decimal]
) -> tuple[list[Decimal], list[Decimal]]:
    """The coefficients and variance factors, for x as it was given."""
    terms, coefficients = design.terms, working.copy()
    if not terms.are_as_given:
        coefficients = terms.to_users_units(as_decimals(working)[:, None])[:, 0].tolist()
        inverse = terms.to_users_units(terms.to_users_units(elimination.inverse).T)
        factors = inverse.diagonal().tolist()
    if origin := design.response.origin:
        coefficients[0] += origin / design.response.unit
    return coefficients, factors
