"""The one reading of time, through the formulas."""

import random

import pytest

from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate
from xl_lsq.functions import FUNCTIONS

NA = CellError("#N/A")


def labelled(labels, y=None):
    labels = labels.split("|") if isinstance(labels, str) else labels
    return [[label, (y or range(99))[i]] for i, label in enumerate(labels)]


def x_of(labels):
    return [row[0] for row in evaluate("LSQ_TABLE", labelled(labels))[1:-1]]


def findings(*arguments):
    return " ".join(row[0] for row in evaluate("LSQ_CHECK", *arguments)[1:])


@pytest.mark.parametrize(
    ("labels", "x", "following"),
    [
        ("FY22|FY23|FY24", [2022, 2023, 2024], "FY25"),
        ("FY28|FY29|FY30|FY31", [2028, 2029, 2030, 2031], "FY32"),
        ("FY 1998|FY 1999|FY 2000", [1998, 1999, 2000], "FY 2001"),
        ("FY98|FY99|FY00", [1998, 1999, 2000], "FY01"),
        ("2022A|2023A|2024A", [2022, 2023, 2024], "2025E"),
        ([2022, 2023, "2024E"], [2022, 2023, 2024], "2025E"),
        ("2010-11|2011-12|2012-13", [2011, 2012, 2013], "2013-14"),
        ("2009/10|2008/09|2007/08", [2010, 2009, 2008], "2010/11"),
        ("Q3 2023|Q4 2023|Q2 2024", [1, 2, 4], "Q3 2024"),
        ("2024-Q1|2023-Q4|2023-Q3", [3, 2, 1], "2024-Q2"),
        ("2Q24|3Q24|4Q24", [1, 2, 3], "1Q25"),
        ("Q2'24|Q3'24|Q4'24", [1, 2, 3], "Q1'25"),
        ("Q2 FY24|Q3 FY24|Q4 FY24", [1, 2, 3], "Q1 FY25"),
        ("H2 2023|H1 2024|H2 2024", [1, 2, 3], "H1 2025"),
        ("2020-W52|2020-W53|2021-W01", [1, 2, 3], "2021-W02"),
        ("Oct-24A|Nov-24A|Dec-24F", [1, 2, 3], "Jan-25F"),
        ([45566, 45597, "Dec-24E"], [1, 2, 3], "Jan-25E"),
        ("2023M11|2023M12|2024M01", [1, 2, 3], "2024M02"),
        ("P12 2023|P13 2023|P1 2024", [1, 2, 3], "P2 2024"),
        ("Nov 23|Dec 23|Jan 24", [1, 2, 3], "Feb 24"),
        ("Oct|Nov|Dec", [1, 2, 3], "Jan"),
        ("March|April|May", [1, 2, 3], "June"),
        ("FEB|JAN|DEC", [3, 2, 1], "MAR"),
        ("Q3|Q4|Q1", [1, 2, 3], "Q2"),
        ("Week 3|Week 5|Week 4", [3, 5, 4], "Week 6"),
        ("W51|W52|W1|W2", [51, 52, 53, 54], "W3"),
        ("Year 1|Year 2|Year 3", [1, 2, 3], "Year 4"),
        ([202311, 202312, 202402], [1, 2, 4], 202403),
        ([202410, 202411, 202412], [202410, 202411, 202412], 202501),
        ([20231230, 20231231, 20240101], [45290, 45291, 45292], 20240102),
        ([20240129, 20240130, 20240131], [20240129, 20240130, 20240131], 20240201),
        ("Nov-29|Dec-29|Jan-30", [47423, 47453, 47484], 47515),
    ],
)
def test_what_x_counts_and_how_the_next_is_written(labels, x, following):
    assert x_of(labels) == x
    assert evaluate("LSQ_FORECAST", 1, labelled(labels), "linear")[0][0] == following


@pytest.mark.parametrize(
    ("labels", "new_x", "y"),
    [
        ("Jan|Feb|Mar", [["Feb", "sep", 13]], [[1, 8, 12]]),
        ("Oct|Nov|Dec", [["Jan", "Feb"]], [[3, 4]]),
        ("Jan|Feb|Mar", [["Nov", "Dec", "Jan"]], [[10, 11, 12]]),
        ("Q3 2023|Q4 2023|Q1 2024", [["1Q25", 45500]], [[6, 4]]),
        ([2021, 2022, 2023], [["FY25", "2026E"]], [[4, 5]]),
        ([202311, 202312, 202401], [[202403, 45400]], [[4, 5]]),
        ("W50|W51|W52", [["W1", "W49"]], [[3, -1]]),
        ([2022, 2023, 2024], [["2025-12-31", 2026]], [[3, 4]]),
        ([202410, 202411, 202412], [[202502]], 4),
        ([20231230, 20231231, 20240101], [[20240105, 45300]], [[6, 10]]),
    ],
)
def test_new_x_is_read_as_x_is(labels, new_x, y):
    assert_matches(evaluate("LSQ_PREDICT", new_x, labelled(labels)), y, 1e-9)


@pytest.mark.parametrize(
    ("labels", "new_x"),
    [
        ("FY21|FY22|FY23", 26),
        ("Q1 2024|Q2 2024", "FY25"),
        ([202312, 202401], 202413),
        ([44926, 45291, 45657], 2025),
    ],
)
def test_a_new_x_of_another_kind_is_refused(labels, new_x):
    assert evaluate("LSQ_PREDICT", new_x, labelled(labels)) == CellError("#VALUE!")


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("Apr|Feb|Jan|Mar", "out of order"),
        ("Jan|Feb|Mrz|Apr", '"Mrz" in row 3 of the data is not one'),
        ("FY21|FY22|FY23|Q1 2024", "mixes periods"),
        ("Jan 10|Jan 11|Jan 12", "a day or a year"),
        ("Oslo|Lima|Pune", "none twice"),
        ("1 kg|2 kg|5 kg", "any unit in the header"),
        ("2023-W52|2023-W53|2024-W01", "not a week that exists"),
        ([20240228, 20240231, 20240301], "20240231 in row 2 of the data is not a date"),
        ([202351, 202352, 202401], "is not a month"),
        ("2024-01-01 10:00|2024-01-01 99:00", "not a date or a time that exists"),
        ("2024-02-28|2024-02-30|2024-03-01", "not a date or a time that exists"),
        ("1/1/2024 13:00 PM|1/1/2024 2:00 PM", "not a date or a time that exists"),
    ],
)
def test_what_cannot_be_settled_is_refused(labels, words):
    error = evaluate("LSQ_SLOPE", labelled(labels))
    assert (str(error), words in error.reason) == ("#VALUE!", True), error.reason


@pytest.mark.parametrize(
    "x",
    [[199998, 199999, 200000, 200001], [190010, 200010, 210010], [20240125, 20240140, 20240199]],
)
def test_numbers_that_only_resemble_stamps_stay_numbers(x):
    assert x_of(x) == x


@pytest.mark.parametrize(
    "labels",
    [
        "Jan|Feb|Mar|Q1|Apr",
        "Jan|Feb|Mar|Q1 Total|Apr",
        ["Q2 2023", "Q3 2023", "Q4 2023", 2023, "Q1 2024"],
        [202310, 202311, 202312, 2023, 202401],
        [45290, 45291, 45292, "YTD", 45293],
        [2020, 2021, 2022, "Average", 2023],
    ],
)
def test_a_subtotal_is_left_out_and_check_says_so(labels):
    data = labelled(labels, [10, 20, 30, 777, 40])
    assert evaluate("LSQ_SLOPE", data) == 10
    assert "Left out the subtotals or totals in row 4 of the data." in findings(data)
    assert evaluate("LSQ_RESIDUALS", data)[3][0] == NA


def test_labels_that_repeat_are_a_category_until_time_is_needed():
    data = labelled("Q1|Q2|Q3|Q4|FY|Q1|Q2|Q3", [1, 2, 3, 4, 10, 5, 6, 7])
    assert evaluate("LSQ_FIT", data) == [[3, 1, 2, 1]]
    assert evaluate("LSQ_FORECAST", 2, data, "linear") == [["Q4", 8, 8, 8], ["Q1", 9, 9, 9]]


def test_months_that_repeat_in_no_order_are_only_a_category():
    data = labelled("Mar|Jan|Jul|Jan|Jul|Mar|Oct|Oct", [3, 1, 7, 1, 7, 3, 9, 9])
    assert evaluate("LSQ_FIT", data) == [[1, 6, 2, 8]]
    assert evaluate("LSQ_CAGR", data) == CellError("#VALUE!")


def test_each_groups_months_are_its_time():
    data = labelled("Nov|Dec|Jan|Nov|Dec|Jan", [1, 2, 3, 10, 30, 50])
    assert evaluate("LSQ_BY", column(*"aaabbb"), data)[1:] == [
        ["a", 0, 1, 1, 3],
        ["b", -10, 20, 1, 3],
    ]


def test_na_is_a_gap_at_either_end_only():
    assert evaluate("LSQ_SLOPE", [["t", "v"], [1, NA], [2, 5], [3, 7], [4, None], [5, NA]]) == 2
    assert evaluate("LSQ_SLOPE", column(1, NA, 5, 7)) == evaluate("LSQ_SLOPE", column(NA, NA)) == NA
    assert evaluate("LSQ_SLOPE", column(1, 3, CellError("#REF!"))) == CellError("#REF!")


@pytest.mark.parametrize("header", ["Jan 2024", "2024-01-31", "FY24", "01/02/2024"])
def test_a_date_over_figures_is_their_header(header):
    assert evaluate("LSQ_FIT", column(header, 10, 20, 30)) == [[0, 10]]


def test_a_date_over_numbers_that_could_be_dates_is_refused():
    assert "could be a header" in evaluate("LSQ_SLOPE", column("Jan 2024", 45100, 47000)).reason


def test_only_excels_own_functions_pair_two_blocks():
    y, x = [[3, 5], [7, 9]], [[1, 2], [3, 4]]
    assert [evaluate(f"LSQ_{name}", y, x) for name in ("SLOPE", "INTERCEPT", "RSQ")] == [2, 1, 1]
    assert (evaluate("LSQ_STAT", "n", y, x), evaluate("LSQ_PREDICT", 5, y, x)) == (4, 11)
    assert "LSQ_EACH" in evaluate("LSQ_SSE", y, x).reason


@pytest.mark.parametrize(
    ("labels", "per_year"),
    [
        ("Q1|Q2|Q3", 4),
        ("Jan|Feb|Mar", 12),
        ("H1 2023|H2 2023|H1 2024", 2),
        ("Year 1|Year 2|Year 3", 1),
    ],
)
def test_labels_give_growth_its_unit(labels, per_year):
    growth = evaluate("LSQ_CAGR", labelled(labels, [100, 102, 104.04]))
    assert growth == pytest.approx(1.02**per_year - 1)


CELLS = [None, "", "n/a", "a", "Total", "Jan", "Feb", "Q1", "W3", "FY24", "Q1 2024", "2008-09", NA]
CELLS += ["2024-01-31", "1,234", "5 kg", 0, 1, 2, 12, 2023, 2024, 45000, 202312, 202401, 20240131]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_no_small_range_raises(function):
    chance = random.Random(function.name)
    for _ in range(150):
        some, height = chance.sample(CELLS, 4), chance.randint(1, 5)

        def cells(some=some, height=height):
            rows = height if chance.random() < 0.8 else chance.randint(1, 3)
            return [chance.choices(some, k=width) for width in [chance.randint(1, 2)] * rows]

        arguments = [cells() if isinstance(a, tuple) else a for a in function.example]
        assert function(*arguments) is not None
