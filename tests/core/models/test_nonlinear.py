import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_lsq
from tests.support.exact import digits
from tests.support.shared import NIST_NONLINEAR, nist_nonlinear
from xl_lsq import LsqError, evaluate
from xl_lsq.core.models import expressions
from xl_lsq.core.models.formula import Formula

LINE = [[1, 3], [2, 5], [3, 7.5], [4, 9]]


@pytest.mark.parametrize("start", [1, 2])
@pytest.mark.parametrize("name", NIST_NONLINEAR)
def test_nist(name, start):
    x, y, formula, parameters = nist_nonlinear(name)
    fit = xl_lsq.fit(x, y, "; ".join([formula, *(f"{p[0]}={p[start]}" for p in parameters)]))
    assert digits(fit.coefficients, [p[3] for p in parameters]) >= 6
    # Lanczos1's residuals are 1e-13, so rounding its y to doubles leaves them only three digits.
    assert digits(fit.standard_errors, [p[4] for p in parameters]) >= (
        2.5 if name == "Lanczos1" else 4
    )


def value(text, **names):
    with np.errstate(all="ignore"):
        return expressions.value_of(expressions.parse(text), names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            ("-x^2", -9),
            ("2^-1*4", 2),
            ("1-2-3", -4),
            ("8/2/2", 2),
            ("y = 2*-x", -6),
            ("(-x)^2", 9),
        ],
        *[("Exp(LN(x))+log10(1e3)", 6), ("SQRT(ABS(-x*x))", 3), ("4*atan(1)/PI()", 1), ("−x", -3)],
    ],
)
def test_the_grammar(text, expected):
    assert value(text, x=3.0) == pytest.approx(expected)


@pytest.mark.parametrize(
    "function",
    ["EXP", "LN", "LOG10", "SQRT", "ABS", "SIN", "COS", "TAN", "ATAN", "TANH", "EXPREL"],
)
def test_derivatives_match_differences(function):
    text = f"-{function}(a*a/(1+a))^a"
    formula = Formula(expressions.parse(text), ("a",))
    [[found]] = formula.with_jacobian(np.array([1.7]), np.ones((1, 1)))[1]
    assert found == pytest.approx((value(text, a=1.700001) - value(text, a=1.699999)) / 2e-6, 1e-6)


@pytest.mark.parametrize(
    ("model", "code", "words"),
    [
        ("a*t+b", "#VALUE!", "has no x"),
        ("a*e^(b*x)", "#VALUE!", "EXP("),
        ("a*SIN(pi*x)", "#VALUE!", "PI()"),
        ("a*x; b>=0", "#VALUE!", '"b" must be a parameter'),
        ("a*x; a>=b", "#VALUE!", "or a bound"),
        ("a*x; a>=2; a<=1", "#NUM!", "no value"),
        ("a*x; a>=2; a=1", "#NUM!", "outside its bounds"),
        ("a*MAX(x)", "#VALUE!", '"," should be'),
        ("a*LN(-x)", "#NUM!", "cannot be worked out"),
        ("a*x; a=1; c=2", "#VALUE!", '"c" must be a parameter'),
        ("a*x2; a=1", "#VALUE!", "1 x column"),
        ("a*x; a=one", "#VALUE!", "starting value"),
        ("a x; a=1", "#VALUE!", "an operator"),
        ("a*x^2^3; a=1", "#VALUE!", "brackets"),
        ("a*__import__('os').getcwd(); a=1", "#VALUE!", "not a function"),
        ("a*x.real; a=1", "#VALUE!", "an operator"),
        ("(" * 400 + "a" + ")" * 400 + "; a=1", "#NUM!", "nest"),
        ("a" + "+x" * 400 + "; a=1", "#NUM!", "nest"),
        ("a" + "+x" * 900 + "; a=1", "#NUM!", "characters"),
        ("a*b*x; a=1; b=1", "#NUM!", "did not converge"),
        ("a*(1-EXP(-b*x^2))+0*c; a=1; b=1; c=1", "#NUM!", "did not converge"),
        ("-EXP(a)+0*x; a=1", "#NUM!", "did not converge"),
    ],
)
def test_refusals(model, code, words):
    error = evaluate("LSQ_FIT", LINE, model)
    assert (str(error), words in error.reason) == (code, True), error.reason


def test_fit_curve_follows_the_order_of_start():
    start = [["Name", "Start"], ["Slope", 0], ["a", 0], [None, None]]
    [found] = evaluate("LSQ_FIT_CURVE", "A + slope*X", start, LINE)
    assert found == pytest.approx([2.05, 1])


PIECES = [
    "a",
    "x",
    "2",
    ".5",
    "1e400",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "^",
    "EXP(",
    "LN(",
    "MAX(",
    "PI()",
    " ",
    ",",
    "é",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_is_refused_or_means_what_it_prints_as(text):
    try:
        tree = expressions.parse(text)
    except LsqError:
        return
    names = dict.fromkeys([*expressions.names_in(tree), "inf"], np.float64(1.3))
    if "1e400" not in text:
        assert value(expressions.text_of(tree, {}), **names) == pytest.approx(
            value(text, **names), nan_ok=True
        )
    assert isinstance(evaluate("LSQ_FIT", LINE, f"{text}; a=1"), list | xl_lsq.CellError)
