from tests.support.quarters import ROWS, assert_is_its_forecast_sheet


def test_the_forecast_button(excel):
    excel.put("A1", ROWS)
    assert excel.press("Forecast", "A1") == []
    assert_is_its_forecast_sheet(excel.app.sheet("Forecast").rows())
