"""Native formulas that read the user's cells by the same rules as the core.

SLOPE on the cells themselves would silently skip numbers stored as text, and TRUE and FALSE.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cells.parsing.text import GAP_MARKERS, Kind
from ..cells.time.label_axis import LabelAxis
from ..cells.time.period_numbers import PeriodNumbers
from ..cells.time.stamps import StampAxis
from ..tables.selection import Selection, SourceRange


def text_literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _trimmed(text: str) -> str:
    """As TRIM does."""
    return re.sub(" +", " ", text).strip(" ")


def _number_literal(number: float) -> str:
    """Excel keeps only 15 digits of a literal, so a longer one goes in two parts."""
    short = f"{number:.15G}"
    return short if float(short) == number else f"{short}{number - float(short):+.15G}"


def _texts(source: SourceRange, *kinds: Kind) -> dict[int, str]:
    rows = np.flatnonzero(np.isin(source.cells.kinds(), kinds)).tolist()
    return {row: _trimmed(str(source.cells.cell(row, 0))) for row in rows}


@dataclass(frozen=True)
class SourceFormulas:
    """Expressions for the observation at each index."""

    selection: Selection
    periods: PeriodNumbers | None = None  # if x is to be counted in them

    @cached_property
    def _gap_markers(self) -> str:
        found = {
            text.lower()
            for source in self.selection.sources
            for text in _texts(source, Kind.GAP).values()
        }
        markers = dict.fromkeys([*GAP_MARKERS, *sorted(found)])
        return "{" + ",".join(map(text_literal, markers)) + "}"

    @cached_property
    def _stored_as_text(self) -> list[dict[int, str]]:
        return [
            _texts(source, Kind.NUMBER_TEXT, Kind.DATE_TEXT) for source in self.selection.sources
        ]

    @cached_property
    def _subtotals(self) -> set[int]:
        return set(self.selection.data.subtotals.tolist())

    @cached_property
    def _has_na(self) -> bool:
        return any((source.cells.kinds() == Kind.ERROR).any() for source in self.selection.sources)

    @property
    def fills_down(self) -> bool:
        has_labels = isinstance(self.selection.data.predictors[0].axis, LabelAxis)
        is_uneven = has_labels or self._subtotals or any(self._stored_as_text)
        return self.selection.y.area.width == 1 and not is_uneven

    def x_or_gap(self, index: int) -> str:
        """x, or "" where the row has no observation."""
        if index in self._subtotals:
            return '""'
        cells = [source.address(index) for source in self.selection.sources]
        is_gap = ",".join(f"TRIM({cell})={self._gap_markers}" for cell in cells)
        x = self._x(index)
        x = self.periods.formula(x) if self.periods and self.selection.x else x
        formula = f'IF(OR({is_gap}),"",{x})'
        if not self._has_na:
            return formula
        return f'IF(OR({",".join(f"ISNA({cell})" for cell in cells)}),"",{formula})'

    def _x(self, index: int) -> str:
        x, y, data = self.selection.x, self.selection.y, self.selection.data
        if x is None:
            count = "ROWS" if y.area.width == 1 else "COLUMNS"
            first = y.area._replace(bottom=y.area.top, right=y.area.left).address(fixed=True)
            skipped = f"-{above}" if (above := np.searchsorted(data.subtotals, index)) else ""
            return f"{count}({first}:{y.address(index)}){skipped}"
        cell, predictor = x.address(index), data.predictors[0]
        if levels := predictor.levels:
            base, other = (f"TRIM({cell})={text_literal(_trimmed(word))}" for word in levels)
            return f"IF({base},0,IF({other},1,NA()))"
        if isinstance(axis := predictor.axis, StampAxis):
            return axis.formula(self._number(0, index))
        if axis is None:
            return self._number(0, index)
        # No native function reads a period's label, so each row knows its own.
        label, period = x.cells.cell(index, 0), data.every_row.x[0, index]
        if np.isnan(period):
            return "NA()"
        if isinstance(label, str):
            test = f"TRIM({cell})={text_literal(_trimmed(label))}"
        else:
            test = f"{cell}={_number_literal(float(x.cells.numbers[index, 0]))}"
        return f"IF({test},{period:.0f},NA())"

    def y(self, index: int) -> str:
        return self._number(-1, index)

    def _number(self, which: int, index: int) -> str:
        source = self.selection.sources[which]
        cell, text = source.address(index), self._stored_as_text[which].get(index)
        if text is None:
            return f"{cell}+0"
        # Excel would read the text by the viewer's locale, in which 13.1 may be a date.
        number = _number_literal(float(source.cells.numbers[index, 0]))
        return f"IF(TRIM({cell})={text_literal(text)},{number},{cell}+0)"
