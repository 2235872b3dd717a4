"""A fit's charts, and the columns of values that they plot."""

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cells.addresses import Area
from ..cells.values import Cell, number_grid
from ..core.arithmetic.decimals import Floats
from ..core.inference.intervals import Errors, intervals
from ..core.models.fit import Fit
from ..core.models.uncertainty import KnownVariance
from . import axes, styles
from .layout import Axis, Chart, Column, Entry, Series, Style
from .styles import axis_format, digits_for_each
from .time_trend import Time

LEVEL = 0.95
MOST_POINTS, _CURVE_POINTS = 2000, 120
_CHART_ROWS = (20, 17, 16)  # the fit, the two of residuals, and residuals against time
_MOST_LABELS_IN_HALF_THE_WIDTH = 4


class _Along(NamedTuple):
    """A chart's x values, and the row of the sample that each belongs to."""

    axis: Axis
    area: Area  # the cells that hold x
    x: Floats  # at each of those cells
    rows: NDArray[np.intp]  # of the sample at each of those cells, or -1 for none


class FitCharts:
    """The charts go from row `top`, across `width` columns, with their values on the right."""

    def __init__(
        self, fit: Fit, errors: Errors, time: Time | None, top: int, width: int, x_format: str
    ) -> None:
        """`x_format` is that of time, or else of the first x."""
        self.columns: list[Column] = []
        self.widths = {width + 1: 4.0}
        self._fit, self._errors, self._shown = fit, errors, _shown_rows(fit.residuals)
        self._fitted = fit.sample.y - fit.residuals
        note = "What the charts plot"
        if len(self._shown) < fit.sample.n:
            note += f": {len(self._shown):,} of the rows, spread evenly, with the largest residuals"
        self.headings = [Entry(1, width + 2, note, styles.NOTE)]
        edges = [*accumulate(_CHART_ROWS, initial=top)]
        bands = [Area(start, 1, end - 1, width) for start, end in pairwise(edges)]
        in_time = self._along_time(time, x_format) if time else None
        self.charts = [
            self._fit_chart(bands[0], in_time, x_format),
            self._residual_chart(bands[1]._replace(right=width // 2)),
            self._normal_chart(bands[1]._replace(left=width // 2 + 1)),
        ]
        if in_time:
            points = self._points("Residual", in_time, fit.residuals)
            y = Axis("Residual", axis_format(fit.residuals))
            self.charts.append(Chart(bands[2], "Residuals against time", in_time.axis, y, [points]))
        self.bottom = self.charts[-1].area.bottom

    def _column(self, heading: str, values: Floats, number_format: str = "General") -> Area:
        digits = digits_for_each(values)
        style = digits.applied_to(styles.ASIDE)
        if number_format != "General":
            style = replace(style, number_format=number_format)
        pairs = zip(np.isnan(values), number_grid(values[None])[0], strict=True)
        cells = [None if is_gap else cell for is_gap, cell in pairs]
        return self._cells(heading, cells, style, max(digits.width(values), len(number_format)))

    def _cells(self, heading: str, cells: list[Cell], style: Style, characters: int) -> Area:
        column = max(self.widths) + 1
        self.widths[column] = max(len(heading[:30]), characters, 9) + 2.0
        self.headings.append(Entry(2, column, heading, styles.ASIDE))
        area = Area(3, column, len(cells) + 2, column)
        self.columns.append(Column(area, None, cells, style))
        return area

    def _along(self, title: str, x: Floats, axis: Axis, x_format: str = "General") -> _Along:
        rows = self._shown[np.argsort(x[self._shown], kind="stable")]
        return _Along(axis, self._column(title, x[rows], x_format), x[rows], rows)

    def _along_time(self, time: Time, x_format: str) -> _Along:
        title, x = self._fit.sample.names[time.variable], self._fit.sample.x[time.variable]
        if time.is_serial:
            x_format = "yyyy-mm-dd" if x_format == "General" else x_format
            if axes.fits_a_date_axis(x):
                return self._along(title, x, axes.date_axis(title, x), x_format)
        elif time.is_clock:
            x_format = "[h]:mm:ss" if x_format == "General" else x_format
        elif len(time.x) == len(x) and np.ptp(x) < MOST_POINTS:
            # Every period has a place, so that one that was skipped leaves a gap.
            step = np.gcd.reduce((x - x.min()).astype(np.int64))
            every = np.arange(x.min(), x.max() + 1, step)
            rows = np.full(len(every), -1)
            rows[np.searchsorted(every, x)] = np.arange(len(x))
            labels = [*map(time.series.in_words, every.tolist())]
            area = self._cells(title, [*labels], styles.ASIDE, max(map(len, labels)))
            return _Along(axes.label_axis(title, len(every)), area, every, rows)
        return self._along(title, x, axes.number_axis(title, x, x_format), x_format)

    def _points(self, name: str, along: _Along, values: Floats) -> Series:
        placed = np.where(along.rows < 0, np.nan, values[along.rows])
        return Series(name, along.area, self._column(name, placed), styles.NAVY)

    def _fit_chart(self, area: Area, in_time: _Along | None, x_format: str) -> Chart:
        fit, sample = self._fit, self._fit.sample
        if len(sample.x) > 1:
            title, x_format = f"Fitted {sample.y_name}", "General"
            along = self._along(title, self._fitted, axes.number_axis(title, self._fitted))
            rows = along.rows[
                np.unique(np.linspace(0, len(along.x) - 1, _CURVE_POINTS).astype(int))
            ]
            curve_x, at = self._fitted[rows], sample.x[:, rows]
        else:
            title, x = sample.names[0], sample.x[0]
            is_log = not in_time and axes.spans_decades(x)
            axis = axes.log_axis(title, x) if is_log else axes.number_axis(title, x, x_format)
            along = in_time or self._along(title, x, axis, x_format)
            curve_x = (np.geomspace if is_log else np.linspace)(x.min(), x.max(), _CURVE_POINTS)
            curve_x = curve_x if along.axis.is_numeric else along.x
            at = curve_x[None]
        series = [self._points(sample.y_name, along, sample.y)]
        curve_area = (
            self._column("Along", curve_x, x_format) if along.axis.is_numeric else along.area
        )
        # Where a new point's weight is unknown, so is its prediction interval.
        weights, kind = sample.weights_at(at, fit.predict(at)), "prediction"
        if weights is None or np.isnan(weights).any():
            weights, kind = np.full(len(curve_x), np.inf), "confidence"
        if self._errors.kind == "known":
            fit = replace(fit, inference=KnownVariance(fit.curve, fit.inference))
        fitted, lower, upper = intervals(fit, at, LEVEL, weights)
        band = f"{LEVEL:.0%} {kind} interval"
        plotted = [sample.y]
        for heading, name, values in (
            ("Fit", "Fit", fitted),
            ("Lower", band, lower),
            ("Upper", band, upper),
        ):
            is_known = np.isfinite(values)
            if is_known.all() or (fit.curve.is_partly_determined and is_known.any()):
                colour = styles.ORANGE if heading == "Fit" else styles.PALE_ORANGE
                cells = self._column(heading, values)
                series.append(
                    Series(name, curve_area, cells, colour, True, is_in_legend=heading != "Upper")
                )
                plotted.append(values[is_known])
        y = axes.number_axis(sample.y_name, heights := np.concatenate(plotted))
        if along.axis.scale == "log" and axes.spans_decades(sample.y) and heights.min() > 0:
            y = axes.log_axis(sample.y_name, heights)
        return Chart(area, "The data and the fit", along.axis, y, series)

    def _residual_chart(self, area: Area) -> Chart:
        title, residuals = f"Fitted {self._fit.sample.y_name}", self._fit.residuals
        x = axes.number_axis(title, self._fitted, most_labels=_MOST_LABELS_IN_HALF_THE_WIDTH)
        if axes.spans_decades(self._fitted):
            x = axes.log_axis(title, self._fitted)
        points = self._points("Residual", self._along("Fitted", self._fitted, x), residuals)
        y = Axis("Residual", axis_format(residuals))
        return Chart(area, "Residuals against fitted values", x, y, [points])

    def _normal_chart(self, area: Area) -> Chart:
        from scipy import special

        ordered, n = np.sort(np.nan_to_num(self._fit.scaled_residuals)), self._fit.sample.n
        shown = _shown_rows(ordered)
        quantiles = special.ndtri((shown + 0.625) / (n + 0.25))  # at Blom's plotting positions
        points = (
            self._column("Normal quantile", quantiles),
            self._column("Scaled residual", ordered[shown]),
        )
        ends = self._column("Ends", quantiles[[0, -1]])
        series = [
            Series("Residuals", *points, styles.NAVY),
            Series("Normal", ends, ends, styles.ORANGE, is_line=True),
        ]
        x, y = (
            axes.number_axis("Normal quantile", quantiles, most_labels=6),
            Axis("Scaled residual"),
        )
        return Chart(area, "Normal plot of the residuals", x, y, series)


def _shown_rows(residuals: Floats) -> NDArray[np.intp]:
    if len(residuals) <= MOST_POINTS:
        return np.arange(len(residuals))
    largest = np.argpartition(np.abs(residuals), -100)[-100:]
    return np.union1d(
        np.linspace(0, len(residuals) - 1, MOST_POINTS - 100).astype(np.intp), largest
    )
