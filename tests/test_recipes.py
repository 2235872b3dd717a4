"""Each formula of docs/recipes.md, run on a file laid out as its recipe says."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize

from tests.support.shared import PROJECT

SECTIONS = (PROJECT / "docs/recipes.md").read_text("utf-8").split("\n## ")[1:]
RECIPES = {text.split("\n")[0]: re.findall(r"^=LSQ_.*", text, re.M) for text in SECTIONS}
RANDOM = np.random.default_rng(15)
GROUPS = pd.DataFrame({"x": RANDOM.uniform(0, 9, 40), "g": ["new", "old"] * 20})
GROUPS["y"] = GROUPS.x * np.tile([2, 2.5], 20) + RANDOM.normal(size=40)
RETURNS = pd.DataFrame(RANDOM.normal(0, 0.04, (40, 3)), columns=[*"abc"])
for fund, mix in {"d": [0.5, 0.3, 0.2], "e": [1, 0, 0.4], "f": [0, 1, -1]}.items():
    RETURNS[fund] = RETURNS[[*"abc"]] @ mix + RANDOM.normal(0, 0.004, 40)
RETURNS.loc[:9, "f"] = np.nan
STANDARDS = pd.DataFrame(
    {
        "x": [2, 6, 20, 60, 200, 600, 2000, 6000],
        "y": [0.11, 0.15, 0.33, 0.71, 1.28, 1.69, 1.88, 1.95],
        "note": None,
        "unknown": [0.5, 1, 1.5, *[None] * 5],
    }
)


@pytest.fixture
def results(run, tmp_path):
    def of(recipe, frame):
        frame.to_csv(path := tmp_path / "data.csv", index=False)
        return [json.loads(run("eval", path, formula, "--json")[1]) for formula in RECIPES[recipe]]

    return of


def test_every_recipe_has_a_test():
    names = {"test_" + title.lower().replace(" ", "_") for title in RECIPES}
    assert len(names) == 6
    assert names <= globals().keys()


def test_compare_two_slopes(results):
    lines, anova = results("Compare two slopes", GROUPS)
    peer = smf.ols("y ~ x * g", GROUPS).fit()
    assert lines[2][2] - lines[1][2] == pytest.approx(peer.params["x:g[T.old]"])
    assert anova[3][::4] == ["x × g", pytest.approx(peer.pvalues["x:g[T.old]"])]


def test_test_a_category(results):
    anova, [ftest] = results("Test a category", GROUPS)
    f, p, _ = smf.ols("y ~ x + g", GROUPS).fit().compare_f_test(smf.ols("y ~ x", GROUPS).fit())
    assert [*anova[2][3:], *ftest[::3]] == pytest.approx([f, p, f, p])


def test_style_analysis(results):
    [table] = results("Style analysis", RETURNS)
    alpha, a, b = smf.ols("I(d - c) ~ I(a - c) + I(b - c)", RETURNS).fit().params
    assert [row[1] for row in table[1:]] == pytest.approx([alpha, a, b, 1 - a - b])


def test_many_funds(results):
    [table] = results("Many funds", RETURNS)
    peer = smf.ols("f ~ a + b + c", RETURNS).fit(cov_type="HC3")
    assert table[3] == pytest.approx(["f", *peer.params, *peer.tvalues, peer.rsquared, 30])


def test_calibration(results):
    line, curve = ([row[0] for row in table] for table in results("Calibration", STANDARDS))
    x, y, unknowns = STANDARDS.x, STANDARDS.y, STANDARDS.unknown[:3].to_numpy()
    a, b = sm.WLS(y, sm.add_constant(x), x**-2.0).fit().params
    assert line == pytest.approx((unknowns - a) / b)
    (a, b, c, d), _ = optimize.curve_fit(
        lambda x, a, b, c, d: d + (a - d) / (1 + (x / c) ** b), x, y, [0, 1, 100, 2]
    )
    assert curve == pytest.approx(c * ((a - d) / (unknowns - d) - 1) ** (1 / b), rel=1e-5)


def test_a_line_through_a_given_point(results):
    [table] = results("A line through a given point", STANDARDS)
    peer = sm.OLS(STANDARDS.y - 10, STANDARDS.x - 2).fit()
    assert table[1][1:3] == pytest.approx([*peer.params, *peer.bse])
