"""The panel beside a worked table: the fit's figures, how a textbook gets them, and the chart."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import ClassVar, NamedTuple

import numpy as np

from ..cells.addresses import Area
from ..cells.values import Cell, CellError, figure_cell
from ..core.arithmetic.decimals import precise
from ..core.errors import DIV0
from ..core.inference.statistics import statistic
from ..core.models.fit import Fit
from ..core.textbook.worked import WorkedColumns
from . import styles
from .layout import Entry, Formula, Style
from .source_formulas import text_literal
from .styles import digits_for, rounded, rounding_place
from .time_trend import Time

WIDTHS = (19.0, 17.0, 2.0, *[12.0] * 4)
_RESULTS_ROW, _CHART_HEIGHT = 2, 17
_SHOWN_DIGITS = {"b": 8, "c": 8, "log_a": 8, "sse": 7, "ssxy": 7, "ssyy": 7}
Scale = tuple[str, float]  # a formula, and its value


class Result(NamedTuple):
    key: str  # "" for a step that has no figure of its own
    label: str
    textbook: str
    put_in: str  # the textbook formula, with {key} for each figure


R2 = Result("r2", "R²", "R² = 1 − SSE / SSyy", "R² = 1 − {sse} / {ssyy}")
END_LABELS = {"least_x": "Least x", "greatest_x": "Greatest x", "first_y": "ŷ at the least x"}


def sum_label(heading: str) -> str:
    return f"Σ({heading})" if heading in ("x−x̄", "y−ȳ") or "·" in heading else "Σ" + heading


def live(text: str, value: Decimal | float, *, is_array: bool = False) -> Formula:
    return Formula("=" + text, figure_cell(Decimal(value)), is_array)


class Panel(ABC):
    """Each figure has a key. A column's sum is Σ and its heading."""

    noun: ClassVar[str]
    results: ClassVar[Sequence[Result]]
    working_labels: ClassVar[Mapping[str, str]]
    is_log_log: ClassVar[bool] = False  # whether the fit is straight on such axes

    def __init__(
        self,
        fit: Fit,
        corner: tuple[int, int],
        table: Area,
        sums_row: int,
        worked: WorkedColumns,
        time: Time | None,
    ) -> None:
        """`table` is the worked table's body."""
        self.fit, self._time = fit, time
        self.top, self.left = corner
        self.right = self.left + len(WIDTHS) - 1
        self._working_row = self.top + self._rows_above_the_working()
        chart_top = self._working_row - _CHART_HEIGHT + self.has_trend
        self.chart_area = Area(chart_top, self.left, self._working_row - 2, self.right)
        rows = {result.key: row for row, result in self._result_rows()}
        rows |= {key: row for row, key in enumerate(self.working_labels, self._working_row + 1)}
        sum_keys = ["Σ" + heading for heading in worked.headings]
        self._places = {key: (row, self.left + 1) for key, row in rows.items()} | {
            key: (sums_row, table.left + j) for j, key in enumerate(sum_keys)
        }
        self._columns = {
            heading: table._replace(left=j, right=j).address()
            for j, heading in enumerate(worked.headings, table.left)
        }
        with np.errstate(all="ignore"):
            self._formulas = self._figures()
        self.values = {key: formula.value for key, formula in self._formulas.items()}
        self.values.update(zip(sum_keys, map(figure_cell, map(Decimal, worked.sums)), strict=True))

    @abstractmethod
    def fitted(self, x: str) -> str:
        """A formula for ŷ."""

    @abstractmethod
    def equation(self) -> Formula:
        """With the digits that give the fit back. Far from zero, x counts from its least value."""

    @abstractmethod
    def plotted(self) -> tuple[Area, Area]:
        """The x and y of the points that draw the fit."""

    def plotted_entries(self) -> Iterator[Entry]:
        """Those points, unless they are among the working figures."""
        return iter(())

    @property
    def has_trend(self) -> bool:
        return False

    def trend(self) -> Formula:
        """In words, for a panel that has one."""
        raise NotImplementedError

    @classmethod
    def _rows_above_the_working(cls) -> int:
        return _RESULTS_ROW + 2 * len(cls.results) + 1 + _CHART_HEIGHT

    @classmethod
    def _working_height(cls) -> int:
        return len(cls.working_labels)

    @classmethod
    def height(cls) -> int:
        return cls._rows_above_the_working() + cls._working_height() + 2

    def _result_rows(self) -> Iterator[tuple[int, Result]]:
        return ((self.top + _RESULTS_ROW + 2 * i, result) for i, result in enumerate(self.results))

    def area(self, first: str, last: str) -> Area:
        return Area(*self._places[first], *self._places[last])

    def address(self, key: str) -> str:
        return self.area(key, key).address(fixed=True)

    @precise
    def _figures(self) -> dict[str, Formula]:
        """Those that every fit has."""
        fit, at, x, y = self.fit, self.address, self._columns["x"], self._columns["y"]
        least = fit.sample.x.min(keepdims=True)
        r2 = figure_cell(statistic(fit, "r2")) if fit.sst else CellError(DIV0)
        return {
            "sse": live(at("Σresidual²"), fit.sse),
            "r2": Formula(f"=1-{at('sse')}/{at('ssyy')}", r2),
            "n": live(f"COUNT({x})", fit.sample.n),
            "ssyy": live(f"DEVSQ({y})", fit.moments.ssyy),
            "least_x": live(f"MIN({x})", least.item()),
            "greatest_x": live(f"MAX({x})", fit.sample.x.max()),
            "first_y": live(self.fitted(at("least_x")), fit.predict(least)[0]),
        }

    def _rounded(self, key: str, digits: int, scale: Scale | None) -> tuple[str, str]:
        """A formula for a figure, and its text. It also keeps 5 digits of `scale`, if given."""
        cell, value = self.address(key), self.values[key]
        assert isinstance(value, float)
        sizes = [(digits, f"ABS({cell})", value), *([(5, *scale)] if scale else [])]
        places = ",".join(f"{n - 1}-INT(LOG10({size}+1E-99))" for n, size, _ in sizes)
        # Whole digits are kept, except the last of a huge figure that is not a column's sum.
        least = 0 if key[0] == "Σ" else min(rounding_place(value, 12), 0)
        place = max(*(rounding_place(size, n) for n, _, size in sizes), least)
        return f"ROUND({cell},MAX({places},{least}))", f"{rounded(value, place):.15G}"

    def filled_in(
        self, template: str, digits: int | None = None, scale: Scale | None = None
    ) -> Formula:
        """Live text, with the figure that each {key} stands for."""
        pieces = []
        for index, part in enumerate(re.split(r"\{(.+?)\}", template)):
            if index % 2 == 0:
                pieces.append((text_literal(part), part))
            elif not isinstance(value := self.values[part], float):
                return Formula("=" + self.address(part), value)
            else:
                wanted = digits or _SHOWN_DIGITS.get(part, 10) + self._cancelled
                pieces.append(self._rounded(part, wanted, scale))
        text = "&".join(formula for formula, shown in pieces if shown)
        return Formula("=" + text, "".join(shown for _, shown in pieces))

    @property
    def _cancelled(self) -> int:
        """How many more digits the working needs, where its differences cancel many."""
        return 0

    @precise
    def _spread(self) -> Scale:
        """The standard deviation of y."""
        value = (self.fit.moments.ssyy / self.fit.sample.n).sqrt()
        return f"SQRT({self.address('ssyy')}/{self.address('n')})", float(value)

    def _reach(self) -> Scale:
        """The greatest size of x."""
        ends = (f"ABS({self.address(end)})" for end in ("least_x", "greatest_x"))
        return f"MAX({','.join(ends)})", float(np.abs(self.fit.sample.x).max())

    def widths(self) -> list[float]:
        """The last column stretches, so that the longest working stays inside the panel."""
        texts = (t for r in self.results for t in (r.textbook, self.filled_in(r.put_in).value))
        longest = max(len(str(text)) for text in texts)
        return [*WIDTHS[:-1], max(WIDTHS[-1], round(0.9 * longest) - sum(WIDTHS[3:-1]))]

    def _band(self, row: int, content: Cell | Formula, style: Style) -> Iterator[Entry]:
        """Text across the whole panel. It spills over the empty cells, so nothing is merged."""
        yield Entry(row, self.left, content, style)
        for column in range(self.left + 1, self.right + 1):
            yield Entry(row, column, None, style)

    def _figure(self, key: str, style: Style) -> Entry:
        value, x = self.values[key], self.fit.sample.x
        digits = digits_for(value if isinstance(value, float) else math.nan)
        if key.endswith("_x"):
            digits = digits_for([x.min(), x.max(), float(self.fit.moments.mean_x)])
        return Entry(*self._places[key], self._formulas[key], digits.applied_to(style))

    def entries(self, title: str, notes: list[str]) -> Iterator[Entry]:
        yield from self._band(self.top, title, styles.TITLE)
        yield from self._band(self.top + 1, self.equation(), styles.BANNER)
        for row, result in self._result_rows():
            if result.label:
                yield Entry(row, self.left, result.label, styles.LABEL)
            if result.key:
                yield self._figure(result.key, styles.FIGURE)
            yield Entry(row, self.left + 3, result.textbook, styles.NOTE)
            yield Entry(row + 1, self.left + 3, self.filled_in(result.put_in), styles.TEXT)
        if self.has_trend:
            yield from self._band(self.chart_area.top - 2, self.trend(), styles.BANNER)
        if notes:
            yield Entry(self.chart_area.top - 1, self.left, " ".join(notes), styles.NOTE)
        yield from self._band(self._working_row, "Working figures", styles.BANNER)
        for key, label in self.working_labels.items():
            yield Entry(self._places[key][0], self.left, label, styles.NOTE)
            yield self._figure(key, styles.ASIDE)


def joined(*parts: Formula) -> Formula:
    """Pieces of live text as one, with each negative figure's sign taken into the sum."""
    if failed := [part for part in parts if not isinstance(part.value, str)]:
        return failed[0]
    text = "&".join(part.text[1:] for part in parts)
    shown = "".join(str(part.value) for part in parts).replace("+ -", "− ").replace("− -", "+ ")
    return Formula(f'=SUBSTITUTE(SUBSTITUTE({text},"+ -","− "),"− -","+ ")', shown)


@precise
def cancelled_digits(line: Fit) -> int:
    """How many the textbook's formulas for a line lose, beyond the usual few."""
    moments = line.moments
    ratios = [moments.mean_x**2 * line.sample.n / moments.ssxx / 1000 if moments.ssxx else 0]
    ratios.append(moments.ssyy / line.sse / 100 if line.sse else 0)
    # Any more would show the spreadsheet's own rounding errors.
    return sum(max(ratios) >= 10**power for power in range(4))
