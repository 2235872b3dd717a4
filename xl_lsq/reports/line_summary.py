"""The panel beside a worked table: the line's figures, how a textbook gets them, and the chart."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..cells.addresses import Area
from ..cells.values import Cell, CellError, figure_cell
from ..core.arithmetic.decimals import precise
from ..core.errors import DIV0
from ..core.inference.statistics import statistic
from ..core.models.equations import ALL_DIGITS, anchor
from ..core.models.fit import Fit
from ..core.textbook.worked import WorkedColumns
from . import styles
from .layout import Entry, Formula, Style
from .source_formulas import text_literal
from .styles import digits_for, rounding_place
from .time_trend import Time

WIDTHS = (19.0, 17.0, 2.0, *[12.0] * 4)
_RESULTS_ROW, _CHART_ROW, _WORKING_ROW, HEIGHT = 2, 11, 28, 40
_SHOWN_DIGITS = {"b": 8, "sse": 7, "ssxy": 7, "ssyy": 7}


class Result(NamedTuple):
    key: str
    label: str
    textbook: str
    put_in: str  # the textbook formula, with {key} for each figure


_RESULTS = (
    Result(
        "b",
        "Slope",
        "b = [nΣxy − (Σx)(Σy)] / [nΣx² − (Σx)²]",
        "b = [{n}({Σxy}) − ({Σx})({Σy})] / [{n}({Σx²}) − ({Σx})²]",
    ),
    Result("a", "Intercept", "a = [Σy − bΣx] / n", "a = [{Σy} − ({b})({Σx})] / {n}"),
    Result("sse", "SSE", "SSE = Σ(y − ŷ)² = SSyy − b·SSxy", "SSE = {ssyy} − ({b})({ssxy})"),
    Result("r2", "R²", "R² = 1 − SSE / SSyy", "R² = 1 − {sse} / {ssyy}"),
)
_CENTRED_RESULTS = (
    Result("b", "Slope", "b = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)²", "b = {Σ(x−x̄)(y−ȳ)} / {Σ(x−x̄)²}"),
    Result("a", "Intercept", "a = ȳ − b·x̄", "a = {mean_y} − ({b})({mean_x})"),
    *_RESULTS[2:],
)
_WORKING_LABELS = {
    "n": "Points, n",
    "ssxy": "SSxy",
    "ssyy": "SSyy",
    "mean_x": "Mean of x",
    "mean_y": "Mean of y",
    "centre_y": "ŷ at the mean of x",
    "least_x": "Least x",
    "greatest_x": "Greatest x",
    "first_y": "ŷ at the least x",
    "last_y": "ŷ at the greatest x",
}


class LineSummary:
    def __init__(
        self,
        line: Fit,
        corner: tuple[int, int],
        table: Area,
        sums_row: int,
        worked: WorkedColumns,
        time: Time | None,
    ) -> None:
        """`table` is the worked table's body."""
        self.line, self._time = line, time
        self.results = _RESULTS if "xy" in worked.headings else _CENTRED_RESULTS
        sum_keys = ["Σ" + heading for heading in worked.headings]
        self.top, self.left = corner
        self.right = self.left + len(WIDTHS) - 1
        chart_top = self.top + _CHART_ROW + bool(time)  # below the trend in words
        self.chart_area = Area(chart_top, self.left, self.top + _WORKING_ROW - 2, self.right)
        rows = {
            result.key: self.top + _RESULTS_ROW + 2 * i for i, result in enumerate(self.results)
        }
        rows |= {key: self.top + _WORKING_ROW + 1 + i for i, key in enumerate(_WORKING_LABELS)}
        self._places = {key: (row, self.left + 1) for key, row in rows.items()} | {
            key: (sums_row, table.left + j) for j, key in enumerate(sum_keys)
        }
        self._formulas = self._figures(table)
        self.values = {key: formula.value for key, formula in self._formulas.items()}
        self.values.update(zip(sum_keys, map(figure_cell, map(Decimal, worked.sums)), strict=True))

    def area(self, first: str, last: str) -> Area:
        return Area(*self._places[first], *self._places[last])

    def address(self, key: str) -> str:
        return self.area(key, key).address(fixed=True)

    def fitted(self, x: str) -> str:
        """About the mean, since a + b·x cancels away most of its digits on dates."""
        return f"{self.address('centre_y')}+{self.address('b')}*({x}-{self.address('mean_x')})"

    @precise
    def _figures(self, table: Area) -> dict[str, Formula]:
        line, moments, at = self.line, self.line.moments, self.address
        x, y = (table._replace(left=j, right=j).address() for j in (table.left, table.left + 1))
        mean_x, ends = float(moments.mean_x), [line.sample.x.min(), line.sample.x.max()]
        centre_y, first_y, last_y = line.predict(np.array([[mean_x, *ends]]))

        def formula(text: str, value: Decimal | float) -> Formula:
            return Formula("=" + text, figure_cell(Decimal(value)))

        figures = {
            "b": formula(f"SLOPE({y},{x})", line.slopes[0]),
            "a": formula(f"INTERCEPT({y},{x})", line.intercept),
            "sse": formula(at("Σresidual²"), line.sse),
            "r2": formula(f"RSQ({y},{x})", statistic(line, "r2") if line.sst else 0),
            "n": formula(f"COUNT({x})", line.sample.n),
            "ssxy": formula(f"COVAR({x},{y})*{at('n')}", moments.ssxy),
            "ssyy": formula(f"DEVSQ({y})", moments.ssyy),
            "mean_x": formula(f"AVERAGE({x})", mean_x),
            "mean_y": formula(f"AVERAGE({y})", moments.mean_y),
            "centre_y": formula(f"AVERAGE({y})", centre_y),
            "least_x": formula(f"MIN({x})", ends[0]),
            "greatest_x": formula(f"MAX({x})", ends[1]),
            "first_y": formula(self.fitted(at("least_x")), first_y),
            "last_y": formula(self.fitted(at("greatest_x")), last_y),
        }
        if not line.sst:
            figures["r2"] = figures["r2"]._replace(value=CellError(DIV0))
        if abs(mean_x) > 100 * (ends[1] - ends[0]):
            # The mean of timestamps is rounded by enough to show in the residuals: allow for it.
            rounding = f"AVERAGE(IF(ISNUMBER({x}),{x}-{at('mean_x')}))"
            text = f"=AVERAGE({y})-{at('b')}*{rounding}"
            figures["centre_y"] = figures["centre_y"]._replace(text=text, is_array=True)
        return figures

    def _rounded(self, key: str, digits: int, scale: tuple[str, float] | None) -> tuple[str, str]:
        """A formula for a figure, and its text. It also keeps 5 digits of `scale`, if given."""
        cell, value = self.address(key), self.values[key]
        assert isinstance(value, float)
        sizes = [(digits, f"ABS({cell})", value), *([(5, *scale)] if scale else [])]
        places = ",".join(f"{n - 1}-INT(LOG10({size}+1E-99))" for n, size, _ in sizes)
        place = max(*(rounding_place(size, n) for n, _, size in sizes), 0)
        return f"ROUND({cell},MAX({places},0))", f"{round(value, place):.15G}"

    def filled_in(
        self,
        template: str,
        digits: int | None = None,
        scale: tuple[str, float] | None = None,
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

    @cached_property
    @precise
    def _cancelled(self) -> int:
        """How many more digits the working needs, where its differences cancel many."""
        line, moments = self.line, self.line.moments
        ratios = [moments.mean_x**2 * line.sample.n / moments.ssxx / 1000 if moments.ssxx else 0]
        ratios.append(moments.ssyy / line.sse / 100 if line.sse else 0)
        # Any more would show the spreadsheet's own rounding errors.
        return sum(max(ratios) >= 10**power for power in range(4))

    def widths(self) -> list[float]:
        """The last column stretches, so that the longest working stays inside the panel."""
        longest = max(len(str(self.filled_in(result.put_in).value)) for result in self.results)
        return [*WIDTHS[:-1], max(WIDTHS[-1], round(0.9 * longest) - sum(WIDTHS[3:-1]))]

    def _equation(self) -> Formula:
        """With the digits that give the fit back. Far from zero, x counts from its least value."""
        at, x, moments = self.address, self.line.sample.x[0], self.line.moments
        spread = f"SQRT({at('ssyy')}/{at('n')})", float((moments.ssyy / len(x)).sqrt())
        if anchor(x) or (self._time and self._time.is_serial):
            a = self.filled_in("ŷ = {first_y}", 6, spread)
            b = self.filled_in("{b}", 6)
            start = self.filled_in("(x − {least_x})", ALL_DIGITS)
            if isinstance(b.value, str):
                b = Formula(f"{b.text}&{start.text[1:]}", f"{b.value}{start.value}")
        else:
            reach = f"MAX(ABS({at('least_x')}),ABS({at('greatest_x')}))"
            a = self.filled_in("ŷ = {a}", 6, spread)
            b = self.filled_in(
                "{b}x", 6, (f"{spread[0]}/{reach}", spread[1] / float(np.abs(x).max()))
            )
        if not (isinstance(a.value, str) and isinstance(b.value, str)):
            return b if isinstance(a.value, str) else a
        text = f'=SUBSTITUTE(SUBSTITUTE({a.text[1:]}&" + "&{b.text[1:]},"+ -","− "),"− -","+ ")'
        return Formula(text, f"{a.value} + {b.value}".replace("+ -", "− ").replace("− -", "+ "))

    def trend(self) -> Formula:
        assert self._time
        text = self._time.formula(*map(self.address, ("least_x", "first_y", "b")))
        return Formula(text, self._time.trend(self.line))

    def _band(self, offset: int, content: Cell | Formula, style: Style) -> Iterator[Entry]:
        """Text across the whole panel. It spills over the empty cells, so nothing is merged."""
        yield Entry(self.top + offset, self.left, content, style)
        for column in range(self.left + 1, self.right + 1):
            yield Entry(self.top + offset, column, None, style)

    def _figure(self, key: str, style: Style) -> Entry:
        value = self.values[key]
        digits = digits_for(value if isinstance(value, float) else math.nan)
        if key.endswith("_x"):
            digits = digits_for(
                [
                    self.line.sample.x.min(),
                    self.line.sample.x.max(),
                    float(self.line.moments.mean_x),
                ]
            )
        return Entry(*self._places[key], self._formulas[key], digits.applied_to(style))

    def entries(self, title: str, notes: list[str]) -> Iterator[Entry]:
        yield from self._band(0, title, styles.TITLE)
        yield from self._band(1, self._equation(), styles.BANNER)
        for result in self.results:
            row, _ = self._places[result.key]
            yield Entry(row, self.left, result.label, styles.LABEL)
            yield self._figure(result.key, styles.FIGURE)
            yield Entry(row, self.left + 3, result.textbook, styles.NOTE)
            yield Entry(row + 1, self.left + 3, self.filled_in(result.put_in), styles.TEXT)
        if self._time:
            yield from self._band(_CHART_ROW - 1, self.trend(), styles.BANNER)
        if notes:
            yield Entry(self.chart_area.top - 1, self.left, " ".join(notes), styles.NOTE)
        yield from self._band(_WORKING_ROW, "Working figures", styles.BANNER)
        for key, label in _WORKING_LABELS.items():
            yield Entry(self._places[key][0], self.left, label, styles.NOTE)
            yield self._figure(key, styles.ASIDE)
