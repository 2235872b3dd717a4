"""LSQ_ formulas in the cells of real Calc."""

import os
import signal
import zipfile

import pytest

from tests.support.grids import assert_corner, grid
from tests.support.shared import cases
from xl_lsq import CellError, evaluate
from xl_lsq.calc import worker
from xl_lsq.cells.addresses import Area
from xl_lsq.functions import FUNCTIONS
from xl_lsq.functions.examples import SHEET, example_formula, example_values

LINE = [[1, 3], [2, 5], [3, 7], [4, 9]]
NA, VALUE = CellError("#N/A"), CellError("#VALUE!")
CASES = cases("textbook", "everyday", "reading", "models")


def spilled(calc, formula, like):
    rows = grid(like)
    return calc.array(Area(1, 100, len(rows), 99 + max(map(len, rows))).address(), formula)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_example(calc, function):
    calc.put("A1", SHEET)
    expected = function(*example_values(function.example))
    formula = example_formula(function.name, function.example).replace(",", ";")
    assert_corner(spilled(calc, formula, expected), expected)


def test_a_curve_with_its_starts_left_out(calc):
    calc.put("A1", [[1, 2], [3, 4], [9, 6], [21, 7]])
    assert_corner(spilled(calc, '=LSQ_FIT_CURVE("a*x/(b+x)";;A1:B4)', [[8, 3]]), [[8, 3]], 1e-12)


def has_errors(case):
    """Calc stops a call that is given an error cell, so it cannot express those cases."""
    return any(isinstance(c, CellError) for a in case["call"][1:] for row in grid(a) for c in row)


@pytest.mark.parametrize("case", [c for c in CASES if not has_errors(c)], ids=lambda c: c["name"])
def test_shared_case(calc, case):
    (name, *arguments), addresses, top = case["call"], [], 1
    for rows in arguments:
        if rows is None:
            addresses.append("")
            continue
        rows = [[float(c) if isinstance(c, bool) else c for c in row] for row in grid(rows)]
        calc.put(f"A{top}", rows)
        addresses.append(Area(top, 1, top + len(rows) - 1, len(rows[0])).address())
        top += len(rows)
    result = spilled(calc, f"={name}({';'.join(addresses)})", case["expect"])
    assert_corner(result, case["expect"], case["rel"])


def test_the_wizard_has_every_help_text(calc):
    assert calc.wizard() == {
        name: [f.help, *([a.name, a.help] for a in f.arguments)] for name, f in FUNCTIONS.items()
    }


def test_results_follow_edits_and_errors_are_real(calc):
    calc.put("A1", LINE)
    calc.put(
        "D1", [["=LSQ_SLOPE(A:B)", "=2*LSQ_SLOPE(B1:B9;A1:A9)", "=ISNA(LSQ_SLOPE(A1:A3;B1:B4))"]]
    )
    assert calc.values("D1:F1") == [[2, 4, 1]]
    calc.put("A5", [[5, 16]])
    assert calc.values("D1:E1") == [[3, 6]]
    calc.put("B2", [["=1/0"]])
    assert isinstance(calc.values("D1")[0][0], CellError)
    assert calc.array("G1", "=LSQ_SLOPE(IF(A1:A4>3;NA();A1:A4))") == [[NA]]


def test_a_zero_does_not_depend_on_another_formula(calc):
    calc.put("A1", LINE)
    calc.put("E1", [["=1*LSQ_PREDICT(D1;A1:B4)", "=1*LSQ_PREDICT(0;A1:B4)"]])
    assert calc.values("E1:F1") == [[1, 1]]


def test_a_lone_blank_is_left_out_where_zero_is_not_legal(calc):
    calc.put("A1", [*LINE[:3], [4, 12]])
    blank = ["SLOPE(A1:B4;D1;D1;D1)", 'SLOPE(A1:B4;"exp";D1)', "INTERVAL(5;A1:B4;;;;D1;D1)"]
    omitted = ["SLOPE(A1:B4)", 'SLOPE(A1:B4;"exp")', "INTERVAL(5;A1:B4)"]
    calc.put("E1", [[f"=INDEX(LSQ_{call};1;1)" for call in row] for row in (blank, omitted)])
    with_blanks, without = calc.values("E1:G2")
    assert with_blanks == without
    assert without[0] == pytest.approx(2.9)


def test_zero_is_illegal_in_every_optional_argument_that_counts_it_as_blank():
    for function in FUNCTIONS.values():
        given = function.bind(tuple(example_values(function.example)))
        for i, argument in enumerate(function.arguments):
            if argument.is_optional and argument.name not in worker._MAY_BE_ZERO:
                result = function(*given[:i], 0.0, *given[i + 1 :])
                is_refused = isinstance(result, CellError) or str(result[-1][0]).startswith("#")
                assert is_refused, f"{function.name} takes 0 for {argument.name}"


def test_the_1904_date_system(calc):
    calc.run(
        "start = document.NullDate; start.Year, start.Month, start.Day = 1904, 1, 1\n"
        "document.NullDate = start"
    )
    calc.put("A1", [[f"=DATE(2024;{month + 1};0)", month] for month in (1, 2, 3)])
    calc.put("D1", [["=INDEX(LSQ_FORECAST(1;A1:B3);1;1)-DATE(2024;4;30)"]])
    assert calc.values("D1") == [[0]]
    calc.run("start = document.NullDate; start.Year = 1900; document.NullDate = start")
    calc.seconds()
    assert calc.values("D1") == [[VALUE]]


def test_an_xlsx_file_keeps_its_formulas(calc):
    calc.put("A1", LINE)
    calc.put("D1", [['=LSQ_SSE(A1:B4;"exp")']])
    calc.array("D2:E2", "=LSQ_FIT(A1:B4)")
    calc.save((path := calc.user.home / "book.xlsx").as_uri(), "Calc MS Excel 2007 XML")
    with zipfile.ZipFile(path) as package:
        assert b">LSQ_FIT(A1:B4)<" in package.read("xl/worksheets/sheet1.xml")
    calc.open(path.as_uri())
    calc.put("B4", [[19]])
    sse = evaluate("LSQ_SSE", [*LINE[:3], [4, 19]], "exp")
    assert calc.values("D1:E2") == [[sse, ""], [-4, 5]]


def test_one_child_serves_and_restarts_after_a_crash(calc):
    calc.put("A1", [*LINE, ["=LSQ_SLOPE(A1:B4)", "=LSQ_RSQ(A1:B4)"]])
    calc.values()
    [child] = calc.processes("calc.worker")
    os.kill(child, signal.SIGKILL)
    calc.put("B4", [[19]])
    assert calc.values("A5") == [[5]]
    assert len(calc.processes("calc.worker")) == 1
