import json
import math

import pytest
import xlsxwriter

from tests.support.grids import assert_matches, column
from tests.support.shared import cell_or_object
from xl_lsq.package import read_parts, zipped


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "data.csv").write_text("x,y\n1,3\n2,5\n3,7\n4,\n")
    return path


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=LSQ_SLOPE(A2:B4)", 2),
        ("lsq_intercept(B:B, A:A) * 10", 10),
        ('=LSQ_FIT(A1:B5,,"linear")', [[1, 2]]),
        ("=LSQ_SLOPE(B2:B4*10, {1,2,3})", 20),
        ("=INDEX(LSQ_TABLE(A:B), 5, 3)", 34),
        ('=IFERROR(LSQ_SLOPE(A2:B2), "caught")', "caught"),
        ("=LSQ_PREDICT(B4:B5, A:B)", [[15], [{"error": "#N/A"}]]),
        ("=SLOPE(B2:B4, A2:A4)", 2),
    ],
)
def test_formulas(run, data, formula, expected):
    code, output, _ = run("eval", data, formula, "--json")
    assert (code, json.loads(output)) == (0, expected)


def test_a_result_longer_than_the_engine_spills(run, data):
    output = run("eval", data, "=LSQ_PREDICT(SEQUENCE(12000), A:B)")[1]
    assert output.splitlines()[-1] == "24001"


def test_an_error_comes_with_its_reason(run, data):
    code, output, error = run("eval", data, '=1+LSQ_SSE(A:B, "expo")')
    assert (code, output) == (1, "#VALUE!\n")
    assert '"expo" is not a model' in error
    assert "cannot be read" in run("eval", data, "=LSQ_SSE(A:B")[2]
    assert "Cannot read" in run("eval", data.with_name("absent.csv"), "=1")[2]


@pytest.mark.parametrize(("saved_by", "slope"), [("a library", "2"), ("Excel", "7")])
def test_names_tables_and_saved_values(run, tmp_path, saved_by, slope):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet("Data")
        columns = [{"header": "t"}, {"header": "v"}]
        sheet.add_table("B2:C4", {"name": "Sales", "columns": columns, "data": [[1, 3], [2, None]]})
        sheet.write_formula("C4", "=C3+2", None, 10)
        book.define_name("points", "=Data!$B$3:$C$4")
    if saved_by == "Excel":
        parts = read_parts(path)
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")
        path.write_bytes(zipped(parts))
    for formula in ("=LSQ_SLOPE(points)", "=LSQ_SLOPE(Sales[v], Sales[t])", "=LSQ_SLOPE(B:C)"):
        assert run("eval", path, formula)[1].strip() == slope


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("LN(A2:A4)", column(0, math.log(2), math.log(3))),
        ("SQRT(A2:A3-2)", [[{"error": "#NUM!"}], [0]]),
        ("LOG(A2:B3*2, {2,6})", [[1, 1], [2, math.log(10, 6)]]),
        ("MONTH(45322+A2:A3-2)", column(1, 1)),
        ("MONTH(EDATE(45322,A2:A3))", column(2, 3)),
        ("ISNUMBER(B4:B5)", column(True, False)),
        ("ISBLANK(B4:B5)", column(False, True)),
        ("ISERROR(1/(A2:A3-1))", column(True, False)),
        ("LEN(A1:B1&A2:B2)", [[2, 2]]),
        ("ROUND(A2:A4/3, A2:A3)", [[0.3], [0.67], [{"error": "#N/A"}]]),
        ("SUMPRODUCT(--ISNUMBER(B1:B5))", 3),
        ("SUMIF(A2:A4, A3:A4, B2:B4)", column(5, 7)),
        ("VLOOKUP(A3:A4, A2:B4, 2, FALSE)", column(5, 7)),
        ("ROW(A2:A4)", column(2, 3, 4)),
        ("LET(v, A2:A3, ABS(-v))", column(1, 2)),
        ("LSQ_SLOPE(LN(A2:A4^3), ln(A2:A4))", 3),
    ],
)
def test_functions_that_work_cell_by_cell(run, data, formula, expected):
    found = json.loads(run("eval", data, formula, "--json")[1], object_hook=cell_or_object)
    assert_matches(found, json.loads(json.dumps(expected), object_hook=cell_or_object))


@pytest.mark.parametrize(
    ("text", "formula", "options", "expected"),
    [
        ('x,y,refs\n1,1.125,"1,2"\n2,2.125,\n3,3.125,\n', "LSQ_SLOPE(A:B)", (), "1"),
        ("x;y;v\n1;1,125;1.2\n2;2,125;1.2\n", "LSQ_SLOPE(A:B)", ("--decimal", "comma"), "1"),
        ("2008-09,100\n2009-10,110\n2010-11,121\n", "LSQ_CAGR(A:B)", (), "0.1"),
        ("Jan-24\n10\n20\n30\n", "LSQ_SLOPE(A:A)", (), "10"),
        (
            "Sales by month\n\nMonth,Sales\nno.,$\nJan,10\nFeb,20\nTotal,30\n",
            "LSQ_SLOPE(A:B)",
            (),
            "10",
        ),
    ],
)
def test_a_text_file_is_read_by_the_cells_in_use(run, tmp_path, text, formula, options, expected):
    (path := tmp_path / "data.csv").write_text(text)
    assert run("eval", path, formula, *options)[1:] == (expected + "\n", "")
