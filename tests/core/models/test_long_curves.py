"""Curves on long data, which is searched in bins, and the digits that the last steps reach."""

import numpy as np
import pytest

import xl_lsq
from tests.support.curve_trials import CURVES, from_the_truth
from xl_lsq.core.models.search.rows import sorted_rows
from xl_lsq.core.solver.sample import Sample

TRUTHS = {
    "4pl": (1, 2, 4, 9),
    "logistic": (9, 1, 5),
    "decay": (8, 0.5, 1),
    "gaussian": (9, 5, 1.5),
    "nelson-siegel": (20, -15, 25, 1.2),
}
DESIGNS = {
    "even": lambda random, n: random.uniform(0.1, 10, n),
    "skewed": lambda random, n: random.lognormal(1, 1.2, n),
    "repeated": lambda random, n: random.integers(1, 11, n).astype(float),
}


def noisy(name, design, n, noise=0.3):
    random = np.random.default_rng(n)
    x = DESIGNS[design](random, n)
    return x, CURVES[name](x, *TRUTHS[name]) + random.normal(0, noise, n)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", TRUTHS)
def test_long_data_reaches_the_minimum_in_any_order(name, design):
    x, y = noisy(name, design, 6000)
    y = y.round(1)
    fit = xl_lsq.fit(x, y, name)
    expected, least = from_the_truth(name, x, y, np.array(TRUTHS[name], float))
    assert fit.sse <= least * (1 + 1e-12)
    assert fit.coefficients == pytest.approx(expected, rel=1e-6)
    assert xl_lsq.fit(x[::-1], y[::-1], name).coefficients.tolist() == fit.coefficients.tolist()


@pytest.mark.parametrize(("n", "noise"), [(20, 0.1), (20, 0.8), (6000, 0.3)])
@pytest.mark.parametrize("name", ["4pl", "logistic", "decay", "gaussian"])
def test_one_more_step_would_change_no_parameter_in_twelve_digits(name, n, noise):
    x, y = noisy(name, "even", n, noise)
    found = xl_lsq.fit(x, y, name).coefficients
    # Complex steps give derivatives with no rounding of their own.
    steps = found + 1e-30j * np.eye(len(found))
    jacobian = np.array([CURVES[name](x, *step).imag * 1e30 for step in steps])
    step = np.linalg.lstsq(jacobian.T, y - CURVES[name](x, *found))[0]
    assert np.abs(step / found).max() < 1e-12


@pytest.mark.parametrize("model", ["4pl", "svensson", "a*EXP(-b*x)+c*EXP(-d*x)"])
def test_long_data_with_too_few_different_x_is_refused(model):
    x = np.tile([1.0, 2, 3], 2000)
    with pytest.raises(xl_lsq.LsqError, match="does not determine"):
        xl_lsq.fit(x, 1 / x + np.random.default_rng(0).normal(size=len(x)) / 9, model)


@pytest.mark.parametrize("values", [3, 40, 10**9])
def test_rows_are_sorted_by_every_column(values):
    columns = np.random.default_rng(0).integers(1, 1 + values, (4, 2000)).astype(float)
    order = sorted_rows(Sample(columns[:2], columns[2], columns[3], ("x1", "x2")))
    assert columns.T[order].tolist() == sorted(columns.T.tolist())
