import numpy as np
import pandas as pd
import pytest

from tests.support.shared import shared_file
from xl_lsq import evaluate

X = np.arange(1.0, 61)
NOISE = np.random.default_rng(6).normal(size=(3, 60))
LINE = 5 + 2 * X + NOISE[0]


def findings(*arguments):
    rows = evaluate("LSQ_CHECK", *arguments)[1:]
    assert all(len(row[0]) <= 255 for row in rows)
    return [row[0] for row in rows[:-1]]


def changed(values, changes):
    return [changes.get(index, value) for index, value in enumerate(values)]


@pytest.mark.parametrize(
    ("y", "x", "openings"),
    [
        (
            changed(LINE, {9: 900, 30: 55}),
            X,
            ["Row 10 of the data is an outlier", "Row 31 of the data is an outlier"],
        ),
        ([*LINE[:10], 208], [*X[:10], 100], ["Row 11 of the data is influential"]),
        (LINE + (X - 30) ** 2 / 50, X, ["Curvature"]),
        ((X - 30.5) ** 2, X, ["Curvature"]),
        (LINE + (X - 30) ** 3 / 1000, X, ["Curvature"]),
        (
            5 * X + X * np.sign(NOISE[2]) / 4,
            X,
            ["Uneven spread"],
        ),
        (9 + np.sin(X / 2) + NOISE[1] / 5, NOISE[2], ["Serial correlation"]),
        (LINE, np.column_stack([X, X + NOISE[1]]), ["Collinearity"]),
    ],
)
def test_each_fault_is_found_and_nothing_else(y, x, openings):
    found = findings(y, x)
    assert len(found) == len(openings), found
    assert all(map(str.startswith, found, openings)), found


def test_two_random_walks_are_a_spurious_trend():
    x, y = (np.random.default_rng(1).normal(size=(2, 300)) + 0.2).cumsum(axis=1)
    assert "spurious" in findings(y, x)[-1]


def test_rounding_is_not_a_finding():
    assert findings(0.3 + 0.1 * X, X) == findings(2 * 1.1**X, X, "exp") == []


@pytest.mark.parametrize("model", ["linear", "absolute"])
@pytest.mark.parametrize("rows", [6, 12, 50, 400])
def test_clean_data_seldom_raises_an_alarm(rows, model):
    random = np.random.default_rng(rows)
    samples = random.normal(size=(300, 2, rows))
    assert sum(bool(findings(3 + 2 * x + noise, x, model)) for x, noise in samples) <= 0.05 * 300


LINES = ["linear", "absolute", "minimax", "orthogonal", "deming 2", "huber", "a+b*x; a=1; b=1"]


@pytest.mark.parametrize("model", LINES)
def test_the_residual_tests_run_for_every_model(model):
    assert findings(LINE, X, model) == []
    [bend] = findings(X**2, X, model)
    assert bend.startswith("Curvature")
    for y in (changed(LINE, {9: 900}), changed(LINE, {9: 90_000})):
        [outlier] = findings(y, X, model)
        assert outlier.startswith("Row 10 of the data is an outlier")
        assert "far above" in outlier
        flags = [row[-1][:7] for row in evaluate("LSQ_RESIDUALS", y, X, model)]
        assert flags == changed([""] * 60, {9: "outlier"})
    assert findings(5 * X + X * np.sign(NOISE[2]) / 4, X, model)[0].startswith("Uneven spread")
    assert findings(X + np.sin(X / 1.5) + NOISE[1] / 5, X, model)[0].startswith("Serial")


@pytest.mark.parametrize("model", ["linear", "absolute", "huber"])
def test_outliers_of_one_size_do_not_hide_each_other(model):
    y = LINE[:30] + 100 * np.isin(X[:30], [4, 11, 19, 26])
    rows = [int(sentence.split()[1]) for sentence in findings(y, X[:30], model)]
    assert rows == [4, 11, 19, 26]


def test_the_rarer_of_yes_and_no_is_not_an_outlier():
    assert findings(1.0 * (X % 6 == 0), NOISE[0]) == []


def verdict(*arguments):
    [sentence] = evaluate("LSQ_CHECK", *arguments)[-1]
    return sentence


def test_an_all_clear_says_what_was_checked_and_claims_no_more():
    x = NOISE[1] * 9
    y = 50 + 2 * x + NOISE[0]
    assert verdict(y, x) == (
        "No problems found in 60 rows. Checked for outliers, influential rows, curvature, "
        "uneven spread and serial correlation."
    )
    assert "influential" not in verdict(y, x, "absolute")
    assert "collinearity" in verdict(y, NOISE[1:].T)
    assert "curvature" not in verdict(NOISE[0], ["a", "b"] * 30)
    assert verdict(y[:5], x[:5]).endswith("Checked for outliers and influential rows.")
    assert verdict(y[:4], x[:4]) == "The fit uses 4 rows, which are too few to test its residuals."
    assert "no residuals to test" in verdict(0.3 + 0.1 * x, x)


def test_advice_names_only_what_will_work():
    x = NOISE[1:].T
    [bend] = findings(10 + x[:, 0] + x[:, 0] ** 2 + x[:, 1] + NOISE[0] / 9, x)[:1]
    assert bend.startswith("Curvature")
    assert bend.endswith('Add a column for the square of "x1".')
    product = 10 + x.sum(axis=1) + x.prod(axis=1) + NOISE[0] / 9
    assert not any("LSQ_COMPARE" in sentence for sentence in findings(product, x))
    assert findings(product, x, "interactions") == []
    assert "LSQ_COMPARE" in findings(X**2, X)[0]
    assert "LSQ_SLOPE" not in str(evaluate("LSQ_CHECK", 10 + x.sum(axis=1) + NOISE[0], x))
    fanning = 5 * X + X * np.sign(NOISE[2]) / 4
    assert "hc3" in findings(fanning, X)[0]
    assert "hc3" not in findings(fanning, X, "absolute")[0]


MONTHS = pd.date_range("2021-01-31", periods=36, freq="ME")
SHOP = np.array([-9, -7, -2, 0, 3, 1, -1, 2, -3, 1, 5, 10])[MONTHS.month - 1]


def serials(days):
    return (days - pd.Timestamp("1899-12-30")).days.to_numpy(float)


@pytest.mark.parametrize("model", ["linear", "exp", "absolute", "huber"])
@pytest.mark.parametrize(
    "season", [SHOP, 40 * (MONTHS.month == 12), 9 * np.sin(X[:36] * np.pi / 6)]
)
@pytest.mark.parametrize(
    ("x", "step"),
    [
        (serials(MONTHS), "month"),
        (MONTHS.strftime("%b-%y").tolist(), "month"),
        (MONTHS.year * 100 + MONTHS.month, "month"),
        (X[:36], "period"),
        (None, "period"),
    ],
    ids=["dates", "text", "yyyymm", "count", "none"],
)
def test_a_season_is_named_and_is_taken_for_nothing_else(x, step, season, model):
    y = 300 + X[:36] / 4 + season + NOISE[0, :36]
    [found] = [sentence for sentence in findings(y, x, model) if "slope is per" not in sentence]
    assert found.startswith(f"Season: the residuals repeat every 12 {step}s")
    assert "LSQ_FORECAST with a season of 12" in found


def test_the_cure_for_a_season_works_and_other_layouts_show_it():
    y, x = 300 + X[:36] + SHOP + NOISE[0, :36], serials(MONTHS)
    assert findings(y, [*map(list, zip(x, MONTHS.strftime("%b"), strict=True))]) == []
    assert len(findings(100 + X[:36] + SHOP, x)) == 1
    assert findings(y[:24], x[:24])[0].startswith("Season")
    assert findings(y[::-1], x[::-1])[0].startswith("Season")
    assert findings(y, np.column_stack([NOISE[1, :36], x]))[0].startswith("Season")
    assert findings(changed(y, {4: None}), x)[1].startswith("Season")
    season, outlier = findings(changed(y, {4: 900}), x)
    assert (season[:6], outlier[:31]) == ("Season", "Row 5 of the data is an outlier")
    quarters = [f"Q{i % 4 + 1} {2020 + i // 4}" for i in range(16)]
    assert "every 4 quarters" in findings(LINE[:16] + 9 * (X[:16] % 4), quarters)[-1]
    assert "every 7 days" in findings(LINE + 9 * (X % 7 < 2), 45000 + X)[0]
    assert "every 4 periods" in findings(LINE + 9 * (X % 4), X)[0]
    assert "a season" in verdict(LINE[:36], x)


@pytest.mark.parametrize(("rows", "frequency"), [(24, "ME"), (60, "ME"), (110, "W"), (12, "QE")])
def test_a_series_that_wanders_has_no_season(rows, frequency):
    x = serials(pd.date_range("2020", periods=rows, freq=frequency))
    walks = np.random.default_rng(rows).normal(size=(200, rows)).cumsum(axis=1)
    assert sum("Season" in str(findings(y, x)) for y in walks) <= 2


def test_retail_sales_have_a_season():
    sales = pd.read_csv(shared_file("data/finance/retail_sales_monthly.csv"))
    for rows in (sales, sales[-36:]):
        assert "every 12 months" in str(findings(rows.to_numpy().tolist()))
