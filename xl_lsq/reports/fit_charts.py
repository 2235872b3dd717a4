"""A fit's three charts, and the columns of values that they plot."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..cells.addresses import Area
from ..cells.values import number_grid
from ..core.arithmetic.decimals import Floats
from ..core.inference.intervals import intervals
from ..core.models.fit import Fit
from . import styles
from .layout import Axis, Chart, Column, Entry, Series
from .styles import axis_format, digits_for

LEVEL = 0.95
MOST_POINTS, _CURVE_POINTS, _CHART_ROWS = 2000, 120, 16


class FitCharts:
    """The charts go from row `top`, across `width` columns, with their values on the right."""

    def __init__(self, fit: Fit, top: int, width: int, x_format: str) -> None:
        self.columns: list[Column] = []
        self.widths = {width + 1: 4.0}
        self.bottom = top + 2 * _CHART_ROWS
        self._fit, self._shown = fit, _shown_rows(fit.residuals)
        self._fitted = fit.sample.y - fit.residuals
        note = "What the charts plot"
        if len(self._shown) < fit.sample.n:
            note += f": {len(self._shown):,} of the rows, spread evenly, with the largest residuals"
        self.headings = [Entry(1, width + 2, note, styles.NOTE)]
        lower, split = top + _CHART_ROWS + 1, width // 2
        self.charts = [
            self._fit_chart(Area(top, 1, top + _CHART_ROWS - 1, width), x_format),
            self._residual_chart(Area(lower, 1, self.bottom, split)),
            self._normal_chart(Area(lower, split + 1, self.bottom, width)),
        ]

    def _column(self, heading: str, values: Floats, number_format: str = "General") -> Area:
        column, digits = max(self.widths) + 1, digits_for(values)
        style = digits.applied_to(styles.ASIDE)
        if number_format != "General":
            style = replace(style, number_format=number_format)
        self.widths[column] = (
            max(len(heading[:30]), digits.width(values), len(number_format), 9) + 2.0
        )
        self.headings.append(Entry(2, column, heading, styles.ASIDE))
        area = Area(3, column, len(values) + 2, column)
        self.columns.append(Column(area, None, number_grid(values[None])[0], style))
        return area

    def _fit_chart(self, area: Area, x_format: str) -> Chart:
        fit, sample, shown = self._fit, self._fit.sample, self._shown
        if len(sample.x) == 1:
            x_title, across = sample.names[0], sample.x[0]
            along = np.linspace(across.min(), across.max(), _CURVE_POINTS)
            curves = intervals(fit, along[None], LEVEL)
        else:
            x_title, across, x_format = f"Fitted {sample.y_name}", self._fitted, "General"
            order = np.argsort(across)
            picked = order[np.unique(np.linspace(0, sample.n - 1, _CURVE_POINTS).astype(int))]
            along, curves = across[picked], intervals(fit, sample.x[:, picked], LEVEL)
        points = (
            self._column(x_title, across[shown], x_format),
            self._column(sample.y_name, sample.y[shown]),
        )
        series = [Series("Data", *points, styles.NAVY)]
        along_area = self._column("Along", along, x_format)
        colours = {"Fit": styles.ORANGE, "Lower": styles.PALE_ORANGE, "Upper": styles.PALE_ORANGE}
        for (name, colour), values in zip(colours.items(), curves, strict=True):
            if np.isfinite(values).all():
                series.append(
                    Series(name, along_area, self._column(name, values), colour, is_line=True)
                )
        title = f"The fit and its {LEVEL:.0%} prediction band" if len(series) > 2 else "The fit"
        x = Axis(x_title, axis_format(across, x_format))
        return Chart(area, title, x, Axis(sample.y_name, axis_format(sample.y)), series)

    def _residual_chart(self, area: Area) -> Chart:
        fitted, residuals = self._fitted[self._shown], self._fit.residuals[self._shown]
        points = Series(
            "Residuals",
            self._column("Fitted", fitted),
            self._column("Residual", residuals),
            styles.NAVY,
        )
        x = Axis(f"Fitted {self._fit.sample.y_name}", axis_format(fitted))
        y = Axis("Residual", axis_format(residuals))
        return Chart(area, "Residuals against fitted values", x, y, [points])

    def _normal_chart(self, area: Area) -> Chart:
        from scipy import special

        fit = self._fit
        ordered, n = np.sort(np.nan_to_num(fit.scaled_residuals)), fit.sample.n
        # Blom's plotting positions.
        quantiles, shown = special.ndtri((np.arange(n) + 0.625) / (n + 0.25)), _shown_rows(ordered)
        points = (
            self._column("Normal quantile", quantiles[shown]),
            self._column("Scaled residual", ordered[shown]),
        )
        ends = self._column("Ends", quantiles[[0, -1]])
        series = [
            Series("Residuals", *points, styles.NAVY),
            Series("Normal", ends, ends, styles.ORANGE, is_line=True),
        ]
        return Chart(
            area,
            "Normal plot of the residuals",
            Axis("Normal quantile"),
            Axis("Scaled residual"),
            series,
        )


def _shown_rows(residuals: Floats) -> NDArray[np.intp]:
    if len(residuals) <= MOST_POINTS:
        return np.arange(len(residuals))
    largest = np.argpartition(np.abs(residuals), -100)[-100:]
    return np.union1d(
        np.linspace(0, len(residuals) - 1, MOST_POINTS - 100).astype(np.intp), largest
    )
