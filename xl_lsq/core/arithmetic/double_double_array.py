"""Double-double arrays that take the ordinary operators."""

from typing import Any

import numpy as np

from . import double_double
from .decimals import Floats


class DoubleDoubleArray:
    __array_ufunc__ = None  # so that numpy leaves `ndarray * self` to us

    def __init__(self, high: Any, low: Any = 0.0) -> None:
        self.pair = double_double.two_sum(high, low)

    def __getitem__(self, index: Any) -> "DoubleDoubleArray":
        return DoubleDoubleArray(self.pair[0][index], self.pair[1][index])

    def __neg__(self) -> "DoubleDoubleArray":
        return DoubleDoubleArray(-self.pair[0], -self.pair[1])

    def __add__(self, other: Any) -> "DoubleDoubleArray":
        return DoubleDoubleArray(*double_double.add(self.pair, _pair(other)))

    def __sub__(self, other: Any) -> "DoubleDoubleArray":
        return self.__add__(-other)

    def __mul__(self, other: Any) -> "DoubleDoubleArray":
        return DoubleDoubleArray(*double_double.multiply(self.pair, _pair(other)))

    def __truediv__(self, other: Any) -> "DoubleDoubleArray":
        divisor = _pair(other)[0]
        first = self.pair[0] / divisor
        return DoubleDoubleArray(first, (self - DoubleDoubleArray(first) * other).pair[0] / divisor)

    __radd__, __rmul__ = __add__, __mul__

    def cumsum(self, axis: int) -> "DoubleDoubleArray":
        """A compensated running sum along the last axis: the rounding errors are summed too."""
        high, low = self.pair
        totals = high.cumsum(axis)
        before = np.concatenate([np.zeros_like(totals[..., :1]), totals[..., :-1]], axis)
        return DoubleDoubleArray(
            totals, (double_double.two_sum(before, high)[1] + low).cumsum(axis)
        )


def _pair(value: Any) -> double_double.DoubleDouble:
    return value.pair if isinstance(value, DoubleDoubleArray) else (value, None)


def rounded(value: Any) -> Floats:
    nearest: Floats = _pair(value)[0]
    return nearest
