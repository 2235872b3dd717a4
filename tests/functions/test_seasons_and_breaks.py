import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.tsa.seasonal import seasonal_decompose

from tests.functions.test_forecasts import MONTHS, NA, NOISE, SALES, SEASON
from tests.support.grids import assert_matches
from tests.support.shared import shared_file
from xl_lsq import evaluate

NILE = sm.datasets.nile.load_pandas().data


def test_a_positive_series_has_factors_that_stand_level_with_its_rows():
    rows = [[f"Q{k % 4 + 1} {2020 + k // 4}", [70, 90, 80, 160][k % 4]] for k in range(16)][::-1]
    expected = [[100, y / 100, 100, 1] for _, y in rows]
    rows[5][1], expected[5] = None, [NA] * 4
    found = evaluate("LSQ_DECOMPOSE", [["Quarter", "Sales"], *rows])
    assert_matches(found, [["Trend", "Season", "Adjusted", "Remainder"], *expected], 1e-6)


def test_other_series_have_amounts():
    trend, season = np.arange(15.0) - 4, np.resize([3.0, -1, -2], 15)
    expected = np.column_stack([trend, season, trend, 0 * trend])
    found = evaluate("LSQ_DECOMPOSE", trend + season, None, 3)
    assert np.array(found) == pytest.approx(expected, abs=1e-12)


def test_retail_sales_decompose_much_as_in_the_classical_way():
    sales = pd.read_csv(shared_file("data/finance/retail_sales_monthly.csv"))
    trend, season, adjusted, remainder = np.array(evaluate("LSQ_DECOMPOSE", sales)).T
    assert trend * season * remainder == pytest.approx(sales.y.to_numpy(), rel=1e-14)
    assert adjusted * season == pytest.approx(sales.y.to_numpy(), rel=1e-14)
    peer = seasonal_decompose(sales.y.to_numpy(), "multiplicative", period=12)
    assert trend[6:-6] == pytest.approx(peer.trend[6:-6], rel=0.003)
    assert np.std(remainder) < np.nanstd(peer.resid)


def test_a_wild_month_goes_to_the_remainder_and_no_season_is_made_up():
    y = SALES * np.where(np.arange(84) == 40, 3, 1)
    _, season, _, remainder = np.array(evaluate("LSQ_DECOMPOSE", y, MONTHS[:84])).T
    assert season == pytest.approx(np.resize(SEASON / SEASON.mean(), 84), rel=0.03)
    assert remainder[40] == pytest.approx(3, rel=0.06)
    assert {row[1] for row in evaluate("LSQ_DECOMPOSE", 50 + NOISE[:84], MONTHS[:84])} == {1}


@pytest.mark.parametrize("months", [24, 31, 84])
def test_growth_allows_for_a_season_as_a_term_for_each_month_would(months):
    y, x = SALES[:months], np.array(MONTHS[:months])

    def growth(years, terms):
        return np.expm1(sm.OLS(np.log(y), np.column_stack([years, terms])).fit().params[0])

    seasonal = growth(np.arange(months) / 12, np.eye(12)[np.arange(months) % 12])
    plain = growth(x / 365.25, np.ones(months))
    assert evaluate("LSQ_CAGR", y, x) == pytest.approx(seasonal, rel=1e-9)
    assert evaluate("LSQ_CAGR", y, x, None, 12) == pytest.approx(seasonal, rel=1e-9)
    assert evaluate("LSQ_CAGR", y, x, None, 0) == pytest.approx(plain, rel=1e-9)
    assert evaluate("LSQ_CAGR", y, "months") == pytest.approx(seasonal, rel=1e-9)


def test_the_niles_one_break():
    def stretch(rows):
        line = sm.OLS(rows.volume, sm.add_constant(rows.year - rows.year.min())).fit()
        return [rows.year.min(), rows.year.max(), *line.params, len(rows)]

    header = ["From", "To", "Start", "Slope", "n"]
    assert_matches(
        evaluate("LSQ_BREAKS", NILE), [header, stretch(NILE[:28]), stretch(NILE[28:])], 1e-10
    )
    assert_matches(evaluate("LSQ_BREAKS", NILE, None, 0), [header, stretch(NILE)], 1e-10)


def test_breaks_are_written_as_the_input_is_and_slopes_are_per_period():
    y = [5, 7, 9, 11, 13, 40, 39, 38, None, 36, 35, 34]
    labels = [f"Q{k % 4 + 1} FY{22 + k // 4}" for k in range(12)]
    weeks = 45000 + 7 * np.arange(12.0)
    for x in (labels, weeks.tolist(), MONTHS[:12]):
        expected = [[x[0], x[4], 5, 2, 5], [x[5], x[11], 40, -1, 6]]
        assert_matches(evaluate("LSQ_BREAKS", y[::-1], x[::-1])[1:], expected)


@pytest.mark.parametrize("y", [[3, 5], [4] * 30, 0.1 * np.arange(50), 1e9 + 0.1 * np.arange(50)])
def test_an_exact_line_has_no_break(y):
    assert len(evaluate("LSQ_BREAKS", y)) == 2


def findings(y, x=None):
    return [row[0] for row in evaluate("LSQ_CHECK", y, x)[1:-1]]


LINE, ROWS = 100 + np.arange(60) + NOISE[:60], np.arange(1, 61)


@pytest.mark.parametrize(
    ("y", "place"),
    [
        (LINE + 20 * (ROWS > 30), "row 31"),
        (LINE - 30 * (ROWS > 56), "row 57"),
        (LINE - 30 * (ROWS > 58), "row 59"),
        (LINE - np.interp(ROWS, [40, 41, 42, 47], [0, 30, 60, 0]), "rows 40, 43"),
        (LINE - 20 * (ROWS > 40) - 25 * (ROWS == 42), "row 41"),
        (100 + NOISE[:60].cumsum() + 25 * (ROWS > 20), "row 21"),
        (NILE.volume, "row 29"),
    ],
)
def test_check_names_a_break_and_no_mistake(y, place):
    first, *others = findings(y)
    assert first.startswith("Break") and f"{place} " in first
    assert not any("mistake" in finding or "influential" in finding for finding in others)


def test_check_tells_a_mistake_from_a_break_beside_it():
    y = LINE + 20 * (ROWS > 30) + 40 * (ROWS == 12)
    for found, starts, wild in (findings(y), 31, 12), (findings(y[::-1], ROWS[::-1]), 30, 49):
        assert [f[:5] for f in found] == ["Break", f"Row {wild}"[:5]]
        assert f"row {starts} " in found[0] and f"Row {wild} " in found[1]
