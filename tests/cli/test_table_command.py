import datetime as dt
import zipfile

import openpyxl
import pytest
import xlsxwriter

from tests.support.libreoffice import convert
from tests.support.shared import SAMPLE, shared_file

PLAIN = "Month,Sales\n1,1200.5\n2,1400\n3,1350.25\n4,1700\n"
SLOPE = 144.875


def slope_in(output):
    [line] = [line for line in output.splitlines() if line.startswith("Slope")]
    return float(line.split()[1])


@pytest.fixture
def table(run, tmp_path):
    def table(content, *options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("table", path, *options)

    return table


def test_the_sample(run, tmp_path):
    code, output, _ = run("table", SAMPLE, "-o", tmp_path / "out.xlsx")
    assert code == 0
    assert 'x is "Ad spend" (A2:A11) and y is "Sales" (B2:B11)' in output
    slope = (10 * 1148.57 - 40.7 * 249.5) / (10 * 200.45 - 40.7**2)
    assert slope_in(output) == pytest.approx(slope)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx", data_only=True).active
    assert [cell.value for cell in sheet[1][:8]] == [
        "Ad spend",
        "Sales",
        None,
        "x",
        "y",
        "xy",
        "x²",
        "residual²",
    ]
    assert (sheet["J3"].value, sheet["K3"].value) == ("Slope", pytest.approx(slope))
    assert len(sheet._charts) == 1


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").replace("Month", "Année").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", ";").replace(".", ","),
        "sep=|\n" + PLAIN.replace(",", "|"),
        PLAIN.replace(",", " , "),
        PLAIN.partition("\n")[2],
        "Month,Sales\n1,−1699.5\n2,−1500\n3,−1549.75\n4,−1200\n",
        "Sales by month\nPrinted 3 May\n\n" + PLAIN + "\nSource: ledger, 2024\n",
        PLAIN.replace("Sales\n", "Sales\nnumber,USD\n") + "Total,5650.75\n",
        PLAIN + "10,5650.75\n",
        PLAIN + "\nAnnual\nYear,Sales\n2023,9\n2024,1\n",
        "".join(f",{line},\n,,\n" for line in PLAIN.splitlines()),
        PLAIN + "5,.\n6,null\n7,NaN\n8\n",
        'Month,Sales\n1,"$1,200.50"\n2,"$1,400"\n3,"$1,350.25"\n4,"1,700"\n',
        "Month;Sales\n1;1.200,5\n2;1.400\n3;1 350,25\n4;1.700\n",
        "Day,Sales\n11/01/2024,1200.5\n12/01/2024,1400\n13/01/2024,1350.25\n14/01/2024,1700\n",
        "Month,Sales\nJan,1200.5\nFeb,1400\nMar,1350.25\nApr,1700\nTotal,5650.75\n",
        "Month,1,2,3,4\nSales,1200.5,1400,1350.25,1700\n",
    ],
)
def test_files_as_people_save_them(table, tmp_path, content):
    code, output, error = table(content, "-o", tmp_path / "out.xlsx")
    assert (code, error) == (0, "")
    assert slope_in(output) == SLOPE


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("", (), "no numbers"),
        ("x,y\n1,\n2,\n3,\n", (), '"y" has no numbers'),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x01\0", (), "neither a workbook nor text"),
        (b"PK\x03\x04 broken", (), "cannot be read as a workbook"),
        (PLAIN.replace("1400", "tbc"), (), '"tbc" in row 3'),
        (PLAIN.replace("1400", "#REF!"), (), "#REF! error in row 3"),
        (PLAIN.replace("1400", "1,400"), (), "Row 3 of data.csv has more fields"),
        (PLAIN.replace("1400", '"1400'), (), "never closed"),
        ("a,b,c\n1,2,3\n2,3,5\n3,5,8\n", (), 'A "a", B "b", C "c". Choose with --x and --y'),
        (PLAIN, ("--x", "Year"), '"Year" is not a column'),
        (PLAIN, ("--range", "nowhere"), "is not a range"),
        (PLAIN, ("--range", "K9:L20"), "nothing in K9:L20"),
        ("d,y\n01/02/2024,1\n01/03/2024,2\n", (), "--dates dmy or mdy"),
        ("x;y\n1;1.200\n2;1.400\n", (), "--decimal point or comma"),
    ],
)
def test_a_refusal_is_one_line(table, content, options, words):
    code, output, error = table(content, *options)
    assert (code, output, error.count("\n")) == (1, "", 1)
    assert words in error


def test_options_choose_the_data_and_settle_doubts(table):
    three = "a,b,A\n1,2,30\n2,4,50\n3,9,70\n"
    assert slope_in(table(three, "--x", "B", "--y", "c", "--range", "A1:C3")[1]) == 10
    assert slope_in(table("Plan,Fact\nt,v\n1,2\n2,5\n", "--x", "t", "--y", "fact")[1]) == 3
    assert slope_in(table("d,y\n01/02/2024,0\n01/03/2024,29\n", "--dates", "dmy")[1]) == 1
    assert slope_in(table("x;y\n1;1.200\n2;1.400\n", "--decimal", "comma")[1]) == 200
    assert slope_in(table("c,n,y\nnew,1,5\nused,9,1\nnew,4,5\n", "--x", "c", "--y", "y")[1]) == -4


def test_no_file_is_replaced_without_force_and_the_input_never(run, tmp_path):
    out = tmp_path / "out.xlsx"
    out.write_text("precious")
    assert "--force" in run("table", SAMPLE, "-o", out)[2]
    assert out.read_text() == "precious"
    assert run("table", SAMPLE, "-o", out, "--force")[0] == 0
    assert "is the input file" in run("table", out, "-o", out, "--force")[2]
    assert "Cannot write" in run("table", SAMPLE, "-o", tmp_path / "absent" / "out.xlsx")[2]
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_fails_loses_nothing(run, tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    out = tmp_path / "out.xlsx"
    out.write_text("precious")
    monkeypatch.setattr("os.fsync", fail)
    assert run("table", SAMPLE, "-o", out, "--force")[0] != 0
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_text_stays_text(table, tmp_path):
    _, output, _ = table("=cmd|x!A1,<b>&\x1b[2J\n1,2\n2,5\n", "-o", tmp_path / "out.xlsx")
    assert "\x1b" not in output
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert (sheet["A1"].value, sheet["A1"].data_type) == ("=cmd|x!A1", "s")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as package:
        assert "<c:f>cmd" not in package.read("xl/charts/chart1.xml").decode()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks_with_dates_and_several_sheets(run, tmp_path, kind):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Bob's data")
    for row in [("Day", "Sales"), *((dt.date(2024, 1, day), f"={day}*3") for day in (1, 2, 5))]:
        sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    if kind != "xlsx":
        [path] = convert([path], kind, tmp_path)
    assert slope_in(run("table", path, "-o", tmp_path / "out.xlsx")[1]) == 3
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].value == dt.datetime(
        2024, 1, 1
    )
    assert run("eval", path, "=LSQ_SLOPE('Bob''s data'!A:B)", "--sheet", "sheet")[1] == "3\n"
    assert "It has: " in run("table", path, "--sheet", "Other")[2]


def test_a_time_format_does_not_round_the_data(run, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet, as_time = book.add_worksheet(), book.add_format({"num_format": "hh:mm"})
        sheet.write_column("A1", [-(2**-30), 0, 2**-30], as_time)
        sheet.write_column("B1", [1, 2, 3])
    assert slope_in(run("table", tmp_path / "book.xlsx")[1]) == 2**30


def test_public_files(run):
    fred = run("table", shared_file("data/finance/fred_DGS10.csv"))[1]
    assert "15,317 rows used" in fred
    elmhurst = run(
        "table", shared_file("data/openintro/elmhurst.csv"), "--x", "A", "--y", "GIFT_AID"
    )
    assert round(slope_in(elmhurst[1]), 4) == -0.0431


def test_a_long_file_is_read_alike_all_the_way_down(table):
    lines = [f"{i},{3 * i}.125" for i in range(2500)]
    lines[700], lines[1800] = "700,n/a", "1800,$5400.125"
    assert slope_in(table("\n".join(["x,y", *lines, "Total,1"]))[1]) == 3
    assert '"1e999" in row 1202' in table("\n".join(["x,y", *lines[:1200], "1,1e999"]))[2]
