import numpy as np
import pytest
from scipy import optimize

import xl_lsq
from tests.support.curve_trials import CURVES, MATURITIES, from_the_truth, outcome, trial
from xl_lsq import CellError, evaluate
from xl_lsq.files.engine import Engine

named = pytest.mark.parametrize("name", CURVES)


@named
def test_a_slice_of_the_study(name):
    outcomes = [outcome(name, seed) for seed in range(12)]
    assert "worse" not in outcomes
    # Svensson's curve often has a second minimum, just below the one near the truth.
    assert outcomes.count("recovered") >= (4 if name == "svensson" else 11)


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
    x, y, _ = trial(name, 4)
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
    assert xl_lsq.fit(MATURITIES, y, "nelson-siegel").sse <= least * (1 + 1e-9)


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
