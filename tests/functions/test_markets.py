"""BETA, ALIGN and RETURNS, against pandas with statsmodels."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xlsxwriter

from tests.support.grids import assert_matches
from tests.support.shared import PROJECT, shared_file
from xl_lsq import CellError, evaluate

NA = CellError("#N/A")
RANDOM = np.random.default_rng(11)
DAYS = pd.bdate_range("2021-01-04", periods=900)
MOVES = RANDOM.normal(0, 0.01, size=(3, 900))
MARKET = pd.Series(100 * np.cumprod(1 + MOVES[0]), DAYS).sample(frac=0.95, random_state=1)
STOCK = pd.Series(40 * np.cumprod(1 + 1.3 * MOVES[0] + MOVES[1]), DAYS).sample(
    frac=0.9, random_state=2
)
PERIODS = {"daily": ("D", 252), "weekly": ("W", 52), "monthly": ("M", 12), "quarterly": ("Q", 4)}


def serials(days):
    return ((days - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)).tolist()


def rows(series, hour=0):
    return [
        [day + hour / 24, value] for day, value in zip(serials(series.index), series, strict=True)
    ]


def period_ends(frequency, *series):
    prices = pd.concat(series, axis=1, join="inner", sort=True).sort_index()
    return prices.groupby(prices.index.to_period(PERIODS[frequency][0])).tail(1)


def beta_row(asset, market):
    peer = sm.OLS(np.asarray(asset), sm.add_constant(np.asarray(market))).fit()
    return [*map(float, (*peer.params[::-1], peer.bse[1], peer.rsquared, peer.nobs))]


@pytest.mark.parametrize("frequency", PERIODS)
def test_beta_in_any_order_with_holidays_and_times_of_day(frequency):
    returns = (
        period_ends(frequency, STOCK, MARKET).pct_change().dropna() - 0.03 / PERIODS[frequency][1]
    )
    found = evaluate(
        "LSQ_BETA", [["Date", "ACME"], *rows(STOCK, 16)], rows(MARKET), 0.03, frequency
    )
    assert_matches(found[1:], [["ACME", *beta_row(returns[0], returns[1])]], 1e-10)


def test_each_asset_keeps_its_own_dates():
    both = [
        [day, price, None if i % 5 == 0 else price**2] for i, (day, price) in enumerate(rows(STOCK))
    ]
    found = evaluate("LSQ_BETA", both, rows(MARKET), "weekly")
    for row, series in zip(
        found[1:], (STOCK, (STOCK**2)[np.arange(len(STOCK)) % 5 > 0]), strict=True
    ):
        returns = period_ends("weekly", series, MARKET).pct_change().dropna()
        assert row[1:] == pytest.approx(beta_row(returns[0], returns[1]), rel=1e-10)


def test_freds_yields_as_the_risk_free_rate():
    fred = pd.read_csv(
        shared_file("data/finance/fred_DGS10.csv"), index_col=0, parse_dates=True, na_values="."
    )
    rates = fred["DGS10"].dropna() / 100
    prices = period_ends("monthly", STOCK, MARKET)
    returns = prices.pct_change().sub(rates.asof(prices.index).shift() / 12, axis=0).dropna()
    found = evaluate("LSQ_BETA", rows(STOCK), rows(MARKET), rows(fred["DGS10"] / 100), "monthly")
    assert found[1][1:] == pytest.approx(beta_row(returns[0], returns[1]), rel=1e-10)
    assert "fraction" in evaluate("LSQ_BETA", rows(STOCK), rows(MARKET), rows(rates * 100)).reason


def test_plain_columns_are_returns():
    found = evaluate("LSQ_BETA", MOVES[1:].T, MOVES[0])
    assert_matches(
        found[1:], [[f"Asset {j}", *beta_row(MOVES[j], MOVES[0])] for j in (1, 2)], 1e-10
    )
    assert evaluate("LSQ_BETA", rows(STOCK)[:50], MOVES[0, :50]) == CellError("#VALUE!")


@pytest.mark.parametrize("name", ["LSQ_RETURNS", "LSQ_CAGR"])
def test_a_repeated_date_is_refused_and_named(name):
    error = evaluate(name, [[45322, 1], [45323, 2], [45322, 3], [45330, 4]])
    assert (str(error), "2024-01-31" in error.reason) == ("#VALUE!", True)


@pytest.mark.parametrize("kind", ["simple", "log"])
def test_returns(kind):
    ends = period_ends("monthly", STOCK)[0]
    expected = (ends.pct_change() if kind == "simple" else np.log(ends).diff()).dropna()
    found = evaluate("LSQ_RETURNS", [["Day", "ACME"], *rows(STOCK)], "monthly", kind)
    # The list stops on 14 June, so that month has no return yet.
    *whole, [last, _] = rows(expected)
    assert_matches(found, [["Day", "ACME"], *whole, [last, ""]], 1e-11)
    assert "2024-02-01" in evaluate("LSQ_RETURNS", [[45322, 1], [45323, 0]]).reason


@pytest.mark.parametrize("frequency", ["daily", "weekly"])
def test_align(frequency):
    prices = period_ends(frequency, STOCK, MARKET)
    found = evaluate("LSQ_ALIGN", rows(STOCK, 9.5), [["Date", "Index"], *rows(MARKET)], frequency)
    assert found == [
        ["Date", "", "Index"],
        *np.column_stack([serials(prices.index), prices]).tolist(),
    ]


def test_month_ends_meet_last_trading_days_and_yyyymm():
    trading = [["2024-02-29", 1], ["2024-03-28", 2]]
    ends, months = [["2024-03-31", 4], ["2024-02-29", 3]], [[202403, 6], [202402, 5], [202401, 0]]
    assert evaluate("LSQ_ALIGN", trading, ends, months, "monthly") == [
        [45351, 1, 3, 5],
        [45379, 2, 4, 6],
    ]
    assert evaluate("LSQ_ALIGN", months, [[20240328, 7]]) == [[45379, 6, 7]]
    assert evaluate("LSQ_ALIGN", trading, [[45000, 1]]) == CellError("#N/A")


def factor_table():
    """Laid out as Kenneth French's download is, with made-up figures."""
    months = pd.period_range("2020-06", periods=60, freq="M")
    factors = pd.DataFrame(np.random.default_rng(5).normal(size=(60, 4)).round(2), months)
    header = [None, "Mkt-RF", "SMB", "HML", "RF"]
    return factors, [
        ["This file was made from the 202505 database."],
        ["The bill return is from a vendor", " Inc."],
        [],
        header,
        *([month.year * 100 + month.month, *row] for month, *row in factors.itertuples()),
        [],
        [" Annual Factors: January-December "],
        header,
        *([year, 20.5, -3, 4, 1.5] for year in range(2021, 2025)),
        [],
        ["Copyright 2025"],
    ]


def test_the_three_factor_recipe_as_the_manual_shows_it(run, tmp_path):
    manual = (PROJECT / "docs" / "finance.md").read_text("utf-8")
    [join, regression] = re.findall(r"^=(?:LSQ_ALIGN|LSQ_COEF).*", manual, re.MULTILINE)
    prices = STOCK.sort_index()
    # One stops in the middle of a month, one at a month's end, and one starts late.
    funds = [prices[:"2023-08-10"], (prices**1.5)[:"2024-02-29"], (prices**0.7)["2021-09-15":]]
    factors, table = factor_table()
    with xlsxwriter.Workbook(path := tmp_path / "factors.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Date", "Alpha", "Bravo", "Charlie"])
        for row, (day, date) in enumerate(zip(serials(prices.index), prices.index, strict=True), 1):
            sheet.write_row(row, 0, [day, *(fund.get(date) for fund in funds)])
        for row, cells in enumerate(table):
            sheet.write_row(row, 5, cells)
        sheet.write_dynamic_array_formula("L1", join)
    for letter, fund, is_cut in zip("MNO", funds, (True, False, True), strict=True):
        returns = period_ends("monthly", fund)[0].pct_change().dropna()[: -1 if is_cut else None]
        known = factors.loc[returns.index.to_period("M")].to_numpy()
        peer = sm.OLS(100 * returns.to_numpy() - known[:, 3], sm.add_constant(known[:, :3]))
        peer = peer.fit(cov_type="HAC", cov_kwds={"maxlags": 3})
        formula = regression.replace("M2:M", f"{letter}2:{letter}")
        found = json.loads(run("eval", path, formula, "--json")[1])[1:]
        assert_matches([row[1:3] for row in found], np.c_[peer.params, peer.bse].tolist(), 1e-10)


def test_a_second_table_under_other_names_is_refused():
    table = [["Date", "A"], [202301, 1], [202302, 2], ["Date", "B"], [202303, 7]]
    assert "second table starts in row 4" in evaluate("LSQ_RETURNS", table).reason


@pytest.mark.parametrize("frequency", ["daily", "weekly", "monthly"])
def test_one_columns_gaps_never_change_anothers_figures(frequency):
    chance = np.random.default_rng(7)
    alone = [[day, None if chance.random() < 0.2 else price] for day, price in rows(STOCK)]
    both = [[*row, None if chance.random() < 0.6 else 5] for row in alone]
    for call in (lambda t: ("LSQ_RETURNS", t), lambda t: ("LSQ_ALIGN", t, rows(MARKET))):
        one, two = (evaluate(*call(table), frequency) for table in (alone, both))
        assert [r[1] for r in one if r[1] != ""] == [r[1] for r in two if r[1] != ""]


@pytest.mark.parametrize(
    ("prices", "frequency", "expected"),
    [
        ([["2024-01-31", 1], ["2024-02-29", 2], ["2024-04-30", 3]], "monthly", [1, ""]),
        (
            [["2024-01-31", 1], ["2024-02-29", 2], ["2024-03-31", 3], ["2024-05-31", 4]],
            None,
            [1, 0.5, ""],
        ),
        ([["2024-01-31", 1], ["2024-02-29", 2], ["2024-03-12", 3]], "monthly", [1, ""]),
        ([["2024-01-01", 1], ["2024-02-01", 2], ["2024-03-01", 3]], "monthly", [1, 0.5]),
        ([["Jan", 1], ["Feb", 2], ["Mar", 3], ["May", 4]], None, [1, 0.5, ""]),
        ([["2024-01-15", 1], ["2024-01-31", 2], ["2024-02-15", 3]], None, [1, 0.5]),
        ([["Date", 7203], [45000, 1], [45001, 2]], None, ["7203", 1]),
        ([["FY21", "FY22", "FY23"], [1, 2, 3]], None, [1, 0.5]),
        ([[45000, 1], [45001, 2], [45002, NA]], None, [1, ""]),
    ],
)
def test_a_return_needs_both_of_its_prices(prices, frequency, expected):
    assert [row[1] for row in evaluate("LSQ_RETURNS", prices, frequency)] == expected


def test_periods_keep_their_labels_and_counts_are_not_dates():
    quarters = [["Q1 2024", 1], ["Q2 2024", 2]]
    assert evaluate("LSQ_RETURNS", quarters) == [["Q2 2024", 1]]
    assert evaluate("LSQ_ALIGN", quarters, [[202406, 7]]) == [[202406, 2, 7]]
    assert "Fiscal" in evaluate("LSQ_ALIGN", [["Q1 FY24", 1], ["Q2 FY24", 2]], quarters).reason
    assert "column of dates" in evaluate("LSQ_ALIGN", [[1, 5], [2, 6]], quarters).reason


def test_a_1904_workbook_gives_the_same_answers(run, tmp_path):
    outputs = []
    for is_1904 in (False, True):
        with xlsxwriter.Workbook(
            path := tmp_path / f"{is_1904}.xlsx", {"date_1904": is_1904}
        ) as book:
            sheet, date = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
            for left, series in ((0, STOCK), (3, MARKET)):
                sheet.write_column(0, left, series.index.to_pydatetime(), date)
                sheet.write_column(0, left + 1, series)
        outputs.append([run("eval", path, f'=LSQ_BETA(A:B, D:E, 0.01, "{f}")')[1] for f in PERIODS])
    assert outputs[0] == outputs[1]
    assert "Beta" in outputs[0][0]


DAILY = pd.Series(100 * np.cumprod(1 + MOVES[0]), DAYS)[:"2024-05-31"]


@pytest.mark.parametrize("frequency", [None, "monthly"])
@pytest.mark.parametrize("rule", ["MS", "ME"])
def test_monthly_bars_meet_a_daily_list_at_its_month_ends(rule, frequency):
    bars = DAILY.resample(rule).last()
    for pair in ((rows(bars), rows(DAILY)), (rows(DAILY), rows(bars))):
        [_, (_, beta, *_, n)] = evaluate("LSQ_BETA", *pair, None, frequency)
        assert (beta, n) == (1, len(bars) - 1)


def test_first_trading_days_meet_on_those_days_and_weekly_bars_are_refused():
    firsts = DAILY.groupby(DAILY.index.to_period("M")).head(1)
    assert evaluate("LSQ_BETA", rows(firsts), rows(DAILY), None, "monthly")[1][1] == 1
    bars = DAILY.resample("W-MON", closed="left", label="left").last()
    refusal = evaluate("LSQ_BETA", rows(bars), rows(DAILY.drop("2022-05-30")), None, "weekly")
    assert refusal == NA and "Mondays" in refusal.reason


def test_months_without_a_price_are_no_daily_return():
    prices = [[45293, 100], [45294, 101], [45301, 102], [45566, 150], [45567, 153]]
    assert [row[1] == "" for row in evaluate("LSQ_RETURNS", prices)] == [False, False, True, False]
