"""Broken lines, by name and typed, against a search of every knot by brute force."""

import itertools

import numpy as np
import pytest
from scipy import optimize
from statsmodels.datasets import nile

import xl_lsq
from xl_lsq import evaluate


def sse_at(x, y, knots, weights=1.0):
    design = np.column_stack([x**0, x - x.mean(), *(np.maximum(x - k, 0) for k in knots)])
    roots = np.sqrt(weights) * x**0
    residuals = y - design @ np.linalg.lstsq(design * roots[:, None], y * roots)[0]
    return np.sum(weights * residuals**2)


def brute_force(x, y, weights=1.0):
    places = np.unique(x)
    between = (
        optimize.minimize_scalar(
            lambda k: sse_at(x, y, [k], weights), bounds=ends, options={"xatol": 1e-10}
        ).fun
        for ends in itertools.pairwise(places)
    )
    return min(*between, *(sse_at(x, y, [k], weights) for k in places))


def broken(seed, knots=(9,), n=25):
    random = np.random.default_rng(seed)
    x = random.integers(0, 21, n).astype(float) if seed % 2 else random.uniform(0, 20, n)
    bends = sum((-1) ** j * 2 * np.maximum(x - k, 0) for j, k in enumerate(knots))
    return x + 1990, 3 - x + bends + random.normal(size=n) / 2, random.uniform(0.5, 2, n)


@pytest.mark.parametrize("model", ["segmented", "a+b*x+c*ABS(x-k)", "MAX(a+b*x, c+d*x)"])
@pytest.mark.parametrize("seed", range(10))
def test_one_knot_is_the_best(seed, model):
    x, y, weights = broken(seed)
    sse = xl_lsq.fit(x, y, model, weights).sse
    assert sse == pytest.approx(brute_force(x, y, weights), rel=1e-9)


@pytest.mark.parametrize(
    "model",
    ["a+b*x+c*MAX(x-k,0)", "a+b*x+c*(x-k+ABS(x-k))/2; a=0; b=1; c=-1; k=3.5", "segmented"],
)
def test_a_best_knot_on_a_data_point(model):
    x, y = np.arange(1.0, 10), np.array([1.1, 1.9, 3, 4.1, 5.2, 5, 5, 4.9, 5])
    assert xl_lsq.fit(x, y, model).coefficients == pytest.approx([-1 / 30, 77 / 75, -1.07, 5])
    assert xl_lsq.fit(x, y, "MIN(a+b*x, c+d*x)").sse == pytest.approx(brute_force(x, y))


def test_no_search_of_the_nile_ends_above_its_start():
    year, flow = nile.load().data.to_numpy().T
    least = brute_force(year, flow)
    for model in ("segmented", "a+b*x+c*ABS(x-k)"):
        assert xl_lsq.fit(year, flow, model).sse == pytest.approx(least, rel=1e-9)
    for knot in (1880, 1898, 1905.5, 1913, 1940, 1960):
        design = np.column_stack([year**0, year, np.abs(year - knot)])
        a, b, c = np.linalg.lstsq(design, flow)[0]
        fit = xl_lsq.fit(year, flow, f"a+b*x+c*ABS(x-k); a={a}; b={b}; c={c}; k={knot}")
        assert fit.sse <= sse_at(year, flow, [knot]) * (1 + 1e-12)


@pytest.mark.parametrize(("knots", "seeds"), [((6, 13), range(8)), ((5, 10, 15), range(2))])
def test_several_knots_are_no_worse_than_a_grid_and_a_simplex(knots, seeds):
    for seed in seeds:
        x, y, _ = broken(seed, knots, 50)
        grid = itertools.combinations(np.linspace(1991, 2009, 73 // len(knots)), len(knots))
        start = min(grid, key=lambda places, x=x, y=y: sse_at(x, y, places))
        least = optimize.minimize(lambda k, x=x, y=y: sse_at(x, y, k), start, method="Nelder-Mead")
        assert xl_lsq.fit(x, y, f"segmented {len(knots)}").sse <= least.fun * (1 + 1e-10)


def test_standard_errors_match_curve_fit():
    x, y, _ = broken(0)
    fit = xl_lsq.fit(x - 1990, y, "segmented")
    values, covariance = optimize.curve_fit(
        lambda x, a, b, c, k: a + b * x + c * np.maximum(x - k, 0), x - 1990, y, [3, -1, 2, 9]
    )
    assert fit.coefficients == pytest.approx(values, rel=1e-6)
    assert fit.standard_errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)


@pytest.mark.parametrize("knots", [[12.5], [40_000.25], [7000.5, 7900]])
def test_long_data_and_timestamps(knots):
    x = np.arange(50_000.0)
    y = x + sum(np.maximum(x - k, 0) for k in knots)
    found = xl_lsq.fit(x + 1.7e9, y, f"segmented {len(knots)}").coefficients
    assert np.array(found[3::2]) - 1.7e9 == pytest.approx(knots, abs=1e-3)


X = np.arange(12.0)


@pytest.mark.parametrize(
    ("model", "y", "words"),
    [
        ("segmented", 1 + X / 3, "fewer knots"),
        ("segmented 2", np.abs(X - 5.5), "fewer knots"),
        ("segmented", X + 9 * (X == 11) - (X == 10), "outlier or a jump"),
        ("segmented", X + 9 * (X == 0) - (X == 1), "outlier or a jump"),
        ("segmented 4", X, "from 1 to 3"),
    ],
)
def test_refusals(model, y, words):
    assert words in evaluate("LSQ_FIT", y, X, model).reason


WOBBLE = np.sin(2.3 * X) / 20


@pytest.mark.parametrize(
    ("y", "unknown", "open_at"),
    [
        (9 * (X > 5) + (X == 6) / 3 - (X == 5) / 3, ["c1", "k1", "c2", "k2"], 5.5),
        (np.abs(X - 4.5) + 9 * (X == 11) - (X == 10) / 3, ["c2", "k2"], 12),
        (np.abs(X - 6.5) + 9 * (X == 0) - (X == 1) / 3, ["a", "b", "c1", "k1"], 0.5),
    ],
)
def test_knots_that_can_slide_are_withheld_and_the_rest_is_given(y, unknown, open_at):
    y = y + WOBBLE
    fit = xl_lsq.fit(X, y, "segmented 2")
    for figures in (fit.coefficients, fit.standard_errors):
        assert np.array(fit.names)[np.isnan(figures)].tolist() == unknown
    grid = itertools.combinations(np.arange(0.25, 11, 0.25), 2)
    assert fit.sse <= min(sse_at(X, y, knots) for knots in grid) * (1 + 1e-12)
    assert np.sum((fit.predict(X) - y) ** 2) == pytest.approx(fit.sse)
    assert np.isnan(fit.predict([open_at, 2.5, 7.5])).tolist() == [True, False, False]
    findings = str(evaluate("LSQ_CHECK", y, X, "segmented 2"))
    assert "outlier or a jump" in findings
    assert "explained by" not in findings
    assert "one of many" in evaluate("LSQ_EQUATION", y, X, "segmented 2").reason


def test_the_knot_that_is_given_is_that_of_the_line_without_the_outlier():
    y = np.abs(X - 4.5) + 9 * (X == 11) - (X == 10) / 3 + WOBBLE
    fit = xl_lsq.fit(X, y, "segmented 2")
    values, covariance = optimize.curve_fit(
        lambda x, a, b, c, k: a + b * x + c * np.maximum(x - k, 0), X[:-1], y[:-1], [4, -1, 2, 4.5]
    )
    assert fit.coefficients[:4] == pytest.approx(values, rel=1e-6)
    assert fit.standard_errors[:4] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)
