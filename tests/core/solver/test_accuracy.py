"""Thirteen digits in every coefficient and standard error. These also run on Windows Python."""

import decimal
from decimal import Decimal

import numpy as np
import pytest

import xl_lsq
from tests.support.exact import digits, exact_fit
from tests.support.shared import NIST_LINEAR, nist_linear


@pytest.mark.parametrize("name", NIST_LINEAR)
def test_nist(name):
    x, y, model, certified = nist_linear(name)
    fit = xl_lsq.fit(x, y, model)
    assert digits(fit.coefficients, certified[:, 0]) >= 13
    assert digits(fit.standard_errors, certified[:, 1]) >= 13


def hard_columns(kind, random, n):
    steps, noise = np.arange(n, dtype=float), random.normal(size=(3, n))
    return {
        "date serials": [45658 + steps],
        "serial timestamps": [45719 + steps / 86400],
        "unix microseconds": [1.7e15 + 3 * steps],
        "tiny": [1e-150 * (5 + noise[0])],
        "huge": [1e150 * noise[0]],
        "one far outlier": [np.append(1e9 + steps[1:], 0.5)],
        "twins": [noise[0], noise[0] + 1e-11 * noise[1]],
        "offset triplets": [1e6 + noise[0], 1e6 + noise[0] + 1e-6 * noise[1], noise[2]],
        "mixed units": [1e-12 * noise[0], 1e12 * noise[1], 45658 + steps],
        "two values": [np.where(noise[0] > 0, 0.1, 0.7)],
    }[kind]


KINDS = ["date serials", "serial timestamps", "unix microseconds", "tiny", "huge"]
KINDS += ["one far outlier", "twins", "offset triplets", "mixed units", "two values"]


def assert_exact(columns, y, model="linear", weights=None, **options):
    fit = xl_lsq.fit(np.column_stack(columns), y, model, weights)
    exact = exact_fit(columns, y, weights, **options)
    assert digits(fit.coefficients, exact.coefficients) >= 13
    assert digits(fit.standard_errors, exact.standard_errors) >= 13
    assert digits(fit.sse, exact.sse) >= 13
    fitted = [
        value - residual
        for value, residual in zip(map(type(exact.sse), y), exact.residuals, strict=True)
    ]
    assert digits(fit.predict(np.column_stack(columns)), fitted) >= 13


@pytest.mark.parametrize("noise", [1.0, 1e-6, 1e-13])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_hard_data(kind, weighted, noise):
    random = np.random.default_rng(KINDS.index(kind))
    columns = hard_columns(kind, random, 30)
    y = 3 + sum((c - c.mean()) / c.std() for c in columns) + noise * random.normal(size=30)
    weights = 10 ** random.uniform(-3, 3, size=30) if weighted else None
    assert_exact(columns, y, weights=weights)
    assert_exact(columns, y, "origin", weights, constant=False)


@pytest.mark.parametrize("degree", [2, 3, 6, 12, 20])
@pytest.mark.parametrize("kind", ["date serials", "serial timestamps"])
def test_polynomials_on_dates(kind, degree):
    random = np.random.default_rng(degree)
    y = 100 + random.normal(size=40).cumsum()
    assert_exact(hard_columns(kind, random, 40), y, f"poly {degree}", degree=degree)


def test_polynomial_on_x_that_spans_powers_of_ten():
    x = 10.0 ** np.arange(-2, 7)
    assert_exact([x], np.log(x) + 7, "poly 5", degree=5)


@pytest.mark.parametrize("kind", ["serial timestamps", "two values", "one far outlier", "twins"])
def test_several_blocks_of_rows(kind):
    random = np.random.default_rng(7)
    columns = hard_columns(kind, random, 10_777)
    assert_exact(
        columns, 0.3 + columns[0] / columns[0].std() + random.integers(2, size=10_777) / 1e3
    )


def test_many_terms():
    random = np.random.default_rng(8)
    x = random.integers(-50, 50, size=(18, 40)) / 4
    assert_exact(list(x), random.normal(size=40))


@pytest.mark.parametrize("model", ["exp", "power", "log"])
def test_logarithms_of_nearly_equal_numbers(model):
    random = np.random.default_rng(3)
    x, y = 45719 + np.arange(12) / 86400, 1e6 + np.arange(12) + random.normal(size=12)
    with decimal.localcontext(prec=60):
        ln_x, ln_y = ([Decimal(value).ln() for value in values] for values in (x, y))
    exact = exact_fit([x if model == "exp" else ln_x], y if model == "log" else ln_y)
    fit = xl_lsq.fit(x, y, model)
    assert digits(fit.coefficients[1], exact.coefficients[1]) >= 13
    assert digits(fit.standard_errors[1], exact.standard_errors[1]) >= 13


@pytest.mark.parametrize("growth", [0.3, 0.8, 9, -200])
@pytest.mark.parametrize(("start", "size"), [(0, 1.0), (45_658, 3e9), (-50, 1e-100)])
def test_long_exponentials_over_any_range_of_y(growth, start, size):
    random = np.random.default_rng(4)
    x = start + random.uniform(0, 100, 1100)
    y = size * np.exp(growth * (x - start) / 100 + 0.03 * random.normal(size=1100))
    with decimal.localcontext(prec=40):
        exact = exact_fit([x], [Decimal(value).ln() for value in y])
        ratios = [(-Decimal(r.numerator) / r.denominator).exp() for r in exact.residuals]
        sse = sum((Decimal(value) * (1 - r)) ** 2 for value, r in zip(y, ratios, strict=True))
    fit = xl_lsq.fit(x, y, "exp")
    assert digits(fit.coefficients[1], exact.coefficients[1]) >= 15
    assert digits(fit.standard_errors[1], exact.standard_errors[1]) >= 13
    assert digits(fit.sse, sse) >= (13 if abs(growth) < 10 else 12)


@pytest.mark.parametrize("weights", [None, [0.3, 2, 7, 0.1]])
def test_what_is_exactly_zero_shows_as_zero(weights):
    fit = xl_lsq.fit([1, 2, 3, 7], [3, 12, 27, 147], "quadratic", weights)
    assert [*fit.coefficients, fit.sse, fit.r2] == [0, 0, 3, 0, 1]


def test_a_flat_line_explains_exactly_nothing():
    fit = xl_lsq.fit([1, 2, 3], [0.1, 0.7, 0.1])
    assert (fit.coefficients[1], fit.r2) == (0, 0)


def test_the_callers_decimal_settings_change_nothing():
    expected = xl_lsq.evaluate("LSQ_COEF", [[1, 2.2], [2, 4.1], [3, 5.7], [5, 9.3]], "power")
    with decimal.localcontext(prec=3, traps=[decimal.Inexact]):
        found = xl_lsq.evaluate("LSQ_COEF", [[1, 2.2], [2, 4.1], [3, 5.7], [5, 9.3]], "power")
    assert found == expected


@pytest.mark.parametrize("noise", [3, 0.02, 1e-7])
@pytest.mark.parametrize("kind", ["serial timestamps", "two values", "date serials"])
def test_long_lines_whether_or_not_plain_sums_will_do(kind, noise):
    random = np.random.default_rng(9)
    [x] = hard_columns(kind, random, 250)
    y = 40 + (x - x.mean()) / x.std() + noise * random.normal(size=250)
    # Repeating the points keeps the exact answer quick, and makes rounding errors lean one way.
    fit, exact = xl_lsq.fit(np.tile(x, 401), np.tile(y, 401)), exact_fit([x], y)
    shrinkage = (248 / (401 * 250 - 2)) ** 0.5
    assert digits(fit.coefficients, exact.coefficients) >= 13
    assert digits(fit.standard_errors / shrinkage, exact.standard_errors) >= 13
    assert digits(fit.sse, 401 * exact.sse) >= 13
    assert digits(fit.r2, 1 - exact.sse / exact_fit([], y).sse) >= 13
    assert digits(fit.predict(x[:3]), y[:3] - np.array(exact.residuals[:3], dtype=float)) >= 13
