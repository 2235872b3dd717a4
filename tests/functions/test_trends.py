import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import xl_lsq
from tests.functions.test_markets import serials
from tests.support.exact import digits, exact_fit
from tests.support.grids import assert_matches, column
from tests.support.shared import shared_file
from xl_lsq import CellError, evaluate

NA = CellError("#N/A")


def assert_windows_exact(x, y, window, ends):
    found = xl_lsq.rolling(x.T, y, window)
    for end in ends:
        rows = slice(end + 1 - window if window else 0, end + 1)
        exact = exact_fit(x[:, rows], y[rows])
        assert digits(found.coefficients[end], exact.coefficients) >= 11
        assert digits(found.standard_errors[end], exact.standard_errors) >= 11
        assert found.r2[end] == pytest.approx(
            float(1 - exact.sse / exact_fit([], y[rows]).sse), abs=1e-12
        )


@pytest.mark.parametrize("noise", [1, 1e-6])
@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("window", [0, 7, 20])
def test_rolling_keeps_its_digits_at_a_high_level_and_around_an_outlier(window, width, noise):
    random = np.random.default_rng(window)
    x = 1e8 + random.normal(size=(width, 75)).cumsum(axis=1)
    y = 1.5 * x.sum(axis=0) + 3e7 + noise * random.normal(size=75)
    x[0, 21], y[40] = 1e12, -1e13
    assert_windows_exact(x, y, window, range(max(window - 1, width + 1), 75))


@pytest.mark.parametrize("window", [60, 67, 250, 1511])
def test_rolling_across_many_blocks(window):
    x, noise = np.random.default_rng(1).normal(size=(2, 110_003))
    x[70_000] = 1e9
    edge = 50_000 // window * window  # where the second stretch of blocks starts
    ends = [window - 1, window, edge - 1, edge, 70_001, 70_000 + window, 110_002]
    assert_windows_exact(x[None], 1 + 2 * x + noise, window, ends)


@pytest.mark.parametrize("window", [0, 65, 67, 80, 131, 132])
def test_every_window_of_blocks_that_are_cut_into_runs(window):
    a, b, noise = np.random.default_rng(window).normal(size=(3, 132))
    x, y = np.array([a.cumsum(), b]), 1 + a.cumsum() - b + noise
    assert_windows_exact(x, y, window, range(max(window - 1, 3), 132))


def test_rolling_passes_over_gaps_and_stands_level_with_its_rows():
    found = evaluate("LSQ_ROLLING", 2, [["t", "v"], [1, 3], [2, None], [3, 7], [3, 8], [5, 9]])
    assert found[0] == ["Intercept", "t", "Std error of Intercept", "Std error of t", "R²"]
    assert found[1:] == [[NA] * 5, [NA] * 5, [1, 2, NA, NA, 1], [NA] * 5, [6.5, 0.5, NA, NA, 1]]
    assert evaluate("LSQ_ROLLING", 9, [[1, 3], [2, 5], [4, 4]]) == [[NA] * 5] * 3
    assert np.isnan(xl_lsq.rolling([1, None, 3, 4], [1, 2, 3, 5], 2).r2).tolist() == [
        True,
        True,
        False,
        False,
    ]


def test_a_collinear_column_keeps_its_place_in_each_window():
    a, b, y = np.random.default_rng(2).normal(size=(3, 12))
    found = xl_lsq.rolling(np.column_stack([a, a / 3, b]), y, 8)
    expected = xl_lsq.fit(np.column_stack([a, a / 3, b])[-8:], y[-8:])
    assert found.coefficients[-1] == pytest.approx(expected.coefficients, 1e-11, nan_ok=True)
    assert found.standard_errors[-1] == pytest.approx(expected.standard_errors, 1e-11, nan_ok=True)


@pytest.mark.parametrize(
    ("days", "frequency"),
    [
        ("2023-10-31", "ME"),
        ("2023-09-01", "MS"),
        ("2023-03-31", "QE"),
        ("2015-12-31", "YE"),
        ("2023-08-31", "BME"),
        ("2023-04-03", "BMS"),
        ("2024-01-03", "B"),
        ("2024-01-05", "7D"),
        ("2024-01-01", "D"),
        ("2024-01-01", "h"),
        ("2024-01-01", "30D"),
    ],
)
def test_a_forecast_steps_by_the_calendar_in_any_order_and_over_gaps(days, frequency):
    x = serials(pd.date_range(days, periods=13, freq=frequency))
    known = [[x[period], 5 + 2 * period] for period in (9, 0, 1, 2, 4, 5, 6, 7, 8)]
    assert_matches(
        evaluate("LSQ_FORECAST", 3, known), [[x[p], *[5.0 + 2 * p] * 3] for p in (10, 11, 12)], 1e-8
    )
    assert [row[0] for row in evaluate("LSQ_FORECAST", 3, known)] == pytest.approx(x[10:], abs=1e-8)


def test_a_forecast_of_yyyymm_years_and_a_lone_column():
    for x, following in (([202310, 202311, 202312], 202401), ([2021, 2022, 2023], 2024), (None, 4)):
        assert evaluate("LSQ_FORECAST", 1, column(1, 2, 3), x) == [[following, 4, 4, 4]]


@pytest.mark.parametrize("model", ["linear", "quadratic", "exp"])
def test_retail_sales_with_seasons(model):
    sales = pd.read_csv(shared_file("data/finance/retail_sales_monthly.csv"), parse_dates=["ds"])
    days = pd.date_range(sales.ds[0], periods=len(sales) + 24, freq="MS")
    trend = (np.arange(len(days))[:, None] / 100) ** ([1, 2] if model == "quadratic" else [1])
    terms = np.hstack([pd.get_dummies(days.month, dtype=float), trend])
    peer = (
        sm.OLS(np.log(sales.y) if model == "exp" else sales.y, terms[:-24])
        .fit()
        .get_prediction(terms[-24:])
    )
    figures = np.column_stack([peer.predicted_mean, peer.conf_int(obs=True, alpha=0.2)])
    expected = np.column_stack(
        [serials(days[-24:]), np.exp(figures) if model == "exp" else figures]
    )
    assert_matches(evaluate("LSQ_FORECAST", 24, sales, model, 12, 0.8), expected.tolist(), 1e-10)


def test_a_forecast_interval_covers_what_it_claims_at_long_horizons():
    random, periods, covered = np.random.default_rng(3), np.arange(76), np.zeros(60)
    for _ in range(1500):
        y = 50 + periods + np.resize([0, 4, -3, 9], 76) + random.normal(size=76)
        _, _, lower, upper = np.array(evaluate("LSQ_FORECAST", 60, y[:16], None, "linear", 4)).T
        covered += (lower < y[16:]) & (y[16:] < upper)
    # Three standard errors of a share of 1,500.
    assert covered[[0, 59]] / 1500 == pytest.approx(0.95, abs=0.017)


@pytest.mark.parametrize(
    ("x", "unit"),
    [
        ([45000, 45365.25, 45730.5], None),
        ([2020, 2021, 2022], None),
        ([202001, 202101, 202201], None),
        ([0, 4, 8], "quarters"),
        ([1, 13, 25], "Months"),
    ],
)
def test_growth_in_each_unit(x, unit):
    assert evaluate("LSQ_CAGR", column(100, 110, 121), x, unit) == pytest.approx(0.1, rel=1e-13)


def test_growth_needs_a_unit_for_a_count():
    assert "unit" in evaluate("LSQ_CAGR", column(1, 2, 3)).reason
    assert "unit" in evaluate("LSQ_CAGR", [[1, 1], [2, 2], [3, 3]]).reason
    assert evaluate("LSQ_CAGR", column(1, 2, 4), "years") == pytest.approx(1)


def test_the_channel_and_growth_of_freds_yields():
    fred = pd.read_csv(shared_file("data/finance/fred_DGS10.csv"), dtype=str)[-400:]
    numbers = fred[fred.DGS10 != "."]
    x, y = (
        sm.add_constant(serials(pd.DatetimeIndex(numbers.DATE))),
        numbers.DGS10.astype(float).to_numpy(),
    )
    peer, found = sm.OLS(y, x).fit(), evaluate("LSQ_CHANNEL", fred, None, None, 1.5)
    expected = peer.fittedvalues[:, None] + [0, -1.5, 1.5] * np.sqrt([peer.scale])
    assert_matches([row for row in found if row != [NA] * 3], expected.tolist(), 1e-10)
    assert len(found) == 400
    growth = np.expm1(365.25 * sm.OLS(np.log(y), x).fit().params[1])
    assert evaluate("LSQ_CAGR", fred) == pytest.approx(growth, rel=1e-10)


def test_high_low_averages_a_tie():
    assert evaluate("LSQ_HIGH_LOW", [[10, 100], [30, 190], [30, 210], [20, 999]]) == [[50, 5]]


def test_a_formula_refuses_too_many_perfect_windows_but_not_a_long_growing_one():
    x, noise = np.split(np.random.default_rng(3).normal(size=(27_000, 21)), [20], axis=1)
    y = x.sum(axis=1, keepdims=True)
    assert "xl_lsq.rolling in Python" in evaluate("LSQ_ROLLING", 50, y, x).reason
    last = evaluate("LSQ_ROLLING", 0, y + noise, x)[-1]
    assert last[:21] == pytest.approx(sm.OLS(y + noise, sm.add_constant(x)).fit().params, 1e-10)
