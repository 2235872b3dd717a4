"""Curves on x with far points, gaps and bunches, and with very unequal weights."""

import numpy as np
import pytest
from scipy import optimize

import xl_lsq
from tests.support.curve_trials import CURVES

WAVE, PEAK = "a*SIN(b*x+c)+d", "a+b*EXP(-((x-c)/d)^2)"
TWO_DECAYS = "a*EXP(-b*x)+c*EXP(-d*x)"
SHAPES = CURVES | {
    "exp direct": lambda x, a, *rates: a * np.exp(rates @ np.atleast_2d(x.T)),
    "power direct": lambda x, a, b: a * x**b,
    WAVE: lambda x, a, b, c, d: a * np.sin(b * x + c) + d,
    PEAK: lambda x, a, b, c, d: a + b * np.exp(-(((x - c) / d) ** 2)),
    TWO_DECAYS: lambda x, a, b, c, d: a * np.exp(-b * x) + c * np.exp(-d * x),
}
BUNCHED = np.r_[np.linspace(5, 5.01, 3000), np.linspace(0.5, 10, 20)]
FALLING = [5, 3.5, 2.5, 1.7, 1.2, 0.9, 0.6, 0.4, 0.3, 0.2]


def noisy(model, x, truth, noise):
    return SHAPES[model](x, *truth) + noise * np.random.default_rng(0).normal(size=len(x))


def assert_least(model, x, y, truth, weights=None):
    """No higher than scipy's search from the truth, in either order of the rows."""
    factors = 1 if weights is None else np.sqrt(weights)
    with np.errstate(all="ignore"):
        peer = optimize.least_squares(
            lambda values: (SHAPES[model](x, *values) - y) * factors, truth, x_scale="jac"
        )
    fit = xl_lsq.fit(x, y, model, weights)
    assert fit.sse <= 2 * peer.cost * (1 + 1e-9)
    backwards = xl_lsq.fit(x[::-1], y[::-1], model, None if weights is None else weights[::-1])
    assert backwards.coefficients == pytest.approx(fit.coefficients, rel=1e-9)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("far", [99, 9999, 1e9])
@pytest.mark.parametrize("last", [0.3, 0.01, 0, -0.3, 2])
def test_a_direct_exponential_with_a_far_point(last, far, side):
    x, y = side * np.r_[0:10, far], np.r_[FALLING, last]
    assert_least("exp direct", x, y, (5, -0.35 * side))


def test_a_direct_exponential_may_leave_out_the_greatest_y():
    x = np.r_[np.linspace(0, 9, 500), 9999]
    assert_least("exp direct", x, np.r_[noisy("exp direct", x[:-1], (5, -0.35), 0.1), 7], (5, -0.3))


def test_a_direct_power_with_a_far_point():
    assert_least("power direct", np.r_[20:30, 1e30], np.r_[FALLING, 0.3], (5 * 20.0**8, -8))


@pytest.mark.parametrize("far", [(9999, 1), (1, 9999), (9999, 9999)])
def test_a_direct_exponential_in_two_x_with_a_far_point(far):
    x = np.vstack([np.random.default_rng(1).uniform(0, 9, (30, 2)), far])
    y = noisy("exp direct", x, truth := (5, -0.35, -0.1), 0.02)
    assert_least("exp direct", x, np.r_[y[:-1], 0.3], truth)


@pytest.mark.parametrize("x", [BUNCHED, np.r_[BUNCHED, 1e4]], ids=["bunch", "and a far point"])
@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ("gaussian", (5, 8, 0.3)),
        ("gaussian", (5, 2, 0.3)),
        ("gaussian", (5, 3, 0.3)),
        (PEAK, (1, 5, 7.5, 0.9)),
    ],
)
def test_a_bunch_does_not_hide_the_sparse_rows(model, truth, x):
    assert_least(model, x, noisy(model, x, truth, 0.05), truth)


@pytest.mark.parametrize(("model", "truth"), [("gaussian", (5, 6, 0.15)), (WAVE, (2, 5, 1, 1))])
def test_a_few_heavy_rows(model, truth):
    x, weights = np.linspace(0, 10, 20000), np.ones(20000)
    weights[::5000] = 1e6
    assert_least(model, x, noisy(model, x, truth, 0.1), truth, weights)


@pytest.mark.parametrize(
    ("x", "frequency"),
    [
        (np.r_[0:100, 2000:2100] * 1.0, 0.5),
        (np.r_[0:100, 50000:50100] * 1.0, 0.5),
        (np.r_[0:730, 7300:8030] * 1.0, 2 * np.pi / 7),
        (np.r_[np.linspace(0, 10, 1000), 1000], 5),
        (BUNCHED, 1.5),
    ],
)
def test_a_wave_across_a_gap(x, frequency):
    truth = (2, frequency, 1, 1)
    assert_least(WAVE, x, noisy(WAVE, x, truth, 0.1), truth)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("n", "last"), [(60, 3.1), (7000, 2)], ids=["on a crest", "long"])
def test_a_wave_with_a_point_very_far_off(n, last, seed):
    x = np.r_[np.random.default_rng(seed).uniform(0, 10, n), 20_000]
    y = noisy(WAVE, x, truth := (2, 3, 1, 1), 0.1)
    assert_least(WAVE, x, np.r_[y[:-1], last], truth)


def test_a_decay_that_is_over_in_the_first_few_rows_of_many():
    random, truth = np.random.default_rng(0), (3, 100, 2, 0.2)
    x = random.uniform(0, 10, 100_000)
    y = SHAPES[TWO_DECAYS](x, *truth) + 0.2 * random.normal(size=len(x))
    assert_least(TWO_DECAYS, x, y, truth)


def test_the_turns_to_a_far_point_are_counted_on_all_of_long_data():
    random, truth = np.random.default_rng(8), (2, 3, 1, 1)
    x = np.r_[random.uniform(0, 10, 60_000), 20_000]
    assert_least(WAVE, x, SHAPES[WAVE](x, *truth) + 0.1 * random.normal(size=len(x)), truth)
