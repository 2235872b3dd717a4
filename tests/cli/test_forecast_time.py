"""Wherever a table keeps its time, an exact line goes on as that line."""

import calendar
import datetime as dt

import pandas as pd
import pytest

import xl_lsq

MONTHS = [(2021 + (k + 9) // 12, (k + 9) % 12 + 1) for k in range(20)]  # Oct 2021 to May 2023
COLUMNS = {
    "Sales": [45_000 + 250 * k for k in range(20)],
    "Cost": [30_000 + k * k for k in range(20)],
    "Account": [4000] * 20,
    "Date": [dt.date(*month, 1).isoformat() for month in MONTHS],
    "Year": [year for year, _ in MONTHS],
    "Month": [month for _, month in MONTHS],
    "Name": [calendar.month_abbr[month] for _, month in MONTHS],
    "Quarter": [f"Q{k % 4 + 1} {2019 + k // 4}" for k in range(20)],
    "Monat": [f"{['Mai', 'Okt', 'Dez', 'Mrz'][k % 4]} {2019 + k // 4}" for k in range(20)],
}


def forecast(run, tmp_path, names, *options, step=1):
    pd.DataFrame(COLUMNS)[names.split()][::step].to_csv(source := tmp_path / "in.csv", index=False)
    return run("forecast", source, "--horizon", 1, *options)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("names", "options", "period"),
    [
        ("Sales Date", [], "2023-06-01"),
        ("Account Date Sales", [], "2023-06-01"),
        ("Name Date Sales", [], "2023-06-01"),
        ("Year Month Sales", [], "2023 Month 6"),
        ("Year Month Sales", ["--x", "Month", "--y", "Sales"], "2023 Month 6"),
        ("Name Year Sales", [], "2023 Jun"),
        ("Name Sales Year", [], "2023 Jun"),
        ("Quarter Cost Sales", ["--y", "Sales"], "Q1 2024"),
        ("Cost Sales Date", ["--y", "Sales"], "2023-06-01"),
    ],
)
def test_time_is_found(run, tmp_path, names, options, period, step):
    code, output, _ = forecast(run, tmp_path, names, *options, step=step)
    assert code == 0
    assert [*period.split(), *["50,000"] * 3] in map(str.split, output.splitlines())


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Quarter Cost Sales", "several columns"),
        ("Cost Sales Date", "several columns"),
        ("Sales Cost", "several columns"),
        ("Monat Sales", '"Mai 2019" is not read as a period'),
    ],
)
def test_figures_are_never_taken_for_time(run, tmp_path, names, cause):
    code, _, error = forecast(run, tmp_path, names)
    assert code == 1 and cause in error


@pytest.mark.parametrize("index", [range(2000, 2020), COLUMNS["Date"], COLUMNS["Quarter"]])
def test_a_series_that_runs_newest_first(index):
    found = xl_lsq.forecast(pd.Series(COLUMNS["Sales"], index)[::-1], 1)
    assert found.forecast.tolist() == pytest.approx([50_000])


@pytest.mark.parametrize("odd", [7, 35])
def test_one_row_dated_on_another_day_is_still_its_months(odd):
    dates = pd.date_range("2021-01-31", periods=36, freq="ME").tolist()
    dates[odd] -= pd.Timedelta(days=12)
    found = xl_lsq.forecast(pd.Series([100 + 50 * (d.month == 2) for d in dates], dates), 3)
    assert found.index.tolist() == pd.date_range("2024-01-31", periods=3, freq="ME").tolist()
    assert found.forecast.tolist() == pytest.approx([100, 150, 100], rel=1e-6)


@pytest.mark.parametrize("week", ["Mon Tue Wed Thu Fri Sat", "Sun Mon Tue Wed Thu"])
def test_other_working_weeks(week):
    days = pd.bdate_range("2024-01-01", periods=72, freq="C", weekmask=week)
    sales = pd.Series(100 + 50 * (days.day_of_week == 3), days)
    found = xl_lsq.forecast(sales[:60], 12)
    assert found.index.tolist() == days[60:].tolist()
    assert found.forecast.tolist() == pytest.approx(sales[60:].tolist(), rel=1e-6)


def test_a_named_trend_takes_irregular_dates_as_they_stand():
    days = pd.bdate_range("2024-01-01", periods=60, freq="C", weekmask="Mon Tue Wed Thu Fri Sat")
    found = xl_lsq.forecast(pd.Series((days - days[-1]).days, days), 2, model="linear")
    assert found.forecast.tolist() == pytest.approx([1, 2])
    assert found.index.day_of_week.tolist() == [6, 0]
