"""Typed curves with no starting values, with bounds, and with corners."""

import numpy as np
import pytest
from scipy import optimize

import xl_lsq
from tests.support.exact import digits
from tests.support.grids import column
from tests.support.shared import NIST_NONLINEAR, nist_certified_sse, nist_nonlinear
from xl_lsq import CellError, LsqError, evaluate
from xl_lsq.core.models.nonlinear import NonlinearModel

X = np.linspace(0, 20, 41)
NOISE = np.random.default_rng(0).normal(size=41)


@pytest.mark.parametrize("name", NIST_NONLINEAR)
def test_nist_from_the_formula_and_the_data_alone(name):
    x, y, formula, _ = nist_nonlinear(name)
    # Lanczos1's residuals are 1e-13, so rounding its y to doubles leaves them only three digits.
    least = 2 if name == "Lanczos1" else 9
    assert digits([xl_lsq.fit(x, y, formula).sse], [nist_certified_sse(name)]) >= least


@pytest.mark.parametrize("name", ["Chwirut2", "Lanczos3", "Nelson", "Thurber"])
def test_the_order_of_the_rows_changes_no_digit(name):
    x, y, formula, _ = nist_nonlinear(name)
    order = np.random.default_rng(1).permutation(len(y))
    weights = np.random.default_rng(2).choice([1.0, 2.0], len(y))
    assert evaluate("LSQ_FIT", y, x, formula, weights) == evaluate(
        "LSQ_FIT", y[order], x[order], formula, weights[order]
    )


@pytest.mark.parametrize(
    ("formula", "x", "truth"),
    [
        ("a*SIN(b*x+c)+d", X, [2, 5.3, -1, 7]),
        ("a*EXP(-k*x)*COS(w*x+p)", X / 4, [2, 0.4, 14, 2]),
        ("a*SIN(2*PI()*x/T+c)+d", np.linspace(0, 3000, 20_000), [2, 1.7, 1, 3]),
        ("lo+(hi-lo)/(1+10^((logEC50-x)*h))", X / 4 - 9, [5, 100, -7.2, 1.3]),
        ("V*x^n/(K^n+x^n)", np.geomspace(1e-10, 1e-6, 14), [5, 2, 3e-8]),
        ("K/(1+EXP(a-b*x))", 1900 + 6 * X, [300, 157, 0.08]),
        ("m*(1-EXP(-(p+q)*x))/(1+q/p*EXP(-(p+q)*x))", X, [1e6, 0.02, 0.4]),
        ("a*EXP(-(x-b)^2/(2*c^2))", X * 1e-30, [1e30, 9e-30, 2e-30]),
        ("a+b*LN(x-c)", X + 10, [1, 2, 9.5]),
        ("MIN(a+b*x, c)", X, [1, 0.5, 6.2]),
    ],
)
def test_a_curve_comes_back_as_a_person_would_write_it(formula, x, truth):
    clean = NonlinearModel.typed(formula).formula.at(np.array(truth, float), x[None])
    y = clean + 1e-5 * np.ptp(clean) * np.random.default_rng(0).normal(size=len(x))
    assert xl_lsq.fit(x, y, formula).coefficients == pytest.approx(truth, rel=5e-3, abs=0)


def test_parameters_without_a_start_follow_those_with_one_and_keep_their_spelling():
    y = 5 * X / (3 + X) + 1
    fit = xl_lsq.fit(X, y, "Vmax*x/(Km+x)+c; c=0")
    assert list(fit.names) == ["c", "Vmax", "Km"]
    assert fit.coefficients == pytest.approx([1, 5, 3])


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (None, [5, 3]),
        ("", [5, 3]),
        ([["b", None], ["a", None]], [3, 5]),
        ([["Name", "Start"], ["b", 1]], [3, 5]),
        (column("b", "a"), [3, 5]),
    ],
)
def test_fit_curve_needs_no_starts(start, expected):
    [found] = evaluate("LSQ_FIT_CURVE", "a*x/(b+x); b>=0", start, 5 * X / (3 + X), X)
    assert found == pytest.approx(expected)


def test_fit_curve_does_not_take_data_for_starts():
    data = np.column_stack([X, X * X])
    assert "start must be" in evaluate("LSQ_FIT_CURVE", "a*x^b", data, data).reason
    assert "needs data" in evaluate("LSQ_FIT_CURVE", "a*x^b", data).reason


@pytest.mark.parametrize(
    ("model", "y", "expected"),
    [
        ("LN(a*(x+1)); a=-1", np.log(3 * (X + 1)), [3]),
        ("a*EXP(b*x); a=1; b=500", 2 * np.exp(X / 9), [2, 1 / 9]),
        ("a*SIN(b*x); a=1; b=1", 2 * np.sin(4 * X), [2, 4]),
    ],
)
def test_a_start_that_fails_is_not_the_end(model, y, expected):
    assert xl_lsq.fit(X, y, model).coefficients == pytest.approx(expected)


def test_a_start_or_a_bound_chooses_between_two_answers():
    y = np.exp(-((X - 5) ** 2)) + np.exp(-((X - 15) ** 2))
    peak = "a*EXP(-((x-b)/c)^2); c>=0.1; c<=2"
    assert "equally well" in evaluate("LSQ_FIT", y, X, peak).reason
    assert evaluate("LSQ_FIT", y, X, peak + "; b=14")[0][0] == pytest.approx(15)
    assert evaluate("LSQ_FIT", y, X, peak + "; b<=10")[0][1] == pytest.approx(5)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        ("a*EXP(b*x+c)", np.exp(X / 9) + NOISE / 10),
        ("a*x/(b+x)", 3 * X),
        ("a/(1+EXP(-b*(x-c)))", 1.0 * (X > 7.2)),
        ("a*EXP(-b*x)+c", 0 * X + 4),
        ("a*EXP(-b*x)+c*EXP(-d*x)", 3 * np.exp(-X / 4)),
        ("a+b*x+c*ABS(x-k)", 1 + 2 * X),
        ("a+b*x+c*MAX(x-k,0)", X + 9 * (X == 20) - (X == 19.5)),
    ],
)
def test_an_undetermined_curve_is_refused(model, y):
    with pytest.raises(LsqError, match="does not determine"):
        xl_lsq.fit(X, y, model)


@pytest.mark.parametrize("seed", range(12))
def test_bounded_planes_match_scipys_bvls(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(30, 3)), random.normal(size=30) * 3
    x[:, 1] += x[:, 0]
    design = np.column_stack([np.ones(30), x])
    bounds = ([-np.inf, 0, -0.2, -np.inf], [np.inf, np.inf, 0.2, 0.1])
    expected = optimize.lsq_linear(design, y, bounds, "bvls", tol=1e-14)
    fit = xl_lsq.fit(x, y, "a+b*x1+c*x2+d*x3; b>=0; -0.2<=c<=0.2; d ≤ 0.1")
    assert fit.coefficients == pytest.approx(expected.x, abs=1e-11)

    is_free = expected.active_mask == 0
    free = design[:, is_free]
    variances = np.linalg.inv(free.T @ free).diagonal() * 2 * expected.cost / (30 - is_free.sum())
    assert np.isnan(fit.standard_errors).tolist() == (~is_free).tolist()
    assert np.array(fit.standard_errors)[is_free] == pytest.approx(np.sqrt(variances))


@pytest.mark.parametrize("starts", ["", "; a=1; b=0.1; c=0.5"])
@pytest.mark.parametrize("seed", range(8))
def test_bounded_curves_match_scipys_trust_region(seed, starts):
    y = 5 * np.exp(-0.3 * X) + np.random.default_rng(seed).normal(size=41) / 4
    expected = optimize.least_squares(
        lambda p: p[0] * np.exp(-p[1] * X) + p[2] - y,
        [4, 0.2, 0.1],
        bounds=([0, 0, 0], [5, 0.3, np.inf]),
        **dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15),
    )
    fit = xl_lsq.fit(X, y, "a*EXP(-b*x)+c; 0<=a<=5; b>=0; b<=0.3; c>=0" + starts)
    assert fit.coefficients == pytest.approx(expected.x, abs=1e-6)


def test_every_parameter_may_end_on_a_bound():
    [_, row] = evaluate("LSQ_COEF", 2 * X + NOISE, X, "a*x; a<=1")
    assert row[1:3] == [1, CellError("#N/A")]
    assert not isinstance(evaluate("LSQ_SUMMARY", 2 * X + NOISE, X, "a*x; a<=1"), CellError)
    assert not isinstance(evaluate("LSQ_CHECK", 2 * X + NOISE, X, "a*x; a<=1"), CellError)
    assert evaluate("LSQ_INTERVAL", 3, 2 * X + NOISE, X, "a*x; a<=1")[0][0] == 3


def test_too_many_rows_or_groups_are_refused_with_the_limit():
    x = np.arange(400_000.0)
    long = "+".join(f"a{j}*SIN({j}*x)" for j in range(1, 30))
    assert "at most" in evaluate("LSQ_FIT", x, x, long).reason
    groups, x = np.repeat(np.arange(5000.0), 41), np.tile(X, 5000)
    refusal = evaluate("LSQ_BY", groups, np.exp(-x / 5) + np.tile(NOISE, 5000) / 50, x, "decay")
    assert "at a time" in refusal.reason


@pytest.mark.parametrize(("ratio", "sign"), [("x/IC50", 1), ("IC50/x", -1)])
def test_bounds_on_plateaus_are_not_dodged_by_swapping_them(ratio, sign):
    x = np.array([1e-10, 1e-9, 1e-8, 3e-8, 1e-7, 1e-6, 1e-5, 1e-4])
    y = [104, 101, 80, 55, 26, 2, -3, -4]
    (c, hill), _ = optimize.curve_fit(lambda x, c, b: 100 / (1 + (x * 1e8 / c) ** b), x, y, (3, 1))
    fit = xl_lsq.fit(x, y, f"Bottom+(Top-Bottom)/(1+({ratio})^Hill); Bottom>=0; Top<=100")
    assert fit.coefficients == pytest.approx([0, 100, c / 1e8, sign * hill], rel=1e-4)
