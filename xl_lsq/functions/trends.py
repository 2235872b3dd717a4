"""Trends: growth, seasons, breaks, channels, rolling fits and cost lines."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated

import numpy as np

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.limits import refuse_too_large
from ..cells.observations import Observations
from ..cells.options import read_number, read_word, single_cell
from ..cells.time.axis import YEARS, TimeAxis
from ..cells.time.series import TimeSeries
from ..cells.values import (
    NOT_AVAILABLE,
    Grid,
    Result,
    figure_cell,
    figure_grid,
    number_array,
    number_columns,
)
from ..core.errors import NUM, VALUE, LsqError, counted
from ..core.inference.breaks import stretches
from ..core.inference.statistics import statistic
from ..core.models.fit import Model
from ..core.models.linear import EXP, LINEAR
from ..core.series import trends
from ..core.series.forecasting.decomposition import decomposed
from ..core.series.rolling import rolling_fits
from .declaration import Argument, Reader, worksheet_function
from .examples import BLOCK, COSTS, QUARTERS
from .findings import findings, reading_notes
from .forecasts import Season
from .parameters import Analysis, AnyModel, Observed, Points, count

_USUAL_MOST_BREAKS = 10
_UNITS = {"dates": "day", "years": "year", "quarters": "quarter", "months": "month"}
WINDOW = count("window", "How many rows each fit takes, or 0 for all so far.", 0, 2 * LAST_ROW)


def _read_unit(block: Block | None) -> str | None:
    if block is None:
        return None
    return read_word(single_cell(block, "unit"), _UNITS, "unit")


def _read_width(block: Block | None) -> float:
    if (width := 2.0 if block is None else read_number(block, "width")) < 0:
        raise LsqError(NUM, "width cannot be negative.")
    return width


_UNIT = Argument(
    "unit", 'What x counts, if not dates or years: "years", "quarters" or "months".', True
)
_WIDTH = Argument(
    "width", "How many residual standard errors out the edges lie: 2 by default.", True
)
_MOST = count(
    "most", f"The most breaks to find: {_USUAL_MOST_BREAKS} by default.", 0, 20, is_optional=True
)


@worksheet_function(4, BLOCK)
def rolling(window: Annotated[int, WINDOW], data: Observed) -> Result:
    """For each row: the coefficients, their standard errors and R², over the last rows."""
    names = ["Intercept", *data.sample.names]
    refuse_too_large(data.every_row.n, 2 * len(names) + 1)
    coefficients, errors, r2 = rolling_fits(data.sample, window)
    rows = number_columns([*coefficients.T, *errors.T, r2], NOT_AVAILABLE)
    return data.row_for_row([*names, *(f"Std error of {name}" for name in names), "R²"], rows)


def _in_years(data: Observations, unit: str | None) -> tuple[TimeSeries, float]:
    """The series, and how many of its x make a year."""
    series = data.series()
    # Plain numbers near 2000 may count something other than years, if the user says so.
    if unit and (series.axis.per_year is None or series.axis == YEARS):
        series = replace(series, axis=TimeAxis(_UNITS[unit]))
    if series.axis.per_year is None:
        raise LsqError(
            VALUE, 'x is not dates or years, so give its unit: "years", "quarters" or "months".'
        )
    return series, series.axis.per_year


def _explain_cagr(data: Observations, unit: str | None, season: int | None) -> list[str]:
    series, _ = _in_years(data, unit)
    if (length := trends.growth_season(series.history, season)) > 1:
        allowed = f"Allowed for a season of {counted(length, series.timeline.step)}."
        return [*reading_notes(data), allowed]
    return findings(Analysis(timed := data.over_time(), EXP.fit(timed.sample)))


@worksheet_function(QUARTERS, explain=_explain_cagr)
def cagr(
    data: Observed, unit: Annotated[str | None, Reader((_UNIT,), _read_unit)], season: Season
) -> Result:
    """The trend's growth in a year, by a fit of ln y that allows for any season."""
    series, per_year = _in_years(data, unit)
    length = trends.growth_season(series.history, season)
    return figure_cell(trends.yearly_growth(series.history, per_year, length))


@worksheet_function(QUARTERS)
def decompose(data: Observed, season: Season) -> Result:
    """For each row: the trend, the season, y without the season, and what is left.

    The season and the remainder are factors where every y is above zero, and otherwise amounts.
    """
    timed = data.over_time()
    series = timed.series()
    assert series.sample.kept is not None
    figures = decomposed(series.history.series(season)).T[np.argsort(series.sample.kept)]
    return timed.row_for_row(["Trend", "Season", "Adjusted", "Remainder"], number_array(figures))


@worksheet_function(COSTS)
def breaks(data: Observed, most: Annotated[int | None, _MOST]) -> Result:
    """The stretches between breaks in level or slope, with each one's start and slope a period."""
    series = data.series()
    sample, places = series.sample, series.history.places
    edges = stretches(places, sample.y, _USUAL_MOST_BREAKS if most is None else most)
    rows: Grid = [["From", "To", "Start", "Slope", "n"]]
    for start, stop in pairwise(edges.tolist()):
        stretch = sample.keeping(np.arange(start, stop))
        line = LINEAR.fit(stretch.with_x(places[None, start:stop] - places[start]))
        ends = series.axis.write(stretch.x[0, [0, -1]])
        rows.append([*ends, *map(figure_cell, line.coefficients), float(stretch.n)])
    return rows


def _explain_channel(data: Observations, model: Model, width: float) -> list[str]:
    return findings(Analysis(data, model.fit(data.sample)))


@worksheet_function(BLOCK, explain=_explain_channel)
def channel(
    data: Observed, model: AnyModel, width: Annotated[float, Reader((_WIDTH,), _read_width)]
) -> Result:
    """For each row: the trend, and the channel's lower and upper edges."""
    fit = model.fit(data.sample)
    trend, reach = fit.predict(data.sample.x), width * float(statistic(fit, "se"))
    with np.errstate(all="ignore"):
        rows = number_array(np.column_stack([trend, trend - reach, trend + reach]))
    return data.row_for_row(["Trend", "Lower", "Upper"], rows)


@worksheet_function(BLOCK)
def high_low(points: Points) -> Result:
    """Fixed and variable cost, from the rows of highest and lowest activity."""
    return figure_grid([trends.high_low(points)])
