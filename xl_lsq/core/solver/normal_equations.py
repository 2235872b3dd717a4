"""The one solver, for every model that is linear in its coefficients.

It solves the normal equations in 76-digit decimals. They square the condition number, which is
safe here because XᵀX can be summed to any precision. The solver starts with cheap sums, bounds the
error that they leave in every figure, and asks for better ones until each has 13 correct digits.
"""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import DECIMAL_ROUNDING, UNDEFINED, ZERO, Decimals, precise, rough_roots
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from . import quick_line
from .design import Design
from .elimination import Elimination, eliminate

_GUESS_ROUNDING = Decimal(2.0**-52)
_MOST_SLICES, _SLICE_GAIN = 8, 2**16  # each slice cuts the sums' error by at least this factor
_TOLERANCE = Decimal(2.0**-44)  # 13.2 digits


@dataclass(frozen=True)
class Solution:
    """The constant comes first. All but `working` is in the user's units, of y or of ln y."""

    design: Design
    elimination: Elimination
    coefficients: Decimals  # NaN for a term that was not kept
    variance_factors: Decimals  # the diagonal of (XᵀWX)⁻¹
    working: Decimals  # coefficients of the working terms, which predict without cancellation
    sse: Decimal
    sst: Decimal  # about the mean, or about zero for a model with no constant

    @property
    def kept(self) -> NDArray[np.bool_]:
        return self.elimination.kept


@precise
def solve(design: Design) -> Solution:
    if quick := quick_line.guessed(design):
        solution, worst_error = _solve_from(quick, *quick_line.plain_sums(quick))
        if worst_error <= _TOLERANCE and solution.kept.all():
            return solution
    slices = 1
    while True:
        sums, accuracy = design.cross_products(slices)
        solution, worst_error = _solve_from(design, sums, accuracy + DECIMAL_ROUNDING)
        if worst_error <= _TOLERANCE or not accuracy or slices == _MOST_SLICES:
            return solution
        more = next((k for k in (1, 2) if worst_error <= _TOLERANCE * _SLICE_GAIN**k), 3)
        slices = min(slices + more, _MOST_SLICES)


def _solve_from(design: Design, sums: Decimals, accuracy: Decimal) -> tuple[Solution, Decimal]:
    """The solution from sums of this accuracy, and the largest relative error of any figure."""
    lengths = rough_roots(sums.diagonal())
    elimination = eliminate(design, sums, lengths, accuracy)
    swept, kept = elimination.swept, elimination.kept
    working, sse = swept[:-1, -1], swept[-1, -1]
    size = abs(working) @ lengths[:-1] + lengths[-1]  # Σ|b|·‖x‖ + ‖y‖
    guess = Decimal(design.guessed_slope)
    working[1] += guess

    restated = design.terms.to_users_units(swept[:-1])
    coefficients, half_restated = restated[:, -1], restated[:, :-1]
    variance_factors = design.terms.to_users_units(half_restated.T).diagonal()
    coefficients[0] += design.response.origin / design.response.unit

    # First-order error bounds. The sums' errors are at most accuracy·‖xᵢ‖·‖xⱼ‖, so they move each
    # normal equation by accuracy·‖xᵢ‖·size, and |(XᵀX)⁻¹| carries that to the coefficients.
    sensitivities = abs(half_restated) @ lengths[:-1]
    coefficient_errors = sensitivities * (accuracy * size)
    sse_error = accuracy * size * size
    if guess:
        y_error = _GUESS_ROUNDING * (abs(guess) * lengths[1] + size)
        coefficient_errors += rough_roots(variance_factors) * y_error
        sse_error += (2 * size + y_error) * y_error
    passes_through_all = design.sample.n == np.count_nonzero(kept)
    errors = [
        *coefficient_errors,
        *(sensitivities * sensitivities * accuracy),
        0 if passes_through_all else sse_error,
    ]
    figures = [*coefficients, *variance_factors, sse]
    pairs = zip(errors, figures, strict=True)
    worst_error = max((error / abs(figure) for error, figure in pairs if error), default=ZERO)

    # What cannot be told from zero is zero: a perfect line's SSE is 0, and not 1e-64.
    if design.is_rounded:
        sse_error += (DOUBLE_DOUBLE_ROUNDING * size) ** 2
        coefficient_errors += DOUBLE_DOUBLE_ROUNDING * (
            rough_roots(variance_factors) * size + sensitivities * abs(sse).sqrt()
        )
    if passes_through_all or sse <= sse_error:
        sse = ZERO
    coefficients[abs(coefficients) <= coefficient_errors] = ZERO
    coefficients[~kept] = UNDEFINED

    total = sums[0, -1] + guess * sums[0, 1]
    squares = sums[-1, -1] + guess * (2 * sums[1, -1] + guess * sums[1, 1])
    sst = squares - (total * total / sums[0, 0] if design.has_constant else 0)
    if not coefficients[1:][kept[1:]].any():
        sst = sse
    unit, weight_scale = design.response.unit, Decimal(design.weight_scale)
    squared_unit = unit * unit / weight_scale
    solution = Solution(
        design=design,
        elimination=elimination,
        coefficients=coefficients * unit,
        variance_factors=variance_factors * weight_scale,
        working=working,
        sse=sse * squared_unit,
        sst=sst * squared_unit,
    )
    return solution, worst_error if elimination.is_certain else Decimal(1)
