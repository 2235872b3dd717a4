"""LSQ_FORECAST's "auto" model, on what competitions hold and on what they leave out."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm

import xl_lsq
from tests.functions.test_markets import serials
from tests.support.competitions import competition, formula_forecast, scores
from tests.support.grids import assert_matches, column
from tests.support.shared import shared_file
from xl_lsq import CellError, evaluate
from xl_lsq.functions.explanation import explanation

NA = CellError("#N/A")
MONTHS = serials(pd.date_range("2016-01-31", periods=96, freq="ME"))
SEASON = np.array([0.8, 0.8, 0.9, 1, 1, 1, 1, 1, 1, 1, 1.1, 1.5])
TRUTH = (100 + np.arange(96)) * np.resize(SEASON, 96)
NOISE = np.random.default_rng(0).normal(size=400)
SALES = (TRUTH * (1 + NOISE[:96] / 50))[:84]


def forecast(horizon, y, x=None, *options):
    result = evaluate("LSQ_FORECAST", horizon, y, x, *options)
    assert isinstance(result, list), result.reason
    return np.array([row[1:] for row in result]).T


def assert_follows(bands, truth, rel=0.04, widest=0.3):
    assert bands[0] == pytest.approx(truth, rel=rel)
    assert ((bands[1] < truth) & (truth < bands[2])).all()
    assert ((bands[2] - bands[1]) / np.abs(truth)).max() < widest


@pytest.mark.parametrize("name", ["M3", "Tourism"])
def test_on_a_competitions_series_it_beats_repeating_and_its_band_holds(name):
    def last_season(case):
        repeated = np.resize(case.past[-case.season :], len(case.future))
        return scores(case, [repeated] * 3, 0.95)

    cases = competition(name)[1::10]
    ours = np.mean([scores(c, formula_forecast(c, None, 0.95), 0.95) for c in cases], axis=0)
    assert (ours[:2] < 0.93 * np.mean([*map(last_season, cases)], axis=0)[:2]).all()
    assert 0.92 < ours[2] < 0.97


def test_the_last_year_of_us_retail_sales():
    sales = pd.read_csv(shared_file("data/finance/retail_sales_monthly.csv"))
    assert_follows(forecast(12, sales[:-12]), sales.y[-12:].to_numpy(), 0.04, 0.2)


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([10, 20, 30], [40, 50]),
        ([100, 110, 121, 133.1, 146.41], [161.051, 177.1561]),
        ([7.3] * 30, [7.3, 7.3]),
        ([0] * 30, [0, 0]),
        (range(-9, 1), [0, 0]),  # costs, which never turn into income
        (range(-5, 5), [5, 6]),
        ([1e300, 2e300, 3e300], [4e300, 5e300]),
        ([1e-300, 2e-300, 3e-300], [4e-300, 5e-300]),
    ],
)
def test_an_exact_pattern_is_carried_on_with_no_band(y, expected):
    assert forecast(2, list(y)) == pytest.approx(np.tile(expected, (3, 1)), rel=1e-11, abs=0)


@pytest.mark.parametrize("value", [2, 7.3, -0.1, 123456.789])
@pytest.mark.parametrize("rows", [3, 6, 50])
def test_a_constant_is_not_even_rounded(value, rows):
    assert (forecast(5, [value] * rows) == value).all()


def test_three_points_two_and_one():
    middle, lower, upper = forecast(3, [100, 112, 119])
    assert (np.diff([119, *middle]) > 0).all() and middle[-1] < 155
    assert (lower < middle - 10).all() and (middle + 10 < upper).all()
    assert evaluate("LSQ_FORECAST", 1, column(10, 12)) == [[3, 14, NA, NA]]
    assert evaluate("LSQ_FORECAST", 1, [[10]]).code == "#DIV/0!"


@pytest.mark.parametrize("years", [2, 3, 7])
def test_the_season_is_found_from_the_dates_or_without_them(years):
    y, truth = SALES[: 12 * years], TRUTH[12 * years :][:12]
    assert_follows(forecast(12, y, MONTHS[: len(y)]), truth, 0.07)
    assert_follows(forecast(12, y), truth, 0.07)


@pytest.mark.parametrize("season", [0, 1])
def test_a_season_of_0_or_1_is_none(season):
    assert np.ptp(np.diff(forecast(12, SALES, MONTHS[:84], "auto", season)[0])) < 1


def test_a_given_season_is_used_even_if_it_was_seen_once():
    assert forecast(12, TRUTH[:15], None, "Auto ", 12)[0] == pytest.approx(TRUTH[15:27], rel=0.05)
    assert "13 rows" in evaluate("LSQ_FORECAST", 1, TRUTH[:12], None, None, 12).reason


def test_gaps_as_blanks_or_as_missing_rows():
    kept = np.flatnonzero(NOISE[100:184] < 0.8)
    blanked = [[x, SALES[i] if i in kept else None] for i, x in enumerate(MONTHS[: kept[-1] + 1])]
    bands = forecast(12, SALES[kept], np.array(MONTHS)[kept])
    assert_follows(bands, TRUTH[kept[-1] + 1 :][:12])
    assert (forecast(12, blanked) == bands).all()


def test_newest_first():
    rows = np.column_stack([MONTHS[:84], SALES])
    assert evaluate("LSQ_FORECAST", 12, rows[::-1]) == evaluate("LSQ_FORECAST", 12, rows)


def test_zeros_and_negatives():
    closed_in_winter = SALES * (np.arange(84) % 12 > 1)
    bands = forecast(12, closed_in_winter, MONTHS[:84])
    assert bands.min() >= 0 and bands[0, :2].max() < 3
    assert_follows(bands[:, 2:], TRUTH[86:], 0.06, 0.5)
    assert forecast(12, SALES - 170, MONTHS[:84])[0] == pytest.approx(TRUTH[84:] - 170, abs=14)
    assert (forecast(12, -SALES, MONTHS[:84]) == -forecast(12, SALES, MONTHS[:84])[[0, 2, 1]]).all()


def test_sparse_orders_are_not_all_set_aside_as_wild():
    middle, lower, upper = forecast(1, np.random.default_rng(1).poisson(0.2, 80) * 5)[:, 0]
    assert 0.3 < middle < 2 and lower == 0 and upper > 5


@pytest.mark.parametrize("seed", range(20))
def test_a_positive_series_never_goes_below_zero(seed):
    random = np.random.default_rng(seed)
    y = np.exp(random.normal(-0.2, 0.5, random.integers(3, 60)).cumsum())
    middle, lower, upper = forecast(200, y, MONTHS[: len(y)])
    assert (lower >= 0).all() and (lower <= middle).all() and (middle <= upper).all()


@pytest.mark.parametrize("factor", [0, 0.3, 3, 100])
@pytest.mark.parametrize("month", [0, 40, 71, 80, 82])
def test_one_wild_month(month, factor):
    y = SALES * np.where(np.arange(84) == month, factor, 1)
    assert_follows(forecast(12, y, MONTHS[:84]), TRUTH[84:])


def test_a_wild_last_month_is_doubted_but_stays_in_the_band():
    middle, _, upper = forecast(12, SALES * np.append(np.ones(83), 3), MONTHS[:84])
    assert middle == pytest.approx(TRUTH[84:], rel=0.04)
    assert upper[0] > 2.9 * TRUTH[84]


@pytest.mark.parametrize("start", [50, 62, 74])
def test_a_collapse_and_recovery(start):
    y = SALES.copy()
    y[start : start + 7] *= [0.6, 0.15, 0.3, 0.55, 0.7, 0.85, 0.95]
    assert_follows(forecast(12, y, MONTHS[:84]), TRUTH[84:], 0.05)
    _, note = explanation("LSQ_FORECAST", 1, y, MONTHS[:84])
    assert note.startswith("Set aside as unusual") and f"{2016 + start // 12} to" in note


def test_a_lasting_step_is_followed():
    y = 100 + NOISE[:40] + 50 * (np.arange(40) >= 34)
    assert forecast(6, y)[0] == pytest.approx(150, rel=0.04)


@pytest.mark.parametrize(
    ("frequency", "length", "rows"),
    [("W-FRI", 52, 160), ("B", 5, 60), ("D", 7, 70), ("h", 24, 120)],
)
def test_weeks_business_days_days_and_hours(frequency, length, rows):
    x = serials(pd.date_range("2021-01-04", periods=rows + length, freq=frequency))
    periods = np.arange(rows + length)
    truth = 200 + periods / 10 + 30 * np.cos(2 * np.pi * periods / length)
    kept = np.delete(periods[:rows], [11, 33])  # holidays
    result = np.array(
        evaluate("LSQ_FORECAST", length, (truth + NOISE[periods])[kept], np.array(x)[kept])
    )
    assert result[:, 0] == pytest.approx(x[rows:], abs=1e-7)
    assert result[:, 1] == pytest.approx(truth[rows:], rel=0.02)


def test_days_with_a_weekly_and_a_yearly_season():
    days = np.arange(1200)
    truth = (100 + 30 * np.sin(2 * np.pi * days / 365.25)) * np.where(days % 7 > 4, 0.5, 1)
    y = (truth * (1 + np.random.default_rng(2).normal(size=1200) / 40))[:1100]
    assert forecast(100, y, 44000.0 + days[:1100])[0] == pytest.approx(truth[1100:], rel=0.07)


def test_a_fiscal_year():
    labels = [f"Q{quarter} FY{year}" for year in (22, 23, 24) for quarter in (1, 2, 3, 4)][2:]
    found = evaluate("LSQ_FORECAST", 2, [80, 160, *[70, 90, 80, 160] * 2], labels)
    assert_matches(found, [["Q1 FY25", 70, 70, 70], ["Q2 FY25", 90, 90, 90]], 1e-9)
    names = pd.date_range("2016-07-01", periods=84, freq="MS").strftime("%b").tolist()
    assert evaluate("LSQ_FORECAST", 1, SALES, names)[0][0] == "Jul"
    assert_follows(forecast(12, SALES, names), TRUTH[84:])


def test_a_year_of_13_periods():
    labels = [f"P{period} FY{year}" for year in (22, 23, 24) for period in range(1, 14)]
    y = np.resize(100 + 30 * NOISE[:13], 39)
    assert forecast(13, y, labels)[0] == pytest.approx(y[:13])


def test_uneven_steps():
    x = np.array([1, 2.5, 3, 5.2, 7, 8.1, 11.3])
    for at, *figures in evaluate("LSQ_FORECAST", 2, 3 + 2 * x, x):
        assert figures == pytest.approx([3 + 2 * at] * 3)


def test_100_000_rows():
    periods = np.arange(100_024)
    truth = 500 + periods / 1000 + 40 * np.sin(periods * np.pi / 12)
    y = truth + np.random.default_rng(3).normal(size=len(truth))
    assert_follows(forecast(24, y[:-24], 40000 + periods[:-24] / 24), truth[-24:], 0.005, 0.02)


PROMOTIONS = (NOISE[200:296] > 0.5) * 1.0
PROMOTED = SALES + 40 * PROMOTIONS[:84]


def test_an_event_is_carried_into_the_forecast():
    assert PROMOTIONS[84:].any()
    bands = forecast(12, PROMOTED, MONTHS[:84], None, None, None, PROMOTIONS)
    assert_follows(bands, (TRUTH + 40 * PROMOTIONS)[84:], 0.05)


def test_drivers_with_a_named_model_are_a_regression():
    drivers = np.column_stack([PROMOTIONS, NOISE[300:396]])
    terms = np.column_stack([np.arange(96), drivers, np.eye(12)[np.arange(96) % 12]])
    peer = sm.OLS(np.log(PROMOTED), terms[:84]).fit().get_prediction(terms[84:])
    expected = np.exp([peer.predicted_mean, *peer.conf_int(obs=True, alpha=0.1).T])
    assert forecast(12, PROMOTED, None, "exp", 12, 0.9, drivers) == pytest.approx(expected, 1e-10)


@pytest.mark.parametrize("model", ["auto", "linear"])
def test_drivers_as_sheets_hold_them(model):
    expected = forecast(6, PROMOTED, MONTHS[:84], model, None, None, PROMOTIONS[:90])
    past, marks = (
        [*map(list, zip(MONTHS, PROMOTED, strict=False))],
        [[p or None] for p in PROMOTIONS],
    )
    whole = [*past, *([x, None] for x in MONTHS[84:])]
    for data, drivers in (
        ([["Month", "Sales"], *past], [["Promotion"], *marks]),
        ([["Month", "Sales"], *past], marks),
        (past, [["Promotion"], *marks]),
        (whole, marks),
        (whole[::-1], marks[::-1]),
        (past[::-1], marks[::-1]),
        ([*zip(*whole, strict=True)], [PROMOTIONS.tolist()]),
        ([*whole[:84], ["FY22", 1e4], *whole[84:]], [*marks[:84], [9], *marks[84:]]),
    ):
        assert (forecast(6, data, None, model, None, None, drivers) == expected).all()


def test_drivers_beside_data_that_skips_a_period():
    y, x = np.delete(PROMOTED, 9), np.delete(MONTHS[:84], 9)
    by_row = forecast(6, y, x, None, None, None, np.delete(PROMOTIONS[:90], 9))
    assert (forecast(6, y, x, None, None, None, PROMOTIONS[:90]) == by_row).all()
    assert "skips periods" in evaluate("LSQ_FORECAST", 6, y, x, None, None, None, PROMOTIONS).reason


@pytest.mark.parametrize("model", ["auto", "linear"])
@pytest.mark.parametrize(
    ("drivers", "cause"),
    [
        (PROMOTIONS[:85], "each of the 2 periods ahead"),
        ([0] * 84 + [1, 0], "Driver 1 never varies"),
        ([*NOISE[:85], None], "no value in row 86 of driver 1"),
        ([*PROMOTIONS[:85], "yes"], '"yes" in row 86'),
        ([*PROMOTIONS[:85], CellError("#REF!")], "#REF! error in row 86"),
    ],
)
def test_drivers_that_cannot_be_used(drivers, cause, model):
    assert cause in evaluate("LSQ_FORECAST", 2, PROMOTED, None, model, None, None, drivers).reason


def test_forecasts_at_dates_in_any_shape():
    expected, data = forecast(12, SALES, MONTHS[:84])[0], (SALES, MONTHS[:84])
    assert_matches(evaluate("LSQ_FORECAST_AT", MONTHS[95] - 20, *data), expected[11])
    when = np.reshape(MONTHS[84:], (3, 4))[::-1]
    assert_matches(evaluate("LSQ_FORECAST_AT", when, *data), expected.reshape(3, 4)[::-1].tolist())
    odd = [[MONTHS[3], None, "soon", CellError("#REF!"), MONTHS[84]]]
    errors = [NA, NA, CellError("#VALUE!"), CellError("#REF!")]
    assert_matches(evaluate("LSQ_FORECAST_AT", odd, *data), [[*errors, expected[0]]])


@pytest.mark.parametrize("model", ["auto", "linear"])
def test_forecasts_between_periods_and_for_several_series(model):
    assert evaluate("LSQ_FORECAST_AT", 4.5, [10, 20, 30], None, model) == pytest.approx(45)
    ys, years = (
        [["A", "B", "C"], [1, 9, None], [2, 8, None], [3, None, 5]],
        ["Year", 2021, 2022, 2023],
    )
    found = evaluate("LSQ_FORECAST_AT", column(2024, "FY26"), ys, years, model)
    assert_matches(found, [[4, 6, CellError("#DIV/0!")], [6, 4, CellError("#DIV/0!")]], 1e-9)


def test_a_named_trend_has_values_in_the_past_and_takes_drivers():
    assert_matches(evaluate("LSQ_FORECAST_AT", [[0, 2]], [10, 20, 30], None, "linear"), [[0, 20]])
    y, drivers = [11, 17, 13, 14, 20, 16], [0, 1, 0, 0, 1, 0, 0, 1]
    assert evaluate("LSQ_FORECAST_AT", 8, y, None, "linear", None, drivers) == pytest.approx(23)


def test_a_backtest_is_of_forecasts_that_saw_only_the_past():
    y, x = SALES[:28], MONTHS[:28]

    def row(name, forecaster):
        bands = np.hstack([forecaster(origin) for origin in (24, 25, 26)])
        actual = np.concatenate([y[origin : origin + 2] for origin in (24, 25, 26)])
        misses, inside = np.abs(bands[0] - actual), (bands[1] <= actual) & (actual <= bands[2])
        return [name, misses.mean(), (misses / actual).mean(), inside.mean()]

    def repeated(lag, origin):
        changes = y[lag:origin] - y[: origin - lag]
        spread = np.sqrt(np.mean(changes**2) * np.ceil(np.array([1, 2]) / lag))
        reach = scipy.stats.t.ppf(0.9, len(changes)) * spread
        return np.resize(y[origin - lag : origin], 2) + np.outer([0, -1, 1], reach)

    expected = [
        ["Method", "MAE", "MAPE", "In band"],
        row("Model (auto)", lambda n: forecast(2, y[:n], x[:n], None, None, 0.8)),
        row("Last value", lambda n: repeated(1, n)),
        row("Last season's value", lambda n: repeated(12, n)),
        row("Straight line", lambda n: forecast(2, y[:n], x[:n], "linear", None, 0.8)),
    ]
    assert_matches(evaluate("LSQ_BACKTEST", 2, y, x, None, None, 0.8), expected, 1e-10)


def test_a_backtest_with_zeros_no_season_or_too_few_rows():
    _, model, last, seasonal, _ = evaluate("LSQ_BACKTEST", 1, [0] * 8)
    assert model[1:] == last[1:] == seasonal[1:] == [0, NA, 1]
    assert "Shorten the horizon" in evaluate("LSQ_BACKTEST", 6, SALES[:8]).reason


def test_explain_says_when_a_trends_bands_are_too_narrow():
    def is_warned(y, model):
        found = " ".join(explanation("LSQ_FORECAST", 3, y, None, model))
        return "too narrow" in found and '"auto"' in found

    walk, line = 50 + NOISE[:40].cumsum(), 50 + np.arange(40) + NOISE[:40]
    assert is_warned(walk, "linear") and is_warned(walk, "exp")
    assert not (
        is_warned(line, "linear") or is_warned(walk, "auto") or is_warned(range(9), "linear")
    )
    assert explanation("LSQ_BACKTEST", 3, SALES, MONTHS[:84]) == [
        "Fitted a level, a trend and the 12-month season to 84 months, Jan 2016 to Dec 2022, "
        "weighting the latest most."
    ]


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2016-01-31", periods=90, freq="ME", name="Month"),
        pd.date_range("2016-01-01", periods=90, freq="QS", tz="Europe/Paris"),
        pd.date_range("1900-01-01", periods=90, freq="D"),
        pd.date_range("2024-03-01", periods=90, freq="B"),
        pd.date_range("2024-03-01", periods=90, freq="15min"),
        pd.period_range("2016Q1", periods=90, freq="Q-JUN"),
        pd.period_range("2016-01", periods=90, freq="M"),
    ],
)
def test_the_pandas_form_continues_the_index(index):
    found = xl_lsq.forecast(pd.Series(SALES, index[:84]), 6, season=12, level=0.8)
    assert found.index.equals(index[84:])
    assert (found.index.name, found.index.dtype) == (index.name, index.dtype)
    assert found.columns.tolist() == ["forecast", "lower", "upper"]
    assert pytest.approx(forecast(6, SALES, MONTHS[:84], None, 12, 0.8), 0.02) == found.to_numpy().T


def test_the_pandas_form_takes_lists_and_labels_and_raises():
    assert xl_lsq.forecast([1, 2, 3], 2).forecast.to_dict() == pytest.approx({4: 4, 5: 5})
    found = xl_lsq.forecast([1, 2, 4], 1, ["FY21", "FY22", "FY23"], "exp")
    assert found.forecast.to_dict() == pytest.approx({"FY24": 8})
    with pytest.raises(xl_lsq.LsqError, match="horizon"):
        xl_lsq.forecast([1, 2, 3], 0)
