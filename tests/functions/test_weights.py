"""Weights as words, known errors, and the weights of new points."""

import numpy as np
import pytest
import statsmodels.api as sm

import xl_lsq
from tests.support.grids import column
from xl_lsq import CellError, evaluate

RANDOM = np.random.default_rng(15)
X = RANDOM.uniform(1, 50, 20)
Y = 3 + 2 * X * (1 + RANDOM.normal(0, 0.05, 20))
WORDS = {"1/x": 1 / X, "1/X²": X**-2, "1 / y": 1 / Y, "1/y^2": Y**-2}
NEW = np.array([4.0, 30.0, 70.0])


def reference(weights, **options):
    return sm.WLS(Y, sm.add_constant(X), weights).fit(**options)


def band(weights, new_weights):
    prediction = reference(weights).get_prediction(sm.add_constant(NEW), weights=new_weights)
    return pytest.approx(prediction.conf_int(obs=True), rel=1e-11)


def interval(weights, *rest):
    return np.array(evaluate("LSQ_INTERVAL", NEW, Y, X, None, weights, *rest))[:, 1:3]


@pytest.mark.parametrize("word", WORDS)
def test_a_word_gives_the_fit_and_the_new_points_weights(word):
    expected = reference(WORDS[word])
    assert evaluate("LSQ_FIT", Y, X, None, word)[0] == pytest.approx(expected.params, rel=1e-11)
    assert xl_lsq.fit(X, Y, weights=word).standard_errors == pytest.approx(expected.bse, rel=1e-11)
    at = NEW if "x" in word.lower() else expected.predict(sm.add_constant(NEW))
    assert interval(word) == band(WORDS[word], at ** (-1.0 if word[-1] in "xy" else -2.0))


def test_a_range_of_weights_needs_the_new_points_weight_unless_they_are_equal():
    refusal = evaluate("LSQ_INTERVAL", NEW, Y, X, None, 1 / X)
    assert refusal == CellError("#VALUE!")
    assert "new_weight" in refusal.reason
    assert interval(1 / X, None, None, 0.1) == band(1 / X, np.full(3, 0.1))
    assert interval(1 / X, None, None, 1 / NEW) == band(1 / X, 1 / NEW)
    assert interval(1 / X, "prediction", "1/x") == band(1 / X, 1 / NEW)
    assert interval(np.full(20, 1e6)) == band(np.ones(20), np.ones(3))
    mean = reference(1 / X).get_prediction(sm.add_constant(NEW)).conf_int()
    assert interval(1 / X, "mean") == pytest.approx(mean, rel=1e-11)


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (("FIT", Y, X - X[3], None, "1/x^2"), "#NUM!", "is 0 in row 4"),
        (("FIT", -Y, X, None, "1/y"), "#NUM!", "in row 1"),
        (("FIT", Y, np.column_stack([X, X**2]), None, "1/x"), "#VALUE!", "one x"),
        (("FIT", Y, X, None, "1/z"), "#VALUE!", "1/y^2"),
        (("FIT", Y, X, "1/x"), "#VALUE!", "after the model"),
        (("COEF", Y, X, None, None, "known"), "#VALUE!", "need weights"),
        (("INTERVAL", NEW, Y, X, None, X, None, None, 0), "#NUM!", "above zero"),
        (("INTERVAL", NEW, Y, X, None, X, None, None, X), "#VALUE!", "3 new points"),
    ],
)
def test_refusals(call, code, words):
    refusal = evaluate(f"LSQ_{call[0]}", *call[1:])
    assert (refusal.code, words in refusal.reason) == (code, True)


def test_known_errors():
    expected = reference(1 / X, cov_type="fixed scale")
    header, *rows = evaluate("LSQ_COEF", Y, X, None, 1 / X, "known")
    figures = [expected.params, expected.bse, expected.tvalues, expected.pvalues]
    table = np.column_stack([*figures, expected.conf_int()])
    assert header[3] == "z"
    assert np.array([row[1:] for row in rows]) == pytest.approx(table, rel=1e-10)


def test_known_errors_need_no_residuals():
    rows = evaluate("LSQ_COEF", [[0, 1], [2, 5]], "linear", column(4, 4), "known")
    assert [row[2] for row in rows[1:]] == pytest.approx([0.5, 0.5**0.5 / 2])


@pytest.mark.parametrize("level", [None, "", " ", "95%"])
def test_a_word_takes_the_place_of_level_and_a_blank_does_not(level):
    moved_up = evaluate("LSQ_COEF", Y, X, None, None, "hc3")
    assert moved_up == evaluate("LSQ_COEF", Y, X, None, None, level, "hc3")
    assert moved_up != evaluate("LSQ_COEF", Y, X)


def test_each_group_counts_its_own_x_before_it_is_weighted():
    rows = evaluate("LSQ_BY", column(*"a" * 10, *"b" * 10), Y, "linear", "1/x")
    assert rows[2][1:3] == evaluate("LSQ_FIT", Y[10:], "linear", "1/x")[0]
