"""Weights that follow from the data, as "1/x^2" does for an error in proportion to x."""

from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import Floats


class Weighting(NamedTuple):
    variable: str  # "x" or "y"
    power: int

    @property
    def word(self) -> str:
        return f"1/{self.variable}" + "^2" * (self.power == 2)

    def values(self, x: Floats, y: Floats) -> Floats:
        return x[0] if self.variable == "x" else y

    def at(self, x: Floats, y: Floats) -> Floats:
        """NaN where it gives no positive, finite weight."""
        with np.errstate(all="ignore"):
            weights = 1 / self.values(x, y) ** self.power
        return np.where((weights > 0) & (weights < np.inf), weights, np.nan)


WEIGHTINGS = {w.word: w for w in (Weighting(name, power) for name in "xy" for power in (1, 2))}
