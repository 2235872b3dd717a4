import itertools
import re

import numpy as np
import pytest
from scipy import optimize, stats

import xl_lsq
from tests.support.curve_trials import CURVES, MATURITIES, from_the_truth, outcome, trial
from xl_lsq import CellError, evaluate
from xl_lsq.files.engine import Engine

named = pytest.mark.parametrize("name", CURVES)


@named
def test_a_slice_of_the_study(name):
    outcomes = [outcome(name, seed) for seed in range(12)]
    assert "worse" not in outcomes
    # The F test is at 5%, so it can reject the minimum near the truth: once in these 500.
    assert outcomes.count("lower") <= (name == "nelson-siegel")
    # Svensson's curve mostly has a second minimum that fits as well, and so no parameters.
    assert outcomes.count("refused") <= 1
    assert outcomes.count("recovered") >= {"svensson": 1, "nelson-siegel": 10}.get(name, 11)


@named
def test_exact_data_gives_its_parameters_back(name):
    for seed in range(3):
        x, _, truth = trial(name, seed)
        found = xl_lsq.fit(x, CURVES[name](x, *truth), name).coefficients
        assert found == pytest.approx(truth, rel=1e-7, abs=0)


@named
@pytest.mark.parametrize("is_weighted", [False, True])
def test_standard_errors_and_the_equation_match_curve_fit(name, is_weighted):
    x, y, truth = trial(name, 4)
    y = (y + 49 * CURVES[name](x, *truth)) / 50
    sigmas = np.random.default_rng(0).uniform(1, 1 + is_weighted, len(y))
    shares, covariance = optimize.curve_fit(
        lambda x, *shares: CURVES[name](x, *(shares * truth)),
        *(x, y, np.ones(len(truth)), sigmas * np.ptp(y)),
        **{"method": "trf", "jac": "3-point", "x_scale": "jac", "gtol": None, "xtol": 1e-14},
    )
    fit = xl_lsq.fit(x, y, name, sigmas**-2.0)
    assert fit.coefficients == pytest.approx(shares * truth, rel=1e-5, abs=0)
    errors = np.sqrt(covariance.diagonal()) * np.abs(truth)
    assert fit.standard_errors == pytest.approx(errors, rel=2e-3, abs=0)
    equation = evaluate("LSQ_EQUATION", y, x, name, sigmas**-2.0)
    workbook = Engine().workbook
    workbook.add_sheet("S")
    workbook.set_formula("S", 1, 1, equation.removeprefix("y ").replace("x", f"({x[5]:.17G})"))
    assert workbook.evaluate_cell("S", 1, 1) == pytest.approx(
        fit.predict(x[5]), abs=1e-9 * np.ptp(y)
    )


@named
def test_row_order_units_and_a_weight_of_two(name):
    x, y, _ = trial(name, 11 if name == "svensson" else 4)  # one that determines the curve
    order, weights = np.random.default_rng(0).permutation(len(x)), np.append(2, np.ones(len(x) - 1))
    repeated = xl_lsq.fit(np.append(x, x[0]), np.append(y, y[0]), name)
    other = xl_lsq.fit(x[order] * 1e-7, y[order] * 1e9, name, weights[order])
    assert other.predict(x * 1e-7) / 1e9 == pytest.approx(repeated.predict(x), abs=1e-8 * np.ptp(y))


def test_a_decay_on_dates_predicts_though_its_factor_is_too_large_for_a_cell():
    days = 45_000 + np.arange(20.0)
    y = 8 * np.exp(-0.3 * (days - 45_000)) + 2
    assert evaluate("LSQ_FIT", y, days, "decay")[0] == [
        CellError("#NUM!"),
        pytest.approx(0.3),
        pytest.approx(2),
    ]
    assert evaluate("LSQ_PREDICT", 44_999, y, days, "decay") == pytest.approx(8 * np.exp(0.3) + 2)


def test_a_yield_curve_has_a_value_at_maturity_zero():
    y = CURVES["nelson-siegel"](MATURITIES, 4, -3, 2, 1.5)
    assert evaluate("LSQ_PREDICT", 0, y, MATURITIES, "Nelson–Siegel") == pytest.approx(1)


@pytest.mark.parametrize("seed", range(8))
def test_a_yield_curve_with_no_hump_is_fitted_though_its_jacobian_is_singular(seed):
    truth = np.array([4, -3, 0.01, 1.5])
    y = CURVES["nelson-siegel"](MATURITIES, *truth)
    y += np.random.default_rng(seed).normal(size=len(y)) / 50
    least = from_the_truth("nelson-siegel", MATURITIES, y, truth)[1]
    fit = xl_lsq.fit(MATURITIES, y, "nelson-siegel")
    assert fit.sse <= least * (1 + 1e-9)
    # The noise may split the minimum in two, with a hump of either sign.
    taus = np.geomspace(0.5, 5, 300)
    scan = np.array([sse_with_taus("nelson-siegel", MATURITIES, y, [tau]) for tau in taus])
    is_split = np.count_nonzero((scan[1:-1] < scan[:-2]) & (scan[1:-1] < scan[2:])) > 1
    assert np.isnan(fit.coefficients).all() == is_split


def sse_with_taus(name, x, y, taus):
    betas = np.eye(2 + len(taus))
    terms = np.column_stack([CURVES[name](x, *row, *taus) for row in betas])
    return np.linalg.lstsq(terms, y)[1][0]


@pytest.mark.parametrize(("name", "seed"), [("nelson-siegel", 50), ("svensson", 0)])
def test_a_yield_curve_with_a_rival_minimum_has_no_parameters_and_a_curve_to_type(name, seed):
    x, y, truth = trial(name, seed)
    assert evaluate("LSQ_FIT", y, x, name) == [[CellError("#N/A")] * len(truth)]
    _, [note], _ = evaluate("LSQ_CHECK", y, x, name)
    *both, typed = re.search(r' at (.*) as at (.*?)\. To.*"(beta0.*)"', note).groups()
    best, rival = ([float(tau) for tau in taus.split(" and ")] for taus in both)
    least, other = (sse_with_taus(name, x, y, taus) for taus in (best, rival))
    df = len(x) - len(truth)
    assert best != pytest.approx(rival, rel=0.1)
    assert least < from_the_truth(name, x, y, truth)[1]
    assert 0 < (other / least - 1) * df / len(best) < stats.f.ppf(0.95, len(best), df)
    assert xl_lsq.fit(x, y, typed).sse == pytest.approx(least, rel=1e-6, abs=0)
    fit = xl_lsq.fit(x, y, name)
    assert least * 0.99 < fit.sse <= least
    assert np.isnan(fit.standard_errors).all()
    assert np.isnan(fit.predict([0.9 * x[0], x[0], x[-1], 1.1 * x[-1]])).tolist() == [1, 0, 0, 1]
    [[middle, lower, upper, _]] = evaluate("LSQ_INTERVAL", 1.1 * x[5], y, x, name)
    assert lower < CURVES[name](1.1 * x[5], *truth) < upper
    assert middle == pytest.approx(xl_lsq.fit(x, y, typed).predict(1.1 * x[5]), rel=1e-3)


def test_no_yield_is_predicted_between_maturities_where_the_rivals_differ():
    x, y, _ = trial("svensson", 80)
    fit = xl_lsq.fit(x, y, "svensson")
    middles = (x[1:] + x[:-1]) / 2
    assert np.flatnonzero(np.isnan(fit.predict(middles))).tolist() == [len(middles) - 1]
    assert np.isfinite(fit.predict(x)).all()
    assert f"from {x[-2]:g} to {x[-1]:g}, where the fits differ" in fit.notes[0]


@pytest.mark.parametrize(("name", "degree"), [("nelson-siegel", 2), ("svensson", 4)])
def test_a_yield_curve_whose_taus_run_off_is_its_limit(name, degree):
    y = np.polyval([-1e-6, 1e-4, -6e-3, 0.2, 1][-degree - 1 :], MATURITIES)
    fit = xl_lsq.fit(MATURITIES, y, name)
    assert np.isnan(fit.coefficients).all()
    assert fit.predict(25) == pytest.approx(
        np.polyval([-1e-6, 1e-4, -6e-3, 0.2, 1][-degree - 1 :], 25)
    )
    [note] = fit.notes
    assert "keeps improving" in note
    typed = re.search('"(.*)"', note)[1]
    assert np.isfinite(xl_lsq.fit(MATURITIES, y, typed).coefficients).all()
    assert ["ANOVA", "df"] in [row[:2] for row in evaluate("LSQ_SUMMARY", y, MATURITIES, name)]


@pytest.mark.parametrize(
    "yields",
    [
        [5.60, 5.40, 5.26, 4.79, 4.23, 4.01, 3.84, 3.88, 3.88, 4.20, 4.03],
        [4.40, 4.37, 4.24, 4.16, 4.25, 4.27, 4.38, 4.48, 4.58, 4.86, 4.78],
        [0.44, 0.51, 0.62, 0.85, 1.20, 1.47, 1.93, 2.25, 2.45, 2.79, 3.06],
        [0.04, 0.06, 0.20, 0.47, 1.14, 1.70, 2.69, 3.39, 3.85, 4.58, 4.63],
    ],
)
def test_yield_curves_shaped_like_the_treasurys(yields):
    x = np.array([1 / 12, 0.25, 0.5, 1, 2, 3, 5, 7, 10, 20, 30])
    scan = [sse_with_taus("nelson-siegel", x, yields, [tau]) for tau in np.geomspace(0.1, 30, 400)]
    assert xl_lsq.fit(x, yields, "nelson-siegel").sse == pytest.approx(min(scan), rel=1e-3)
    pairs = itertools.permutations(np.geomspace(0.05, 100, 40), 2)
    least = min(sse_with_taus("svensson", x, yields, taus) for taus in pairs)
    fitted = xl_lsq.fit(x, yields, "svensson").predict(x)
    assert least / 2 < np.sum((fitted - yields) ** 2) <= least


YEARS = np.arange(2015.0, 2025)
GROWTH = [2, 4, 8, 15, 27, 44, 62, 77, 87, 93]


@pytest.mark.parametrize(("name", "shape"), [("4pl", []), ("5pl", [1])])
@pytest.mark.parametrize("x", [YEARS, YEARS - 2000, YEARS + 43_000])
def test_a_dose_response_curve_starts_itself_on_years_and_dates(name, shape, x):
    def curve(x, a, rate, offset, *rest):
        return CURVES[name](x, a, rate * x[5], x[5] + offset, *rest)

    start = [1, 0.75, 0.3, 99, *shape]
    a, rate, offset, *rest = optimize.curve_fit(
        curve, x, GROWTH, start, method="trf", jac="3-point"
    )[0]
    expected = [a, rate * x[5], x[5] + offset, *rest]
    assert xl_lsq.fit(x, GROWTH, name).coefficients == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("typed", "y"),
    [("K/(1+A*EXP(-r*x))", GROWTH), ("a*EXP(-b*x)+c", [100, 68, 50, 37, 31, 26, 24, 23, 21, 21])],
)
def test_a_typed_curve_that_fails_on_years_says_to_subtract_the_first(typed, y):
    assert "write (x - 2015) for x" in evaluate("LSQ_FIT", y, YEARS, typed).reason
    shifted = xl_lsq.fit(YEARS, y, typed.replace("*x", "*(x - 2015)"))
    assert shifted.predict(YEARS) == pytest.approx(y, abs=1)


@pytest.mark.parametrize(("x", "typed"), [(YEARS - 2014, "a*b*x"), (YEARS, "a*b*(x - 2015)")])
def test_no_advice_to_subtract_where_x_is_near_zero_or_already_shifted(x, typed):
    reason = evaluate("LSQ_FIT", GROWTH, x, typed).reason
    assert "does not determine" in reason
    assert "subtract" not in reason


X = np.arange(1.0, 13)


@pytest.mark.parametrize(
    ("name", "x", "y", "words"),
    [
        *((name, X, 0 * X + 3, "does not determine") for name in CURVES),
        *((name, X, 2 * X, "does not determine") for name in ("4pl", "michaelis-menten", "decay")),
        ("logistic", X, np.exp(X / 3), "does not determine"),
        ("logistic", X, 1.0 * (X > 6), "does not determine"),
        ("gaussian", X, 1.0 * (X == 6), "does not determine"),
        ("4pl", X % 3, X % 3 + X / 100, "does not determine"),
        ("4pl", X - 9, X, "not its logarithm"),
        ("4pl", X[:3], X[:3], "at least 4"),
        ("decay", 0 * X, X, "never varies"),
        ("decay", np.column_stack([X, X * X]), X, "one x"),
    ],
)
def test_refusals(name, x, y, words):
    assert words in evaluate("LSQ_FIT", y, x, name).reason


def test_no_dose_is_negative_even_where_the_slope_is_a_whole_number():
    doses = np.append(0, np.geomspace(0.01, 100, 9))
    y = 1 + 2 / (1 + doses)
    assert evaluate("LSQ_PREDICT", 0, y, doses, "4pl") == pytest.approx(3)
    assert "at least 0" in evaluate("LSQ_PREDICT", -0.5, y, doses, "4pl").reason
