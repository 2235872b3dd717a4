"""Times of day and durations, which cells hold as days, in hours, minutes and seconds."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .styles import is_elapsed, rounded, rounding_place

_SECONDS_A_DAY, _MOST_DECIMALS = 86_400, 3
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|\\.|general', re.IGNORECASE)


def shows(cell_format: str, codes: str) -> bool:
    """Whether a number format has any of these codes, such as d and y for a date."""
    return bool(re.search(f"[{codes}]", _LITERALS.sub("", cell_format), re.IGNORECASE))


def is_a_clock_format(cell_format: str) -> bool:
    return is_elapsed(cell_format) or (shows(cell_format, "hs") and not shows(cell_format, "dy"))


class Clock(NamedTuple):
    decimals: int  # of a second

    @classmethod
    def for_each(cls, days: ArrayLike) -> "Clock":
        """With enough decimals for two digits of the smallest."""
        sizes = np.abs(np.asarray(days, float)) * _SECONDS_A_DAY
        sizes = sizes[(sizes > 10.0**-_MOST_DECIMALS) & np.isfinite(sizes)]
        place = rounding_place(float(sizes.min(initial=10)), 2)
        is_whole = np.allclose(sizes, sizes.round(), 0, 10.0**-_MOST_DECIMALS / 2)
        return cls(0 if is_whole else min(place, _MOST_DECIMALS))

    @property
    def number_format(self) -> str:
        return "[h]:mm:ss" + ("." + "0" * self.decimals).rstrip(".")

    def text(self, value: float) -> str:
        total = rounded(value * _SECONDS_A_DAY, self.decimals)
        minutes, seconds = divmod(abs(total), 60)
        width = 2 + self.decimals + (self.decimals > 0)
        hours = f"{'-' * (total < 0)}{minutes // 60:.0f}"
        return f"{hours}:{minutes % 60:02.0f}:{seconds:0{width}.{self.decimals}f}"
