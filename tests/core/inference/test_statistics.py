"""Every statistic against statsmodels, with weights, a gap and a collinear column too."""

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.stattools import durbin_watson

from tests.support.exact import exact_fit
from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

RANDOM = np.random.default_rng(1)
X = RANDOM.uniform(1, 9, size=(20, 2))
Y = 30 + X @ [2, -1] + RANDOM.normal(size=20)
WEIGHTS = RANDOM.uniform(0.2, 3, size=20)
ONES, FIRST = np.ones((20, 1)), X[:, :1]
NA, DIV0 = CellError("#N/A"), CellError("#DIV/0!")
DESIGNS = {
    "linear": (X, np.hstack([ONES, X])),
    "origin": (X, X),
    "cubic": (FIRST, FIRST ** np.arange(4)),
    "log": (FIRST, np.hstack([ONES, np.log(FIRST)])),
    "exp": (X, np.hstack([ONES, X])),
    "power": (FIRST, np.hstack([ONES, np.log(FIRST)])),
}


def stats(names, *arguments):
    [values] = evaluate("LSQ_STAT", [list(names)], *arguments)
    return dict(zip(names, values, strict=True))


def with_a_gap(model, weights):
    x = DESIGNS[model][0].tolist()
    weights = None if weights is None else column(*weights, 1.0)
    return column(*Y, None), [*x, x[0]], model, weights


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("model", ["linear", "origin", "cubic", "log"])
def test_linear_models(model, weights):
    peer = sm.WLS(Y, DESIGNS[model][1], 1.0 if weights is None else weights).fit()
    expected = {"n": 20, "df": peer.df_resid, "r2": peer.rsquared, "adj_r2": peer.rsquared_adj}
    expected |= {"sse": peer.ssr, "ssr": peer.ess, "sst": peer.ssr + peer.ess, "mse": peer.scale}
    expected |= {"mse_n": peer.ssr / 20, "se": peer.scale**0.5, "r": peer.rsquared**0.5}
    expected |= {"f": peer.fvalue, "p": peer.f_pvalue, "dw": durbin_watson(peer.wresid)}
    # R counts the error variance as a parameter, and statsmodels does not.
    expected |= {"aic": peer.aic + 2, "bic": peer.bic + np.log(20)}
    arguments = with_a_gap(model, weights)
    assert stats(expected, *arguments) == pytest.approx(expected, rel=1e-10, abs=0)
    table = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)])
    found = [row[1:] for row in evaluate("LSQ_COEF", *arguments, 0.9)[1:]]
    assert_matches(found, table.tolist(), 1e-9)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("model", ["exp", "power"])
def test_models_of_ln_y(model, weights):
    w = np.ones(20) if weights is None else weights
    peer = sm.WLS(np.log(Y), DESIGNS[model][1], w).fit()
    sse, sst = w @ (Y - np.exp(peer.fittedvalues)) ** 2, w @ (Y - np.average(Y, weights=w)) ** 2
    expected = {"sse": sse, "r2": 1 - sse / sst, "log_r2": peer.rsquared, "f": peer.fvalue}
    arguments = with_a_gap(model, weights)
    assert stats(expected, *arguments) == pytest.approx(expected, rel=1e-10)
    a = np.exp(peer.params[0])
    row = [a, a * peer.bse[0], peer.tvalues[0], peer.pvalues[0], *np.exp(peer.conf_int()[0])]
    rates = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()])
    expected = [["Factor", *map(float, row)], *(["*", *rate] for rate in rates[1:].tolist())]
    assert_matches(evaluate("LSQ_COEF", *arguments)[1:], expected, 1e-9)


@pytest.mark.parametrize("model", ["linear", "origin", "power"])
def test_sums_describe_the_data_whatever_the_model(model):
    x = 45719 + np.arange(20) / 86400
    sums = np.cov(x - x[0], Y, aweights=WEIGHTS, bias=True) * WEIGHTS.sum()
    expected = {"ssxx": sums[0, 0], "ssxy": sums[0, 1], "ssyy": sums[1, 1]}
    expected |= {"mean_x": np.average(x, weights=WEIGHTS), "mean_y": np.average(Y, weights=WEIGHTS)}
    assert stats(expected, Y, x, model, WEIGHTS) == pytest.approx(expected, rel=1e-13, abs=0)


def test_a_collinear_column_costs_no_degree_of_freedom():
    x = np.column_stack([X, X.sum(axis=1)])
    names = ("df", "adj_r2", "f", "p", "aic")
    assert stats(names, Y, x) == pytest.approx(stats(names, Y, X), rel=1e-13)
    assert evaluate("LSQ_COEF", Y, x)[-1] == ["x3", *[NA] * 6]


def test_an_undefined_figure_is_div0_alone_and_na_in_a_table():
    two_points, flat = [[1, 1], [2, 3]], [[1, 5], [2, 5], [3, 5]]
    assert evaluate("LSQ_STAT", "se", two_points) == evaluate("LSQ_RSQ", flat) == DIV0
    assert evaluate("LSQ_STAT", [["se"], [" N "], ["log_r2"]], two_points) == [[NA], [2], [NA]]
    assert evaluate("LSQ_COEF", two_points)[2] == ["x", 2, *[NA] * 5]


def test_residuals_keep_their_digits_on_timestamps():
    x = 45719 + np.arange(20) / 86400
    y = 5 + 2 * np.arange(20) + Y * 1e-9
    squares = [float(residual**2) for residual in exact_fit([x], y).residuals]
    assert [row[4] for row in evaluate("LSQ_TABLE", y, x)[1:-1]] == pytest.approx(squares, 1e-13, 0)


def test_a_proposed_line_on_timestamps():
    points = [[2.0**40 + step, y] for step, y in enumerate([0.1, 3.2, 5.9])]
    assert evaluate("LSQ_LINE_SSE", 3, -3 * 2.0**40, points) == pytest.approx(0.06, rel=1e-13)
