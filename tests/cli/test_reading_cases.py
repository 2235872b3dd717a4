"""Ranges and files with known answers, through each command."""

import json

import pytest
import xlsxwriter

from tests.cli.test_table_command import slope_in
from tests.support.grids import assert_corner
from tests.support.shared import cases, cell_or_object, laid_out, lines_among
from xl_lsq import CellError, evaluate

READING = cases("reading")


def each(some):
    return pytest.mark.parametrize("case", some, ids=lambda case: case["name"])


def saved(rows, path):
    if path.suffix == ".csv":
        lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
        path.write_text("\n".join(lines), "utf-8")
        return path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, ["=NA()" if isinstance(c, CellError) else c for c in row])
    return path


def slope_in_report(output):
    figures = output.partition("\nTerm ")[2].splitlines()[2].replace("< ", "<").split()
    return float(figures[-7].replace(",", ""))


@each(READING)
@pytest.mark.parametrize("name", ["data.csv", "data.xlsx"])
def test_eval(run, tmp_path, name, case):
    rows, formula = laid_out(case)
    output = run("eval", saved(rows, tmp_path / name), formula, "--json")[1]
    assert_corner(json.loads(output, object_hook=cell_or_object), case["expect"], case["rel"])


@each(lines_among(READING))
def test_table_and_report_agree_with_the_formula(run, tmp_path, case):
    path, slope = (
        saved(case["call"][1], tmp_path / "data.csv"),
        evaluate("LSQ_SLOPE", case["call"][1]),
    )
    assert slope_in(run("table", path)[1]) == pytest.approx(slope, rel=1e-13)
    assert slope_in_report(run("report", path)[1]) == pytest.approx(slope, rel=1e-4)


@each(cases("files"))
def test_a_file(run, tmp_path, case):
    (path := tmp_path / "data.csv").write_text(case["text"], "utf-8")
    code, output, error = run("table", path, *case["options"], "-o", tmp_path / "out.xlsx")
    if code and case.get("may_refuse"):
        assert (output, error.count("\n")) == ("", 1)
        assert run("report", path, *case["options"])[2] == error
        return
    assert (error, slope_in(output)) == ("", pytest.approx(case["slope"], rel=1e-13))
    # The report would add any column of groups, so it is told which x the table chose.
    x = output.split('"')[1]
    options = case["options"] if "--x" in case["options"] else ["--x", x, *case["options"]]
    assert slope_in_report(run("report", path, *options)[1]) == pytest.approx(case["slope"], 1e-4)
