"""BETA, ALIGN and RETURNS, against pandas with statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xlsxwriter

from tests.support.grids import assert_matches
from tests.support.shared import shared_file
from xl_lsq import CellError, evaluate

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


def test_a_three_factor_regression_as_the_manual_shows_it(run, tmp_path):
    returns = period_ends("monthly", STOCK)[0].pct_change().dropna()[:-1]
    months, factors = (
        pd.period_range("2020-06", periods=60, freq="M"),
        RANDOM.normal(size=(60, 4)).round(2),
    )
    with xlsxwriter.Workbook(tmp_path / "factors.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Date", "Price", None, None, "Mkt-RF", "SMB", "HML", "RF"])
        for row, cells in enumerate(rows(STOCK), start=1):
            sheet.write_row(row, 0, cells)
        for row, (month, cells) in enumerate(zip(months, factors, strict=True), start=1):
            sheet.write_row(row, 3, [month.year * 100 + month.month, *cells])
        sheet.write_array_formula("J1:O42", '=LSQ_ALIGN(LSQ_RETURNS(A:B, "monthly"), D:H)')
    formula = '=LSQ_COEF(100*K2:K41-O2:O41, L2:N41, , , , "hac 3")'
    table = pd.DataFrame(factors, months).loc[returns.index.to_period("M")].to_numpy()
    peer = sm.OLS(100 * returns.to_numpy() - table[:, 3], sm.add_constant(table[:, :3]))
    errors = [
        line.split()[2]
        for line in run("eval", tmp_path / "factors.xlsx", formula)[1].splitlines()[1:]
    ]
    assert [*map(float, errors)] == pytest.approx(
        peer.fit(cov_type="HAC", cov_kwds={"maxlags": 3}).bse, 1e-10
    )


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
