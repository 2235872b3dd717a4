"""The first pass in doubles must never lose the best subset."""

import itertools

import numpy as np
import pytest

import xl_lsq
from xl_lsq import evaluate


def words(codes):
    return np.array(["ant", "bee", "cow", "dog", "eel", "fox"], object)[codes]


def columns_of(kind, random, n):
    codes, numbers = random.integers(6, size=(3, n)), random.normal(size=(3, n))
    extra = {
        "plain": [numbers[1], numbers[2]],
        "nested words": [words(codes[0] // 2), words(codes[1] % 2)],
        "a number set by a word": [codes[0] * 0.1, numbers[1]],
        "twins": [numbers[0] + 1e-11 * numbers[1], numbers[0] + 1e-4 * numbers[2]],
        "a total": [numbers[1], numbers[0] + numbers[1]],
        "constants": [np.full(n, 0.1), words(codes[0] * 0)],
    }[kind]
    y = codes[0] % 2 + 2 * numbers[1] + random.normal(size=n)
    return [words(codes[0]), numbers[0], extra[0], words(codes[1]), extra[1], words(codes[2])], y


@pytest.mark.parametrize(
    "kind", ["plain", "nested words", "a number set by a word", "twins", "a total", "constants"]
)
def test_each_size_has_the_best_r2_of_all_its_subsets(kind):
    columns, y = columns_of(kind, np.random.default_rng(len(kind)), 60)
    header, *rows = evaluate("LSQ_SELECT", y, np.column_stack(columns))
    assert header[1] == "Predictors"
    assert len(rows) == 6
    for size, row in enumerate(rows, start=1):
        subsets = itertools.combinations(columns, size)
        best = max(xl_lsq.fit(np.column_stack([*chosen, np.ones(60)]), y).r2 for chosen in subsets)
        assert row[2] == pytest.approx(best, rel=1e-13)


def test_fifteen_columns_of_words_are_searched_in_full():
    random = np.random.default_rng(1)
    codes = random.integers(6, size=(1000, 15))
    # Columns 1 and 2 explain y only together, so forward steps would start with column 3.
    codes[:, 1] = np.where(random.random(1000) < 0.9, codes[:, 0], codes[:, 1])
    y = codes[:, 0] - codes[:, 1] + 0.01 * random.normal(size=1000)
    codes[:, 2] = np.clip(np.rint(y + random.normal(size=1000)) + 3, 0, 5)
    header, one, two, *rest = evaluate("LSQ_SELECT", y, words(codes))
    assert (header[1], one[1], two[1], len(rest)) == ("Predictors", "x3", "x1, x2", 13)


def test_too_many_ties_among_wide_columns_turn_to_steps_and_say_so():
    codes = np.random.default_rng(2).integers(6, size=(200, 15))
    header, first, *_ = evaluate("LSQ_SELECT", codes[:, 4] * 1.0, words(codes))
    assert (header[1], first[1], first[2]) == ("Predictors (stepwise)", "x5", 1)


def test_too_many_rows_for_so_many_terms_are_refused():
    x = np.broadcast_to(np.arange(40_000.0)[:, None], (40_000, 250))
    assert "the limit for choosing columns" in evaluate("LSQ_SELECT", x[:, 0], x).reason
