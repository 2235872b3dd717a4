"""The Forecast command and functions, in real Calc."""

import pytest

from tests.support.quarters import ROWS, assert_is_its_forecast_sheet


@pytest.mark.parametrize(("command", "horizon"), [("Forecast", 6), ("Forecast:Horizon=3", 3)])
def test_the_sheet(calc, command, horizon):
    calc.put("A1", ROWS)
    assert calc.press(command, "A2") == ""
    assert_is_its_forecast_sheet(calc.values(), horizon)
    assert [len(series) for series in calc.charts()] == [4]


def test_zero_means_none(calc):
    calc.put("A1", [*ROWS[:7], *([label, y + 900] for label, y in ROWS[7:])])
    calc.put("D1", [["=ROWS(LSQ_BREAKS(A1:B13;;0))", "=INDEX(LSQ_DECOMPOSE(A1:B13;;0);2;2)"]])
    assert calc.values("D1:E1") == [[2, 1]]
