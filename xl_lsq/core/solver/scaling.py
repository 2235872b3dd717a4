"""Centring and scaling a variable with no rounding, so that its sums neither cancel nor overflow.

The results are called working values. The solver sees only those.
"""

import functools
import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.decimals import HALF_DIGITS, ONE, ZERO, Floats, precise
from ..arithmetic.double_double import DoubleDouble
from .sample import MAX_TERMS
from .spans import Span


class Axis(NamedTuple):
    """A working value is v·scale − centre, or ln(v/reference) on a logarithmic axis."""

    rms_bound: float  # a bound on the root mean square of the data's working values
    scale: float = 1.0  # a power of two
    centre: float = 0.0
    reference: float | None = None
    is_narrow: bool = False  # whether the logarithms differ so little that they need log1p

    @property
    def is_log(self) -> bool:
        return self.reference is not None

    def place(self, values: Floats) -> Floats:
        """Working values for the data that the axis was made for."""
        if self.reference is not None:
            if self.is_narrow:
                return np.log1p((values - self.reference) / self.reference)
            return np.log(values / self.reference)
        if self.scale != 1:
            values = values * self.scale
        return values - self.centre if self.centre else values

    def place_any(self, values: Floats) -> DoubleDouble:
        """Working values for new numbers, which may not centre exactly in one double."""
        if self.reference is not None and self.is_narrow:
            return _log_ratio(values, self.reference), None
        if self.centre:
            return double_double.two_sum(values * self.scale, -self.centre)
        return self.place(values), None

    def unscaled(self, values: Floats) -> Floats:
        """The user's values, from working values that have their centre added back."""
        return values / self.scale if self.reference is None else self.reference * np.exp(values)

    @property
    def unit(self) -> Decimal:
        """The variable (or its logarithm) is origin + unit × the working value."""
        return ONE if self.scale == 1 else Decimal(1 / self.scale)

    @property
    def origin(self) -> Decimal:
        if self.reference is not None:
            return _logarithm(self.reference)
        if not self.centre:
            return ZERO
        return Decimal(self.centre) if self.scale == 1 else _quotient(self.centre, self.scale)

    @property
    def shift(self) -> float:
        """How much smaller centring made each value. Its rounding error is still the original's."""
        return abs(self.centre) if self.reference is None else 1.0


def plain_axis(span: Span, *, may_shift: bool = True) -> Axis:
    """An axis that centres or scales the data only where that is both needed and exact."""
    scale = 1.0 if span.is_moderate else scale_to_one(max(-span.lowest, span.highest))
    lowest, highest = span.lowest * scale, span.highest * scale
    # Doubles within a factor of two of each other subtract exactly (Sterbenz's lemma).
    centre = (lowest + highest) / 2 if may_shift and span.is_far_from_zero else 0.0
    return Axis(min(span.rms, max(centre - lowest, highest - centre)), scale, centre)


def median_axis(values: Floats) -> Axis:
    """An axis for taking powers: centred on the median, and scaled so that each value is about 1.

    Its `rms_bound` bounds every value, and so its powers bound the values' powers.
    """
    lowest, highest = float(values.min()), float(values.max())
    scale = scale_to_one(highest / 2 - lowest / 2 or highest)
    some = np.sort(values[:: 1 + len(values) // 1000])
    centre = float(some[len(some) // 2]) * scale
    return Axis(max(centre - lowest * scale, highest * scale - centre), scale, centre)


def log_axis(lowest: float, highest: float) -> Axis:
    if highest < 2 * lowest:
        return Axis(math.log1p((highest - lowest) / lowest), reference=lowest, is_narrow=True)
    # Dividing by a power of two is exact, and log takes half the time of log1p.
    middle = math.ldexp(1.0, min(round((math.log2(lowest) + math.log2(highest)) / 2), 1023))
    return Axis(math.log(max(highest / middle, middle / lowest)), reference=middle)


def scale_to_one(size: float) -> float:
    """The power of two that brings a size to just under one."""
    return 2.0 ** -min(max(math.frexp(size)[1], -1020), 1020)


@precise
def _quotient(value: float, divisor: float) -> Decimal:
    return Decimal(value) / Decimal(divisor)


@functools.lru_cache(maxsize=MAX_TERMS + 1)  # a fit asks several times, and each is slow
def _logarithm(value: float) -> Decimal:
    """The logarithms that it is added to are doubles, so half the digits will do."""
    return Decimal(value).ln(HALF_DIGITS)


def _log_ratio(values: Floats, reference: float) -> Floats:
    """ln(v/reference), to full precision even for timestamps, whose logarithms barely differ."""
    step = values - reference
    return np.copysign(np.log1p(np.abs(step) / np.minimum(values, reference)), step)
