"""Both halves joined: the installed VBA, the real DLL and the real COM server."""

import pytest

from tests.support.grids import assert_matches, column
from tests.support.simulated_excel import ERRORS, SimulatedExcel, to_cells
from tests.support.wine import RemoteWindows, windows_path
from xl_lsq import CellError
from xl_lsq.functions import FUNCTIONS
from xl_lsq.functions.examples import SHEET, example_formula, example_values

SLOPE = "=LSQ_SLOPE({1,3,5})"


def server_id(excel):
    return int(excel.windows.in_server("__import__('os').getpid()"))


def is_running(wine, process_id, seconds):
    program = (
        "import _winapi, sys\n"
        f"try: handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, {process_id})\n"
        "except OSError: sys.exit(0)\n"
        f"sys.exit(_winapi.WaitForSingleObject(handle, {seconds * 1000}) != 0)"
    )
    return wine.run(wine.python, "-c", program).returncode != 0


def test_every_functions_example(excel):
    excel.put("A1", SHEET)
    for function in FUNCTIONS.values():
        found = excel.enter("P1", example_formula(function.name, function.example))
        assert_matches(found, function(*example_values(function.example)))
    assert excel.messages == []


def test_curves_with_no_starts(excel):
    excel.put("A1", [[1, 2], [3, 4], [9, 6], [21, 7]])
    assert_matches(excel.enter("D1", '=LSQ_FIT_CURVE("a*x/(b+x)",,A1:B4)'), [[8, 3]], 1e-9)
    assert_matches(excel.enter("D2", '=LSQ_INVERSE(5,A1:B4,"michaelis-menten")'), [[5] * 3], 1e-9)


def test_every_error_value_both_ways_and_text_like_one(excel):
    for number, code in ERRORS.items():
        call = f"LSQ_PREDICT(Array(2#, CVErr({number})), Array(3#, 5#, 7#))"
        excel.app.add_module(
            f"Function E{number}x()\nE{number}x = {call}\nEnd Function", name=f"M{number}"
        )
        assert to_cells(excel.app.interpreter.run(f"E{number}x", [])) == [[5, CellError(code)]]
    excel.put("A1", [["#N/A 日本", "y"], [1, 2042], [2, 2042], [3, 2042]])
    assert_matches(
        excel.enter("D1", "=LSQ_COEF(A:B)"),
        [["Term", *"******"], ["Intercept", 2042, 0, *"****"], ["#N/A 日本", 0, 0, *"****"]],
    )


def test_the_buttons(excel):
    excel.put("A1", [["x", "y"], [2, 0], [2, "1"], [6, 2], [7, None], [8, 3], [10, 3]])
    assert excel.press("WorkedTable", "A1") == []
    assert_matches(excel.values("D8:H8"), [[28, 9, 68, 208, 0.75]])
    excel.enter("A50", "=LSQ_SLOPE(A1:B7)")
    assert "row 5 of the data" in excel.press("Explain", "A50")[0]
    assert (excel.press("Report", "A1"), len(excel.charts)) == ([], 4)
    excel.sheet.sheet.vba_get("Activate")
    assert excel.press("WorkedTable", "A60") == ["There are no numbers in the data."]


def test_one_python_serves_all_workbooks_and_ends_with_excel(wine, installed):
    excel = SimulatedExcel(installed, RemoteWindows(wine))
    assert excel.enter("A1", SLOPE) == 2
    first = server_id(excel)
    excel.book = excel.app.add_workbook()
    assert excel.enter("A1", SLOPE) == 2
    assert server_id(excel) == first
    assert is_running(wine, first, 0)
    excel.windows.close()
    assert not is_running(wine, first, 20)


def test_a_killed_server_comes_back(wine, excel):
    assert excel.enter("A1", SLOPE) == 2
    first = server_id(excel)
    assert wine.run("taskkill", "/F", "/PID", str(first)).returncode == 0
    assert excel.enter("A2", SLOPE) == 2
    assert (server_id(excel) != first, excel.messages) == (True, [])


@pytest.mark.parametrize("package", ["numpy", "xl_lsq"])
def test_a_broken_install_is_reported_once_with_its_cause(excel, without, package):
    without(f"Lib/site-packages/{package}")
    excel.put("A1", column(SLOPE, SLOPE, SLOPE))
    assert excel.values("A1:A3") == [[CellError("#VALUE!")]] * 3
    [message] = excel.messages
    assert f"No module named '{package}'" in message


def test_nothing_beside_a_workbook_or_in_it_gets_run(wine, excel, tmp_path):
    marker = tmp_path / "was run"
    for name in ("numpy.py", "xl_lsq.py", "sitecustomize.py", "winreg.py"):
        (tmp_path / name).write_text(f"open({windows_path(marker)!r}, 'w')")
    (tmp_path / "python.exe").write_bytes(b"not a program")
    (tmp_path / "xlwings.conf").write_text(
        f'"INTERPRETER_WIN","{windows_path(tmp_path)}\\python.exe"'
    )
    excel.sheet.sheet.vba_set("Name", "xlwings.conf")
    excel.put(
        "A1",
        [
            ["INTERPRETER_WIN", windows_path(tmp_path / "python.exe")],
            ["PYTHONPATH", windows_path(tmp_path)],
        ],
    )
    excel.app.save(tmp_path / "book.xlsx", workbook=excel.book)
    excel.windows.enter_folder(windows_path(tmp_path))
    excel.windows.set_variable("PYTHONPATH", windows_path(tmp_path))

    assert excel.enter("D1", SLOPE) == 2
    assert not marker.exists()
    assert tmp_path.name not in excel.windows.in_server("__import__('sys').path")
    assert excel.windows.current_folder() == windows_path(tmp_path)


def test_a_temp_folder_that_ansi_cannot_spell(excel, tmp_path):
    (folder := tmp_path / "日本").mkdir()
    for name in ("TEMP", "TMP"):
        excel.windows.set_variable(name, windows_path(folder))
    assert excel.enter("A1", SLOPE) == 2


def test_the_server_loads_no_pandas_and_has_no_hook_to_kill_excel(wine, excel):
    assert excel.enter("A1", SLOPE) == 2
    assert excel.windows.in_server("'pandas' in __import__('sys').modules") == "False"
    program = "import {}, xlwings._xlwindows as w; w.Apps.cleanup = lambda: print('would kill')"
    assert "would kill" in wine.run(wine.python, "-c", program.format("xlwings")).stdout
    assert wine.run(wine.python, "-c", program.format("xl_lsq.excel.udfs")).stdout == ""
