"""Growth, forecasts and cost lines."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import Floats, precise
from ..errors import DIV0, VALUE, LsqError
from ..inference.intervals import intervals
from ..models.fit import Model, never_varies, require_rows
from ..models.linear import EXP, LINEAR, LinearModel
from ..solver.sample import Sample
from .timeline import Timeline


@precise
def yearly_growth(sample: Sample, units_per_year: float) -> Decimal:
    rate: Decimal = EXP.fit(sample).slopes[0]
    return (rate * Decimal(units_per_year)).exp() - 1


@np.errstate(all="ignore")
def forecast(
    sample: Sample, line: Timeline, model: Model, horizon: int, season: int, level: float
) -> Floats:
    """Rows of the next x, the forecast and its bounds. The sample is oldest first."""
    steps = np.arange(1, horizon + 1)
    next_x, future = line.ahead(steps)
    trend = np.concatenate([line.trend, future])
    if season < 2:
        fit = model.fit(replace(sample, x=line.trend[None]))
        return np.column_stack([next_x, *intervals(fit, future[None], level)])

    if line.periods is None:
        raise LsqError(VALUE, "Seasons need x to step evenly, or by the month or business day.")
    if not (isinstance(model, LinearModel) and model.has_constant):
        raise LsqError(VALUE, "Seasons need the linear, polynomial, exp, power or log model.")
    model.fit(replace(sample, x=line.trend[None]))  # which refuses data outside its domain
    seasons = np.concatenate([line.periods, line.periods[-1] + steps]) % season
    if len(np.unique(seasons[: sample.n])) < season:
        raise LsqError(DIV0, f"Each of the {season} seasons needs at least one row.")
    trend = np.log(trend) if model.logs_x else trend
    trend = (trend - trend[: sample.n].mean()) / np.ptp(trend[: sample.n])
    powers = trend ** np.arange(1, model.degree + 1)[:, None]
    terms = np.vstack([powers, seasons == np.arange(1, season)[:, None]])
    seasonal = replace(EXP if model.logs_y else LINEAR, name="seasonal")
    fit = seasonal.fit(sample.with_x(terms[:, : sample.n]))
    return np.column_stack([next_x, *intervals(fit, terms[:, sample.n :], level)])


@precise
def high_low(sample: Sample) -> tuple[Decimal, Decimal]:
    """The fixed and variable cost. Rows that tie for the most or least activity are averaged."""
    require_rows(sample, LINEAR, 2)
    x = sample.x[0]
    if x.min() == x.max():
        raise never_varies(sample)
    (low, low_cost), (high, high_cost) = (
        (
            Decimal(end),
            sum(map(Decimal, costs := sample.y[x == end].tolist())) / Decimal(len(costs)),
        )
        for end in (x.min(), x.max())
    )
    variable = (high_cost - low_cost) / (high - low)
    return low_cost - variable * low, variable
