"""The rules for reading the data."""

import datetime as dt

import pytest

from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

X, Y = [1, 2, 3, 4], [3, 5, 7, 9]
REF, NA = CellError("#REF!"), CellError("#N/A")


def terms(*arguments):
    return [row[0] for row in evaluate("LSQ_COEF", *arguments)[1:]]


@pytest.mark.parametrize(
    "arguments",
    [
        ([[1, 3], [2, 5]],),
        ([Y],),
        ([["Month", *X], ["Sales", *Y]],),
        ([Y], column(*X)),
        (column("Sales", *Y),),
        (column(None, "Sales", 3, "-", 7),),
        (column(None, 5, 7),),
        ([[None, None], [None, "Sales"], [1, 3], [2, 5], [3, 7]],),
        ([["Year", "2024"], [1, 3], [2, 5], [3, 7]],),
        ([[False, True], [True, 3], ["2", " 5 "]],),
        ([[1, 3], [2, " NA "], ["NULL", 8], [4, 9], [5, 11]],),
        (column(*Y, 99, 99), column(*X, 5, 6), None, [[1, 2, 3, 4, 0, None]]),
    ],
)
def test_every_layout_gives_the_same_line(arguments):
    assert evaluate("LSQ_FIT", *arguments) == [[1, 2]]


def test_terms_are_named_by_the_header():
    x = [[1, 1], [2, 4], [3, 9], [4, 17]]
    assert terms(column(*Y), x) == ["Intercept", "x1", "x2"]
    assert terms(column("y", *Y), [["Ad\nspend", None], *x]) == ["Intercept", "Ad spend", "x2"]
    assert terms([["y", *Y]], [["t", *X]], "quadratic") == ["Intercept", "t", "t²"]
    assert terms([Y], [X, [1, 4, 9, 17]], "origin") == ["x1", "x2"]


def test_words_become_indicators_beside_numbers():
    x = [
        ["Region", "t"],
        ["west", 1],
        ["East", 2],
        ["WEST ", 3],
        ["north", 4],
        ["east", 5],
        [None, 6],
    ]
    y = column("Sales", 12, 4, 16, 7, 10, 99)
    assert terms(y, x) == ["Intercept", "Region: north", "Region: west", "t"]
    assert evaluate("LSQ_FIT", y, x) == [[0, -1, 10, 2]]
    assert_matches(
        evaluate("LSQ_PREDICT", [["North", 10], ["south", 1]], y, x),
        column(19, CellError("#VALUE!")),
    )


def test_a_first_row_of_a_category_and_a_gap_is_not_a_header():
    assert terms([["a", "n/a"], ["b", 1], ["c", 2], ["b", 3]]) == ["Intercept", "x: c"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (([[1, "tbc"], [2, 5], [3, 7]],), "#VALUE!", '"tbc" in row 1'),
        (([["x", "y"], [1, 3], ["two", 5], [3, 7]],), "#VALUE!", '"two" in row 3'),
        (([X, [3, 5, "?", 9]],), "#VALUE!", "column 3"),
        (([[1, "inf"], [2, 5], [3, 7]],), "#VALUE!", "not a number"),
        (([[1, "1,234"], [2, 5], [3, 7]],), "#VALUE!", "thousands separator"),
        (([["01/02/2024", 3], ["01/03/2024", 5]],), "#VALUE!", "day or the month"),
        (([[1, "tbc"], [2, NA], [REF, 7]],), "#N/A", "row 2"),
        ((column(3, 5, NA), column(1, REF, 3)), "#REF!", "row 2"),
        ((column(3, NA, 5), None, None, column(1, 0, 1)), "#N/A", "row 2"),
        ((column(*Y), None, None, column(1, -1, 1, 1)), "#NUM!", "row 2"),
        ((column(*Y), None, None, column(1, 1)), "#N/A", "weights"),
        (([["a", 1], ["a", 2]],), "#DIV/0!", "never varies"),
        (([["a", 1], ["b", 2], ["a", 3]], "power"), "#VALUE!", "holds words"),
        (([[f"id{i % 999}", i] for i in range(1000)],), "#NUM!", "999 different words"),
        (([[None, None]] * 3,), "#DIV/0!", "has 0"),
        (([[1, 2], [3]],), "#VALUE!", "equal length"),
    ],
)
def test_refusals_and_check_say_the_same(arguments, code, words):
    error = evaluate("LSQ_FIT", *arguments)
    assert (str(error), words in error.reason) == (code, True), error.reason
    assert evaluate("LSQ_CHECK", *arguments) == [["Finding"], [f"{code}: {error.reason}"]]


def test_the_hour_that_comes_twice_is_two_times():
    class Autumn(dt.tzinfo):
        def utcoffset(self, moment):
            return dt.timedelta(hours=1 - moment.fold)

    zone = Autumn()
    twice = [dt.datetime(2024, 10, 27, 1, tzinfo=zone, fold=fold) for fold in (0, 1)]
    assert evaluate("LSQ_SLOPE", [0, 1], twice) == pytest.approx(24)
