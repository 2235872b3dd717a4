"""Growth and cost lines."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import precise
from ..models.fit import never_varies, require_rows
from ..models.linear import EXP, LINEAR
from ..solver.sample import Sample
from .forecasting.history import History, uneven_steps
from .forecasting.seasons import STRICT
from .forecasting.series import adjusted


def growth_season(history: History, season: int | None) -> int:
    """The length of the season to allow for, or 1."""
    if season is not None and season > 1 and not history.has_own_periods:
        raise uneven_steps()
    if not history.has_own_periods or history.sample.y.min() <= 0:
        return 1
    series = history.evened(season).recent()
    if season is None and series.per_year not in series.cycles.lengths[:1]:
        # A weekly pattern hardly moves a year's growth, so it must be beyond doubt.
        series = series._replace(cycles=series.cycles._replace(significance=STRICT))
    return season or max(adjusted(series, power=0).season.lengths, default=1)


@precise
def yearly_growth(history: History, units_per_year: float, season: int) -> Decimal:
    sample = history.sample
    if season > 1:
        # Time less its season's mean gives the slope of a fit with a term for each season.
        phases, time = history.periods % season, history.places
        means = np.bincount(phases, time)[phases] / np.bincount(phases)[phases]
        sample = replace(sample, x=(time - means)[None])
        units_per_year = history.line.per_year or units_per_year
    rate: Decimal = EXP.fit(sample).slopes[0]
    return (rate * Decimal(units_per_year)).exp() - 1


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
