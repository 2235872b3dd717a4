"""One dated table, saved in many ways, through each command that reads a file."""

import datetime as dt
import json

import openpyxl
import pytest
import xlsxwriter

from tests.support.exact import exact_fit
from tests.support.libreoffice import convert
from tests.support.shared import shared_file
from tests.support.xlsb import xlsb

DAYS = [dt.date(2024, 1, 31), dt.date(2024, 2, 1), dt.date(2024, 3, 13), dt.date(2024, 6, 2)]
SERIALS = [(day - dt.date(1899, 12, 30)).days for day in DAYS]
SALES = [1200.5, -12.5, 1350.25, 1700.0]
SLOPE = float(exact_fit([SERIALS], SALES).coefficients[1])


def assert_each_command_reads(run, path, slope=SLOPE):
    table, report = run("table", path)[1], run("report", path)[1]
    assert "4 rows used" in table
    assert float(table.partition("Slope")[2].split()[0]) == pytest.approx(slope, 1e-13)
    assert f"{slope:.6g} × " in report
    assert json.loads(run("eval", path, "=LSQ_SLOPE(A:B)", "--json")[1]) == pytest.approx(slope)


def accounting(value):
    return f'"${value:,.2f}"' if value > 0 else f"(${-value})"


def french(value):
    return f"{value:,}".replace(",", "\u202f").replace(".", ",").replace("-", "−")


@pytest.mark.parametrize(
    ("date", "number", "delimiter", "line_end", "encoding"),
    [
        ("%Y-%m-%d", str, ",", "\n", "utf-8"),
        ("%m/%d/%y", accounting, ",", "\r\n", "cp1252"),
        ("%d/%m/%Y", french, ";", "\r\n", "utf-8-sig"),
        ("%d.%m.%Y", french, "\t", "\r\n", "utf-16"),
        ("%Y-%m-%d 00:00:00", "{:.6E}".format, ",", "\r", "utf-8"),
        ('"%Y-%m-%dT00:00:00"', '"{}"'.format, ",", "\n\n", "utf-8"),
        ("%d-%b-%Y", " {} ".format, ", ", " \n", "utf-8"),
        ('"%B %d, %Y"', "{:+}".format, ",", ",\n", "utf-8"),
    ],
)
def test_text_files(run, tmp_path, date, number, delimiter, line_end, encoding):
    rows = [
        ("Journée", "Sales"),
        *zip((d.strftime(date) for d in DAYS), map(number, SALES), strict=True),
    ]
    path = tmp_path / "Ventes & données.TXT"
    path.write_bytes(line_end.join(map(delimiter.join, rows)).encode(encoding))
    assert_each_command_reads(run, path)


@pytest.mark.parametrize("form", ["plain", "1904", "text", "formulas", "xlsm", "xls", "ods"])
def test_workbooks(run, tmp_path, form):
    path = tmp_path / ("book.xlsm" if form == "xlsm" else "book.xlsx")
    options = {"date_1904": form == "1904", "default_date_format": "d mmm yy"}
    with xlsxwriter.Workbook(path, options) as book:
        book.add_worksheet("Cover").write("B2", "Sales, 2024")
        sheet = book.add_worksheet("It's here")
        sheet.write_row("A1", ["Day", "Sales"])
        sheet.write_column("A2", map(str, DAYS) if form == "text" else DAYS)
        as_saved = {"text": str, "formulas": "={}*1".format}.get(form, float)
        sheet.write_column("B2", map(as_saved, SALES))
        sheet.write_blank("F900", None, book.add_format({"bold": True}))
    if form in ("xls", "ods"):
        [path] = convert([path], form, tmp_path)
    assert_each_command_reads(run, path)


def test_a_binary_workbook(run, tmp_path):
    (path := tmp_path / "book.xlsb").write_bytes(
        xlsb([("Day", "Sales"), *zip(SERIALS, SALES, strict=True)])
    )
    assert_each_command_reads(run, path)


def test_names_stay_text_in_a_report(run, tmp_path):
    groups = ["=cmd|x!A1", "+1x", "@x", "<b>&\x1b[2J"]
    lines = [f"{groups[i % 4]},{i},{i * i}" for i in range(12)]
    (path := tmp_path / "data.csv").write_text("\n".join(["=A1,-x,@SUM(A1)", *lines]))
    code, output, _ = run("report", path, "--y", "C", "-o", tmp_path / "out.xlsx")
    cells = [c for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for c in row]
    assert (code, "\x1b" in output) == (0, False)
    assert {cell.data_type for cell in cells} == {"n", "s"}
    assert {"=A1: =cmd|x!A1", "=A1: @x", "-x"} <= {cell.value for cell in cells}


def test_public_workbooks_as_they_are(run):
    chapter = shared_file("data/workbooks/chapternineLinearModel.xlsx")
    assert "Left out the totals in rows 43, 44" in run("table", chapter, "--x", "B", "--y", "C")[1]
    # The author fitted the first 23 rows, and Excel's ToolPak left its slope in E69.
    saved = openpyxl.load_workbook(chapter, data_only=True).worksheets[0]["E69"].value
    table = run("table", chapter, "--range", "B2:C25")[1]
    assert float(table.partition("Slope")[2].split()[0]) == pytest.approx(saved, 1e-13)
    assert float(run("eval", chapter, "=LSQ_SLOPE(B2:C25)")[1]) == pytest.approx(saved, 1e-13)
    assert run("report", shared_file("data/workbooks/auto-mpg.xlsx"), "--y", "mpg")[0] == 0


@pytest.mark.parametrize(
    ("header", "stamps", "same_as"),
    [
        ("t", "202311 202312 202401 202402", "1 2 3 4"),
        ("Month", "202401 202402 202403 202404", "1 2 3 4"),
        ("t", "20240130 20240131 . 20240201", "2024-01-30 2024-01-31 . 2024-02-01"),
        ("Units", "200001 200002 200003 200004", "1 2 3 4"),
        ("Price", "190010 200010 210010 220010", "0 10000 20000 30000"),
    ],
)
def test_numbers_that_spell_out_dates(run, tmp_path, header, stamps, same_as):
    def slope(column):
        lines = map("{},{}".format, [header, *column.split()], ["y", *SALES])
        (path := tmp_path / "data.csv").write_text("\n".join(lines))
        return run("table", path)[1].partition("Slope")[2].split()[0]

    assert slope(stamps) == slope(same_as)
