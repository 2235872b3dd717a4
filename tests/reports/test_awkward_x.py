"""Sheets for an x that is sparse dates, a clock, a count that starts again, or spans decades."""

import datetime as dt

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.reports.test_sheets import texts
from xl_lsq import evaluate
from xl_lsq.functions.explanation import explanation
from xl_lsq.reports import styles

both = pytest.mark.parametrize("command", ["table", "report"])


def trends(output):
    return [line for line in output.splitlines() if line.startswith("Trend")]


@both
def test_each_point_stands_at_its_own_day(made, command):
    days = ["2018-01-10", "2019-12-20", "2021-01-05", "2022-12-28", "2024-01-03"]
    axis = made(command, Date=days, y=[100, 810, 1190, 1913, 2285])[1]._charts[0].x_axis
    assert (axis.baseTimeUnit, axis.majorTimeUnit) == ("days", "years")


@both
@pytest.mark.parametrize(
    ("name", "x", "wrap", "cure"),
    [
        ("Month", [10, 11, 12, 1, 2, 3], "12 to 1", "Oct, Nov"),
        ("Month", [3, 2, 1, 12, 11, 10], "1 to 12", "Oct, Nov"),
        ("t", [10, 11, 12, 1, 2, 3], "12 to 1", "Oct, Nov"),
        ("Week", [*range(46, 53), *range(1, 9)], "52 to 1", "2024-W46"),
        ("Quarter", [3, 4, 1, 2, 3, 4], "4 to 1", "Q3 2024"),
        ("Day", [27, 28, 1, 2], "28 to 1", "dates"),
        ("At", [f"{h % 24:02}:00" for h in range(21, 27)], "23:00 to 00:00", "the date"),
    ],
)
def test_a_count_that_starts_again_has_no_trend_and_no_all_clear(
    made, command, name, x, wrap, cure
):
    output, sheet = made(command, **{name: x}, y=100 + 10 * np.arange(len(x)))
    for text in (output, " ".join(" ".join(texts(sheet)).split())):
        assert f'"{name}" goes from {wrap},' in text and cure in text
        assert "Trend:" not in text and "No problems" not in text


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("Dose", [1, 2, 3, 4] * 3),
        ("Share", [0.6, 0.7, 0.8, 0.9, 0, 0.1]),
        ("Month", [12, 11, 10, 9]),
        ("Month", [5, 1, 9, 2, 12, 7]),
        ("Week", [1, 2, 3, 5, 4, 6]),
        ("Time", [1, 2, 3, 1, 2, 3]),
    ],
)
def test_other_orders_are_no_wrap(name, x):
    rows = [[name, "y"], *([value, k * k] for k, value in enumerate(x))]
    assert "Wrap" not in str(evaluate("LSQ_CHECK", rows))


def test_groups_that_each_start_again_are_no_wrap():
    rows = [["Month", "y"], *([k % 12 + 1, k + k * k % 5] for k in range(24))]
    assert "Wrap" in str(explanation("LSQ_SLOPE", rows))
    found = str(explanation("LSQ_BY", ["Store", *"a" * 12, *"b" * 12], rows))
    assert '"b": ' in found and "Wrap" not in found


@both
@pytest.mark.parametrize("unit", ["week", "quarter"])
def test_a_header_says_what_a_stamp_counts(made, command, unit):
    output, _ = made(command, **{unit.title(): range(202401, 202405)}, y=[100, 110, 120, 130])
    assert trends(output) == [f"Trend: 100 in {unit} 202401, rising 10.0 a {unit}"]


@both
@pytest.mark.parametrize(
    ("x", "trend", "axis_format", "hours_a_tick"),
    [
        ([dt.timedelta(hours=6 * i) for i in range(10)], "2.00 an hour", "[h]:mm", {6, 12}),
        ([dt.timedelta(days=i + 1) for i in range(10)], "0.500 an hour", "[h]:mm", {24, 48}),
        ([dt.time(9 + i // 4, i % 4 * 15) for i in range(14)], "48.0 an hour", "hh:mm", {0.5, 2}),
    ],
)
def test_a_clock_is_no_date(run, tmp_path, command, x, trend, axis_format, hours_a_tick):
    book = openpyxl.Workbook()
    for row in [("Time", "y"), *((time, 100 + 12 * i) for i, time in enumerate(x))]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    output = run(command, tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx")[1]
    assert trends(output)[0].endswith(f" at the start, rising {trend}")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True).active
    assert "1899" not in output + str(texts(sheet))
    assert not any("yy" in cell.number_format for row in sheet.iter_rows() for cell in row)
    axis = sheet._charts[0].x_axis
    assert axis.number_format.formatCode == axis_format
    assert round(axis.majorUnit * 24, 9) in hours_a_tick


def test_known_errors_set_the_band_too(made):
    x, y, weights = np.arange(1.0, 7), [3, 9, 4, 15, 8, 20], np.array([1, 4, 1, 2, 9, 1])
    _, sheet = made("report", "--weights", "w", "--errors", "known", x=x, y=y, w=weights)
    first = {heading.value: cell.value for heading, cell in zip(sheet[2], sheet[3], strict=True)}
    peer = sm.WLS(y, sm.add_constant(x), weights).fit()
    margin = stats.norm.ppf(0.975) * np.sqrt(peer.normalized_cov_params.sum())
    assert first["Upper"] - first["Fit"] == pytest.approx(margin)


def test_the_smallest_figures_of_a_table_show(made):
    y = [0.0021, 0.019, 0.22, 2.1, 19, 205, 1980]
    output, _ = made("table", x=[0.001, 0.01, 0.1, 1, 10, 100, 1000], y=y)
    first = next(line.split() for line in output.splitlines() if line.split()[:1] == ["0.001"])
    assert [*map(float, first[:4])] == [0.001, 0.0021, 2.1e-6, 1e-6]


def test_values_near_zero_by_chance_add_no_decimals():
    squares = np.random.default_rng(0).uniform(0, 100, 100_000) ** 2
    for values in (squares, np.array([0.1, 0.2, 0.3]) - np.mean([0.1, 0.2, 0.3])):
        assert styles.digits_for_each(values) == styles.digits_for(values)


def test_an_equation_counts_from_a_date_before_1900(made):
    _, sheet = made("table", Date=[f"{1880 + 5 * i}-01-01" for i in range(9)], y=range(9))
    assert "(x + 7303)" in str(texts(sheet))
