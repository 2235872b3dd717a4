"""First-order bounds on the error that inexact sums of products leave in a solution.

The sums' errors are at most accuracy·‖xᵢ‖·‖xⱼ‖. So they move each normal equation by
accuracy·‖xᵢ‖·size, where size is Σ|b|·‖x‖ + ‖y‖, and |(XᵀX)⁻¹| carries that to the coefficients.
"""

from decimal import Decimal
from typing import Any, NamedTuple

from ..arithmetic.decimals import ZERO, rough_roots
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from .design import Design
from .elimination import Elimination

_PARTS = 2**44  # each figure is right to one part in this, which is 13.2 digits
TOLERANCE = Decimal(1 / _PARTS)
_GUESS_ROUNDING = Decimal(2.0**-52)


class Figures(NamedTuple):
    """In the user's units of x, and the working units of y and the weights."""

    coefficients: list[Any]
    variance_factors: list[Any]
    sse: Any


def are_plainly_small(figures: Figures, y_square: Any, magnified_accuracy: Any) -> Any:
    """A sufficient condition for every figure to be within tolerance, which most fits meet.

    `magnified_accuracy` is the sums' accuracy times K = p·Σ‖xᵢ‖²·(XᵀX)⁻¹ᵢᵢ, a condition number.
    Cauchy–Schwarz puts size below 2√K·‖y‖, so the error is below 4·accuracy·K times ‖y‖² for the
    SSE, and times √factor·‖y‖ for a coefficient. It takes decimals, or arrays for many fits.
    """
    least_share = 4 * _PARTS * magnified_accuracy
    least_sse = least_share * y_square
    least_square, are_small = least_share * least_sse, figures.sse > least_sse
    for coefficient, factor in zip(figures.coefficients, figures.variance_factors, strict=True):
        are_small &= coefficient * coefficient >= least_square * factor
    return are_small


def checked(
    design: Design, elimination: Elimination, figures: Figures, accuracy: Decimal
) -> tuple[Figures, Decimal]:
    """The figures, with zero for any that cannot be told from it, and the worst relative error."""
    (coefficients, variance_factors, sse), lengths = figures, elimination.lengths
    guess = Decimal(design.guessed_slope)
    size = abs(elimination.coefficients) @ lengths + elimination.norms[-1]
    sensitivities = abs(design.terms.to_users_units(elimination.inverse)) @ lengths
    coefficient_errors = sensitivities * (accuracy * size)
    sse_error = accuracy * size * size
    if guess:
        y_error = _GUESS_ROUNDING * (abs(guess) * lengths[1] + size)
        coefficient_errors += rough_roots(variance_factors) * y_error
        sse_error += (2 * size + y_error) * y_error
    passes_through_all = design.sample.n == sum(elimination.is_kept)
    errors = [
        *coefficient_errors,
        *(sensitivities * sensitivities * accuracy),
        0 if passes_through_all else sse_error,
    ]
    pairs = zip(errors, [*coefficients, *variance_factors, sse], strict=True)
    worst_error = max((error / abs(figure) for error, figure in pairs if error), default=ZERO)

    # A perfect line's SSE is 0, and not 1e-64.
    if design.is_rounded:
        sse_error += (DOUBLE_DOUBLE_ROUNDING * size) ** 2
        coefficient_errors += DOUBLE_DOUBLE_ROUNDING * (
            rough_roots(variance_factors) * size + sensitivities * abs(sse).sqrt()
        )
    if passes_through_all or sse <= sse_error:
        sse = ZERO
    pairs = zip(coefficient_errors, coefficients, strict=True)
    coefficients = [ZERO if abs(figure) <= error else figure for error, figure in pairs]
    return Figures(coefficients, variance_factors, sse), worst_error
