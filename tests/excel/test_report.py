"""The Regression Report button, and the ribbon's choices."""

import numpy as np
import pytest
import statsmodels.api as sm

from tests.support.grids import assert_matches
from tests.support.simulated_excel import SimulatedExcel, to_cells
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
        "The data and the fit",
        "Residuals against fitted values",
        "Normal plot of the residuals",
    ]
    observed = excel.charts[0]["Chart"].series.items[0]["Values"]
    assert sorted(to_cells(observed.vba_get("Value2"))) == [row[2:] for row in ROWS[1:]]
    legend = excel.charts[0]["Chart"]["Legend"]
    assert legend["LegendEntries", 4]["Delete"], "the band has one name for its two edges"


def test_dates_get_a_date_axis_and_labels_a_category_axis(excel):
    months = [[44927 + day, 5 + i % 3] for i, day in enumerate((0, 31, 59, 90, 120, 151))]
    excel.put("H1", [["When", "Sales"], *months])
    excel.put("K1", [["When", "Sales"], *([f"Q{i + 1} 2024", i * i] for i in range(4))])
    for cell in ("H1", "K1"):
        excel.sheet.sheet.vba_get("Activate")
        assert excel.press("Report", cell) == []
    dates, labels = (frame["Chart"]["Axes", 1] for frame in excel.charts[::4])
    xl_time_scale, xl_category_scale, xl_months = 3, 2, 1
    found = [
        dates[name] for name in ("CategoryType", "MajorUnitScale", "MajorUnit", "MinimumScale")
    ]
    assert found == [xl_time_scale, xl_months, 1, 44927]
    assert (labels["CategoryType"], labels["TickLabelSpacing"]) == (xl_category_scale, 1)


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


def test_the_chosen_errors_and_the_print_area(excel):
    excel.choose("Errors", "hc3")
    assert excel.press("Report", "A1:A9,C1:C9") == []
    t, sales = np.array([row[::2] for row in ROWS[1:]], dtype=float).T
    peer = sm.OLS(sales, sm.add_constant(t)).fit(cov_type="HC3")
    assert report(excel)["t"][1] == pytest.approx(peer.bse[1])
    assert excel.pages["Regression"]["PrintArea"].startswith("A1:H")


def test_a_protected_sheet_can_be_reported_on(excel):
    excel.sheet.sheet.vba_get("Protect")
    assert excel.press("Report", "B3") == []
    assert report(excel)["Observations"][0] == 8


@pytest.mark.parametrize("seed", range(8))
def test_the_block_around_a_cell_is_the_same_on_a_protected_sheet(addin, seed):
    excel, random = SimulatedExcel(addin), np.random.default_rng(seed)
    excel.put("A1", np.where(random.random((14, 9)) < 0.1 * seed, 1.0, None).tolist())

    def sent(cell):
        excel.press("WorkedTable", cell)
        [(top, left, cells, *_)] = excel.windows.calls[-1][1][1]
        return top, left, cells and cells != 1 and (cells[1], len(cells[2]))

    cells = ("A1", "C3", "E9", "I14")
    regions = [excel.range(cell).vba_get("CurrentRegion").vba_get("Address") for cell in cells]
    excel.sheet.sheet.vba_get("Protect")
    assert [*map(sent, cells)] == [*map(sent, regions)]


def test_the_chosen_form(excel):
    excel.choose("Form", "centred")
    assert excel.press("WorkedTable", "A1:A9,C1:C9") == []
    assert_matches(
        excel.values("E1:K9"), evaluate("LSQ_TABLE", [row[::2] for row in ROWS], "centred")[:-1]
    )
