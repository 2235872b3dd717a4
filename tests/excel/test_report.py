"""The Regression Report button, and the ribbon's choices."""

import pytest

from tests.support.grids import assert_matches
from tests.support.simulated_excel import to_cells
from xl_lsq import evaluate

ROWS = [["t", "=kind", "Sales"], *([t, "ab"[t % 2], 2**t + t % 3] for t in range(1, 9))]


@pytest.fixture
def excel(excel):
    excel.put("A1", [["t", "kind", "Sales"], *ROWS[1:]])
    excel.range("B1").vba_set("Value2", "'=kind")
    return excel


def report(excel, name="Regression"):
    return {row[0]: row[1:] for row in excel.app.sheet(name).rows()}


def test_the_last_column_is_y_and_words_are_groups(excel):
    assert excel.press("Report", "B3") == []
    expected = evaluate("LSQ_COEF", [row[2:] for row in ROWS], [row[:2] for row in ROWS])
    assert_matches(
        [report(excel)[row[0]][:6] for row in expected[1:]], [row[1:] for row in expected[1:]]
    )
    titles = [frame["Chart"]["ChartTitle"]["Text"] for frame in excel.charts]
    assert titles == [
        "The fit and its 95% prediction band",
        "Residuals against fitted values",
        "Normal plot of the residuals",
    ]
    observed = excel.charts[0]["Chart"].series.items[0]["Values"]
    assert to_cells(observed.vba_get("Value2")) == [row[2:] for row in ROWS[1:]]


def test_the_chosen_model_a_second_sheet_and_undo(excel):
    excel.choose("Model", "exp")
    for _ in range(2):
        excel.sheet.sheet.vba_get("Activate")
        assert excel.press("Report", "A1:A9,C1:C9") == []
    assert report(excel, "Regression 2")["t"][0] == evaluate(
        "LSQ_SLOPE", [row[::2] for row in ROWS], "exp"
    )
    excel.app.run("LsqUndo")
    assert [sheet.name for sheet in excel.app.sheets()] == ["Sheet1", "Regression"]


def test_a_refusal_adds_no_sheet(excel):
    excel.choose("Model", "expo")
    assert "is not a model" in excel.press("Report", "A1")[0]
    assert len(excel.app.sheets()) == 1


def test_the_chosen_form(excel):
    excel.choose("Form", "centred")
    assert excel.press("WorkedTable", "A1:A9,C1:C9") == []
    assert_matches(
        excel.values("E1:K9"), evaluate("LSQ_TABLE", [row[::2] for row in ROWS], "centred")[:-1]
    )
