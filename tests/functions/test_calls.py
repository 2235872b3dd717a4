"""Arguments, result shapes and errors."""

import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.grids import assert_matches, column, grid
from xl_lsq import CellError, evaluate
from xl_lsq.core.inference.statistics import STATISTICS
from xl_lsq.core.models.names import MODEL_WORDS
from xl_lsq.functions import FUNCTIONS
from xl_lsq.functions.examples import example_values
from xl_lsq.functions.explanation import explanation

LINE = [[1, 3], [2, 5], [3, 7], [4, 9]]
PLANE = column(1, 3, 4, 6), [[0, 0], [1, 0], [0, 1], [1, 1]]
NA, NUM, VALUE = CellError("#N/A"), CellError("#NUM!"), CellError("#VALUE!")


def findings(*arguments):
    return " ".join(row[0] for row in evaluate("LSQ_CHECK", *arguments)[1:])


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_example_works_and_its_help_fits_the_wizard(function):
    cells = grid(function(*example_values(function.example)))[-1]
    assert not any(isinstance(cell, CellError) for cell in cells)
    assert all(0 < len(item.help) <= 255 for item in (function, *function.arguments))


def test_a_word_in_place_of_x_moves_the_later_arguments_up():
    data, weights = [[1, 2], [2, 5], [3, 7], [4, 20]], column(1, 2, 3, 4)
    spelt_out = evaluate("LSQ_COEF", data, None, "exp", weights, 0.8)
    assert evaluate("LSQ_COEF", data, " EXP ", weights, 0.8) == spelt_out
    assert evaluate("LSQ_COEF", data, [["exp"]], weights, 0.8) == spelt_out
    assert evaluate("LSQ_FIT_EXP", data, "log", weights) == [[row[1] for row in spelt_out[1:]]]


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (("LSQ_SLOPE",), "#VALUE!", "needs data"),
        (("LSQ_SLOPE", LINE, "exp", None, 1), "#VALUE!", "too many"),
        (("LSQ_SLOPE", LINE, "expo"), "#VALUE!", "linear, origin, quadratic"),
        (("LSQ_SLOPE", LINE, "quadratic"), "#VALUE!", "2 slopes"),
        (("LSQ_SLOPE", LINE, None, CellError("#REF!")), "#REF!", "model"),
        (("LSQ_SLOPE", [[1, 2]]), "#DIV/0!", "at least 2 rows"),
        (("LSQ_FIT_POLY", 4, LINE), "#DIV/0!", "at least 5 rows"),
        (("LSQ_FIT_POLY", 2.5, LINE), "#VALUE!", "whole number"),
        (("LSQ_FIT_POLY", 21, LINE), "#NUM!", "from 1 to 20"),
        (("LSQ_FIT", *PLANE, "poly 0"), "#NUM!", "from 1 to 20"),
        (("LSQ_FIT", LINE, column(1, 2, 3, 4)), "#VALUE!", "first is y"),
        (("LSQ_FIT", column(1, 2), [[0.5] * 251] * 2), "#NUM!", "limit is 250"),
        (("LSQ_FIT", [[-1, 1], [2, 2]], "log"), "#NUM!", "-1 in row 1"),
        (("LSQ_COEF", LINE, None, None, None, 95), "#NUM!", "fraction"),
        (("LSQ_STAT", "r3", LINE), "#VALUE!", "adj_r2"),
        (("LSQ_TABLE", *PLANE), "#VALUE!", "one x"),
        (("LSQ_LINE_SSE", [[None]], 0, LINE), "#VALUE!", "slope must be a number"),
        (("LSQ_PREDICT", [[1, 2, 3]], *PLANE), "#VALUE!", "2 columns"),
        (("LSQ_SSE", [[1, 1e200], [2, -1e200], [3, 1e200]]), "#NUM!", "too large"),
        (("LSQ_NOPE", LINE), "#NAME?", "LSQ_NOPE"),
    ],
)
def test_errors_name_their_cause(call, code, words):
    error = evaluate(*call)
    assert str(error) == code
    assert words in error.reason


def test_predictions_take_the_shape_of_new_x():
    assert evaluate("LSQ_PREDICT", [[0, 10], [None, "5"]], LINE) == [[1, 21], [NA, 11]]
    assert evaluate("LSQ_PREDICT", [["tbc", CellError("#REF!")]], LINE) == [
        [VALUE, CellError("#REF!")]
    ]
    assert evaluate("LSQ_PREDICT", column("Ads", 5), [["Ads", "Sales"], *LINE]) == column(
        "Sales", 11
    )
    assert evaluate("LSQ_PREDICT", [[2, 2], [0, 3]], *PLANE) == column(11, 10)
    assert evaluate("LSQ_PREDICT", column(2, 2), *PLANE) == 11
    assert evaluate("LSQ_PREDICT", [[0, -1]], LINE, "power") == [[NUM, NUM]]
    assert evaluate("LSQ_PREDICT", [[1e6, -1e6]], LINE, "exp") == [[NUM, NUM]]


def test_extreme_scales_leave_the_figures_that_fit_right():
    assert evaluate("LSQ_RSQ", [[1, 1e200], [2, 3e200], [3, 2e200]]) == pytest.approx(0.25)
    assert_matches(
        evaluate("LSQ_TABLE", [[1e-200, 1], [2e-200, 3]])[1:],
        [[1e-200, 1, 1e-200, NUM, 0], [2e-200, 3, 6e-200, NUM, 0], [3e-200, 4, 7e-200, NUM, 0]],
    )


def test_check_names_dropped_rows_but_not_the_blanks_below():
    data = [["x", "y"], [1, 2], [2, None], [3, 5], ["n/a", 1], [5, 9], [6, 8], [7, 1], [None, None]]
    text = findings(data, None, None, column("w", 1, 1, 1, 1, 1, 1, 0, None))
    assert "2 rows with a blank or a gap marker: rows 3, 5 of the data." in text
    assert "1 row with a weight of zero: row 8 of the data." in text
    assert "uses 4 rows" in text


def test_check_explains_errors_inside_a_result():
    assert '"x2" is explained' in findings(column(1, 3, 2, 5), [[1, 2], [2, 4], [3, 6], [4, 8]])
    assert "too large or too small" in findings([[45658, 100], [45659, 103], [45660, 107]], "exp")
    assert "as many rows as coefficients" in findings([[1, 1], [2, 3]])
    assert "counts months, with 202311 as 1" in findings([[202311, 1], [202312, 2], [202401, 4]])
    assert "LSQ_COEF gives its 2 slopes" in findings(*PLANE)


GIVEN_NA = CellError("#N/A", "This came from the sheet.")
CELLS = st.one_of(
    st.integers(-3, 9),
    st.integers(1, 99).map(float),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from([None, "", "n/a", "a", "b", "1,5", "1,234", "1/2/24", True, GIVEN_NA]),
)
NUMBERS = st.one_of(st.integers(1, 9), st.floats(allow_nan=False, allow_infinity=False))
CURVES = ["a*x^b; a=1; b=1", "a+b/(x-c); a=0; b=1; c=-1"]
WORDS = st.sampled_from(
    [*STATISTICS, "hc3", "hac", "nlms", "steps", "full", "centred", "mean", 2, 0.9, 0.01]
)


def grids(cells, height=None):
    shapes = st.tuples(st.just(height) if height else st.integers(1, 6), st.integers(1, 3))
    return shapes.flatmap(
        lambda s: st.lists(
            st.lists(cells, min_size=s[1], max_size=s[1]), min_size=s[0], max_size=s[0]
        )
    )


RANGES = st.one_of(grids(NUMBERS, 6), grids(st.integers(1, 20), 6), grids(CELLS, 6), grids(CELLS))
COLUMNS = st.lists(st.lists(NUMBERS, min_size=1, max_size=1), min_size=6, max_size=6)
ARGUMENTS = dict.fromkeys(["data", "y", "A", "points", "covariance"], RANGES)
ARGUMENTS |= dict.fromkeys(["b", "input", "desired", "groups"], COLUMNS | RANGES)
ARGUMENTS |= {"x": st.none() | RANGES, "weights": st.none() | st.none() | COLUMNS | RANGES}
DATED = st.lists(
    st.tuples(st.integers(45000, 45090), NUMBERS),
    min_size=4,
    max_size=60,
    unique_by=lambda row: row[0],
)
ARGUMENTS |= dict.fromkeys(
    ["table1", "table2", "prices", "asset", "market"], DATED | DATED | RANGES
)
ARGUMENTS["data"] = RANGES | DATED
ARGUMENTS |= {"model": st.sampled_from([None, *MODEL_WORDS, *CURVES, "fourier 1 4", 3])}
ARGUMENTS |= {"formula": st.just("a*x^b"), "start": st.just([["a", 1], ["b", 2]]) | RANGES}


@settings(max_examples=80)
@given(st.data())
@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_any_arguments_give_a_rectangle_of_legal_cells(function, data):
    anything = st.one_of(st.none(), WORDS, WORDS, CELLS, grids(CELLS))
    optional = st.one_of(st.none(), st.none(), st.none(), anything)
    given = {
        a.name: data.draw(ARGUMENTS.get(a.name, optional if a.is_optional else anything))
        for a in function.arguments
    }
    result = function(*given.values())
    assert len({len(row) for row in grid(result)}) == 1
    for cell in (cell for row in grid(result) for cell in row):
        assert type(cell) in (float, str, bool, CellError)
        assert not isinstance(cell, float) or math.isfinite(cell)
        assert not isinstance(cell, CellError) or cell.reason
    if isinstance(result, CellError):
        assert result.reason in explanation(function.name, *given.values())[0]
    if isinstance(result, CellError) and list(given) == ["data", "x", "model", "weights"]:
        text = findings(*given.values())
        assert (
            str(result) in text
            or result.reason in text
            or "LSQ_EACH" in text  # a few functions pair two blocks, and LSQ_CHECK does not
            or (" slopes" in result.reason and " slopes" in text)
        )


def test_a_formula_imports_nothing_heavier_than_numpy():
    program = (
        "import sys; from xl_lsq.excel import udfs; udfs.LSQ_TABLE([[1, 2], [2, 5], [3, 7]]);"
        "print([name for name in ('pandas', 'scipy', 'formualizer') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
