"""LSQ_EACH, LSQ_ANOVA and LSQ_FTEST, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

NA = CellError("#N/A")
RANDOM = np.random.default_rng(8)
X = RANDOM.normal(size=(36, 2))
YS = 0.3 + X @ RANDOM.normal(size=(2, 4)) + RANDOM.normal(size=(36, 4))
WEIGHTS = RANDOM.uniform(0.5, 2, 36)
FRAME = pd.DataFrame(
    {
        "y": np.exp(YS[:, 0] / 3),
        "u": X[:, 0] + 4,
        "v": X[:, 1],
        "kind": RANDOM.permutation([*"abc"] * 12),
        "side": RANDOM.permutation(["L", "R"] * 18),
    }
)


def cells(*names, frame=FRAME):
    return [list(names), *frame[list(names)].to_numpy().tolist()]


def transposed(rows):
    return [*map(list, zip(*rows, strict=True))]


def funds():
    """One starts late, one ends early, and one has gaps amid its figures."""
    rows = YS.astype(object)
    rows[:5, 0], rows[-3:, 1], rows[[7, 20], 2], rows[9, 2] = NA, NA, "", None
    return [["Late", "Closed", "Patchy", "Whole"], *rows.tolist()]


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("errors", ["classic", "hc3"])
def test_each_y_has_its_own_gaps(errors, weights):
    ys, x = funds(), [["Market", "Size"], *X.tolist()]
    expected = [["Name", "Intercept", "Market", "Size"]]
    expected[0] += ["t of Intercept", "t of Market", "t of Size", "R²", "n"]
    for name, *y in transposed(ys):
        used = np.array([isinstance(cell, float) for cell in y])
        model = sm.WLS(
            np.array(y, object)[used].astype(float),
            sm.add_constant(X[used]),
            1 if weights is None else weights[used],
        )
        peer = model.fit(cov_type="HC3" if errors == "hc3" else "nonrobust")
        expected.append([name, *peer.params, *peer.tvalues, peer.rsquared, peer.nobs])
    weights = None if weights is None else column("w", *weights)
    assert_matches(evaluate("LSQ_EACH", ys, x, None, weights, errors), expected, 1e-10)
    across = evaluate("LSQ_EACH", transposed(ys), transposed(x), None, weights, errors)
    assert_matches(across, expected, 1e-10)


def test_a_fault_in_one_y_spoils_only_its_own_row():
    ys = np.column_stack([YS, YS[:, 0]]).astype(object)
    ys[4, 0], ys[6, 1], ys[1:, 2], ys[9, 3] = "closed", CellError("#REF!"), None, NA
    rows = evaluate("LSQ_EACH", ys.tolist(), X)
    assert [row[1] for row in rows[1:5]] == [CellError("#VALUE!"), CellError("#REF!"), NA, NA]
    assert "row 5" in rows[1][1].reason
    assert rows[3][-1] == 1
    assert rows[5][:4] == ["y5", *evaluate("LSQ_FIT", YS[:, 0], X)[0]]


def test_each_reads_years_as_names_periods_as_x_and_a_word_as_weights():
    ys = [[2023, 2024], [10, 21], [12, 25], [15, 26], [15, 32], [52, 104]]
    x = column("Quarter", "Q1", "Q2", "Q3", "Q4", "Total")
    rows = evaluate("LSQ_EACH", ys, x, "linear", "1/y")
    peer = sm.WLS(y := np.array([21.0, 25, 26, 32]), sm.add_constant(np.arange(1, 5)), 1 / y).fit()
    assert rows[2][:3] == pytest.approx([2024, *peer.params])


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("model", "columns", "formula", "terms"),
    [
        ("linear", "u kind v side", "y ~ u + kind + v + side", "u,kind,v,side"),
        ("exp", "u kind", "np.log(y) ~ u + kind", "u,kind"),
        ("origin", "u v", "y ~ 0 + u + v", "u,v"),
        ("cubic", "u", "y ~ u + I(u**2) + I(u**3)", "u,u²,u³"),
        ("interactions", "u kind", "y ~ u * C(kind, Sum)", "u,kind,u × kind"),
        ("interactions", "side kind", "y ~ C(side, Sum) * C(kind, Sum)", "side,kind,side × kind"),
    ],
)
def test_anova(model, columns, formula, terms, weights):
    fit = smf.wls(formula, FRAME, weights=1 if weights is None else weights).fit()
    peer = sm.stats.anova_lm(fit, typ=3).rename(
        lambda name: name.replace(":", " × ").replace("I(u ** 2)", "u²").replace("I(u ** 3)", "u³")
    )
    peer = peer.rename(lambda name: name.replace("C(", "").replace(", Sum)", ""))
    table = peer[["df", "sum_sq", "F", "PR(>F)"]]
    expected = [[term, *table.loc[term]] for term in terms.split(",")]
    expected += [["Residual", fit.df_resid, fit.ssr, "", ""]]
    weights = None if weights is None else column("w", *weights)
    found = evaluate("LSQ_ANOVA", cells("y"), cells(*columns.split()), model, weights)
    assert_matches(found, [["Term", "df", "SS", "F", "p"], *expected], 1e-9)


@pytest.mark.parametrize(
    "columns", ["kind cell u", "cell kind u", "u v total side", "is_a kind u", "kind is_a u"]
)
def test_anova_refits_where_other_terms_can_stand_in(columns):
    frame = FRAME.assign(
        cell=FRAME.kind + FRAME.side, total=FRAME.u + FRAME.v, is_a=(FRAME.kind == "a") * 1.0
    )
    names = columns.split()

    def fit(names):
        design = sm.add_constant(pd.get_dummies(frame[names], dtype=float))
        residuals = frame.y - design @ np.linalg.lstsq(design, frame.y, rcond=1e-10)[0]
        return np.array([len(frame) - np.linalg.matrix_rank(design), residuals @ residuals])

    expected = [fit([other for other in names if other != name]) - fit(names) for name in names]
    rows = evaluate("LSQ_ANOVA", cells("y"), cells(*names, frame=frame))[1:-1]
    assert np.array([row[1:3] for row in rows]) == pytest.approx(np.array(expected), abs=1e-11)
    assert all((row[3] == NA) == (row[1] == 0) for row in rows)


def test_an_interaction_with_an_empty_cell_loses_a_degree_of_freedom():
    frame = FRAME[(FRAME.kind != "c") | (FRAME.side != "R")]
    cell_means, additive = (
        smf.ols(f, frame).fit() for f in ("y ~ I(kind + side)", "y ~ kind + side")
    )
    f, p, df = cell_means.compare_f_test(additive)
    ranges = cells("y", frame=frame), cells("kind", "side", frame=frame)
    row = evaluate("LSQ_ANOVA", *ranges, "interactions")[3]
    assert row == pytest.approx(["kind × side", df, additive.ssr - cell_means.ssr, f, p])


@pytest.mark.parametrize("weights", [None, "1/x^2", column("w", *FRAME.u**-2)])
def test_ftest_compares_fits_of_the_same_rows(weights):
    frame = FRAME.assign(v=FRAME.v.mask(FRAME.index == 4))
    used = frame.dropna()
    small, large = (
        smf.wls(formula, used, weights=used.u**-2 if weights else 1).fit()
        for formula in ("y ~ u", "y ~ u + v + kind")
    )
    f, p, df = large.compare_f_test(small)
    ranges = cells("y"), cells("u"), cells("v", "kind", frame=frame)
    for given in (ranges, map(transposed, ranges)):
        assert_matches(evaluate("LSQ_FTEST", *given, weights), [[f, df, large.df_resid, p]], 1e-10)


def test_refusals():
    assert "already explains" in evaluate("LSQ_FTEST", YS[:, 0], X, X.sum(axis=1)).reason
    assert evaluate("LSQ_FTEST", YS[:, 0], X, YS[1:, 1]) == NA
    assert evaluate("LSQ_EACH", YS, X[1:]) == NA
    assert "limit is 10,000" in evaluate("LSQ_EACH", np.ones((3, 10_001)), column(1, 2, 3)).reason


@pytest.mark.parametrize("names", ["Control Drug F M", "Placebo Drug Women Men"])
def test_main_effects_do_not_depend_on_spelling(names):
    first, second, third, fourth = names.split()
    x = [[a, b] for a in (first, second) for b in (third, fourth) for _ in range(3)]
    y = [[mean + error] for mean in (10, 10, 10, 20) for error in (0, 1, -1)]
    rows = evaluate("LSQ_ANOVA", y, x, "interactions")[1:4]
    assert [row[3] for row in rows] == pytest.approx([75, 75, 75])


@pytest.mark.parametrize(
    ("groups", "term", "df"),
    [("NA EU APAC", "x", 2), ("NA East West", "x", 1), ("FY22 FY23 FY24", "x (trend)", 1)],
)
def test_what_counts_as_a_group(groups, term, df):
    x = [[group] for group in groups.split() for _ in range(3)]
    y = [[mean + error] for mean in (30, 10, 20) for error in (0, 1, -1)]
    assert evaluate("LSQ_ANOVA", y, x)[1][:2] == [term, df]


def test_north_america_is_predicted():
    x, y = [["NA"], ["NA"], ["EMEA"], ["EMEA"], ["n/a"]], [[1], [3], [7], [9], [100]]
    assert evaluate("LSQ_PREDICT", [["NA"], ["EMEA"]], y, x) == [[2], [8]]


@pytest.mark.parametrize("model", ["exp", "power"])
def test_a_fit_of_ln_y_is_not_weighted_twice(model):
    error = evaluate("LSQ_FIT", [[1], [2], [5]], [[1], [2], [3]], model, "1/y^2")
    assert f'"{model} direct"' in error.reason


def test_a_level_whose_rows_all_have_gaps_changes_no_test():
    x, y = FRAME[["u", "kind"]].to_numpy().tolist(), column(FRAME["y"].tolist())
    expected = evaluate("LSQ_ANOVA", y, x, "interactions")
    found = evaluate("LSQ_ANOVA", [*y, [1], [2]], [*x, [None, "ab"], [None, "ab"]], "interactions")
    assert_matches(found, expected, 1e-10)
