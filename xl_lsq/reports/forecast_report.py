"""The Forecast sheet: the chart, the forecasts, their backtest and the seasonal indices."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cells.addresses import Area
from ..cells.findings import dropped_rows
from ..cells.python_values import as_block
from ..cells.time.axis import DATES
from ..cells.time.series import TimeSeries
from ..cells.values import CellError, Grid
from ..core.arithmetic.decimals import Floats
from ..core.errors import NUM, LsqError, counted
from ..core.models.names import tidied
from ..core.series import calendar
from ..core.series.forecasting.decomposition import next_indices
from ..core.series.forecasting.methods import AUTO, Method
from ..functions.forecasts import HORIZON, backtest_table, read_method
from ..functions.outlook import Outlook
from ..tables.selection import Selection
from . import styles
from .clock import Clock, is_a_clock_format
from .forecast_chart import ForecastChart
from .layout import Column, Report, Style
from .report_tables import table_cells
from .report_text import Line, band, entries_of, wrapped
from .styles import Digits, digits_for
from .time_trend import time_in

_HORIZONS = {"business day": 20, "day": 28, "week": 13, "quarter": 8, "half-year": 4, "year": 5}
_USUAL_HORIZON, _MOST_INDICES = 12, 60
_WIDTH, _RIGHT, _CHART_ROWS = 9, 6, 18


class Request(NamedTuple):
    method: Method
    horizon: int | None

    @classmethod
    def parse(cls, horizon: str, model: str, season: str) -> "Request":
        """Each as typed, or "auto"."""
        periods, length = (None if tidied(text) == AUTO else text for text in (horizon, season))
        method = read_method(model, length)
        return cls(method, None if periods is None else HORIZON.read(as_block(periods)))


class Section(NamedTuple):
    table: Grid  # with its header
    note: str


class _ClockSeries(TimeSeries):
    """Its x is times of day or durations, which have no date."""

    def in_words(self, x: float) -> str:
        return Clock.for_each(np.diff(self.sample.x[0, :2])).text(x)


class ForecastReport(NamedTuple):
    title: str
    notes: list[str]
    outlook: Outlook
    headings: list[str]
    sections: list[Section]
    x_format: str
    y_format: str

    @classmethod
    def of(cls, selection: Selection, request: Request, source: str) -> "ForecastReport":
        method, horizon = request
        series = selection.data.series(is_strict=method.is_strict)
        if (time := time_in(selection)) and time.is_clock:
            series = _ClockSeries(series.sample, series.axis, series.is_strict)
        outlook = Outlook.of(series, method, horizon or _usual_horizon(series))
        name = selection.data.predictors[0].name
        edges = (f"{edge} {method.level:.0%}" for edge in ("Lower", "Upper"))
        return cls(
            title=f"Forecast of {series.sample.y_name}, from {source}",
            notes=[*outlook.cautions(), *selection.notes, *dropped_rows(selection.data)],
            outlook=outlook,
            headings=["Period" if name == "x" else name, "Forecast", *edges],
            sections=[_backtest(outlook), _indices(outlook)],
            x_format=_x_format(series, selection.x_format()),
            y_format=selection.y.number_format,
        )

    @property
    def digits(self) -> Digits:
        """No more than the forecasts' errors leave any sense in."""
        return digits_for(self.outlook.forecast.bands, 3)

    @property
    def durations(self) -> tuple[str, ...]:
        """The headings in the sections whose figures are durations, as y's are."""
        return ("MAE",) if is_a_clock_format(self.y_format) else ()

    def table_text(self) -> list[list[str]]:
        series, x = self.outlook.series, self.outlook.x.tolist()
        digits = Clock.for_each(self.outlook.forecast.bands[0]) if self.durations else self.digits
        rows = (
            [
                _period_text(series, at),
                *(digits.text(v) if math.isfinite(v) else "n/a" for v in row),
            ]
            for at, row in zip(x, self.outlook.forecast.bands.T.tolist(), strict=True)
        )
        return [self.headings, *rows]

    def layout(self) -> Report:
        x_format = self.x_format
        lines: list[Line] = [
            band(self.title, styles.TITLE, _WIDTH),
            *(band(line, styles.BANNER, _WIDTH) for line in wrapped(self.outlook.sentence())),
        ]
        lines += [[(line, styles.NOTE)] for note in self.notes for line in wrapped(note)]
        area = Area(len(lines) + 2, 1, len(lines) + 1 + _CHART_ROWS, _WIDTH)
        chart, top = (
            ForecastChart(self.outlook, area, self.headings[0], x_format, self.y_format),
            area.bottom + 2,
        )
        beside, bottom = list(self._beside()), top + len(self.outlook.x)
        figures = self.digits.number_format if self.y_format == "General" else self.y_format
        looks = [Style(x_format, "left"), *[Style(figures)] * 3]
        rows = (
            ["n/a" if isinstance(c, CellError) else c for c in row] for row in self.outlook.rows()
        )
        columns = [
            Column(Area(top + 1, j + 1, bottom, j + 1), None, values, looks[j])
            for j, values in enumerate(zip(*rows, strict=True))
        ]
        first, *others = self.headings
        header: Line = [(first, styles.TITLE), *((text, styles.HEADING) for text in others)]
        printed = Area(1, 1, max(bottom, top + len(beside) - 2), _WIDTH)
        return Report(
            area=Area(1, 1, max(printed.bottom, chart.columns[0].area.bottom), max(chart.widths)),
            entries=[
                *entries_of(lines),
                *entries_of([header], top),
                *entries_of(beside, top, _RIGHT),
                *chart.headings,
            ],
            columns=[*columns, *chart.columns],
            widths=self._widths() | chart.widths,
            charts=[chart.chart],
            printed=printed,
        )

    def _beside(self) -> Iterator[Line]:
        for table, note in self.sections:
            yield from table_cells(table, self.durations)
            yield [(note, styles.NOTE)]
            yield []

    def _widths(self) -> dict[int, float]:
        signs = 0 if self.y_format == "General" else 6  # for a currency, brackets and decimals
        figures = max(self.digits.width(self.outlook.forecast.bands) + signs + 2.0, 12)
        time = max(min(len(self.headings[0]), 30), len(self.x_format), 12) + 2.0
        return dict(enumerate([time, *[figures] * 3, 3, 22, figures + 2, 11, 11], start=1))


def _usual_horizon(series: TimeSeries) -> int:
    """But no more than half of the history, past which the bands say little."""
    return min(_HORIZONS.get(series.timeline.step, _USUAL_HORIZON), max(series.sample.n // 2, 2))


def _backtest(outlook: Outlook) -> Section:
    series = outlook.series
    horizon = min(len(outlook.x), max(series.sample.n // 3, 1))
    try:
        header, *rows = backtest_table(series, outlook.method, horizon)
    except LsqError as error:
        reason = error.message if error.code == NUM else "There is too little history to test on."
        return Section([["Backtest"]], reason)
    if rows[2][1:] == rows[1][1:]:  # With no season, last season's value is the last value.
        del rows[2]
    reach = "up to " * (horizon > 1) + counted(horizon, series.timeline.step)
    return Section([["Backtest", *header[1:]], *rows], f"Errors of past forecasts, {reach} ahead.")


def _indices(outlook: Outlook) -> Section:
    series, lengths, title = outlook.series, outlook.forecast.season_lengths, "Seasonal indices"
    length = max((length for length in lengths if length <= _MOST_INDICES), default=0)
    if not length:
        is_sought = outlook.method.model is None and outlook.method.season is None
        none = "No season was found." if is_sought else "No season was asked for."
        return Section([[title]], "LSQ_DECOMPOSE gives them." if lengths else none)
    values, are_factors = next_indices(series.history.evened(length).recent())
    names = _season_names(series, series.timeline.ahead(np.arange(1, length + 1))[0])
    rows: Grid = [[name, value] for name, value in zip(names, values.tolist(), strict=True)]
    heading, verb = ("Factor", "multiplies") if are_factors else ("Amount", "is added to")
    return Section([[title, heading], *rows], f"Each {verb} the trend. Recent cycles count most.")


def _season_names(series: TimeSeries, x: Floats) -> list[str]:
    """Such as "March" or "Monday", where one names each place in the cycle."""
    if series.axis.is_dates:
        days = series.axis.last_days(x).tolist()
        pattern = "%B" if series.timeline.step in calendar.MONTHS_IN else "%A"
        if len(set(names := [f"{day:{pattern}}" for day in days])) == len(names):
            return names
    return [_period_text(series, value) for value in x.tolist()]


def _period_text(series: TimeSeries, x: float) -> str:
    if isinstance(series, _ClockSeries):
        return series.in_words(x)
    minutes = round(x % 1 * 1440) % 1440 if series.axis.is_dates else 0
    has_times = series.axis.is_dates and series.timeline.step in ("hour", "minute")
    clock = f" {minutes // 60:02}:{minutes % 60:02}" if minutes or has_times else ""
    return series.axis.name(x) + clock


def _x_format(series: TimeSeries, of_cells: str) -> str:
    if isinstance(series, _ClockSeries) and of_cells == "General":
        return Clock(0).number_format
    if series.axis != DATES:
        return "General" if series.axis.per_year else of_cells
    if of_cells != "General":
        return of_cells
    return "yyyy-mm-dd hh:mm" if (series.sample.x % 1).any() else "yyyy-mm-dd"
