"""Functions on a series that runs through time."""

from typing import Annotated

import numpy as np

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.limits import refuse_too_large
from ..cells.options import read_model, read_number, read_word, single_cell
from ..cells.time.axis import YEARS
from ..cells.values import (
    NOT_AVAILABLE,
    Result,
    figure_cell,
    figure_grid,
    number_array,
    number_grid,
)
from ..core.errors import NUM, VALUE, LsqError
from ..core.inference.statistics import statistic
from ..core.models.fit import Model
from ..core.series import trends
from ..core.series.calendar import UNITS_PER_YEAR
from ..core.series.rolling import rolling_fits
from ..core.solver.sample import MAX_TERMS
from .declaration import Argument, Reader, worksheet_function
from .examples import BLOCK
from .parameters import MODEL, Level, Observed, Points, count

MAX_HORIZON = 10_000
_UNITS = {"dates": "day", "years": "year", "quarters": "quarter", "months": "month"}
WINDOW = count("window", "How many rows each fit takes, or 0 for all so far.", 0, 2 * LAST_ROW)
AnyModel = Annotated[Model, Reader((MODEL,), read_model)]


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
_SEASON = count(
    "season", "How many periods make a cycle, such as 12.", 0, MAX_TERMS - 20, is_optional=True
)


@worksheet_function(4, BLOCK)
def rolling(window: Annotated[int, WINDOW], data: Observed) -> Result:
    """For each row: the coefficients, their standard errors and R², over the last rows."""
    names = ["Intercept", *data.sample.names]
    refuse_too_large(data.every_row.n, 2 * len(names) + 1)
    rows = number_array(np.column_stack(rolling_fits(data.sample, window)), NOT_AVAILABLE)
    return data.row_for_row([*names, *(f"Std error of {name}" for name in names), "R²"], rows)


@worksheet_function(BLOCK, "years")
def cagr(data: Observed, unit: Annotated[str | None, Reader((_UNIT,), _read_unit)]) -> Result:
    """The trend's growth in a year, by a fit of ln y."""
    series = data.series()
    per_year = series.axis.per_year
    # Plain numbers near 2000 may count something other than years, if the user says so.
    if unit and (per_year is None or series.axis == YEARS):
        per_year = UNITS_PER_YEAR[_UNITS[unit]]
    if per_year is None:
        raise LsqError(
            VALUE, 'x is not dates or years, so give its unit: "years", "quarters" or "months".'
        )
    return figure_cell(trends.yearly_growth(series.sample, per_year))


@worksheet_function(2, BLOCK, "linear", 2)
def forecast(
    horizon: Annotated[int, count("horizon", "How many periods ahead.", 1, MAX_HORIZON)],
    data: Observed,
    model: AnyModel,
    season: Annotated[int | None, _SEASON],
    level: Level,
) -> Result:
    """A row for each period ahead: its x, the forecast, and the lower and upper bounds."""
    series = data.series()
    figures = trends.forecast(series.sample, series.timeline, model, horizon, season or 0, level)
    rows = number_grid(figures, NOT_AVAILABLE)
    for row, cell in zip(rows, series.axis.write(figures[:, 0]), strict=True):
        row[0] = cell if isinstance(row[0], float) else row[0]
    return rows


@worksheet_function(BLOCK)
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
