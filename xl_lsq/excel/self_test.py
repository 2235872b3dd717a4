"""Trying the add-in in a hidden Excel of its own, for what only Excel can tell.

It drives Excel through COM directly: xlwings' own `quit` kills every other windowless Excel.
"""

import contextlib
import math
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import python_calamine as calamine

from ..core.errors import Refusal
from ..package import read_parts
from ..templates import template_path

SECONDS = 180
_POINTS = (("x", "y"), (2, 0), (2, 1), (6, 2), (8, 3), (10, 3))
_INTERCEPT, _SLOPE, _SUM_XY = -0.125, 0.34375, 68
_LONG = 70_000
_XLSX = 51  # xlOpenXMLWorkbook

# Gives Excel's Application and the id of its process.
Starter = Callable[[], contextlib.AbstractContextManager[tuple[Any, int]]]


@contextlib.contextmanager
def _hidden_excel() -> Iterator[tuple[Any, int]]:
    import pythoncom
    from win32com.client import dynamic
    from win32process import GetWindowThreadProcessId

    pythoncom.CoInitialize()
    where, interface = pythoncom.CLSCTX_LOCAL_SERVER, pythoncom.IID_IDispatch
    excel = dynamic.Dispatch(
        pythoncom.CoCreateInstance("Excel.Application", None, where, interface)
    )
    try:
        yield excel, GetWindowThreadProcessId(excel.Hwnd)[1]
    finally:
        excel.DisplayAlerts = False
        excel.Quit()


def run_self_test(addin: Path, start: Starter = _hidden_excel, seconds: float = SECONDS) -> str:
    """The work has a thread of its own, as a call into a blocked Excel never returns."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trial = _Trial(addin, Path(folder))
        worker = threading.Thread(target=trial.run, args=(start,), daemon=True)
        worker.start()
        worker.join(seconds)
        if worker.is_alive():
            doing = trial.doing
            if trial.process_id:
                with contextlib.suppress(OSError):
                    os.kill(trial.process_id, signal.SIGTERM)
            raise Refusal(
                f"Excel had not finished {doing} after {seconds:g} seconds. It may be showing a "
                "dialog: start Excel yourself, answer any, and try again."
            )
    if trial.failure:
        raise Refusal(trial.failure)
    return " ".join(["Formulas, the buttons and a template all work in Excel.", *trial.limits])


class _Trial:
    def __init__(self, addin: Path, folder: Path) -> None:
        self._addin, self._folder = addin, folder
        self._excel: Any = None
        self.doing, self.process_id, self.failure = "starting", 0, ""
        self.limits: list[str] = []

    def run(self, start: Starter) -> None:
        steps = {
            "calculating formulas": self._formulas,
            "writing the worked table": self._worked_table,
            "writing the report": self._report,
            "explaining a formula": self._explain,
            f"calculating an array of {_LONG:,} rows": self._long_array,
            "sharing a filtered sheet": self._share_copy,
            "opening a template": self._template,
        }
        try:
            with start() as (self._excel, self.process_id):
                self.doing, self._excel.DisplayAlerts = "loading the add-in", False
                # An Excel that a program starts does not load its add-ins.
                self._excel.Workbooks.Open(str(self._addin))
                self._macro("LsqTakeMessages")
                for self.doing, step in steps.items():
                    sheet = self._excel.Workbooks.Add().Worksheets(1)
                    sheet.Range("A1:B6").Value2 = _POINTS
                    step(sheet)
                self.doing = "closing"
        except Refusal as refusal:
            self.failure = f"While Excel was {self.doing}, {refusal}"
        except Exception as error:
            self.failure = (
                f"Excel failed while {self.doing}: {error}. "
                "Check that the Trust Center allows add-ins."
            )

    def _macro(self, name: str, *arguments: str) -> Any:
        return self._excel.Run(f"'{self._addin.name}'!{name}", *arguments)

    def _expect_message(self, words: str) -> None:
        """Or no message, if there are no words."""
        said = " ".join(self._macro("LsqTakeMessages").split())
        if words not in said or (said and not words):
            raise Refusal(f"the add-in said: {said or 'nothing.'}")

    def _expect(self, what: str, found: object, wanted: float) -> None:
        self._expect_message("")
        if not (isinstance(found, int | float) and math.isclose(found, wanted)):
            raise Refusal(f"{what} came to {found!r} and not {wanted:g}. Run xl-lsq install.")

    def _press(self, sheet: Any, cell: str, *action: str) -> None:
        sheet.Range(cell).Select()
        self._macro("LsqPress", *action)

    def _formulas(self, sheet: Any) -> None:
        self._expect("a slope", _entered(sheet, "D1", "=LSQ_SLOPE(A:B)"), _SLOPE)
        self._expect(
            "the type of #DIV/0!", _entered(sheet, "D2", "=ERROR.TYPE(LSQ_SLOPE(A2:B3))"), 2
        )
        _entered(sheet, "D3:H9", "=LSQ_TABLE(A1:B6)")
        self._expect("a spilled table", sheet.Range("F9").Value2, _SUM_XY)

    def _worked_table(self, sheet: Any) -> None:
        self._press(sheet, "A2", "WorkedTable")
        self._expect("the sum of xy", sheet.Range("F7").Value2, _SUM_XY)
        self._expect("the count of charts", sheet.ChartObjects().Count, 1)

    def _report(self, sheet: Any) -> None:
        """Of dates on a protected sheet, which take paths of their own."""
        sheet.Range("A2:A6").Value2 = tuple((day,) for day in (45292, 45323, 45352, 45383, 45413))
        sheet.Range("A2:A6").NumberFormat = "yyyy-mm-dd"
        sheet.Protect()
        self._press(sheet, "A2", "Report")
        self._expect("the count of charts", self._excel.ActiveSheet.ChartObjects().Count, 4)

    def _explain(self, sheet: Any) -> None:
        _entered(sheet, "D1", '=LSQ_SLOPE(A1:B6,"exp")')
        self._press(sheet, "D1", "Explain")
        self._expect_message("#NUM!")

    def _long_array(self, sheet: Any) -> None:
        """Some versions of Excel are said to refuse these, or cut them short."""
        rows = f"ROW(A1:A{_LONG})"
        for cell, what, formula, wanted in (
            ("D1", "take", f'LSQ_STAT("n",{rows}*2)', _LONG),
            (
                "D2",
                "give",
                f"SUM(LSQ_PREDICT({rows}*0+2,A1:B6))",
                _LONG * (_INTERCEPT + 2 * _SLOPE),
            ),
        ):
            sheet.Range(cell).FormulaArray = f'=IFERROR({formula},"refused")'
            if (found := sheet.Range(cell).Value2) == "refused":
                self.limits.append(f"Here a formula cannot {what} an array of {_LONG:,} rows.")
            else:
                self._expect(formula, found, wanted)

    def _share_copy(self, sheet: Any) -> None:
        target = self._folder / "shared.xlsx"
        _entered(sheet, "D2:D6", "=LSQ_PREDICT(A2:A6,A1:B6)")
        sheet.Range("A1:B6").AutoFilter(1, "<>6")
        sheet.Parent.SaveAs(str(self._folder / "original.xlsx"), _XLSX)
        self._press(sheet, "A1", "ShareCopy", str(target))
        self._expect_message("Saved a copy")
        for (x, _), row in zip(_POINTS[1:], _saved_rows(target)[1:], strict=True):
            self._expect("a value in the copy", row[3], _INTERCEPT + _SLOPE * float(x))
        if b'calcMode="manual"' in read_parts(target)["xl/workbook.xml"]:
            raise Refusal("the copy was saved in manual calculation.")

    def _template(self, _: Any) -> None:
        """The latest rolling beta, in H14, comes through the longest array formula."""
        self._macro("LsqOpenTemplate", "stock-beta")
        self._expect_message("")
        sheet, saved = self._excel.ActiveSheet, _saved_rows(template_path("stock-beta"))
        sheet.Range("H6").Value2 = saved[5][7]  # so that the saved values cannot stand
        self._expect("the rolling beta", sheet.Range("H14").Value2, saved[13][7])


def _entered(sheet: Any, address: str, formula: str) -> Any:
    """The first value of a formula that fills the address."""
    first = sheet.Range(address.partition(":")[0])
    try:
        first.Formula2 = formula
    except AttributeError:  # Excel 2019 and earlier do not spill
        sheet.Range(address).FormulaArray = formula
    return first.Value2


def _saved_rows(path: Path) -> list[list[Any]]:
    with calamine.load_workbook(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python(False)
