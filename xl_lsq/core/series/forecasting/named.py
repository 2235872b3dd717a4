"""Forecasts from a named model: the textbook trend, with a season and drivers if given."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ...errors import DIV0, NUM, VALUE, LsqError
from ...models.fit import Fit, Model, require_rows
from ...models.linear import EXP, LINEAR
from ...solver.sample import MAX_TERMS
from ..timeline import Timeline
from .drivers import Drivers, refuse_unknowable
from .history import History, uneven_steps

_LONGEST_SEASON = MAX_TERMS - 20
_LINE_ON = {model.scale: model for model in (LINEAR, EXP)}


class Trend(NamedTuple):
    fit: Fit
    terms: Floats  # to predict at, with a column for each step


def _trend_at(line: Timeline, steps: Floats) -> Floats:
    whole = np.floor(steps).astype(np.int64)
    trend = line.ahead(whole)[1]
    if (whole == steps).all():
        return trend
    return np.asarray(trend + (steps - whole) * (line.ahead(whole + 1)[1] - trend))


@np.errstate(all="ignore")
def fitted_trend(
    history: History, model: Model, season: int, steps: Floats, drivers: Drivers | None
) -> Trend:
    sample, line, n = history.sample, history.line, history.sample.n
    require_rows(sample, model, 2)
    trend = np.concatenate([line.trend[:n], _trend_at(line, steps)])
    plain = model.fit(replace(sample, x=trend[None, :n]))
    if season < 2 and drivers is None:
        return Trend(plain, trend[None, n:])

    if (terms := plain.curve.open_terms(trend[None])) is None:
        raise LsqError(
            VALUE, "Seasons and drivers need the auto, linear, polynomial, exp, power or log model."
        )
    if season > 1:
        terms = np.vstack([terms, _season_indicators(history, season, steps)])
    if drivers:
        values = np.hstack([drivers.past, drivers.at(steps)])
        refuse_unknowable(values, terms, n)
        terms = np.vstack([terms, values])
    whole = replace(_LINE_ON[plain.scale], name="seasonal" if season > 1 else model.name)
    return Trend(whole.fit(sample.with_x(terms[:, :n])), terms[:, n:])


def _season_indicators(history: History, season: int, steps: Floats) -> Floats:
    if season > _LONGEST_SEASON:
        raise LsqError(NUM, f"With a named model, season must be from 0 to {_LONGEST_SEASON}.")
    if history.line.periods is None:
        raise uneven_steps()
    places = np.concatenate([history.places, np.rint(steps)])
    seasons = (places - places[0]) % season
    if len(np.unique(seasons[: history.sample.n])) < season:
        raise LsqError(DIV0, f"Each of the {season} seasons needs at least one row.")
    return np.asarray(seasons == np.arange(1, season)[:, None], float)
