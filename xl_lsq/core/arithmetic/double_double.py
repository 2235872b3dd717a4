"""Double-double arithmetic: about 32 digits, by Knuth's and Dekker's error-free transformations.

`np.longdouble` is no help, since it is a plain double on Windows.
"""

from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from .decimals import Floats, precise

# (high, low), each an array or a number. `low` is None where `high` is the whole value.
DoubleDouble: TypeAlias = tuple[Any, Any]

# The relative error that a chain of these operations stays within.
DOUBLE_DOUBLE_ROUNDING = Decimal(2.0**-100)
_SPLITTER = 2.0**27 + 1  # Veltkamp's constant, which splits a double into two of 26 bits


# These work in place on their own temporaries, which on long arrays saves a fifth of the time.


def two_sum(a: Any, b: Any) -> DoubleDouble:
    total = a + b
    b_part = total - a
    error = b_part - total
    error += a
    b_part -= b
    error -= b_part
    return total, error


def _split(a: Any) -> DoubleDouble:
    high = a * _SPLITTER
    high -= high - a
    return high, a - high


def two_product(a: Any, b: Any) -> DoubleDouble:
    product = a * b
    (a_high, a_low), (b_high, b_low) = _split(a), _split(b)
    error = a_high * b_high
    error -= product
    error += a_high * b_low
    error += a_low * b_high
    error += a_low * b_low
    return product, error


def add(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    high, low = two_sum(a[0], b[0])
    for part in (a[1], b[1]):
        if part is not None:
            low += part
    return high, low


def multiply(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    high, low = two_product(a[0], b[0])
    if a[1] is not None:
        low += a[1] * b[0]
    if b[1] is not None:
        low += a[0] * b[1]
    return high, low


def square_root(values: Floats) -> DoubleDouble:
    root = np.sqrt(values)
    square, square_low = two_product(root, root)
    return root, ((values - square) - square_low) / np.maximum(2 * root, 2.0**-1000)


@precise
def from_decimal(value: Decimal) -> DoubleDouble:
    high = float(value)
    return high, float(value - Decimal(high))
