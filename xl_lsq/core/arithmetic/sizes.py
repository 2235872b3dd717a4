"""The size of an array's values."""

import numpy as np

from .decimals import Floats


def unit_of(values: Floats) -> float:
    """A power of two near the largest value, which scales without rounding."""
    return float(np.ldexp(0.5, np.frexp(np.abs(values).max())[1]))


def median(values: Floats) -> float:
    """np.median takes ten times as long on a short series."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
