"""The Explain button speaks of the fit that the formula made, and of no other."""

import numpy as np
import pytest

from tests.support.grids import column
from xl_lsq.functions.explanation import explanation

X = np.arange(1.0, 31)
NOISE = np.random.default_rng(0).normal(size=(2, 30))
GROWTH = 100 * 1.3**X * np.exp(NOISE[0] / 100)
BOWL = (X - 12) ** 2 + NOISE[0]


def text(*call):
    return " ".join(explanation(*call))


@pytest.mark.parametrize(
    "call",
    [
        ("LSQ_SLOPE", GROWTH, X, "exp"),
        ("LSQ_FIT_EXP", GROWTH, X),
        ("LSQ_FIT_POLY", 2, BOWL, X),
        ("LSQ_FIT_CURVE", "a*(x-b)^2", [["a", 1], ["b", 9]], BOWL, X),
        ("LSQ_COMPARE", GROWTH, X),
        ("LSQ_CAGR", GROWTH, X + 1990),
        ("LSQ_CHANNEL", GROWTH, X, "exp"),
        ("LSQ_BY", column(*"ab" * 15), GROWTH, X, "exp"),
    ],
    ids=lambda call: call[0],
)
def test_the_right_model_gets_an_all_clear(call):
    assert "Curvature" not in text(*call)
    assert "No problems found" in text(*call)


@pytest.mark.parametrize(
    "call",
    [
        ("LSQ_SLOPE", GROWTH, X),
        ("LSQ_PREDICT", 3, BOWL, X),
        ("LSQ_TABLE", BOWL, X),
        ("LSQ_INVERSE", 3, BOWL, X),
        ("LSQ_FIT_EXP", BOWL + 50, X, "direct"),
        ("LSQ_FIT_POLY", 1, BOWL, X),
        ("LSQ_BY", column(*"ab" * 15), BOWL, X),
        ("LSQ_BETA", BOWL / 1000 - 0.1, X / 100),
    ],
    ids=lambda call: call[0],
)
def test_the_wrong_model_is_told_so(call):
    assert "Curvature" in text(*call)


@pytest.mark.parametrize(
    "call",
    [
        ("LSQ_ROLLING", 5),
        ("LSQ_LINE_SSE", 1, 1),
        ("LSQ_HIGH_LOW",),
        ("LSQ_GD",),
        ("LSQ_LMS",),
        ("LSQ_GLS", np.eye(30)),
    ],
    ids=lambda call: call[0],
)
def test_with_no_ordinary_fit_only_the_reading_is_explained(call):
    *_, note = sentences = explanation(*call, column(None, *BOWL[1:]), X)
    assert note == "Dropped 1 row with a blank or a gap marker: row 1 of the data."
    assert all(sentence.startswith("#N/A") for sentence in sentences[:-1])


def test_perfect_growth_has_no_curvature():
    found = text("LSQ_CAGR", 100 * 1.3 ** X[:10], X[:10] + 2010)
    assert "Curvature" not in found
    assert "passes through all 10 rows" in found


def test_many_groups_are_named_and_cut_short():
    sentences = explanation("LSQ_BY", column(*range(6), *[1] * 24), BOWL, X)
    assert sentences[1].startswith('"0": This linear fit needs at least 2 rows')
    assert sentences[-1] == "Only the first 5 of the 6 groups were checked."


def test_an_error_comes_first_and_once():
    [sentence] = explanation("LSQ_FIT_POLY", 1, [[1, 2]])
    assert sentence.startswith("#DIV/0!: This poly 1 fit needs at least 2 rows")
    error, verdict = explanation("LSQ_SLOPE", BOWL, X, "quadratic")
    assert error == "#VALUE!: This fit has 2 slopes, and not one: use LSQ_FIT."
    assert verdict.startswith("No problems found")
