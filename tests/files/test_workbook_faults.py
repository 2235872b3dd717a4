"""Workbooks that a library wrote, or that are damaged, and outputs that cannot be written."""

import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest
import xlsxwriter

from tests.support.shared import SAMPLE
from xl_lsq.package import read_parts, zipped

IMPOSSIBLE = ["='[Other.xlsx]Sheet1'!A1", "=[1]Sheet1!A1+1", "=NO_SUCH(1)", "=1+*(", "=linked*2"]


def written(path, cells, mode="manual"):
    with xlsxwriter.Workbook(path) as book:
        book.set_calc_mode(mode)
        book.define_name("linked", "=[1]Sheet1!$A$1")
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 3, 4])
        sheet.write_column("B1", ["y", 3, "=B2+2", "=B3+2", "=B4+2"])
        for address, content in cells.items():
            sheet.write(address, content)
    return path


def assert_slope(run, path, slope=2):
    assert f"Slope      {slope}\n" in run("table", path, "--x", "x", "--y", "y")[1]
    assert run("eval", path, "=LSQ_SLOPE(A:B)")[1] == f"{slope}\n"


@pytest.mark.parametrize("mode", ["manual", "auto", "unmarked"])
def test_placeholder_zeros_are_calculated(run, tmp_path, mode):
    path = written(tmp_path / "book.xlsx", {}, mode)
    if mode == "unmarked":
        parts = read_parts(path)
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")
        path.write_bytes(zipped(parts))
    assert_slope(run, path)


@pytest.mark.parametrize("formula", IMPOSSIBLE)
def test_a_formula_that_cannot_be_done_matters_only_where_it_is_used(run, tmp_path, formula):
    assert_slope(run, written(tmp_path / "aside.xlsx", {"D1": formula, "D2": "=D1+1"}))
    for use in ("=D1+7", "=IFERROR(D1,7)"):
        path = written(tmp_path / "used.xlsx", {"D1": formula, "B4": use})
        for command in (("table", path, "--y", "y", "--x", "x"), ("eval", path, "=LSQ_SLOPE(A:B)")):
            code, _, error = run(*command)
            assert (code, "cannot be calculated here" in error) == (1, True), error


def test_a_workbooks_own_formulas_work_cell_by_cell(run, tmp_path):
    path = written(tmp_path / "book.xlsx", {"B2": "=SUMPRODUCT(--ISNUMBER(A1:A4))"})
    assert_slope(run, path)


def test_stated_marks_settle_a_workbooks_text(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [(1, "1,125"), (2, "2,125")]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert run("eval", path, "=LSQ_SLOPE(A:B)", "--decimal", "comma")[1] == "1\n"
    assert run("eval", path, "=LSQ_SLOPE(A:B)", "--decimal", "point")[1] == "1000\n"


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_workbook_is_read_rightly_or_refused(run, tmp_path, seed):
    path, chance = written(tmp_path / "book.xlsx", {}), random.Random(seed)
    content = bytearray(path.read_bytes())
    part = chance.choice(zipfile.ZipFile(path).infolist())
    if seed % 8:
        place = part.header_offset + chance.randrange(part.compress_size + 60)
        content[place : place + 3] = chance.randbytes(3)
    path.write_bytes(content if seed % 8 else content[: chance.randrange(5, len(content))])
    for command, right in ((("table",), "Slope      2\n"), (("eval", "=LSQ_SLOPE(A:B)"), "2\n")):
        code, output, error = run(command[0], path, *command[1:])
        assert (output, error.count("\n")) == ("", 1) if code else right in output


@pytest.mark.parametrize("output", ["a file/out.xlsx", "n" * 300 + ".xlsx"])
def test_an_output_that_cannot_be_there(run, tmp_path, output):
    (tmp_path / "a file").touch()
    code, _, error = run("table", SAMPLE, "-o", tmp_path / output)
    assert (code, "Cannot write" in error, error.count("\n")) == (1, True, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_the_printed_output():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "xl_lsq", "table", SAMPLE]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "xl-lsq: The output: No space left on device.\n")


def test_a_1904_workbook_is_calculated_on_its_own_dates(run, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx", {"date_1904": True}) as book:
        book.add_worksheet().write_column("A1", [43860, "=EOMONTH(A1,1)", "=DATE(2024,3,31)"])
    assert run("eval", path, "=A1:A3")[1].split() == ["43860", "43889", "43920"]


def test_a_table_with_a_row_of_totals(run, tmp_path):
    columns = [{"header": name, "total_function": "sum"} for name in "xy"]
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        table = {"columns": columns, "data": [[1, 3], [2, 5], [4, 9]], "total_row": True}
        book.add_worksheet().add_table("A1:B5", table)
    assert "Slope      2\n" in run("table", path)[1]
