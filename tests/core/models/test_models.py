"""Each model against an outside reference, and in every function that takes one."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

import xl_lsq
from tests.support.curve_trials import CURVES
from tests.support.exact import digits, exact_fit
from xl_lsq import CellError, evaluate
from xl_lsq.core.models.names import MODEL_WORDS
from xl_lsq.files.engine import Engine

RANDOM = np.random.default_rng(2)
X = RANDOM.uniform(1, 9, size=24)
Y = 5 * np.exp(0.2 * X) + RANDOM.normal(size=24)
WEIGHTS = RANDOM.uniform(0.3, 3, size=24)
# Those that need data of their own shape are held to the same in test_named_curves.py.
ANY_SHAPE = [word for word in MODEL_WORDS if word not in (*CURVES, "segmented 2")]
MODELS = [*ANY_SHAPE, "fourier 2 7.5", "a*(1-EXP(-b*x))-c*-2^2; a=-5; b=-0.2; c=1"]
NA = CellError("#N/A")


def test_interactions_on_dates_and_words():
    dates, kind = 45658.0 + np.arange(24), np.tile(["a", "b", "c"], 8)
    fit = xl_lsq.fit([*map(list, zip(dates, X, kind.tolist(), strict=True))], Y, "interactions")
    b, c = (kind == "b") * 1.0, (kind == "c") * 1.0
    product = [Fraction(u) * Fraction(v) for u, v in zip(dates, X, strict=True)]
    exact = exact_fit([dates, X, b, c, product, dates * b, dates * c, X * b, X * c], Y)
    assert digits(fit.coefficients, exact.coefficients) >= 13
    assert digits(fit.standard_errors, exact.standard_errors) >= 13
    assert fit.names[5:7] == ("x1 × x2", "x1 × x3: b")


def test_centred():
    x = np.column_stack([X, X**2])
    peer = sm.WLS(Y, sm.add_constant(x - np.average(x, 0, WEIGHTS)), WEIGHTS).fit()
    fit = xl_lsq.fit(x, Y, "centred", WEIGHTS)
    assert [*fit.coefficients, *fit.standard_errors] == pytest.approx(
        [*peer.params, *peer.bse], 1e-11
    )


def test_fourier_and_the_wave_that_whole_months_cannot_show():
    months = 24_000.0 + np.arange(24)
    angles = [k * (months % 4) * np.pi / 2 for k in (1, 2)]
    peer = sm.OLS(
        Y, np.column_stack([months**0, np.cos(angles[0]), np.sin(angles[0]), np.cos(angles[1])])
    )
    fit = xl_lsq.fit(months, Y, "fourier 2 4")
    assert fit.coefficients == pytest.approx([*peer.fit().params, np.nan], 1e-12, nan_ok=True)
    assert xl_lsq.fit(X, 3 - np.sin(2 * X), "fourier 2").coefficients == pytest.approx(
        [3, 0, 0, 0, -1]
    )


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("model", "curve"),
    [
        ("exp direct", lambda x, a, b: a * np.exp(b * x)),
        ("power direct", lambda x, a, b: a * x**b),
        ("a*x/(b+x); a=30; b=5", lambda x, a, b: a * x / (b + x)),
    ],
)
def test_curves_against_scipy(model, curve, weights):
    y, sigma = (Y if "x/" not in model else np.log(Y)), None if weights is None else weights**-0.5
    tight = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15, "method": "trf", "jac": "cs"}
    values, covariance = optimize.curve_fit(curve, X, y, [4, 0.3], sigma, **tight)
    fit = xl_lsq.fit(X, y, model, weights)
    assert fit.coefficients == pytest.approx(values, rel=1e-7)
    assert fit.standard_errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-7)
    # The delta method's band for the mean at x = 5.
    slopes = optimize.approx_fprime(values, lambda v: curve(5, *v), 1e-8)
    [[middle, _, upper, _]] = evaluate("LSQ_INTERVAL", 5, y, X, model, weights, 0.95, "mean")
    assert upper - middle == pytest.approx(
        2.0738730679 * (slopes @ covariance @ slopes) ** 0.5, 1e-5
    )


def test_a_direct_exponential_takes_dates_zeros_and_negatives():
    days, y = np.arange(8.0), -np.array([0, 1.1, -0.2, 2.2, 3.9, 8.3, 15.8, 32.1])
    near, far = (xl_lsq.fit(days + start, y, "exp direct") for start in (0, 45658))
    assert far.coefficients == pytest.approx([np.nan, near.coefficients[1]], 1e-10, nan_ok=True)
    assert far.predict(45666) == pytest.approx(near.predict(8), 1e-10)
    assert near.coefficients[0] < 0


@pytest.mark.parametrize("ratio", [1, 4])
def test_deming_against_the_principal_axis(ratio):
    points = np.column_stack([X, Y / ratio**0.5])
    centre = np.average(points, 0, WEIGHTS)
    across, up = np.linalg.svd((points - centre) * WEIGHTS[:, None] ** 0.5)[2][0]
    slope = up / across * ratio**0.5
    found = xl_lsq.fit(X, Y, f"deming {ratio}", WEIGHTS).coefficients
    assert found == pytest.approx([centre[1] * ratio**0.5 - slope * centre[0], slope], 1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_absolute_and_minimax_beat_every_line_through_two_points(seed):
    random = np.random.default_rng(seed)
    # Small whole numbers make ties, and several points on one line.
    x, y = random.integers(0, 6, size=(2, 9)) + (seed % 2) * random.normal(size=(2, 9))
    weights = random.integers(1, 4, size=9) if seed % 4 > 1 else None
    pairs = [(i, j) for i, j in itertools.combinations(range(9), 2) if x[i] != x[j]]
    offsets = [y - y[i] - (y[j] - y[i]) / (x[j] - x[i]) * (x - x[i]) for i, j in pairs]
    absolute = y - xl_lsq.fit(x, y, "absolute", weights).predict(x)
    least = min(np.average(np.abs(offset), weights=weights) for offset in offsets)
    assert np.average(np.abs(absolute), weights=weights) == pytest.approx(least, 1e-12)
    largest = np.abs(y - xl_lsq.fit(x, y, "minimax", weights).predict(x)).max()
    assert largest == pytest.approx(min(map(np.ptp, offsets)) / 2, 1e-12)


@pytest.mark.parametrize("model", ["orthogonal", "absolute", "minimax"])
def test_what_a_model_does_not_define_is_not_made_up(model):
    assert evaluate("LSQ_COEF", Y, X, model)[2][2:] == [NA] * 5
    assert evaluate("LSQ_STAT", [["f", "p", "aic"]], Y, X, model) == [[NA] * 3]
    assert evaluate("LSQ_INTERVAL", 4, Y, X, model)[0][1:] == [NA, NA, False]
    assert evaluate("LSQ_RESIDUALS", Y, X, model)[0][2:] == [NA, NA, NA, ""]


@pytest.mark.parametrize("start", [0, 45658])
@pytest.mark.parametrize("model", MODELS)
def test_retyping_the_equation_reproduces_the_prediction(model, start):
    if start and ("=" in model or model == "origin"):
        start = 0.5
    equation = evaluate("LSQ_EQUATION", Y, X + start, model).removeprefix("y ")
    workbook = Engine().workbook
    workbook.add_sheet("S")
    workbook.set_formula("S", 1, 1, equation.replace("x", f"({start + 7.25})"))
    expected = evaluate("LSQ_PREDICT", start + 7.25, Y, X + start, model)
    assert workbook.evaluate_cell("S", 1, 1) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("model", MODELS)
def test_row_order_and_a_weight_of_two(model):
    order, weights = np.random.default_rng(0).permutation(24), [2] + [1] * 23
    repeated = xl_lsq.fit(np.append(X, X[0]), np.append(Y, Y[0]), model).coefficients
    if model == "huber":  # whose weight is an inverse variance, and not a count of rows
        repeated = xl_lsq.fit(X, Y, model, weights).coefficients
    shuffled = xl_lsq.fit(X[order], Y[order], model, np.array(weights)[order]).coefficients
    assert shuffled == pytest.approx(repeated, rel=1e-8)


@pytest.mark.parametrize("model", ANY_SHAPE)
def test_the_units_of_y_scale_the_predictions_and_nothing_else(model):
    if model in ("orthogonal", "deming 2", "mix"):
        fits = xl_lsq.fit(X, Y, model), xl_lsq.fit(X * 1e9, Y * 1e9, model)
        assert fits[1].predict(4e9) == pytest.approx(1e9 * fits[0].predict(4), 1e-10)
    else:
        fits = xl_lsq.fit(X, Y, model), xl_lsq.fit(X, Y * 1e9, model)
        assert fits[1].predict(4) == pytest.approx(1e9 * fits[0].predict(4), 1e-10)
    assert fits[1].r2 == pytest.approx(fits[0].r2, 1e-10)


@pytest.mark.parametrize("degree", [1, 3, 7])
def test_residuals_are_orthogonal_to_the_terms(degree):
    residuals = np.array(
        [row[1] for row in evaluate("LSQ_RESIDUALS", Y, X, f"poly {degree}", WEIGHTS)]
    )
    terms = X ** np.arange(degree + 1)[:, None] * WEIGHTS
    assert (np.abs(terms @ residuals) < 1e-14 * (terms @ np.abs(residuals))).all()


@pytest.mark.parametrize("model", ["interactions", "poly 1", "centred"])
def test_other_ways_to_ask_for_a_long_line(model):
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    slope = np.polyfit(x, y := 2 * x + noise, 1)[0]
    assert xl_lsq.fit(x, y, model).coefficients[1] == pytest.approx(slope, rel=1e-12)
