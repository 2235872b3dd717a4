"""76-digit decimals, for a fit's sums of products, coefficients and statistics.

They neither lose digits nor overflow, so a figure is rounded once, on its way out.
"""

import decimal
import functools
import math
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Decimals: TypeAlias = NDArray[np.object_]

ZERO = Decimal(0)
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
_P = ParamSpec("_P")
_R = TypeVar("_R")


def precise(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Run a function's decimal arithmetic at our precision, whatever the caller has set."""

    @functools.wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        with decimal.localcontext(_CONTEXT):
            return function(*args, **kwargs)

    return run


_to_decimals = np.frompyfunc(_CONTEXT.create_decimal_from_float, 1, 1)


def decimals(values: ArrayLike) -> Decimals:
    return np.asarray(_to_decimals(values))


def rough_roots(values: Decimals) -> Decimals:
    """Square roots to 18 digits, which are much quicker than to 76."""
    return np.array([value.copy_abs().sqrt(_ROUGH) for value in values])


def to_float(value: Decimal) -> float:
    """The nearest double, or NaN where the figure is too large or too small to be one."""
    nearest = float(value)
    fits = value.is_zero() or sys.float_info.min <= abs(nearest) < math.inf
    return nearest + 0.0 if fits else math.nan
