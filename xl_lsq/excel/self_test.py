"""Trying the add-in in a hidden Excel of its own, through xlwings."""

import math
from pathlib import Path
from typing import Any

from ..core.errors import Refusal

_POINTS = [["x", "y"], [2, 0], [2, 1], [6, 2], [8, 3], [10, 3]]
_SLOPE, _SUM_XY = 0.34375, 68


def run_self_test(addin: Path) -> str:
    from .safe_xlwings import xw

    try:
        excel = xw.App(visible=False, add_book=False)
        try:
            # An Excel that a program starts does not load its add-ins.
            excel.api.Workbooks.Open(str(addin))
            check_in(excel.books.add().sheets[0], excel.macro(f"'{addin.name}'!LsqPress"))
        finally:
            excel.quit()
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(
            f"Excel refused the test: {error}. Check that the Trust Center allows add-ins."
        ) from None
    return "a formula, a spill, an error, the worked table and its chart all work in Excel"


def check_in(sheet: Any, press: Any) -> None:
    """`sheet` is an empty xlwings sheet, and `press` presses a ribbon button."""

    def expect(what: str, found: object, wanted: float) -> None:
        if not (isinstance(found, int | float) and math.isclose(found, wanted)):
            raise Refusal(f"In Excel, {what} gave {found!r} and not {wanted}. Run xl-lsq install.")

    sheet.range("A1").value = _POINTS
    sheet.range("A50").formula = "=LSQ_SLOPE(A1:B6)"
    expect("a formula", sheet.range("A50").value, _SLOPE)
    sheet.range("A51").formula = "=ERROR.TYPE(LSQ_SLOPE(A2:B3))"
    expect("the type of #DIV/0!", sheet.range("A51").value, 2)
    try:
        sheet.range("A52").formula2 = "=LSQ_TABLE(A1:B6)"
    except AttributeError:  # Excel 2019 and earlier do not spill
        sheet.range("A52:E58").formula_array = "=LSQ_TABLE(A1:B6)"
    expect("a spilled table", sheet.range("C58").value, _SUM_XY)
    sheet.range("A2").select()
    press("WorkedTable")
    expect("the worked table", sheet.range("F7").value, _SUM_XY)
    expect("counting charts", len(sheet.charts), 1)
