"""How Calc's painter spells a report."""

import re

from ..reports.plain import Dialect
from .wire import cell_for_calc

_SYNTAX = re.compile(r""""[^"]*"|('(?:[^']|'')*')!|(,)""")


def _formula(text: str) -> str:
    """In the API's syntax, which has semicolons, and a point after a sheet's name."""
    return _SYNTAX.sub(lambda m: f"${m[1]}." if m[1] else ";" if m[2] else m[0], text)


def _colour(hex_rgb: str) -> int:
    return int(hex_rgb[1:], 16)


CALC = Dialect(formula=_formula, value=cell_for_calc, colour=_colour, chart_text=str)
