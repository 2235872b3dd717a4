"""The look of every report, and number formats that suit the figures in them."""

import math
import re
from dataclasses import replace
from decimal import ROUND_HALF_UP
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.arithmetic.decimals import precise
from ..core.models.equations import held
from .layout import Style

NAVY, ORANGE, _GREY, _PALE = "#1F3864", "#D9730D", "#595959", "#E9EEF7"
PALE_ORANGE, SILVER, GRIDLINE = "#F2BE8A", "#A6A6A6", "#E3E3E3"
ZERO_WIDTH_SPACE = "\u200b"
_TEN_MINUTES = 10 / 1440
_MOST_CHARACTERS = 18

PLAIN = Style()
INPUT = Style(colour="#0000FF")  # by analysts' custom, typed figures are blue
HEADING = Style(bold=True, colour="#FFFFFF", fill=NAVY)
TITLE = replace(HEADING, align="left")
TOTAL = Style(bold=True, fill=_PALE, rule_above=True)
BANNER = Style(align="left", bold=True, colour=NAVY, fill=_PALE)
LABEL = Style(align="left", bold=True)
FIGURE = Style(bold=True)
TEXT = Style(align="left")
NOTE = Style(align="left", colour=_GREY)
ASIDE = Style(colour=_GREY)


class Digits(NamedTuple):
    """How to show some figures."""

    decimals: int | None  # None for scientific notation
    grouped: bool = False
    rounds: bool = False  # whether some figure has more decimals than are shown

    @property
    def number_format(self) -> str:
        if self.decimals is None:
            return "0.00000E+00"
        if not (self.decimals or self.grouped or self.rounds):
            return "General"  # so that a fraction typed in later is not hidden
        return ("#,##0" if self.grouped else "0") + ("." + "0" * self.decimals).rstrip(".")

    def text(self, value: float) -> str:
        if self.decimals is None:
            return f"{rounded(value, rounding_place(value, 6)):.5E}"
        # Only a near tie can round otherwise in a sheet, and a table may have millions of figures.
        if abs((units := abs(value) * 10**self.decimals) % 1 - 0.5) < 1e-14 * units:
            value = rounded(value, self.decimals)
        return f"{value:{',' if self.grouped else ''}.{self.decimals}f}"

    def width(self, values: ArrayLike) -> int:
        """The characters that the longest of these figures takes."""
        return len(self.text(-float(np.nanmax(np.abs(values), initial=0))))

    def applied_to(self, style: Style) -> Style:
        return replace(style, number_format=self.number_format)


def digits_for(values: ArrayLike, significant: int = 6) -> Digits:
    """The fewest decimals that show the values whole, or to so many digits of their spread."""
    finite = np.asarray(values, dtype=float).ravel()
    finite = finite[np.isfinite(finite)]
    largest = float(np.abs(finite).max(initial=0))
    if largest and not 1e-5 <= largest < 1e13:
        return Digits(None)
    spread = min(float(np.ptp(finite)), largest) if largest else 0
    most = min(rounding_place(spread or largest, significant), rounding_place(largest, 13))
    most = max(most, 0)
    slack = 1e-14 * np.abs(finite)

    def is_whole(decimals: int) -> bool:
        return bool((np.abs(finite.round(decimals) - finite) <= slack).all())

    decimals = next(filter(is_whole, range(most + 1))) if is_whole(most) else None
    return Digits(most if decimals is None else decimals, largest >= 10_000, decimals is None)


def digits_for_each(values: ArrayLike, significant: int = 6) -> Digits:
    """As `digits_for`, with any more decimals that the smallest value needs to show two digits."""
    digits, figures = digits_for(values, significant), np.asarray(values, dtype=float)
    if digits.decimals is None or not digits.rounds:
        return digits
    sizes = np.sort(np.abs(figures[np.isfinite(figures)]))
    sizes = sizes[sizes > 1e-14 * sizes[-1]]  # the rest are rounding errors
    # Unless the values span decades, the few nearest zero are there by chance.
    spans_decades = sizes[len(sizes) // 2] < sizes[-1] / 20
    smallest = float(sizes[0 if spans_decades else len(sizes) // 10])
    finer = digits._replace(decimals=max(digits.decimals, rounding_place(smallest, 2)))
    return finer if finer.width(sizes) <= _MOST_CHARACTERS else Digits(None)


def rounding_place(value: float, significant: int) -> int:
    """The number of decimals at which ROUND keeps so many significant digits."""
    return (
        significant - 1 - (math.floor(math.log10(abs(value))) if 0 < abs(value) < math.inf else 0)
    )


@precise
def rounded(value: float, place: int) -> float:
    """As ROUND and a number format do it: to 15 digits, and then with halves away from zero."""
    if not math.isfinite(value):
        return value
    return float(held(value).scaleb(place).to_integral_value(ROUND_HALF_UP).scaleb(-place))


def is_elapsed(cell_format: str) -> bool:
    """Whether it shows a duration, as [h]:mm does."""
    return bool(re.search(r"\[(h+|m+|s+)]", cell_format, re.IGNORECASE))


def axis_format(values: ArrayLike, cell_format: str = "General") -> str:
    """A format short enough for a chart's axis."""
    spread, largest = float(np.ptp(values)), float(np.abs(values).max())
    if "h:mm" in (code := cell_format.lower()) or "h]:mm" in code:
        seconds = ":ss" * (spread < _TEN_MINUTES)
        if is_elapsed(code) or spread < 1:
            return ("[h]:mm" if is_elapsed(code) else "hh:mm") + seconds
        return "d mmm hh:mm" if spread < 7 else "yyyy-mm-dd"
    return (
        "#,##0"
        if cell_format == "General" and spread > 100 and 1e4 < largest < 1e13
        else cell_format
    )
