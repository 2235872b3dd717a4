import json

import pytest
import xlsxwriter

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
