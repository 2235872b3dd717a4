"""One way to ask for forecasts or a backtest, whether the model is "auto" or named."""

import math
from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ...inference.intervals import intervals
from ...models.fit import Model
from ...models.linear import LINEAR
from . import backtests
from .automatic import Forecast, automatic
from .drivers import Drivers, driver_effects
from .history import History
from .named import fitted_trend
from .series import adjusted

AUTO = "auto"
_DRIVER_PERIODS = 20_000


class Method(NamedTuple):
    model: Model | None = None  # None is "auto"
    season: int | None = None
    level: float = 0.95

    @property
    def name(self) -> str:
        return self.model.name if self.model else AUTO

    @property
    def is_strict(self) -> bool:
        """A named trend takes irregular dates as they stand, where "auto" evens them out."""
        return self.model is not None


def forecast_steps(
    history: History, method: Method, steps: Floats, drivers: Drivers | None = None
) -> Forecast:
    """At so many steps past the timeline's end. For "auto", each must be after the last row."""
    if method.model:
        season = method.season or 0
        fit, terms = fitted_trend(history, method.model, season, steps, drivers)
        bands = np.array(intervals(fit, terms, method.level))
        lengths = (season,) if season > 1 else ()
        return Forecast(bands, lengths, int(history.periods[0]), np.empty(0, np.int64))

    series, ahead = history.evened(method.season), steps - history.places[-1]
    horizon, effects = math.ceil(ahead.max()), None
    if drivers:
        series = series.last(_DRIVER_PERIODS)
        past = np.array([history.at(series.periods, row) for row in drivers.past])
        effects = driver_effects(series, past, drivers.at(np.arange(1.0, horizon + 1)))
    found = automatic(series, horizon, method.level, effects)
    periods = np.arange(horizon + 1)
    rows = [np.interp(ahead, periods, np.append(series.y[-1], row)) for row in found.bands]
    return found._replace(bands=np.array(rows))


def backtest_scores(history: History, method: Method, horizon: int) -> dict[str, backtests.Score]:
    """The method's score, and then those of the simple ones, by name."""
    y, cycle = history.sample.y, _usual_cycle(history, method.season)
    periods = history.periods if history.has_own_periods else np.arange(len(y))
    tests = backtests.origins(periods, horizon, cycle)

    def refitting(method: Method) -> backtests.Forecaster:
        return lambda rows: (
            forecast_steps(history.first(rows.start), method, history.places[rows]).bands
        )

    forecasters = {
        f"Model ({method.name})": refitting(method),
        "Last value": backtests.repeating(periods, y, 1, method.level),
        "Last season's value": backtests.repeating(periods, y, cycle, method.level),
        "Straight line": refitting(Method(LINEAR, None, method.level)),
    }
    return {name: backtests.score(way, y, tests) for name, way in forecasters.items()}


def _usual_cycle(history: History, season: int | None) -> int:
    """As given, or else the calendar's, or else the data's."""
    cycles = history.cycles(season)
    if season is None and history.line.per_year is None:
        return max(adjusted(history.evened(None).recent()).season.lengths, default=1)
    return cycles.lengths[0] if cycles.lengths else 1
