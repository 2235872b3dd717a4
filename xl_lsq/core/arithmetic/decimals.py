"""76-digit decimals, for a fit's sums of products, coefficients and statistics.

They neither lose digits nor overflow, so a figure is rounded once, on its way out.
"""

import decimal
import functools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal
from typing import ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Decimals: TypeAlias = NDArray[np.object_]

ZERO, ONE = Decimal(0), Decimal(1)
UNDEFINED = Decimal("NaN")
# What the arithmetic below can be trusted to, with room for rounding to build up.
DECIMAL_ROUNDING = Decimal("1e-70")

# With no traps, 0/0 is NaN, as it is for floats.
_CONTEXT = decimal.Context(
    prec=76,
    rounding=decimal.ROUND_HALF_EVEN,
    Emax=decimal.MAX_EMAX,
    Emin=decimal.MIN_EMIN,
    traps=[],
)
_ROUGH = decimal.Context(prec=18, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])
HALF_DIGITS = decimal.Context(prec=38, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])
NEEDS_ALL_DIGITS = Decimal("1e-28")
_LEAST_DOUBLE = sys.float_info.min
_P = ParamSpec("_P")
_R = TypeVar("_R")


def precise(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Run a function's decimal arithmetic at our precision, whatever the caller has set."""

    @functools.wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        # localcontext would copy the context, which takes longer than most of these functions.
        callers = decimal.getcontext()
        if callers is _CONTEXT:
            return function(*args, **kwargs)
        decimal.setcontext(_CONTEXT)
        try:
            return function(*args, **kwargs)
        finally:
            decimal.setcontext(callers)

    return run


def digits_for(accuracy: Decimal) -> AbstractContextManager[decimal.Context]:
    """Half the digits take half the time, and will do for inputs that are far less exact."""
    return decimal.localcontext(HALF_DIGITS if accuracy > NEEDS_ALL_DIGITS else _CONTEXT)


_to_decimals = np.frompyfunc(_CONTEXT.create_decimal_from_float, 1, 1)


def decimals(values: ArrayLike) -> Decimals:
    return np.asarray(_to_decimals(values))


def as_decimals(values: Sequence[Decimal]) -> Decimals:
    """np.array would first ask each value whether it is a sequence."""
    return np.fromiter(values, object, len(values))


def dot(left: Iterable[Decimal], right: Iterable[Decimal]) -> Decimal:
    """Over the length of the shorter. On a few terms, it is much quicker than an array's."""
    return sum(map(operator.mul, left, right), ZERO)


def rough_root(value: Decimal) -> Decimal:
    """The square root of its size, to 18 digits, which is much quicker than to 76."""
    return value.copy_abs().sqrt(_ROUGH)


def rough_roots(values: Iterable[Decimal]) -> Decimals:
    return np.fromiter(map(rough_root, values), object)


def to_float(value: Decimal) -> float:
    """The nearest double, or NaN where the figure is too large or too small to be one."""
    nearest = float(value)
    if _LEAST_DOUBLE <= abs(nearest) < math.inf:
        return nearest
    return 0.0 if value.is_zero() else math.nan
