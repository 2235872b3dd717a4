"""Forecasts: the periods ahead, and how well the method would have done."""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.drivers import read_drivers
from ..cells.limits import refuse_past, refuse_too_large
from ..cells.observations import Observations, read_ranges
from ..cells.options import read_level, read_model, single_cell
from ..cells.parsing.text import Kind
from ..cells.python_values import as_block
from ..cells.time.series import TimeSeries
from ..cells.values import NOT_AVAILABLE, Cell, CellError, Grid, Result, number_array, number_grid
from ..core.arithmetic.decimals import Floats
from ..core.budget import map_within_budget
from ..core.errors import NA, NUM, VALUE, LsqError
from ..core.models.fit import Model
from ..core.models.names import tidied
from ..core.series.forecasting.history import LONGEST_SEASON
from ..core.series.forecasting.methods import AUTO, Method, backtest_scores, forecast_steps
from .declaration import Argument, Reader, worksheet_function
from .examples import QUARTERS
from .outlook import Outlook
from .parameters import Data, Level, Observed, Ranges, cells, count

MAX_HORIZON = 10_000
_MOST_SERIES, _MOST_SERIES_CELLS, _MOST_STEPS = 500, 100_000, 200_000
HORIZON = count("horizon", "How many periods ahead.", 1, MAX_HORIZON)
SEASON = count(
    "season",
    "How many periods make a cycle, such as 12, or 0 for none. Left out, the data decides.",
    0,
    LONGEST_SEASON,
    is_optional=True,
)
_MODEL = Argument(
    "model",
    '"auto" (the default) weights recent periods most, and finds the season. Any model of LSQ_FIT, '
    'such as "linear" or "exp", is a plain trend, with a season only if one is given.',
    is_optional=True,
)
_DRIVERS = cells(
    "drivers",
    "A column for each driver or event, with a row for each row of the data and each period ahead.",
    is_optional=True,
)
_WHEN = cells("when", "The dates, periods or numbers to forecast for.")


def _read_model(block: Block | None) -> Model | None:
    """None is "auto"."""
    if block is None or tidied(str(single_cell(block, "model"))) == AUTO:
        return None
    try:
        return read_model(block)
    except LsqError as error:
        raise LsqError(error.code, error.message.replace("one of: ", f"one of: {AUTO}, ")) from None


def read_method(model: object, season: object, level: object = 0.95) -> Method:
    """From Python values, or the text of options."""
    return Method(
        _read_model(as_block(model)),
        None if season is None else SEASON.read(as_block(season)),
        read_level(as_block(level)),
    )


Horizon = Annotated[int, HORIZON]
Season = Annotated[int | None, SEASON]
ForecastModel = Annotated[Model | None, Reader((_MODEL,), _read_model)]
DriverCells = Annotated[Block | None, _DRIVERS]


def _outlook(horizon: int, data: Observations, method: Method, drivers: Block | None) -> Outlook:
    series = data.series(is_strict=method.is_strict)
    return Outlook.of(series, method, horizon, read_drivers(drivers, data, series, horizon))


def _explain(
    horizon: int,
    data: Observations,
    model: Model | None,
    season: int | None,
    level: float,
    drivers: Block | None = None,
) -> list[str]:
    return _outlook(horizon, data, Method(model, season, level), drivers).explanation(data)


@worksheet_function(2, QUARTERS, explain=_explain)
def forecast(
    horizon: Horizon,
    data: Observed,
    model: ForecastModel,
    season: Season,
    level: Level,
    drivers: DriverCells,
) -> Result:
    """A row for each period ahead: its x, the forecast, and the lower and upper bounds."""
    return _outlook(horizon, data, Method(model, season, level), drivers).rows()


def _each_series(data: Ranges) -> tuple[list[Block], bool]:
    """The y of each series, and whether they run across."""
    ys, x = data
    if x is None or min(ys.shape) == 1:
        return [ys], False
    if min(x.shape) > 1:
        raise LsqError(VALUE, "x must be one column or row of dates, periods or numbers.")
    length = max(x.shape)
    runs_across = length == ys.shape[1] and (x.shape[0] == 1 or length != ys.shape[0])
    number = ys.shape[not runs_across]
    refuse_past(_MOST_SERIES, number, "data", "series")
    refuse_past(
        _MOST_SERIES_CELLS, int(np.count_nonzero(ys.numbers == ys.numbers)), "data", "figures"
    )
    return [ys[j : j + 1] if runs_across else ys[:, j : j + 1] for j in range(number)], runs_across


def _steps_to(when: Block, series: TimeSeries) -> Floats:
    x = series.later(when)
    steps, is_known = np.full(len(x), np.nan), np.isfinite(x)
    with np.errstate(all="ignore"):
        steps[is_known] = series.timeline.steps_to(x[is_known])
    # Rounding in x must not put a whole period in the next one.
    return np.where(np.abs(steps - np.rint(steps)) < 1e-6, np.rint(steps), steps)


def _forecasts(
    when: Block, data: Observations, method: Method, drivers: Block | None, reach: int
) -> list[Cell]:
    """For a column of periods, of which each that has no forecast gets an error."""
    series = data.series(is_strict=method.is_strict)
    steps, kinds = _steps_to(when, series), when.kinds()[:, 0]
    # A plain trend has a value in the past too.
    is_past = (steps <= 0) & (method.model is None or drivers is not None)
    wanted, figures = (np.abs(steps) <= reach) & ~is_past, np.zeros((len(steps), 1))
    if wanted.any():
        given = read_drivers(drivers, data, series, max(math.ceil(steps[wanted].max()), 1))
        figures[wanted, 0] = forecast_steps(series.history, method, steps[wanted], given).bands[0]
    found = number_array(figures, NOT_AVAILABLE)
    found.put(CellError(NUM, f"These forecasts reach {reach:,} periods at most."), ~wanted)
    found.put(CellError(NA, "A period within the data, or before it, has no forecast."), is_past)
    found.put(CellError(VALUE, "when holds something unlike the periods of x."), np.isnan(steps))
    is_blank = np.isin(kinds, (Kind.BLANK, Kind.GAP))
    found.put(CellError(NA, "There is no period to forecast for."), is_blank)
    found.put_each({row: when.cell(row, 0) for row in np.flatnonzero(kinds == Kind.ERROR).tolist()})
    return [cell for [cell] in found.rows()]


def _explain_at(
    when: Block, data: Ranges, model: Model | None, season: int | None, drivers: Block | None
) -> Iterator[str]:
    first, *others = _each_series(data)[0]
    yield from _explain(1, read_ranges(first, data.x), model, season, 0.95, drivers)
    if others:
        yield f"That is for the first of the {len(others) + 1} series."


@worksheet_function("Q4 2025", QUARTERS, explain=_explain_at)
def forecast_at(
    when: Annotated[Block, _WHEN],
    data: Data,
    model: ForecastModel,
    season: Season,
    drivers: DriverCells,
) -> Result:
    """Just the forecasts, in the shape of when. Several series get a row or column each."""
    (ys, runs_across), method = _each_series(data), Method(model, season)
    column = when.rearranged(lambda array: array.reshape(-1, 1))
    refuse_too_large(len(ys), column.shape[0])
    if len(ys) == 1:
        found = _forecasts(column, read_ranges(*data), method, drivers, MAX_HORIZON)
        width = when.shape[1]
        rows = [found[start : start + width] for start in range(0, len(found), width)]
        return rows if len(found) > 1 else found[0]
    if min(when.shape) > 1:
        raise LsqError(VALUE, "With several series, when must be one row or column.")

    reach = min(MAX_HORIZON, _MOST_STEPS // len(ys))

    def of_series(y: Block) -> list[Cell]:
        try:
            return _forecasts(column, read_ranges(y, data.x), method, drivers, reach)
        except LsqError as error:
            return [CellError(error.code, error.message)] * column.shape[0]

    def refusal(affordable: int) -> str:
        return (
            f"{len(ys)} series are more work than one formula may take with this model. "
            f"Forecast about {affordable} at a time."
        )

    rows = map_within_budget(of_series, ys, [y.numbers.size for y in ys], refusal)
    is_a_row_each = when.shape[1] > 1 or (runs_across and when.shape[0] == 1)
    return rows if is_a_row_each else [list(period) for period in zip(*rows, strict=True)]


def backtest_table(series: TimeSeries, method: Method, horizon: int) -> Grid:
    scores = backtest_scores(series.history, method, horizon)
    figures = number_grid(np.array([*scores.values()]), NOT_AVAILABLE)
    rows: Grid = [[name, *row] for name, row in zip(scores, figures, strict=True)]
    return [["Method", "MAE", "MAPE", "In band"], *rows]


@worksheet_function(2, QUARTERS, explain=_explain)
def backtest(
    horizon: Horizon, data: Observed, model: ForecastModel, season: Season, level: Level
) -> Result:
    """Forecasts from past origins against what happened, beside three simple methods."""
    method = Method(model, season, level)
    return backtest_table(data.series(is_strict=method.is_strict), method, horizon)
