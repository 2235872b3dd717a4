"""Ranges and files with known answers, through the VBA: as formulas, and by both buttons."""

import csv

import pytest

from tests.excel.test_worked_table import figures
from tests.support.grids import assert_corner
from tests.support.shared import cases, laid_out, lines_among
from xl_lsq import evaluate

READING = cases("reading")


def as_opened(text):
    def typed(field):
        return float(field) if field.isdigit() else field or None

    return [[*map(typed, row)] for row in csv.reader(text.splitlines())]


# The other files need options, or are about splitting their text.
FILES = [
    case
    for case in cases("files")
    if not case["options"] and "," in case["text"] and not case.get("may_refuse")
]
BLOCKS = {
    c["name"]: (c["call"][1], evaluate("LSQ_SLOPE", c["call"][1])) for c in lines_among(READING)
}
BLOCKS |= {case["name"]: (as_opened(case["text"]), case["slope"]) for case in FILES}
WITH_GROUPS = {"subtotals as Excel labels them", "a rating of Average"}


@pytest.mark.parametrize("case", READING, ids=lambda case: case["name"])
def test_a_formula(excel, case):
    rows, formula = laid_out(case)
    excel.put("A1", rows)
    assert_corner(excel.enter("H1", formula), case["expect"], case["rel"])


@pytest.mark.parametrize("name", BLOCKS)
def test_both_buttons(excel, name):
    rows, slope = BLOCKS[name]
    excel.put("A1", rows)
    block = f"A1:{'ABCDE'[max(map(len, rows)) - 1]}{len(rows)}"
    assert excel.press("WorkedTable", block) == []
    assert figures(excel)[0] == pytest.approx(slope)
    # A report would add the groups as a second x.
    assert excel.press("Report", f"B1:C{len(rows)}" if name in WITH_GROUPS else block) == []
    labels = [row[:2] for row in excel.app.sheet("Regression").rows()]
    assert labels[labels.index(["Term", "Estimate"]) + 2][1] == pytest.approx(slope)
