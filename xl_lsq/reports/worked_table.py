"""The worked table: x, y, xy, x² and residual² beside the user's data, as live native formulas."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..cells.addresses import LAST_COLUMN, LAST_ROW, Area, column_letters
from ..cells.findings import time_readings
from ..cells.parsing.text import Kind
from ..cells.time.period_numbers import PeriodNumbers
from ..cells.time.wraps import wraps
from ..cells.values import Cell, number_grid
from ..core.arithmetic.decimals import Floats
from ..core.errors import NUM, VALUE, LsqError, counted, quoted
from ..core.textbook.worked import worked_columns, worked_fit
from ..tables.selection import Selection
from . import axes, styles
from .curve_panels import ExpPanel, PowerPanel, QuadraticPanel
from .layout import Axis, Chart, Column, Entry, Formula, Report, Series, Style
from .line_panels import CentredPanel, LinePanel
from .panel import WIDTHS, Panel, sum_label
from .source_formulas import SourceFormulas
from .styles import axis_format, digits_for, digits_for_each
from .time_trend import time_in, time_in_periods

_SIGNIFICANT_DIGITS = {"x": 6, "y": 6, "ŷ": 5, "x−x̄": 5, "y−ȳ": 5, "residual": 4, "residual²": 4}
# {x} and {y} are the row's own cells, and {fitted} is the line at that x.
_FORMULAS = {
    "xy": "{x}*{y}",
    "x²": "{x}*{x}",
    "y²": "{y}*{y}",
    "ŷ": "{fitted}",
    "residual": "{y}-({fitted})",
    "residual²": "({y}-({fitted}))^2",
    "x−x̄": "{x}-{mean_x}",
    "y−ȳ": "{y}-{mean_y}",
    "(x−x̄)(y−ȳ)": "({x}-{mean_x})*({y}-{mean_y})",
    "(x−x̄)²": "({x}-{mean_x})^2",
    "x²y": "{x}^2*{y}",
    "x³": "{x}^3",
    "x⁴": "{x}^4",
    "ln x": "LN({x})",
    "ln y": "LN({y})",
    "x·ln y": "{x}*LN({y})",
    "ln x·ln y": "LN({x})*LN({y})",
    "(ln x)²": "LN({x})^2",
}
_PANELS: dict[str, type[Panel]] = {
    "centred": CentredPanel,
    "quadratic": QuadraticPanel,
    "exp": ExpPanel,
    "power": PowerPanel,
}


class WorkedTable:
    """The figures for a selection, ready to be laid out at any column."""

    def __init__(
        self, selection: Selection, form: str = "basic", *, sums_above: bool = False
    ) -> None:
        sample = selection.data.sample
        if len(selection.xs) > 1:
            raise LsqError(VALUE, "The worked table takes one x column.")
        if len(sample.x) > 1:
            name = quoted(selection.data.predictors[0].name)
            groups = counted(len(sample.x) + 1, "group")
            raise LsqError(VALUE, f"A line needs numbers or two groups, and {name} has {groups}.")
        self._periods = PeriodNumbers.of(selection.data) if form == "periods" else None
        if self._periods:
            selection, sample = replace(selection, data=self._periods.data), self._periods.sample
        self.selection, self._panel_type = selection, _PANELS.get(form, LinePanel)
        self.fit = worked_fit(sample, form)
        self.worked = worked_columns(self.fit, form)
        self.digits = [
            (digits_for if heading.startswith("residual") else digits_for_each)(
                column, _SIGNIFICANT_DIGITS.get(heading, 7)
            )
            for heading, column, _ in zip(*self.worked, strict=True)
        ]
        self.time = time_in_periods(self._periods) if self._periods else time_in(selection)
        self._has_date_axis = bool(
            self.time and self.time.is_serial and axes.fits_a_date_axis(self.time.x)
        )
        # How many columns from the table's left the panel and the chart's data start.
        self._panel_offset = len(self.digits) + 1
        self._chart_data_offset = self._panel_offset + len(WIDTHS) + 1
        # A chart counts x as 1, 2, 3… if any x is text, and plots a text y at zero.
        sources = (selection.x, selection.y)
        is_as_it_stands = not (
            self._periods or selection.data.predictors[0].axis or len(selection.data.subtotals)
        )
        self.needs_chart_data = self._has_date_axis or not (
            is_as_it_stands and all(s and (s.cells.kinds() == Kind.NUMBER).all() for s in sources)
        )
        # The series of a date axis share their x, so there the line needs a point for each row.
        self._chart_headings = ("Chart x", "Chart y", "Chart ŷ")[: 2 + self._has_date_axis]
        self.width = self._chart_data_offset + (
            len(self._chart_headings) if self.needs_chart_data else -1
        )

        source = selection.y.area
        self._first_row = source.top if source.width == 1 else source.top + 1
        self._last_row = self._first_row + selection.data.every_row.n - 1
        # Data that starts in row 1 leaves no room for headings; the sums' labels then serve.
        self._heading_row = selection.header_row or self._first_row - 1
        self._sums_row = self._heading_row - 1 if sums_above else self._last_row + 1
        self._labels_row = self._sums_row + (-1 if sums_above else 1)
        self.top = max(self._heading_row, 1)
        self.bottom = max(self._last_row + 2, self.top + self._panel_type.height() - 1)

    @property
    def title(self) -> str:
        sample = self.fit.sample
        x_name = sample.names[0] if self.selection.x else "1, 2, 3…"
        return f"Least-squares {self._panel_type.noun} of {sample.y_name} on {x_name}"

    def panel(self, left: int) -> Panel:
        body = Area(self._first_row, left, self._last_row, left + len(self.digits) - 1)
        corner = self.top, left + self._panel_offset
        return self._panel_type(self.fit, corner, body, self._sums_row, self.worked, self.time)

    def report(self, left: int) -> Report:
        area = Area(self.top, left, self.bottom, left + self.width - 1)
        if area.bottom > LAST_ROW or area.right > LAST_COLUMN:
            raise LsqError(NUM, "The sheet has no room for the table beside this data.")
        panel, x_format = (
            self.panel(left),
            "General" if self._periods else self.selection.x_format(),
        )
        if self.time and self.time.is_serial and x_format == "General":
            x_format = "yyyy-mm-dd"
        columns = self._columns(left, panel)
        entries = [
            *self._frame(columns),
            *panel.entries(self.title, [*self._notes(), *self.period_notes()]),
        ]
        if not self._has_date_axis:
            entries += panel.plotted_entries()
        widths = [*self._widths(), 2.0, *panel.widths()]
        points = [source.area for source in self.selection.sources]
        if self.needs_chart_data:
            chart_data = self._chart_data(left, panel, x_format)
            points = [column.area for column in chart_data]
            columns += chart_data
            entries += self._headings(chart_data, self._chart_headings, styles.ASIDE)
            widths += [2.0, max(widths[0], len(x_format) + 2), *[widths[1]] * len(chart_data[1:])]
        chart = self._chart(panel, points, x_format)
        return Report(area, entries, columns, dict(enumerate(widths, start=left)), [chart])

    def _notes(self) -> list[str]:
        data = self.selection.data
        subtotals = [f"Left out {counted(len(data.subtotals), 'subtotal')}."]
        return [
            *self.selection.notes,
            *subtotals[: len(data.subtotals)],
            *time_readings(data),
            *wraps(data, data.sample.kept),
        ]

    def _first_period(self) -> str | None:
        """What x = 1 stands for, where the table numbers the periods of a column of time."""
        if not (self._periods and self.selection.x):
            return None
        series = self._periods.series
        return series.in_words(series.sample.x[0, 0])

    def period_notes(self) -> list[str]:
        return [f"x = 1 is {first}."] if (first := self._first_period()) else []

    def _x_title(self) -> str:
        if self.time and (first := self._first_period()):
            return f"{self.time.unit.capitalize()} number (1 is {first})"
        return self.fit.sample.names[0]

    def _column_area(self, column: int) -> Area:
        return Area(self._first_row, column, self._last_row, column)

    def _cells_of(self, column: int) -> Callable[[int], str]:
        letters, top = column_letters(column), self._first_row
        return lambda index: f"{letters}{top + index}"

    def _row_for_row(self, values: Floats, in_gaps: Cell) -> list[Cell]:
        cells, kept = number_grid(values[None])[0], self.fit.sample.kept
        if kept is None:
            return cells
        spread = np.full(self.selection.data.every_row.n, in_gaps, dtype=object)
        spread[kept] = cells
        return list(spread)

    def _columns(self, left: int, panel: Panel) -> list[Column]:
        source = SourceFormulas(self.selection, self._periods)
        x, y = self._cells_of(left), self._cells_of(left + 1)
        means = {"mean_x", "mean_y"} & panel.working_labels.keys()
        parts = {name: panel.address(name) for name in means}
        parts |= {"fitted": panel.fitted("{0}"), "x": "{0}", "y": "{1}"}

        def derived(heading: str) -> Callable[[int], str]:
            template = '=IF({0}="","",' + _FORMULAS[heading].format_map(parts) + ")"
            return lambda i: template.format(x(i), y(i))

        formulas: list[Callable[[int], str]] = [
            lambda i: f"={source.x_or_gap(i)}",
            lambda i: f'=IF({x(i)}="","",{source.y(i)})',
            *map(derived, self.worked.headings[2:]),
        ]
        return [
            Column(
                self._column_area(left + j),
                formula,
                self._row_for_row(self.worked.columns[j], ""),
                self.digits[j].applied_to(styles.PLAIN),
                fills_down=j > 1 or source.fills_down,
            )
            for j, formula in enumerate(formulas)
        ]

    def _headings(
        self, columns: list[Column], names: tuple[str, ...], style: Style
    ) -> Iterator[Entry]:
        if self._heading_row:
            for column, name in zip(columns, names, strict=True):
                yield Entry(self._heading_row, column.area.left, name, style)

    def _frame(self, columns: list[Column]) -> Iterator[Entry]:
        """The headings, and the sums with their labels."""
        yield from self._headings(columns, self.worked.headings, styles.HEADING)
        sums = number_grid(np.array([self.worked.sums]))[0]
        for column, heading, total in zip(columns, self.worked.headings, sums, strict=True):
            style = replace(styles.TOTAL, number_format=column.style.number_format)
            formula = Formula(f"=SUM({column.area.address()})", total)
            yield Entry(self._sums_row, column.area.left, formula, style)
            yield Entry(self._labels_row, column.area.left, sum_label(heading), styles.ASIDE)

    def _widths(self) -> Iterator[float]:
        for digits, heading, column, total in zip(self.digits, *self.worked, strict=True):
            yield max(digits.width(np.append(column, total)) + 2.0, len(heading) + 2.0, 11.0)

    def _chart_data(self, left: int, panel: Panel, x_format: str) -> list[Column]:
        """x and y again, with each gap drawn on top of the leftmost point."""
        x, y = (self._column_area(left + j).address(fixed=True) for j in (0, 1))
        least_x = panel.address("least_x")
        stand_ins = (least_x, f"INDEX({y},MATCH({least_x},{x},0))")
        leftmost = int(np.argmin(self.worked.columns[0]))

        def column(j: int) -> Column:
            cell, values = self._cells_of(left + j), self.worked.columns[j]
            return Column(
                self._column_area(left + self._chart_data_offset + j),
                lambda i: f'=IF({cell(i)}="",{stand_ins[j]},{cell(i)})',
                self._row_for_row(values, float(values[leftmost])),
                self.digits[j].applied_to(styles.ASIDE),
            )

        # The chart's axis takes its format from these cells, so dates stay dates.
        columns = [
            column(0)._replace(style=replace(styles.ASIDE, number_format=x_format)),
            column(1),
        ]
        if self._has_date_axis:
            chart_x = self._cells_of(columns[0].area.left)
            fitted = self.fit.predict(self.fit.sample.x)
            columns.append(
                Column(
                    self._column_area(columns[1].area.left + 1),
                    lambda i: "=" + panel.fitted(chart_x(i)),
                    self._row_for_row(fitted, float(fitted[leftmost])),
                    columns[1].style,
                )
            )
        return columns

    def _chart(self, panel: Panel, points: list[Area], x_format: str) -> Chart:
        sample = self.fit.sample
        line, fitted = panel.plotted(), f"Fitted {panel.noun}"
        x = axes.live_axis(self._x_title(), sample.x[0], x_format)
        if self._has_date_axis:
            line, x = (points[0], points[2]), axes.date_axis(x.title, sample.x[0], is_live=True)
        elif self.time and not (self.time.is_serial or self.time.is_clock):
            x = axes.count_axis(x.title, self.time)
        series = [
            Series("Data", points[0], points[1], styles.NAVY),
            Series(fitted, *line, styles.ORANGE, is_line=True),
        ]
        y = Axis(sample.y_name, axis_format(sample.y))
        if panel.is_log_log and x.is_numeric and axes.spans_decades(sample.x[0]):
            x, y = Axis(x.title, scale="log"), Axis(y.title, scale="log")
        return Chart(panel.chart_area, f"Data and {fitted.lower()}", x, y, series)
