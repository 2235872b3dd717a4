"""The chart in which history runs on into the forecast and its band, and the values it plots."""

import numpy as np

from ..cells.addresses import Area
from ..cells.time.axis import COUNT, DATES, YEARS, TimeAxis
from ..cells.values import Cell, number_grid
from ..core.arithmetic.decimals import Floats
from ..functions.outlook import Outlook
from . import styles
from .axes import date_axis, fits_a_date_axis, label_axis, number_axis
from .layout import Axis, Chart, Column, Entry, Series, Style
from .styles import digits_for

_FEWEST_SHOWN, _MOST_SHOWN, _HORIZONS_SHOWN = 60, 2000, 8


class ForecastChart:
    """It covers `area`, and its values go to the right of that."""

    def __init__(
        self, outlook: Outlook, area: Area, x_name: str, x_format: str, y_format: str
    ) -> None:
        series, x, figures = outlook.series, *_plotted(outlook)
        name, left = series.sample.y_name, area.right + 2
        cells: list[list[Cell]] = [[*series.axis.write(x)], *number_grid(figures, None)]
        digits = digits_for(figures)
        looks = [
            Style(x_format, colour=styles.ASIDE.colour),
            *[digits.applied_to(styles.ASIDE)] * 4,
        ]
        self.columns = [
            Column(Area(3, j, len(x) + 2, j), None, values, style)
            for j, (values, style) in enumerate(zip(cells, looks, strict=True), start=left)
        ]
        titles = enumerate((x_name, name, "Forecast", "Lower", "Upper"), start=left)
        self.headings = [
            Entry(1, left, "What the chart plots", styles.NOTE),
            *(Entry(2, j, title, styles.ASIDE) for j, title in titles),
        ]
        width = max(digits.width(figures), len(x_format), 10) + 2.0
        self.widths = {left - 1: 4.0} | dict.fromkeys(range(left, left + 5), width)

        across, past, ahead, lower, upper = (column.area for column in self.columns)
        edge = Series(
            f"{outlook.method.level:.0%} prediction interval",
            across,
            lower,
            styles.PALE_ORANGE,
            True,
        )
        lines = [
            Series(name, across, past, styles.NAVY, is_line=True),
            Series("Forecast", across, ahead, styles.ORANGE, is_line=True),
        ]
        if np.isfinite(outlook.forecast.bands[1:]).any():
            lines += [edge, edge._replace(y=upper, is_in_legend=False)]
        y_axis = number_axis(name, figures[np.isfinite(figures)], y_format)
        title = f"{name} and its forecast"
        self.chart = Chart(area, title, _time_axis(series.axis, x_name, x, x_format), y_axis, lines)


def _plotted(outlook: Outlook) -> tuple[Floats, Floats]:
    """x, and rows of the history, the forecast and its bounds, which start from the last value."""
    sample, horizon = outlook.series.sample, len(outlook.x)
    shown = min(max(_FEWEST_SHOWN, _HORIZONS_SHOWN * horizon), _MOST_SHOWN, sample.n)
    figures = np.full((4, shown + horizon), np.nan)
    figures[0, :shown] = sample.y[-shown:]
    figures[1:, shown - 1] = sample.y[-1]
    figures[1:, shown:] = outlook.forecast.bands
    figures[np.isinf(figures)] = np.nan
    return np.append(sample.x[0, -shown:], outlook.x), figures


def _time_axis(axis: TimeAxis, title: str, x: Floats, x_format: str) -> Axis:
    if axis == DATES and fits_a_date_axis(x):
        return date_axis(title, x)
    if axis in (DATES, YEARS, COUNT):
        return number_axis(title, x, x_format)
    return label_axis(title, len(x))
