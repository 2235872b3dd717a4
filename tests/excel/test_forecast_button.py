import pytest

from tests.support.quarters import ROWS, assert_is_its_forecast_sheet
from tests.support.simulated_excel import to_cells


@pytest.fixture
def excel(excel):
    excel.put("A1", ROWS)
    return excel


def test_the_sheet_its_chart_and_undo(excel):
    assert excel.press("Forecast", "B3") == []
    assert_is_its_forecast_sheet(excel.app.sheet("Forecast").rows())
    [frame] = excel.charts
    past, ahead, *band = (
        [cell for [cell] in to_cells(series["Values"].vba_get("Value2"))]
        for series in frame["Chart"].series.items
    )
    assert past == [y for _, y in ROWS[1:]] + [None] * 6
    assert (ahead[:11], ahead[11:13], len(band)) == ([None] * 11, pytest.approx([160, 70]), 2)
    excel.app.run("LsqUndo")
    assert [sheet.name for sheet in excel.app.sheets()] == ["Sheet1"]


def test_the_ribbons_choices(excel):
    for name, word in {"Horizon": "2", "Method": "exp", "Season": "4"}.items():
        excel.choose(name, word)
    assert excel.press("Forecast", "A1") == []
    assert_is_its_forecast_sheet(rows := excel.app.sheet("Forecast").rows(), 2)
    assert rows[1][0].startswith("Fitted the exp trend")


def test_a_refusal_adds_no_sheet(excel):
    excel.choose("Horizon", "soon")
    assert excel.press("Forecast", "A1") == ["horizon must be a number."]
    assert len(excel.app.sheets()) == 1
