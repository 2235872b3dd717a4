"""A fault in the model is named as itself, and not as the season or outliers that it mimics."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.core.inference.test_diagnostics import findings, verdict
from xl_lsq import evaluate
from xl_lsq.core.inference.residuals import Residuals


def count(rows):
    return np.arange(1.0, rows + 1)


def names(*arguments):
    return [sentence.split(":")[0] for sentence in findings(*arguments)]


def flagged(*arguments):
    return [row for row, cells in enumerate(evaluate("LSQ_RESIDUALS", *arguments), 1) if cells[-1]]


@pytest.mark.parametrize(
    ("y", "x"),
    [
        (100 + 2 * count(12), count(12)),
        (100 + 10 * count(7), 2017 + count(7)),
        (100 + 2 * count(36) + np.random.default_rng(0).normal(size=36), count(36)),
    ],
)
def test_a_missing_constant(y, x):
    assert (names(y, x, "origin"), flagged(y, x, "origin")) == (["Missing constant"], [])


@pytest.mark.parametrize("rows", [12, 24, 36])
@pytest.mark.parametrize("model", ["origin", "exp direct", "power direct", "a*x/(b+x);a=99;b=1"])
def test_smooth_data_has_no_season(model, rows):
    y, x = 9 + 50 * np.sqrt(count(rows)), count(rows)
    assert (names(y, x, model), flagged(y, x, model)) == (["Curvature"], [])


def test_a_step_is_a_break_and_a_sawtooth_is_a_season():
    [step] = findings([10, 11, 10, 11, 50, 51, 50, 51], count(8))
    assert step.startswith("Break") and "row 5 " in step
    assert names([10, 20, 30, 40] * 2, count(8)) == ["Season"]


@pytest.mark.parametrize("rows", [7, 8, 12])
def test_a_few_rows_that_double_are_curved(rows):
    assert names(2 ** count(rows), count(rows)) == ["Curvature"]


def test_waves_miss_a_trend():
    assert names(100 + 5 * count(15), count(15), "fourier 1 12") == ["Trend"]


def test_a_wrong_curve_makes_no_outliers_and_hides_none():
    x = count(20)
    y = (100 * np.exp(-0.08 * x)).round()
    assert (names(y, x, "a/x;a=1"), flagged(y, x, "a/x;a=1")) == (["Curvature"], [])
    for row in (12, 30):
        y = count(30) ** 2 / 5 + np.random.default_rng(row).normal(size=30)
        y[row - 1] += 300
        outlier, bend = findings(y, count(30))
        assert outlier.startswith(f"Row {row} ") and bend.startswith("Curvature")
        assert flagged(y, count(30)) == [row]


STANDARDS = np.array([1, 2, 5, 10, 20, 50, 100, 200, 500, 1000.0])


def test_errors_in_proportion_are_uneven_spread_and_the_cure_works():
    y = [2.04, 3.9, 10.2, 19.6, 41, 97, 205, 392, 1030, 1950]
    [spread] = findings(y, STANDARDS)
    assert spread.startswith("Uneven spread") and '"1/x^2" weights' in spread
    assert flagged(y, STANDARDS) == findings(y, STANDARDS, "linear", "1/x^2") == []


def test_uneven_spread_and_one_wild_row_are_told_apart():
    noise = np.random.default_rng(1).normal(size=(100, 10))
    uneven = [str(findings(y, STANDARDS)) for y in 2 * STANDARDS * (1 + 0.03 * noise)]
    assert sum("Uneven" in found for found in uneven) >= 80
    assert sum("outlier" in found for found in uneven) <= 10
    wild = [str(findings(y, STANDARDS)) for y in 2 * STANDARDS + noise + 300 * (STANDARDS == 500)]
    assert sum("Row 9 of the data is an outlier" in found for found in wild) >= 97
    assert sum("Uneven" in found for found in wild) <= 10


@pytest.mark.parametrize("rows", [10, 15, 40])
def test_the_durbin_watson_p_is_near_the_simulated_one(rows):
    terms = np.linalg.qr(np.vander(count(rows), 3)).Q.T
    noise = np.random.default_rng(rows).normal(size=(100_000, rows))
    noise -= noise @ terms.T @ terms
    ordered = noise[np.argsort(sm.stats.durbin_watson(noise, axis=1))]
    for share in (0.005, 0.05):
        found = Residuals(terms, ordered[int(share * len(noise))]).autocorrelation_p
        # In ten rows the approximation errs on the safe side.
        assert 0.8 < found / (2 * share) < (1.25 if rows > 10 else 2)


@pytest.mark.parametrize("model", ["quadratic", "log", "absolute", "orthogonal"])
def test_the_advice_for_a_season_names_models_that_take_words(model):
    x = count(24)
    y = 100 + x + np.resize([0, 9, -5, 20], 24)
    assert 'fit the "linear" or "exp" model with a further x column' in findings(y, x, model)[0]
    both = [*map(list, zip(x, "abcd" * 6, strict=True))]
    assert all("The fit" in verdict(y, both, named) for named in ("linear", "exp"))


def test_an_all_clear_does_not_vouch_for_what_looks_wrong():
    checked, doubts = verdict(2 ** count(6), count(6)).split("These cannot be ruled out")
    for name in ("curvature", "influential rows"):
        assert name in doubts and name not in checked


def test_the_anova_of_a_curve_with_no_constant_says_that_it_is_about_zero():
    summary = evaluate("LSQ_SUMMARY", [11, 12, 14, 14, 16], count(5), "a*x;a=1")
    rows = {row[0]: row for row in summary}
    assert "ANOVA about zero" in rows and rows["Total"][1:3] == [5, 913]


def test_a_weighted_fit_has_a_break_only_where_its_weights_bear_one_out():
    noise = 1 + 0.03 * np.random.default_rng(0).normal(size=(300, 10))
    assert sum("Break" in names(y, STANDARDS, "linear", "1/x^2") for y in STANDARDS * noise) <= 1
    y = (count(30) + 40 * (count(30) > 15)) * noise[:3].ravel()
    assert names(y, count(30), "linear", "1/x^2")[0] == "Break"


@pytest.mark.parametrize("rows", [25, 60])
@pytest.mark.parametrize("noise", [0, 0.02, 0.1])
@pytest.mark.parametrize("curve", [np.exp2, np.reciprocal, lambda x: 1000 ** (x / len(x))])
def test_a_steep_curve_is_no_break_and_has_no_outliers(curve, noise, rows):
    y = curve(count(rows)) * np.exp(noise * np.random.default_rng(1).normal(size=rows))
    assert (names(y, count(rows)), flagged(y, count(rows))) == (["Curvature"], [])


def test_a_mistake_on_a_steep_curve_is_still_named():
    y = 1.3 ** count(30) * np.exp(0.02 * np.random.default_rng(2).normal(size=30))
    y[9] *= 2
    mistake, bend = findings(y, count(30))
    assert mistake.startswith("Row 10 of the data is an outlier") and bend.startswith("Curvature")
