"""Time that is easily misread: fiscal months, uneven calendars, and codes that look like dates."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.cells.test_time import findings, labelled, x_of
from tests.functions.test_markets import serials
from xl_lsq import CellError, evaluate

VALUE = CellError("#VALUE!")


def fiscal_labels(first_month, skip, count, form):
    months = pd.period_range(f"2021-{first_month}", periods=skip + count + 1, freq="M")[skip:]
    ends = [month.year + (1 < first_month <= month.month) for month in months]
    pairs = zip(months.strftime("%b"), ends, strict=True)
    return [form.format(name, end - 1, end % 100) for name, end in pairs]


@pytest.mark.parametrize("form", ["{0} {1}/{2}", "{0} {1}-{2}", "{0} FY{2}", "FY{2} {0}"])
@pytest.mark.parametrize(("first_month", "skip", "count"), [(4, 0, 12), (7, 3, 20), (2, 0, 30)])
@pytest.mark.parametrize("way", [1, -1])
def test_named_months_follow_their_fiscal_year(form, first_month, skip, count, way):
    *labels, following = fiscal_labels(first_month, skip, count, form)
    rows = labelled(labels, range(100, 999, 10))[::way]
    assert evaluate("LSQ_SLOPE", rows) == 10
    [[label, y, *_]] = evaluate("LSQ_FORECAST", 1, rows, "linear")
    assert (label, y) == (following, 100 + 10 * count)
    assert evaluate("LSQ_PREDICT", following, rows) == y


def test_fiscal_months_keep_their_gaps_and_need_an_order():
    assert x_of("Oct FY24|Dec FY24|Feb FY24|Oct FY25") == [1, 3, 5, 13]
    shuffled = evaluate("LSQ_SLOPE", labelled("Apr FY24|Feb FY25|May FY24|Jan FY24"))
    assert shuffled == VALUE and "which month starts" in shuffled.reason


@pytest.mark.parametrize(
    ("first", "frequency", "start"),
    [
        ("2022-01-01", "QS", "2025-01"),
        ("2022-03-31", "QE", "2025-01"),
        ("2022-03-01", "3MS", "2025-01"),
        ("2022-02-01", "3MS", "2025-02"),
        ("2022-04-30", "3ME", "2025-02"),
        ("2022-02-15", pd.DateOffset(months=3), "2025-01"),
    ],
)
def test_a_date_counts_as_the_quarter_that_it_falls_in(first, frequency, start):
    y = [70, 92, 81, 160, 76, 95, 88, 171, 79, 104, 91, 183]
    x, months = serials(pd.date_range(first, periods=12, freq=frequency)), pd.Period(start, "M")
    expected = np.repeat([row[1] for row in evaluate("LSQ_FORECAST", 4, y, x)], 3)
    for end in ("start", "end"):
        days = pd.period_range(months, periods=12).to_timestamp(how=end).normalize()
        assert np.ravel(evaluate("LSQ_FORECAST_AT", serials(days), y, x)) == pytest.approx(expected)


def weeks(pattern, extra=None):
    lengths = np.resize(pattern, 54) + (np.arange(54) == extra)
    return pd.Timestamp("2021-01-02") + pd.to_timedelta(7 * lengths.cumsum(), "D")


@pytest.mark.parametrize(
    ("days", "season"),
    [
        (weeks([4, 4, 5]), [400, 400, 500]),
        (weeks([5, 4, 4], extra=23), [500, 400, 400]),
        (pd.date_range("2020-01-01", periods=54, freq="WOM-3FRI"), [400, 400, 500]),
        (pd.date_range("2020-01-01", periods=54, freq=pd.offsets.LastWeekOfMonth(weekday=5)), [9]),
        (pd.date_range("2020-01-15", periods=78, freq="SME"), [150, 200]),
        (pd.date_range("2020-01-15", periods=78, freq="SMS"), [150, 200]),
    ],
)
def test_uneven_calendars_keep_their_dates_and_season(days, season):
    x, y = serials(days), np.resize(season, len(days)).astype(float)
    found = np.array(evaluate("LSQ_FORECAST", 6, y[:-6], x[:-6]))
    assert found[:, 0].tolist() == x[-6:]
    assert found[:, 1] == pytest.approx(y[-6:], rel=1e-3)
    assert np.ravel(evaluate("LSQ_FORECAST_AT", x[-6:], y[:-6], x[:-6])).tolist() == [*found[:, 1]]
    periods = evaluate("LSQ_TABLE", y, x, "periods")[1:-1]
    assert [row[periods[0].index(1)] for row in periods] == [*range(1, len(x) + 1)]


@pytest.mark.parametrize(
    "x",
    [
        *(pd.date_range("2022-04", periods=14, freq="MS").strftime(f"%y{m}%m{m}%d") for m in "/-."),
        pd.bdate_range("2024-01-22", periods=14).strftime("%y/%m/%d")[::-1],
        pd.date_range("2024-03-25", periods=14).strftime("%b-%d"),
        pd.date_range("2024-12-25", periods=14).strftime("%b-%d"),
        [2310, 2311, 2312, 2401, 2402, 2403],
        [2023010, 2023011, 2023012, 2024001, 2024002],
        [2023364, 2023365, 2024001, 2024002],
        [f"Day {day}" for day in (28, 29, 30, 1, 2, 3)],
        [f"Day {day}" for day in (3, 2, 30, 29, 26)],
    ],
)
def test_codes_that_would_be_misread_are_refused(x):
    assert evaluate("LSQ_SLOPE", labelled([*x])) == VALUE


@pytest.mark.parametrize(
    "x",
    [
        ["Mar-21", "Mar-22", "Mar-23", "Mar-24"],
        ["Jan-22", "Jan-23", "Feb-22", "Feb-23", "Mar-22", "Mar-23"],
        ["13/01/24", "14/03/23", "20/02/24", "28/01/24"],
        [f"Day {day}" for day in (7, 14, 21, 28, 1)],
        [2001, 2002, 2003, 2101, 2102, 2103],
    ],
)
def test_their_likes_are_read(x):
    assert isinstance(evaluate("LSQ_SLOPE", labelled(x)), float)


MONTHS = serials(pd.date_range("2023-01-01", periods=24, freq="MS"))


@pytest.mark.parametrize("name", ["LSQ_PREDICT", "LSQ_FORECAST_AT"])
@pytest.mark.parametrize("stamp", [2025, 202503, 20250301])
def test_a_stamp_is_no_serial_number(name, stamp):
    assert evaluate(name, stamp, labelled(MONTHS)) == VALUE


@pytest.mark.parametrize("count", [12, 18, 24])
def test_a_year_among_dates_is_a_subtotal(count):
    rows = labelled(MONTHS[:count], range(100, 999, 10))
    totalled = [*rows[:12], [2023, 1860], *rows[12:], *[[2024, 3300]] * (count == 24)]
    assert evaluate("LSQ_SLOPE", totalled) == evaluate("LSQ_SLOPE", rows)
    assert evaluate("LSQ_CAGR", totalled) == evaluate("LSQ_CAGR", rows)
    assert re.search("totals in rows? 13", findings(totalled))


def test_a_small_figure_among_large_ones_is_data():
    x, y = [31_000, 52_000, 2010, 44_000, 60_500, 25_000], [4, 6, 1, 5, 8, 3]
    assert evaluate("LSQ_STAT", "n", y, x) == 6


def test_years_given_as_y_are_refused():
    assert evaluate("LSQ_CAGR", [2021, 2022, 2023, 2024], [40000, 44000, 48400, 53240]) == VALUE
