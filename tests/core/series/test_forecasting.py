from itertools import combinations, pairwise, product

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.tsa.holtwinters import Holt

from xl_lsq.core.inference import breaks
from xl_lsq.core.series.forecasting import smoothing
from xl_lsq.core.series.forecasting.automatic import automatic
from xl_lsq.core.series.forecasting.drivers import driver_effects
from xl_lsq.core.series.forecasting.seasons import UNKNOWN_CYCLES, Cycles
from xl_lsq.core.series.forecasting.series import Series, adjusted

MONTHS = Cycles((12,))


def series_of(y, cycles=MONTHS):
    return Series(np.arange(len(y)), y, cycles, 12)


def holt(y, alpha, share, phi, level, slope):
    """The one-step forecasts and four more, from statsmodels."""
    model = Holt(
        y,
        damped_trend=True,
        initialization_method="known",
        initial_level=level,
        initial_trend=slope,
    )
    fit = model.fit(alpha, share, damping_trend=phi, optimized=False)
    return np.append(fit.fittedvalues, fit.forecast(4))


def test_smoothing_is_holts_recursion_with_least_squares_starts():
    y = np.random.default_rng(0).normal(0.3, 1, 25).cumsum()
    paths = []
    for constants in product(smoothing._LEVEL_RATES, smoothing._SLOPE_SHARES, smoothing._DAMPINGS):
        base, *others = (holt(y, *constants, *start) for start in ((0, 0), (1, 0), (0, 1)))
        starts = (others - base).T
        paths.append(base + starts @ np.linalg.lstsq(starts[:25], y - base[:25])[0])
    likelihoods = np.square(y - np.array(paths)[:, :25]).sum(axis=1) ** (-25 / 2)
    expected = np.average(paths, axis=0, weights=likelihoods)
    found = smoothing.smoothed(y, 4, 25, has_slope=True)
    assert np.append(y - found.errors, found.mean) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("wanders", [False, True])
@pytest.mark.parametrize(("cycles", "most"), [(MONTHS, 0.1), (UNKNOWN_CYCLES, 0.03)])
def test_noise_is_seldom_taken_for_a_season_or_a_wild_value(wanders, cycles, most):
    noise = np.random.default_rng(1).normal(size=(300, 72))
    found = [adjusted(series_of(100 + y, cycles)) for y in (noise.cumsum(1) if wanders else noise)]
    assert np.mean([bool(parts.season.lengths) for parts in found]) < most
    assert np.mean([parts.wild.any() for parts in found]) < 0.05


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("rows", [3, 6, 24, 100])
def test_the_band_holds_a_random_walk(rows, gaps):
    random, inside = np.random.default_rng(rows), []
    for y in 100 + random.normal(size=(250, rows + 6)).cumsum(axis=1):
        kept = np.flatnonzero((random.random(rows) >= gaps) | (np.arange(rows) >= rows - 3))
        _, lower, upper = automatic(Series(kept, y[kept], MONTHS, 12), 6, 0.95).bands
        inside.append((lower <= y[rows:]) & (y[rows:] <= upper))
    assert np.mean(inside, axis=0)[[0, -1]] == pytest.approx(0.95, abs=0.05)


def test_a_season_that_drifts_is_followed():
    periods = np.arange(132)
    y = 100 + (5 + periods / 4) * np.sin(periods * np.pi / 6)
    fixed, found = y[:120].reshape(10, 12).mean(0), automatic(series_of(y[:120]), 12, 0.95).bands[0]
    assert np.abs(found - y[120:]).mean() < np.abs(fixed - y[120:]).mean() / 2


def test_a_drivers_effect_is_found_in_a_series_that_wanders_with_a_season():
    random, periods = np.random.default_rng(2), np.arange(96)
    price = np.cos(periods * np.pi / 6) + random.normal(size=96)
    y = 200 + random.normal(size=96).cumsum() + 20 * np.cos(periods * np.pi / 6) - 7 * price
    effects = driver_effects(series_of(y), price[None], np.array([[0.0, 1.0]]))
    assert np.diff(effects.ahead) == pytest.approx(-7, abs=0.25)


@pytest.mark.parametrize("seed", range(5))
def test_each_split_has_the_least_sse_of_all(seed):
    random = np.random.default_rng(seed)
    x, y = np.sort(random.uniform(0, 50, 16)), random.normal(size=16).cumsum()
    sse = {
        (a, b): sm.OLS(y[a:b], sm.add_constant(x[a:b])).fit().ssr
        for a, b in combinations(range(17), 2)
        if b - a >= 3
    }
    splits = breaks.best_splits(x, y, 3)
    assert len(splits) == 4
    for count, edges in enumerate(splits):
        every = ([0, *inner, 16] for inner in combinations(range(1, 16), count))
        best = min(every, key=lambda it: sum(sse.get(pair, np.inf) for pair in pairwise(it)))
        assert edges.tolist() == best


@pytest.mark.parametrize("rows", [6, 10, 24, 60, 200])
def test_a_straight_line_with_noise_seldom_shows_a_break(rows):
    x, noise = np.arange(rows) * 1.0, np.random.default_rng(rows).normal(size=(300, rows))
    assert np.mean([len(breaks.stretches(x, 3 + x + e, 10)) == 2 for e in noise]) >= 0.95


def test_a_long_series_breaks_are_found_to_the_row():
    x = np.arange(30_000.0)
    y = np.random.default_rng(3).normal(size=len(x)) + 12 * (x >= 7013) - 15 * (x >= 22_222)
    assert breaks.stretches(x, y, 10).tolist() == [0, 7013, 22_222, 30_000]
