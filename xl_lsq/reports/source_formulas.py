"""Native formulas that read the user's cells by the same rules as the core.

SLOPE on the cells themselves would silently skip numbers stored as text, and TRUE and FALSE.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cells.parsing.text import GAP_MARKERS, Kind
from ..tables.selection import Selection, Strip


def text_literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _trimmed(text: str) -> str:
    """As TRIM does."""
    return re.sub(" +", " ", text).strip(" ")


def _number_literal(number: float) -> str:
    """Excel keeps only 15 digits of a literal, so a longer one goes in two parts."""
    short = f"{number:.15G}"
    return short if float(short) == number else f"{short}{number - float(short):+.15G}"


def _texts(strip: Strip, *kinds: Kind) -> dict[int, str]:
    rows = np.flatnonzero(np.isin(strip.cells.kinds(), kinds)).tolist()
    return {row: _trimmed(str(strip.cells.cell(row, 0))) for row in rows}


@dataclass(frozen=True)
class SourceFormulas:
    """Expressions for the observation at each index."""

    selection: Selection

    @cached_property
    def _gap_markers(self) -> str:
        found = {
            text.lower()
            for strip in self.selection.strips
            for text in _texts(strip, Kind.GAP).values()
        }
        markers = dict.fromkeys([*GAP_MARKERS, *sorted(found)])
        return "{" + ",".join(map(text_literal, markers)) + "}"

    @cached_property
    def _stored_as_text(self) -> list[dict[int, str]]:
        return [_texts(strip, Kind.NUMBER_TEXT, Kind.DATE_TEXT) for strip in self.selection.strips]

    @property
    def fills_down(self) -> bool:
        return self.selection.y.area.width == 1 and not any(self._stored_as_text)

    def is_gap(self, index: int) -> str:
        tests = (
            f"TRIM({strip.address(index)})={self._gap_markers}" for strip in self.selection.strips
        )
        return f"OR({','.join(tests)})"

    def x(self, index: int) -> str:
        x, y = self.selection.x, self.selection.y
        if x is None:
            count = "ROWS" if y.area.width == 1 else "COLUMNS"
            first = y.area._replace(bottom=y.area.top, right=y.area.left).address(fixed=True)
            return f"{count}({first}:{y.address(index)})"
        if levels := self.selection.data.predictors[0].levels:
            base, other = (f"TRIM({x.address(index)})={text_literal(_trimmed(w))}" for w in levels)
            return f"IF({base},0,IF({other},1,NA()))"
        return x.stamp.formula(self._number(0, index)) if x.stamp else self._number(0, index)

    def y(self, index: int) -> str:
        return self._number(-1, index)

    def _number(self, which: int, index: int) -> str:
        strip = self.selection.strips[which]
        cell, text = strip.address(index), self._stored_as_text[which].get(index)
        if text is None:
            return f"{cell}+0"
        # Excel would read the text by the viewer's locale, in which 13.1 may be a date.
        number = _number_literal(float(strip.cells.numbers[index, 0]))
        return f"IF(TRIM({cell})={text_literal(text)},{number},{cell}+0)"
