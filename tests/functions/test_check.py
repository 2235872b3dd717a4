import numpy as np
import pytest

from xl_lsq import evaluate

X = np.arange(1.0, 61)
NOISE = np.random.default_rng(6).normal(size=(3, 60))
LINE = 5 + 2 * X + NOISE[0]


def findings(*arguments):
    rows = evaluate("LSQ_CHECK", *arguments)[1:]
    assert all(len(row[0]) <= 255 for row in rows)
    return [row[0] for row in rows[:-1]]


def changed(values, changes):
    return [changes.get(index, value) for index, value in enumerate(values)]


@pytest.mark.parametrize(
    ("y", "x", "openings"),
    [
        (
            changed(LINE, {9: 900, 30: 55}),
            X,
            ["Row 10 of the data is an outlier", "Row 31 of the data is an outlier"],
        ),
        ([*LINE[:10], 208], [*X[:10], 100], ["Row 11 of the data is influential"]),
        (LINE + (X - 30) ** 2 / 50, X, ["Curvature"]),
        ((X - 30.5) ** 2, X, ["Curvature"]),
        (LINE + (X - 30) ** 3 / 1000, X, ["Curvature"]),
        (
            5 * X + X * np.sign(NOISE[2]) / 4,
            X,
            ["Uneven spread"],
        ),
        (9 + np.sin(X / 2) + NOISE[1] / 5, NOISE[2], ["Serial correlation"]),
        (LINE, np.column_stack([X, X + NOISE[1]]), ["Collinearity"]),
    ],
)
def test_each_fault_is_found_and_nothing_else(y, x, openings):
    found = findings(y, x)
    assert len(found) == len(openings), found
    assert all(map(str.startswith, found, openings)), found


def test_two_random_walks_are_a_spurious_trend():
    x, y = (np.random.default_rng(1).normal(size=(2, 300)) + 0.2).cumsum(axis=1)
    assert "spurious" in findings(y, x)[-1]


def test_rounding_is_not_a_finding():
    assert findings(0.3 + 0.1 * X, X) == findings(2 * 1.1**X, X, "exp") == []


@pytest.mark.parametrize("rows", [6, 12, 50, 400])
def test_clean_data_seldom_raises_an_alarm(rows):
    random = np.random.default_rng(rows)
    samples = random.normal(size=(300, 2, rows))
    assert sum(bool(findings(3 + 2 * x + noise, x)) for x, noise in samples) <= 0.05 * 300
