"""Against statsmodels, on data with weights, a gap and a collinear column."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.support.exact import exact_fit
from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

RANDOM = np.random.default_rng(3)
X = RANDOM.uniform(1, 9, size=(30, 3))
Y = 40 + X @ [2, -1, 0] + X[:, 0] * RANDOM.normal(size=30) / 3
WEIGHTS = RANDOM.uniform(0.3, 3, size=30)
DESIGN = sm.add_constant(X)
# A last row with a gap, and a last column that the others explain.
MESSY = column(*Y, None), [[*row, row[0] - row[1]] for row in [*X.tolist(), [1.0, 2.0, 3.0]]]
NA, NUM = CellError("#N/A"), CellError("#NUM!")
either_way = pytest.mark.parametrize("weights", [np.ones(30), WEIGHTS], ids=["plain", "weighted"])


def messy(weights):
    return *MESSY, None, None if weights.std() == 0 else column(*weights, 1.0)


@either_way
@pytest.mark.parametrize(
    ("errors", "kind", "options"),
    [
        ("hc1", "HC1", {}),
        ("HC3", "HC3", {}),
        *((f"hac {lags}", "HAC", {"maxlags": lags}) for lags in (0, 1, 4, 6, 7, 12, 22)),
        ("hac", "HAC", {"maxlags": 3}),
    ],
)
def test_robust_errors(errors, kind, options, weights):
    peer = sm.WLS(Y, DESIGN, weights).fit(cov_type=kind, cov_kwds=options, use_t=True)
    table = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()])
    found = [row[1:] for row in evaluate("LSQ_COEF", *messy(weights), None, errors)[1:]]
    assert_matches(found, [*table.tolist(), [NA] * 6], 1e-9)


@either_way
@pytest.mark.parametrize("kind", ["prediction", "mean"])
def test_intervals(kind, weights):
    new = np.array([[5.0, 5, 5], [20, 5, 5]])
    peer = sm.WLS(Y, DESIGN, weights).fit().get_prediction(np.insert(new, 0, 1, axis=1), weights=1)
    expected = np.column_stack([peer.predicted_mean, peer.conf_int(kind == "prediction", 0.1)])
    found = evaluate(
        "LSQ_INTERVAL", [[*p, p[0] - p[1]] for p in new.tolist()], *messy(weights), 0.9, kind, 1
    )
    inside, outside = expected.tolist()
    assert_matches(found, [[*inside, False], [*outside, True]], 1e-11)


def test_an_exponentials_interval_is_that_of_ln_y():
    peer = sm.OLS(np.log(Y), DESIGN[:, :2]).fit().get_prediction([[1, 4]])
    expected = np.exp([*peer.predicted_mean, *peer.conf_int(obs=True)[0]]).tolist()
    found = evaluate("LSQ_INTERVAL", column(4, None), Y, X[:, 0], "exp")
    assert_matches(found, [[*expected, False], [NA] * 4], 1e-11)


@either_way
def test_residuals(weights):
    root = np.sqrt(weights)
    peer = sm.OLS(Y * root, DESIGN * root[:, None]).fit()
    rows = peer.get_influence()
    figures = [peer.fittedvalues / root, peer.resid / root, rows.resid_studentized_external]
    expected = np.column_stack([*figures, rows.hat_matrix_diag, rows.cooks_distance[0]]).tolist()
    expected = [[*row, ""] for row in expected]
    assert_matches(evaluate("LSQ_RESIDUALS", *messy(weights)), [*expected, [NA] * 6], 1e-10)


def test_residuals_stand_level_with_their_rows():
    found = evaluate("LSQ_RESIDUALS", [[None, None], ["x", "y"], [1, 2], [2, None], [3, 4], [4, 7]])
    assert [row[0] for row in found[:4]] == ["", "Fitted", pytest.approx(12 / 7), NA]


def test_leverage_keeps_its_digits_on_twin_columns():
    twins = [X[:, 0], X[:, 0] + 1e-11 * X[:, 1]]
    exact = 1 - exact_fit(twins, np.eye(30)[0]).residuals[0]
    assert evaluate("LSQ_RESIDUALS", Y, np.column_stack(twins))[0][3] == pytest.approx(exact, 1e-12)


def test_summary():
    peer = sm.OLS(Y, DESIGN).fit()
    rows = {row[0]: row[1:] for row in evaluate("LSQ_SUMMARY", *MESSY)}
    assert_matches(
        [rows["Regression"]],
        [
            [
                3,
                float(peer.ess),
                float(peer.mse_model),
                float(peer.fvalue),
                float(peer.f_pvalue),
                "",
                "",
            ]
        ],
        1e-11,
    )
    assert_matches(
        [rows["Residual"], rows["Total"]],
        [
            [26, float(peer.ssr), float(peer.scale), *[""] * 4],
            [29, float(peer.centered_tss), *[""] * 5],
        ],
        1e-11,
    )
    assert (rows["Observations"][0], rows["Rows dropped"][0]) == (30, 1)
    assert rows["Adjusted R Square"][0] == pytest.approx(peer.rsquared_adj)
    factors = [variance_inflation_factor(DESIGN, j) for j in (1, 2, 3)]
    assert [rows[f"x{j}"][-1] for j in (1, 2, 3, 4)] == [*map(pytest.approx, factors), NA]


def test_gls():
    covariance = 0.6 ** np.abs(np.subtract.outer(range(31), range(31)))
    peer = sm.GLS(Y, DESIGN, covariance[:30, :30]).fit()
    table = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()])
    found = [row[1:] for row in evaluate("LSQ_GLS", covariance, *MESSY)[1:]]
    assert_matches(found, [*table.tolist(), [NA] * 6], 1e-9)
    assert (
        evaluate("LSQ_GLS", np.ones((30, 30)), Y, X) == evaluate("LSQ_GLS", np.tri(30), Y, X) == NUM
    )
    assert evaluate("LSQ_GLS", np.eye(29), Y, X) == NA


def test_calibration_inverts_the_prediction_interval():
    [[x, lower, upper]] = evaluate("LSQ_INVERSE", 45, Y, X[:, 0], 0.9)
    bands = evaluate("LSQ_INTERVAL", column(x, lower, upper), Y, X[:, 0], None, None, 0.9)
    assert [bands[0][0], bands[1][2], bands[2][1]] == pytest.approx([45] * 3, rel=1e-12)
    assert evaluate("LSQ_INVERSE", 45, [[1, 1], [2, 9], [3, 2]])[0][1:] == [NA, NA]


def test_compare_leaves_each_row_out():
    x = X[:, 0]
    for name, _, sse, r2, error in evaluate("LSQ_COMPARE", Y, x)[1:]:
        others = (
            evaluate("LSQ_PREDICT", x[i], np.delete(Y, i), np.delete(x, i), name) for i in range(30)
        )
        assert error == pytest.approx(np.sqrt(np.mean((Y - list(others)) ** 2)), 1e-11)
        assert [[sse, r2]] == evaluate("LSQ_STAT", [["sse", "r2"]], Y, x, name)
    assert evaluate("LSQ_COMPARE", Y - 50, x)[3] == ["exp", NA, NA, NA, NA]


@pytest.mark.parametrize("criterion", ["bic", "aic", "adj_r2"])
def test_select_against_every_subset(criterion):
    random = np.random.default_rng(4)
    x = random.normal(size=(40, 6))
    x[:, 0] = x[:, 1] + x[:, 2] + 0.6 * x[:, 0]  # the best alone, but not in the best pair
    y = x[:, 1] + x[:, 2] + 0.05 * x[:, 3] + 0.3 * random.normal(size=40)
    header, *rows = evaluate("LSQ_SELECT", y, x, criterion)
    for size, row in enumerate(rows, start=1):
        fits = {
            s: sm.OLS(y, sm.add_constant(x[:, s])).fit()
            for s in itertools.combinations(range(6), size)
        }
        best = min(fits, key=lambda subset: fits[subset].ssr)
        peer, names = fits[best], ", ".join(f"x{j + 1}" for j in best)
        figures = [peer.rsquared, peer.rsquared_adj, peer.aic + 2, peer.bic + np.log(40)]
        assert_matches([row], [[size, names, *map(float, figures), "*"]], 1e-11)
    costs = [{"bic": row[5], "aic": row[4], "adj_r2": -row[3]}[criterion] for row in rows]
    assert [row[-1] for row in rows] == [cost == min(costs) for cost in costs]
    assert (header[1], rows[0][1], rows[1][1]) == ("Predictors", "x1", "x2, x3")


def test_select_says_when_it_is_stepwise_and_passes_over_a_copy():
    x = np.random.default_rng(5).normal(size=(60, 20))
    x[:, 19] = x[:, 7]
    header, *rows = evaluate("LSQ_SELECT", 3 * x[:, 7] + x[:, 12] + x[::-1, 0] / 100, x)
    assert (header[1], rows[1][1]) == ("Predictors (stepwise)", "x8, x13")
    assert rows[-1][2:6] == rows[-2][2:6]


def test_by():
    groups = ["North", "south", "SOUTH "] * 9 + [None, "lone", "North"]
    header, north, south, lone = evaluate("LSQ_BY", groups, Y, X[:, :2], None, WEIGHTS)
    assert header == ["Group", "Intercept", "x1", "x2", "R²", "n"]
    for row in (north, south):
        rows = [str(group).strip().lower() == row[0].lower() for group in groups]
        peer = sm.WLS(Y[rows], DESIGN[rows, :3], WEIGHTS[rows]).fit()
        assert row[1:] == pytest.approx([*peer.params, peer.rsquared, sum(rows)], 1e-11)
    assert lone == ["lone", NA, NA, NA, NA, 1]


def test_the_other_forms_of_the_table():
    points = [[2, 0], [2, 1], [6, 2], [8, 3], [10, 3]]
    full, centred = (evaluate("LSQ_TABLE", points, form) for form in ("full", "centred"))
    assert_matches(
        [full[1], full[-1]],
        [[2, 0, 0, 4, 0, 0.5625, -0.5625, 0.5625**2], [28, 9, 68, 208, 23, 9, 0, 0.75]],
    )
    assert_matches(
        [centred[1], centred[-1]],
        [[2, 0, -3.6, -1.8, 6.48, 12.96, 0.5625**2], [28, 9, 0, 0, 17.6, 51.2, 0.75]],
    )


def test_impossible_sums_and_statistics():
    assert (
        evaluate("LSQ_FROM_SUMS", 5, 10, 10, 37, 19)
        == evaluate("LSQ_FROM_STATS", 1, 1, 1, 1, 2)
        == NUM
    )
    assert evaluate("LSQ_FROM_SUMS", 3, 0.1 * 3, 10, 1, 0.03) == CellError("#DIV/0!")
