"""The one rule for when a term is linearly dependent on the terms before it.

Regress the term on those. Its residual sum of squares is the pivot of the elimination, and the
term is dropped if rounding the data could account for that. The rule does not depend on units.

Every function here takes decimals, or arrays of doubles for many fits at once.
"""

from typing import Any

# These are whole numbers, and not fractions, because those multiply decimals and doubles alike.
_SAVED_PRECISION = 2**48  # a number saved with Excel's 15 digits is right to one part in this
_DOUBLE_PRECISION_SQUARED = (2**53) ** 2
# Past this variance inflation, a term is nearly explained. Short of it, a term that varies only
# in its last digits, as timestamps do, is still a term of its own.
_NEARLY_EXPLAINED = 10**6


def is_independent(pivot: Any, spread: Any, square: Any, combined_length: Any) -> Any:
    """Whether to keep a term.

    `spread` is its sum of squares about its mean, and `square` that about zero.
    `combined_length` is Σ|b|·‖x‖ over the term itself and its regression on the earlier terms,
    which bounds how far the rounding of each of them can move the residuals.
    """
    exceeds_rounding = pivot * _SAVED_PRECISION**2 > combined_length**2
    return _varies(pivot, square) & (exceeds_rounding | _is_distinct(pivot, spread))


def is_plainly_independent(pivot: Any, spread: Any, square: Any) -> Any:
    """A sufficient condition, which most terms meet, and which needs no `combined_length`."""
    return _varies(pivot, square) & _is_distinct(pivot, spread)


def is_rounding(length: Any, whole_length: Any) -> Any:
    """Whether one column's part in a dependent column is only the rounding of the data."""
    return length * _SAVED_PRECISION <= whole_length


def _varies(pivot: Any, square: Any) -> Any:
    return pivot * _DOUBLE_PRECISION_SQUARED > square


def _is_distinct(pivot: Any, spread: Any) -> Any:
    return pivot * _NEARLY_EXPLAINED > spread
