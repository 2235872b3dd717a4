"""What the report and the worked table say, and how they show it."""

import datetime as dt
import re

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from xl_lsq import evaluate
from xl_lsq.reports import axes
from xl_lsq.reports.styles import Digits

MONTHS = np.arange("2023-01", "2025-01", dtype="M8[M]").astype("M8[D]")
DAYS = (MONTHS - np.datetime64("1899-12-30")).astype(float)
NOISE = np.random.default_rng(0).normal(size=24)
REVENUE = (119_000 + 2630 / 30.4375 * (DAYS - DAYS[0]) + 30 * NOISE).round()


def texts(sheet):
    return [c for row in sheet.iter_rows(values_only=True) for c in row if isinstance(c, str)]


@pytest.mark.parametrize("command", ["table", "report"])
@pytest.mark.parametrize(
    ("name", "x", "y", "trend"),
    [
        ("t", MONTHS, REVENUE, "119,000 in Jan 2023, rising 2,630 a month"),
        ("t", MONTHS[::-1], REVENUE[::-1], "119,000 in Jan 2023, rising 2,630 a month"),
        ("t", [202311, 202312, 202401], [5, 7, 9], "5.00 in Nov 2023, rising 2.00 a month"),
        (
            "t",
            ["Q4 2023", "Q1 2024", "Q3 2024"],
            [9, 8, 6],
            "9.00 in Q4 2023, falling 1.00 a quarter",
        ),
        (
            "t",
            ["FY22", "FY23", "FY24"],
            [1e6, 1e6 + 20, 1e6 + 40],
            "1,000,000 in FY22, rising 20.0 a year",
        ),
        ("t", [202403, 202404, 202405], [5, 7, 9], "5.00 in Mar 2024, rising 2.00 a month"),
        ("Year", [2010, 2015, 2025], [10, 20, 40], "10.0 in 2010, rising 2.00 a year"),
        ("Week", [1, 2, 4], [10, 20, 40], "10.0 in week 1, rising 10.0 a week"),
        (
            "t",
            ["2024-03-04", "2024-03-05", "2024-03-09"],
            [3, 4, 8],
            "3.00 on 4 Mar 2024, rising 1.00 a day",
        ),
        (
            "t",
            [f"2024-03-04 {h}:00" for h in (10, 11, 14)],
            [3, 4, 7],
            "3.00 at the start, rising 1.00 an hour",
        ),
        ("Area", [1850, 1990, 2100], [3, 4, 8], None),
        ("Price", [45000, 45500, 46800, 47000], [3, 4, 8, 9], None),
    ],
)
def test_the_trend_in_words(made, command, name, x, y, trend):
    output, sheet = made(command, **{name: x}, y=y)
    for lines in (output.splitlines(), texts(sheet)):
        assert [line for line in lines if line.startswith("Trend")] == [f"Trend: {trend}"] * bool(
            trend
        )


@pytest.mark.parametrize(
    ("model", "y", "trend"),
    [
        ("exp", [100, 110, 121, 133.1], "100 in 2020, rising 10.0% a year"),
        ("quadratic", [100, 110, 140, 190], "100 in 2020, curving to 190 in 2023"),
    ],
)
def test_the_trend_of_a_curve(made, model, y, trend):
    assert f"Trend: {trend}\n" in made("report", "--model", model, t=range(2020, 2024), y=y)[0]


def test_the_trend_on_the_1904_date_system(run, tmp_path):
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.MAC_EPOCH
    for month in range(1, 5):
        book.active.append([dt.date(2023, month, 1), month])
    book.save(tmp_path / "mac.xlsx")
    assert " in Jan 2023, rising" in run("report", tmp_path / "mac.xlsx")[1]


def retyped(equation, x):
    text = equation.partition(" = ")[2].replace("(days since 1 Jan 2023)", "(x - 44927)")
    text = re.sub(r"(?<=\d)(?=[x(])", "*", text.translate(str.maketrans("×−", "*-")))
    return eval(text.replace("^", "**"), {"x": x, "EXP": np.exp, "LN": np.log})


@pytest.mark.parametrize("model", ["linear", "quadratic", "cubic", "exp", "power", "log", None])
@pytest.mark.parametrize(
    ("cells", "x", "y"),
    [
        (MONTHS, DAYS, REVENUE),
        (x := 300.0 + np.arange(24), x, 1e6 + x + NOISE),
        (x := 1.7e9 + np.arange(24), x, 50 + np.arange(24) + NOISE),
    ],
    ids=["dates", "a large y", "unix time"],
)
def test_a_retyped_equation_gives_the_fit_back(made, model, cells, x, y):
    _, sheet = made(*(("report", "--model", model) if model else ("table",)), x=cells, y=y)
    equation = next(text for text in texts(sheet) if text.startswith(("y = ", "ŷ = ")))
    fitted = np.ravel(evaluate("LSQ_PREDICT", x, y, x, model))
    assert np.abs(retyped(equation, x) - fitted).max() < 1e-4 * np.ptp(y), equation


@pytest.mark.parametrize("command", ["table", "report"])
@pytest.mark.parametrize("x", [MONTHS, 1e-300 * np.arange(24)], ids=["dates", "tiny"])
def test_figures_near_the_limits_of_a_cell(made, command, x):
    assert "nan" not in made(command, x=x, y=1e305 * NOISE)[0]


def test_a_column_has_one_number_format(made):
    _, sheet = made("report", Date=MONTHS, Revenue=REVENUE * 7 + 3000 * NOISE)
    tops = {row[0].value: row[0].row for row in sheet.iter_rows()}
    for top, height in ((tops["ANOVA"], 3), (tops["Term"], 2)):
        for cells in sheet.iter_cols(2, 8, top + 1, top + height):
            assert len({c.number_format for c in cells if c.data_type == "n" and c.value}) <= 1
    _, sheet = made("table", x=range(24), y=30 * NOISE)
    assert (sheet["H1"].value, sheet["H2"].number_format) == ("residual²", "0")


def test_dated_data_has_date_axes_a_legend_and_residuals_against_time(made):
    _, sheet = made("report", Date=MONTHS, Revenue=REVENUE)
    fit, *_, against_time = sheet._charts
    assert (len(sheet._charts), fit.legend.position) == (4, "b")
    for chart in (fit, against_time):
        axis = chart.x_axis
        assert (axis.tagname, axis.majorUnit, axis.majorTimeUnit) == ("dateAx", 3, "months")
        assert (axis.scaling.min, axis.scaling.max) == (DAYS[0], None)


def test_a_live_date_axis_has_no_fixed_end(made):
    [chart] = made("table", Date=MONTHS, Revenue=REVENUE)[1]._charts
    axis = chart.x_axis
    assert (axis.tagname, axis.scaling.min, axis.scaling.max) == ("dateAx", None, None)


@pytest.mark.parametrize(
    ("x", "base"), [(np.geomspace(0.1, 1e4, 24), 10), (np.arange(1, 1200, 50), None)]
)
def test_a_log_axis_where_x_spans_decades(made, x, base):
    assert made("report", x=x, y=np.log(x) + NOISE)[1]._charts[0].x_axis.scaling.logBase == base


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=5))
def test_a_number_axis_holds_its_values_in_few_labels(values):
    axis = axes.number_axis("x", np.array(values))
    if axis.step:
        slack = 1e-9 * axis.step
        assert axis.minimum - slack <= min(values) <= max(values) <= axis.maximum + slack
        assert (axis.maximum - axis.minimum) / axis.step < 10.5


def test_weights_errors_and_the_base_level(made):
    group, weights = np.resize(["North", "East", "South"], 24), 1 + np.arange(24) % 5
    options = "--y", "Sales", "--weights", "w", "--errors", "hc1"
    output, sheet = made("report", *options, w=weights, Region=group, Ads=NOISE, Sales=REVENUE)
    design = np.column_stack([np.ones(24), group == "North", group == "South", NOISE])
    peer = sm.WLS(REVENUE, design, weights).fit(cov_type="HC1")
    rows = {row[0]: row[1:3] for row in sheet.iter_rows(values_only=True)}
    assert rows["Ads"] == pytest.approx((peer.params[3], peer.bse[3]))
    for lines in (output, "\n".join(texts(sheet))):
        assert 'The base level of "Region" is "East"' in lines
        assert "are HC1." in lines


def test_a_chart_of_periods_says_what_its_numbers_count(made):
    [chart] = made("table", "--form", "periods", Date=MONTHS, Revenue=REVENUE)[1]._charts
    [paragraph] = chart.x_axis.title.tx.rich.p
    assert paragraph.r[0].t == "Month number (1 is Jan 2023)"


@pytest.mark.parametrize("command", ["table", "report"])
def test_an_equation_rounds_a_half_as_a_cell_does(made, command):
    # The intercept is 1184.975, whose double is a little less.
    sheet = made(command, x=[-300, -100, 100, 300], y=[-5000, 2000, 1000, 6739.9])[1]
    assert any("= 1184.98 + " in text for text in texts(sheet))


@pytest.mark.parametrize(
    ("decimals", "value", "text"),
    [
        (2, 1184.975, "1184.98"),
        (2, -0.125, "-0.13"),
        (0, 2.5, "3"),
        (2, 1184.97499999, "1184.97"),
        (None, 1.234565e20, "1.23457E+20"),
    ],
)
def test_printed_figures_round_as_cells_do(decimals, value, text):
    assert Digits(decimals).text(value) == text


@pytest.mark.parametrize(
    ("x", "y", "row"),
    [
        (MONTHS[:9], [f"0:{5 + k:02}:10" for k in range(9)], "2023-10-01 0:14:10 0:14:10 0:14:10"),
        (MONTHS[:9], [f"{9 * k + 1}:00" for k in range(9)], "2023-10-01 82:00:00 82:00:00"),
        ([f"{3 * k}:30" for k in range(9)], range(1, 10), "27:30:00 10 10 10"),
    ],
)
def test_a_forecast_prints_durations_as_durations(made, x, y, row):
    output, _ = made("forecast", "--horizon", 1, "--model", "linear", Time=x, Value=y)
    assert row in re.sub(" +", " ", output)
    assert not re.search(r"\d\.\d{6}", output)
