"""Against statsmodels' RLM, whose defaults are the same estimate."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import xl_lsq
from tests.support.grids import assert_corner, assert_matches
from tests.support.shared import cases
from xl_lsq import CellError, evaluate

NA = CellError("#N/A")
STEPS = np.arange(1.0, 11)


def contaminated(seed, rows, columns):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    return x, 1 + x.sum(axis=1) + random.standard_t(2, size=rows), random.uniform(0.3, 3, rows)


def rlm(y, design):
    return sm.RLM(y, design).fit(conv="coefs", tol=1e-14, maxiter=1000)


def test_the_case():
    [case] = [case for case in cases("models") if "huber" in case["call"]]
    assert_corner(evaluate(*case["call"]), case["expect"], case["rel"])


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("rows", "columns"), [(9, 1), (14, 2), (41, 3), (500, 8)])
@pytest.mark.parametrize("seed", range(5))
def test_coefficients_and_standard_errors(seed, rows, columns, is_weighted):
    x, y, weights = contaminated(seed, rows, columns)
    roots = np.sqrt(weights) if is_weighted else np.ones(rows)
    peer = rlm(y * roots, sm.add_constant(x) * roots[:, None])
    fit = xl_lsq.fit(x, y, "huber", weights if is_weighted else None)
    assert fit.coefficients == pytest.approx(peer.params, rel=1e-9)
    assert fit.standard_errors == pytest.approx(peer.bse, rel=1e-9)


def test_every_output():
    x, y, _ = contaminated(1, 40, 2)
    y[7] += 60
    design = sm.add_constant(x)
    peer, t = rlm(y, design), stats.t.ppf(0.975, 37)
    sse, sst = peer.resid @ peer.resid, 40 * y.var()
    figures = [[sse, 1 - sse / sst, (sse / 37) ** 0.5, 37, NA, NA]]
    names = [["sse", "r2", "se", "df", "f", "aic"]]
    assert_matches(evaluate("LSQ_STAT", names, y, x, "huber"), figures, 1e-9)

    ends = [peer.params - t * peer.bse, peer.params + t * peer.bse]
    p = 2 * stats.t.sf(abs(peer.tvalues), 37)
    table = np.column_stack([peer.params, peer.bse, peer.tvalues, p, *ends]).tolist()
    assert_matches([row[1:] for row in evaluate("LSQ_COEF", y, x, "huber")[1:]], table, 1e-8)

    point = np.array([1, 0.5, -0.5])
    middle, margin = point @ peer.params, t * (point @ peer.cov_params() @ point) ** 0.5
    band = evaluate("LSQ_INTERVAL", [point[1:].tolist()], y, x, "huber", None, 0.95, "mean")
    assert band == [pytest.approx([middle, middle - margin, middle + margin, False], 1e-9)]

    rows = evaluate("LSQ_RESIDUALS", y, x, "huber")
    leverages = sm.OLS(y, design).fit().get_influence().hat_matrix_diag
    sigma = peer.bse[0] / peer.normalized_cov_params[0, 0] ** 0.5
    studentized = peer.resid / sigma / np.sqrt(1 - leverages)
    expected = np.column_stack([peer.fittedvalues, peer.resid, studentized, leverages])
    assert_matches([row[:4] for row in rows], expected.tolist(), 1e-8)
    # The fit resists the outlier, so that row is not influential as it is for least squares.
    assert rows[7][4] < 1
    assert rows[7][5] == "outlier"


def test_sandwich_errors_are_those_of_the_pseudo_observations():
    """Street, Carroll and Ruppert's way to get robust errors from a least-squares program."""
    x, y, _ = contaminated(2, 60, 2)
    design = sm.add_constant(x)
    peer = rlm(y, design)
    clipped = peer.resid.clip(-1.345 * peer.scale, 1.345 * peer.scale)
    pseudo = sm.OLS(clipped, design)
    ratios = pseudo.fit(cov_type="HC3").bse / pseudo.fit().bse
    found = [row[2] for row in evaluate("LSQ_COEF", y, x, "huber", None, None, "hc3")[1:]]
    assert found == pytest.approx(peer.bse * ratios, rel=1e-8)


@pytest.mark.parametrize("wild", [1e6, 1e15, 1e100, 1e300])
def test_how_far_out_an_outlier_lies_changes_nothing(wild):
    y = 2 * STEPS + np.sin(STEPS)
    peer = rlm(np.where(STEPS == 7, 100, y), sm.add_constant(STEPS))
    fit = xl_lsq.fit(STEPS + 45000, np.where(STEPS == 7, wild, y), "huber")
    assert [fit.coefficients[1], fit.standard_errors[1]] == pytest.approx(
        [peer.params[1], peer.bse[1]], rel=1e-11
    )


def test_an_exact_line_with_one_wrong_row():
    y = np.where(STEPS == 7, 50, 2 * STEPS)
    table = evaluate("LSQ_COEF", y, STEPS, "huber")
    assert table[1:] == [["Intercept", 0, *[NA] * 5], ["x", 2, *[NA] * 5]]
    assert evaluate("LSQ_SSE", y, STEPS, "huber") == 36**2
    assert "Row 7 of the data is an outlier" in evaluate("LSQ_CHECK", y, STEPS, "huber")[1][0]
    assert evaluate("LSQ_FIT", 2 * STEPS, STEPS, "huber") == [[0, 2]]


def test_words_and_an_explained_column():
    x, y, _ = contaminated(3, 30, 1)
    kinds = np.tile(["a", "b", "c"], 10)
    peer = rlm(y, np.column_stack([np.ones(30), x, kinds == "b", kinds == "c"]))
    rows = [[u, 2 * u, kind] for u, kind in zip(x[:, 0].tolist(), kinds.tolist(), strict=True)]
    fit = xl_lsq.fit(rows, y, "huber")
    for found, expected in ((fit.coefficients, peer.params), (fit.standard_errors, peer.bse)):
        assert found == pytest.approx(np.insert(expected, 2, np.nan), rel=1e-9, nan_ok=True)
