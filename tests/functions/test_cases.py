"""Calls whose answers come from textbooks, from Excel, and from public data."""

import csv
import math

import pytest

from tests.support.grids import assert_corner, column, grid
from tests.support.shared import cases, read_json, shared_file
from xl_lsq import evaluate
from xl_lsq.excel import udfs

CASES = cases("textbook", "everyday", "reading", "forecasts", "models")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    name, *arguments = case["call"]
    assert_corner(evaluate(name, *arguments), case["expect"], case["rel"])
    assert getattr(udfs, name)(*arguments) == evaluate(name, *arguments)


def as_lsq(function, y, x=None, third=None, fourth=None):
    """What one of Excel's functions gives, from the LSQ_ ones, or None if no model matches."""
    is_trend = function in ("TREND", "GROWTH")
    through_origin = (fourth if is_trend else third) is False
    if function in ("GROWTH", "LOGEST"):
        if through_origin:
            return None
        model = "exp"
    else:
        model = "origin" if through_origin else "linear"
    if is_trend:
        counted = column(*range(1, len(y) + 1))
        return evaluate("LSQ_PREDICT", third or x or counted, y, x, model)
    if function == "INTERCEPT":
        return evaluate("LSQ_INTERCEPT", y, x)
    a, b = evaluate("LSQ_INTERCEPT", y, x, model), evaluate("LSQ_SLOPE", y, x, model)
    return [[math.exp(b) if model == "exp" else b, a]]


def is_well_posed(case):
    """Excel also answers with too few rows or an x that never varies, where we refuse."""
    y, x = (*case["args"], None)[:2]
    if case["check"] != "agrees" or x is None:
        return case["check"] == "agrees"
    rows, cells = len(y) * len(y[0]), [cell for row in x for cell in row]
    return len(set(cells)) > 1 and rows > len(cells) // rows


@pytest.mark.parametrize("function", ["INTERCEPT", "LINEST", "LOGEST", "TREND", "GROWTH"])
def test_excels_own_results(function):
    saved = read_json(shared_file("data/excel_results.json"))["cases"]
    own = [case for case in saved if case["function"] == function and is_well_posed(case)]
    # An exponential with a fixed at 1 is not one of the models.
    compared = [
        (case, found) for case in own if (found := as_lsq(function, *case["args"])) is not None
    ]
    assert compared
    for case, result in compared:
        expected = case["expected"][:1] if function.endswith("EST") else case["expected"]
        rounding = 0.5 * 10 ** -case["round"] if case["round"] else 1e-14
        for row, expected_row in zip(grid(result), expected, strict=False):
            for found, wanted in zip(row, expected_row, strict=False):
                assert found == pytest.approx(wanted, rel=1e-11, abs=rounding), case["cell"]


def openintro(name, *headers):
    with shared_file(f"data/openintro/{name}.csv").open(encoding="utf-8") as file:
        return [[row[header] for header in headers] for row in csv.DictReader(file)]


def test_elmhurst():
    [[intercept, slope]] = evaluate("LSQ_FIT", openintro("elmhurst", "family_income", "gift_aid"))
    assert (round(intercept, 1), round(slope, 4)) == (24.3, -0.0431)


def test_mario_kart():
    auctions = openintro("mariokart", "cond", "total_pr")
    ordinary = [row for row in auctions if float(row[1]) <= 100]
    assert len(auctions) - len(ordinary) == 2
    assert round(evaluate("LSQ_PREDICT", "used", ordinary), 2) == 42.87
