"""What would keep Excel waiting is refused, and what is within the limits is not."""

import re

import numpy as np
import pytest

import xl_lsq
from xl_lsq import evaluate
from xl_lsq.core.budget import shared_budget
from xl_lsq.core.solver import work

RANDOM = np.random.default_rng(0)


def plane(n, width):
    x = RANDOM.uniform(1, 2, size=(n, width))
    return x.sum(axis=1) + RANDOM.normal(size=n) / 10, x


def test_a_long_and_wide_fit_is_refused_with_its_limit_but_not_in_python(monkeypatch):
    monkeypatch.setattr(work, "WORK_PER_CALL", 1e5)
    y, x = plane(3000, 4)
    most = re.search(r"4 terms to at most ([\d,]+) rows", evaluate("LSQ_FIT", y, x).reason)[1]
    most = int(most.replace(",", ""))
    assert np.shape(evaluate("LSQ_FIT", y[:most], x[:most])) == (1, 5)
    assert "at most" in evaluate("LSQ_SOLVE", x[: most + 1], y[: most + 1]).reason
    expected = np.linalg.lstsq(np.column_stack([np.ones(3000), x]), y)[0]
    assert xl_lsq.fit(x, y).coefficients == pytest.approx(expected, rel=1e-10)


def test_a_pass_for_more_digits_is_paid_for_too():
    y, x = plane(50, 3)
    with shared_budget(6e4):
        assert np.shape(evaluate("LSQ_FIT", y, x)) == (1, 4)
    with shared_budget(6e4):
        assert "digits needed" in evaluate("LSQ_FIT", x @ [0.1, 0.2, 0.3], x).reason


@pytest.mark.parametrize("model", ["poly 10", "huber", "absolute", "minimax", "ridge", "mix"])
def test_too_many_groups_are_refused_with_how_many_would_do(model):
    y, x = plane(120_000, 1)
    assert "at a time" in evaluate("LSQ_BY", np.arange(120_000.0) % 10_000, y, x, model).reason


def test_one_long_group_is_not_taken_as_typical():
    y, x = plane(305_000, 1)
    groups = np.maximum(np.arange(305_000.0) - 300_000, 0) // 10
    assert len(evaluate("LSQ_BY", groups, y, x, "huber")) == 501


def test_repeated_forecasts_share_one_budget():
    y = RANDOM.normal(size=(200, 500)).cumsum(axis=0)
    x = np.arange(1.0, 201)
    assert "at a time" in evaluate("LSQ_FORECAST_AT", 201, y, x, "linear", 60).reason
    assert "12 times" in evaluate("LSQ_BACKTEST", 10, y.reshape(-1)[:2000], "linear", 130).reason


def test_limits_are_given_before_any_work():
    y, x = plane(300, 250)
    assert "at most 49 terms" in evaluate("LSQ_FIT", y, x, "exp direct").reason
    assert "250 terms, and the limit is 150" in evaluate("LSQ_GLS", np.eye(300), y, x).reason
    assert "limit is 150" in evaluate("LSQ_FTEST", y, x[:, 1:], x[:, :1]).reason
    prices = np.hstack([45_000 + np.arange(5.0)[:, None], RANDOM.uniform(1, 2, size=(5, 5001))])
    assert "limit is 5,000" in evaluate("LSQ_BETA", prices, prices[:, :2]).reason


@pytest.mark.parametrize("lags", [0, 1, 39, 40, 1000])
def test_newey_west_is_the_sum_with_bartletts_weights(lags):
    y, x = plane(40, 2)
    terms = np.column_stack([np.ones(40), x])
    moves = np.linalg.pinv(terms) * (y - terms @ np.linalg.lstsq(terms, y)[0])
    weights = np.maximum(1 - np.abs(np.subtract.outer(range(40), range(40))) / (lags + 1), 0)
    table = evaluate("LSQ_COEF", y, x, None, None, None, f"hac {lags}")
    expected = np.sqrt(np.diag(moves @ weights @ moves.T))
    assert [row[2] for row in table[1:]] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("rows", "columns"), [(5, 250), (4, 9), (5, 9), (8, 9)])
def test_the_shortest_solution_of_few_equations(rows, columns):
    b, a = plane(rows, columns)
    assert np.ravel(evaluate("LSQ_SOLVE", a, b)) == pytest.approx(np.linalg.pinv(a) @ b, rel=1e-9)


def test_more_labels_for_periods_than_the_limit_are_refused():
    days = [f"Day {day}" for day in range(50_001)]
    assert "limit is 50,000" in evaluate("LSQ_SLOPE", np.arange(50_001.0), days).reason


@pytest.mark.parametrize("limit", ["MAX_TEXTS", "MAX_TEXT_CELLS"])
def test_too_much_text_is_refused_only_where_a_sheet_waits(limit, monkeypatch):
    monkeypatch.setattr(f"xl_lsq.cells.block.{limit}", 2)
    assert "the limit is 2" in evaluate("LSQ_SLOPE", [2, 4, 8], ["1", "2", "4"]).reason
    assert xl_lsq.fit(["1", "2", "4"], [2, 4, 8]).coefficients[1] == 2


def test_words_have_a_lower_limit_than_numbers_as_text(monkeypatch):
    monkeypatch.setattr("xl_lsq.cells.block.MAX_WORDS", 2)
    assert "most of them words" in evaluate("LSQ_SLOPE", [2, 4, 8], ["a", "b", "c"]).reason
    assert evaluate("LSQ_SLOPE", [2, 4, 8], ["1", "2", "4"]) == 2


def test_predictions_and_categories_are_refused_by_their_size():
    y, x = plane(400, 1)
    new_x = np.zeros(1_500_000)
    assert "30,000,000" in evaluate("LSQ_PREDICT", new_x, y, x, "fourier 12 1").reason
    words = [f"w{k % 240}x" for k in range(60_000)]
    assert "239 terms to at most" in evaluate("LSQ_FIT", np.arange(60_000.0), words).reason
    assert "limit, which is 10,000" in evaluate("LSQ_BY", *[np.arange(10_001.0)] * 2).reason


def test_residuals_past_the_limit_get_no_all_clear(monkeypatch):
    y, x = plane(100, 2)
    y[7] += 50
    monkeypatch.setattr("xl_lsq.core.inference.diagnostics.MAX_TESTED", 299)
    found = str(evaluate("LSQ_CHECK", y, x))
    assert "The residuals were not tested" in found
    assert "No problems" not in found
    assert "outlier" in str(evaluate("LSQ_RESIDUALS", y, x)[7]).lower()
    assert "outlier" in str(evaluate("LSQ_CHECK", y[1:], x[1:]))


def test_each_new_point_with_no_x_shows_its_own_fault():
    y, x = [1, 3, 2, 5, 4], [[1, "a"], [2, "b"], [3, "a"], [4, "b"], [6, "a"]]
    fault = xl_lsq.CellError("#REF!")
    new_x = [[None, "a"], [None, "c"], ["u", fault], ["u", "c"], [1, "n/a"], [1, "d"]] * 2
    found = [(cell.code, cell.reason[:3]) for [cell] in evaluate("LSQ_PREDICT", new_x, y, x)]
    codes = ["#N/A", "#VALUE!", "#REF!", "#VALUE!", "#N/A", "#VALUE!"]
    assert found == list(zip(codes, ["The", '"c"', "", '"u"', "The", '"d"'], strict=True)) * 2


def test_each_step_of_a_huber_fit_is_paid_for():
    x, y = np.random.default_rng(0).normal(size=(2, 200))
    claims = np.exp(y) * (np.arange(200) % 10 < 3)
    with shared_budget(3e5):
        assert np.shape(evaluate("LSQ_FIT", y, x, "huber")) == (1, 2)
    with shared_budget(3e5):
        assert "settles so slowly" in evaluate("LSQ_FIT", claims, x, "huber").reason
