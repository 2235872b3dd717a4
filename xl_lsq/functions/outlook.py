"""A forecast for the periods after a series, and what to say about it."""

from typing import NamedTuple

import numpy as np

from ..cells.observations import Observations
from ..cells.time.series import TimeSeries
from ..cells.values import NOT_AVAILABLE, Grid, number_grid
from ..core.arithmetic.decimals import Floats
from ..core.errors import counted, listed
from ..core.inference.residuals import Residuals, is_perfect
from ..core.models.fit import Fit, Model
from ..core.series.forecasting.automatic import Forecast
from ..core.series.forecasting.drivers import Drivers
from ..core.series.forecasting.methods import Method, forecast_steps
from ..core.series.forecasting.named import fitted_trend
from .findings import findings, reading_notes
from .parameters import Analysis

_MOST_EPISODES_NAMED = 4
_SIGNIFICANCE = 0.02


class Outlook(NamedTuple):
    series: TimeSeries
    method: Method
    drivers: Drivers | None
    x: Floats
    forecast: Forecast

    @classmethod
    def of(
        cls, series: TimeSeries, method: Method, horizon: int, drivers: Drivers | None = None
    ) -> "Outlook":
        steps = np.arange(1, horizon + 1)
        found = forecast_steps(series.history, method, steps.astype(float), drivers)
        with np.errstate(all="ignore"):
            return cls(series, method, drivers, series.timeline.ahead(steps)[0], found)

    def rows(self) -> Grid:
        """Each period's x as the input would write it, its forecast, and its bounds."""
        rows = number_grid(np.vstack([self.x, self.forecast.bands]).T, NOT_AVAILABLE)
        for row, cell in zip(rows, self.series.axis.write(self.x), strict=True):
            row[0] = cell if isinstance(row[0], float) else row[0]
        return rows

    def sentence(self) -> str:
        """What was fitted."""
        series, step = self.series, self.series.timeline.step
        x = series.sample.x[0, series.history.periods >= self.forecast.first_period]
        span = f"{counted(len(x), step)}, {series.in_words(x[0])} to {series.in_words(x[-1])}"
        model, lengths = self.method.model, sorted(self.forecast.season_lengths)
        parts = [f"the {model.name} trend"] if model else ["a level", "a trend"]
        parts += [f"the {length:,}-{step.replace(' ', '-')} season" for length in lengths]
        parts += [counted(len(self.drivers.past), "driver")] if self.drivers else []
        return f"Fitted {listed(parts)} to {span}{'' if model else ', weighting the latest most'}."

    def _trend(self, model: Model) -> Fit:
        season = self.method.season or 0
        return fitted_trend(self.series.history, model, season, np.ones(1), self.drivers).fit

    def cautions(self) -> list[str]:
        if self.method.model:
            return _narrow_bands(self._trend(self.method.model))
        episodes = self._episodes()
        if (more := len(episodes) - _MOST_EPISODES_NAMED) > 1:
            episodes[:more] = [f"{more} earlier spells"]
        return [f"Set aside as unusual: {listed(episodes)}."] if episodes else []

    def _episodes(self) -> list[str]:
        x, history = self.series.sample.x[0], self.series.history
        rows = np.flatnonzero(np.isin(history.periods, self.forecast.set_aside))
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
        ends = (dict.fromkeys(map(self.series.in_words, x[run[[0, -1]]])) for run in runs)
        return [" to ".join(pair) for pair in ends]

    def explanation(self, data: Observations) -> list[str]:
        if self.method.model is None:
            return [*reading_notes(data), self.sentence(), *self.cautions()]
        fit = self._trend(self.method.model)
        *found, verdict = findings(Analysis(data, fit))
        return [*narrow, *found] if (narrow := _narrow_bands(fit)) else [*found, verdict]


def _narrow_bands(fit: Fit) -> list[str]:
    if not fit.inference.has_standard_errors or is_perfect(fit) or fit.df < 2:
        return []
    r = (residuals := Residuals.of(fit)).autocorrelation
    if not (r > 0 and residuals.autocorrelation_p < _SIGNIFICANCE):
        return []
    return [
        "The bands are too narrow: they assume independent errors, but each error of this trend "
        f'follows the one before it (r = {r:.2f}). Use the "auto" model.'
    ]
