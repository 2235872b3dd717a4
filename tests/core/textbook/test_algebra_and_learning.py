import numpy as np
import pytest

import xl_lsq
from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

RANDOM = np.random.default_rng(7)
X = RANDOM.normal(size=(200, 2))
Y = 1 + X @ [2, -3] + RANDOM.normal(size=200) / 10
TERMS = np.insert(X, 0, 1, axis=1)
NA, NUM = CellError("#N/A"), CellError("#NUM!")


@pytest.mark.parametrize(("rows", "columns", "rank"), [(7, 3, 3), (7, 4, 2), (2, 5, 2), (3, 3, 0)])
def test_solve_against_the_pseudoinverse(rows, columns, rank):
    random = np.random.default_rng(rank)
    a = (
        random.integers(-9, 9, size=(rows, rank))
        @ random.integers(-9, 9, size=(rank, columns))
        / 10
    )
    b = random.normal(size=rows)
    x = np.linalg.pinv(a, 1e-12) @ b
    for output, expected in {"solution": x, "projection": a @ x, "residual": b - a @ x}.items():
        assert np.ravel(evaluate("LSQ_SOLVE", a, b, output)) == pytest.approx(expected, abs=1e-12)
    assert evaluate("LSQ_SOLVE", a, b, "distance") == pytest.approx(np.linalg.norm(b - a @ x))
    assert evaluate("LSQ_SOLVE", a, b, "rank") == rank


def test_the_steps():
    steps = evaluate("LSQ_SOLVE", [[1, 0, 1], [1, 1, -1], [1, 2, -3]], column(6, 0, 0), "steps")
    assert steps[:3] == [[3, 3, -3, 6], [3, 5, -7, 0], [-3, -7, 11, 6]]
    assert steps[3:] == [[1, 0, 1, 5], [0, 1, -2, -3], [0, 0, 0, 0]]


def test_an_ellipse_far_from_the_origin_and_curves_that_are_none():
    angles = np.arange(9.0)
    points = np.column_stack([5e5 + 2 * np.cos(angles), -7e5 + np.sin(angles)])
    expected = [4, 0, -1e6, 5.6e6, 25e10 + 196e10 - 4]
    assert evaluate("LSQ_FIT_ELLIPSE", points)[0] == pytest.approx(expected, rel=1e-9, abs=1e-9)
    for y in (1 / (angles + 1), angles**2, 2 * angles):
        assert evaluate("LSQ_FIT_ELLIPSE", np.column_stack([angles + 1, y])) == NUM


def row_by_row(rows, targets, rate, normalised=False, passes=1):
    weights, history = np.zeros(rows.shape[1]), []
    for row, target in list(zip(rows, targets, strict=True)) * passes:
        output = weights @ row
        weights = weights + rate * (target - output) * row / (row @ row if normalised else 1)
        history.append([output, target - output, *weights])
    return np.array(history)


@pytest.mark.parametrize("passes", [1, 3])
@pytest.mark.parametrize("method", ["lms", "nlms"])
def test_lms_is_the_textbook_update(method, passes):
    expected = row_by_row(TERMS, Y, 0.01, method == "nlms", passes)[-1, 2:]
    assert evaluate("LSQ_LMS", Y, X, 0.01, passes, method)[0] == pytest.approx(expected, 1e-12)


def test_lms_from_python():
    assert xl_lsq.lms(X, Y, 0.02).coefficients == pytest.approx(
        row_by_row(TERMS, Y, 0.02)[-1, 2:], 1e-12
    )


@pytest.mark.parametrize("method", ["lms", "nlms"])
def test_the_filter_is_the_textbook_update(method):
    history = np.column_stack([np.append(np.zeros(lag), X[: 200 - lag, 0]) for lag in range(3)])
    expected = row_by_row(history, Y, 0.05, method == "nlms")
    assert np.array(evaluate("LSQ_FILTER", X[:, 0], Y, 3, 0.05, method)) == pytest.approx(
        expected, 1e-9
    )


def test_a_gap_in_the_filters_input_holds_its_weights():
    found = evaluate("LSQ_FILTER", column("in", 1, None, 2, 1), column("out", 2, 9, 9, 3), 2, 0.25)
    assert found == [
        ["Output", "Error", "w0", "w1"],
        [0, 2, 0.5, 0],
        [NA] * 4,
        [NA] * 4,
        [0.5, 2.5, 1.125, 1.25],
    ]


def test_gradient_descent_is_the_textbook_update():
    weights, expected = np.zeros(3), []
    for step in range(21):
        errors = Y - TERMS @ weights
        expected.append([step, float(errors @ errors / 200), *weights.tolist()])
        weights = weights + 0.3 * errors @ TERMS / 200
    assert_matches(evaluate("LSQ_GD", Y, X, 0.3, 20)[1:], expected, 1e-11)


def test_without_a_rate_they_converge_on_any_scale():
    x = X * [1e6, 1e-3] + [45000, 0]
    best = xl_lsq.fit(x, Y).coefficients
    assert evaluate("LSQ_GD", Y, x)[-1][2:] == pytest.approx(best, rel=1e-10)
    assert evaluate("LSQ_LMS", Y, x)[0] == pytest.approx(best, rel=1e-5)
    errors = [row[1] for row in evaluate("LSQ_FILTER", x[:, 0], x[:, 0] / 2, 2)]
    assert abs(errors[-1]) < 1e-3 * abs(errors[0])


def test_divergence():
    assert "below" in evaluate("LSQ_GD", Y, X, 5, 2).reason
    assert evaluate("LSQ_LMS", Y, X, 5) == evaluate("LSQ_FILTER", X[:, 0], Y, 3, 5) == NUM
    assert evaluate("LSQ_LMS", [[8, 4], [3, 12], [10, 12]], None, 1) == NUM


@pytest.mark.parametrize("shape", [(5, 8), (3, 8), (12, 101)])
def test_the_shortest_solution_is_the_pseudoinverses(shape):
    random = np.random.default_rng(shape)
    a, b = random.normal(size=shape), random.normal(size=shape[0])
    a[:, 1] = 2 * a[:, 0]
    assert np.ravel(evaluate("LSQ_SOLVE", a, b)) == pytest.approx(np.linalg.pinv(a) @ b, rel=1e-11)
