"""Formulas in cells, through the built add-in's VBA to the real Python functions."""

import pytest

from tests.support.grids import assert_matches, column
from xl_lsq import CellError
from xl_lsq.excel import udfs
from xl_lsq.functions import FUNCTIONS
from xl_lsq.functions.examples import SHEET, example_formula, example_values

POINTS = [["x", "y"], [2, 0], [2, 1], [6, 2], [8, 3], [10, 3]]


def test_a_slope_a_spilled_table_and_a_real_error(excel):
    excel.put("A1", POINTS)
    assert excel.enter("D1", "=LSQ_SLOPE(A1:B6)") == 0.34375
    table = excel.enter("D3", "=LSQ_TABLE(A1:B6)")
    assert (table[0], table[-1]) == (["x", "y", "xy", "x²", "residual²"], [28, 9, 68, 208, 0.75])
    assert excel.enter("E1", "=LSQ_SLOPE(A2:B3)") == CellError("#DIV/0!")
    assert excel.enter("F1", '=IFERROR(LSQ_SLOPE(A2:B3),"caught")') == "caught"


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_example(excel, function):
    excel.put("A1", SHEET)
    expected = function(*example_values(function.example))
    assert excel.enter("P1", example_formula(function.name, function.example)) == expected


@pytest.mark.parametrize(
    "code", ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"]
)
def test_errors_survive_both_ways(excel, code):
    excel.put("A1", [[1, 3, 5], [2, 5, CellError(code)], [None, None, 7]])
    assert excel.enter("E1", "=LSQ_SLOPE(C1:C3)") == CellError(code)
    assert excel.enter("F1", "=LSQ_PREDICT(C1:C2,A1:B2)") == column(11, CellError(code))
    assert excel.enter("G1", "=LSQ_PREDICT(C2,A1:B2)") == CellError(code)


def test_text_and_numbers_that_look_like_errors_are_left_alone(excel):
    excel.put("A1", [["#N/A", "y"], [1, 2042], [2, 2042], [3, 2042], [4, -2146826246]])
    assert_matches(
        excel.enter("D1", "=LSQ_COEF(A1:B4)"),
        [["Term", *"******"], ["Intercept", 2042, 0, *"****"], ["#N/A", 0, 0, *"****"]],
    )
    assert excel.enter("D9", "=LSQ_SLOPE(A4:B5)") == -2146826246 - 2042


def test_computed_arrays_constants_and_omitted_arguments(excel):
    excel.put("A1", [[1, 2], [2, 4], [3, 8], [None, True]])
    assert excel.enter("D1", "=LSQ_SLOPE(B1:B3*10,{1,2,3})") == 30
    assert_matches(excel.enter("D2", '=LSQ_FIT(A1:B4,,"exp")'), [[1, 0.6931471805599453]])


def test_curves_with_no_starts(excel):
    excel.put("A1", [[1, 2], [3, 4], [9, 6], [21, 7]])
    [found] = excel.enter("D1", '=LSQ_FIT_CURVE("a*x/(b+x)",,A1:B4)')
    assert found == pytest.approx([8, 3])
    [found] = excel.enter("D2", '=LSQ_INVERSE(5,A1:B4,"michaelis-menten")')
    assert found == pytest.approx([5, 5, 5])


def test_formats_change_nothing(excel):
    excel.put("A1", [[45000.5, 0.123456789], [45001.5, 1.123456781]])
    excel.range("A1:A2").vba_set("NumberFormat", "m/d/yyyy")
    excel.range("B1:B2").vba_set("NumberFormat", "$#,##0.00")
    assert excel.enter("D1", "=LSQ_SLOPE(A1:B2)") == 1.123456781 - 0.123456789


def test_whole_columns_are_trimmed_to_the_same_length(excel):
    other = excel.book.vba_get("Worksheets").vba_get("Add", [], {"After": excel.sheet.sheet})
    other.vba_get("Range", ["A1:A2"]).vba_set("Formula", "=ROW()*2")
    excel.put("A1", column(3, 7, 99))
    assert excel.enter("C1", f"=LSQ_SLOPE(A:A,{other.name}!A:A)") == 2
    assert [len(packed[2]) // 8 for packed in excel.windows.calls[-1][1][:2]] == [3, 3]


def test_whole_columns_do_not_grow_with_the_formulas_own_spill(excel):
    excel.put("A1", POINTS)
    assert [len(excel.enter("D2", "=LSQ_RESIDUALS(A:B)")) for _ in range(3)] == [6, 6, 6]
    excel.put("C20", [[1, 2, 3], [3, 5, 7]])
    assert excel.enter("Z30", "=LSQ_SLOPE(21:21,20:20)") == 2
    assert excel.windows.calls[-1][1][0][1] == 5


def test_a_start_that_windows_denies_names_the_defender_rule(excel):
    denied = "Could not create Python process.\nError message: Access is denied.\n\nCommand: x"
    excel.windows.activate = lambda *_: denied
    assert excel.enter("A1", "=LSQ_SLOPE({1,3,5})") == CellError("#VALUE!")
    assert "Block all Office applications from creating child processes" in excel.messages[0]


def test_the_wizard_waits_only_for_small_ranges(excel):
    excel.put("A1", POINTS)
    excel.wizard_is_open = True
    assert excel.enter("D1", "=LSQ_SLOPE(A1:B6)") == 0.34375
    assert excel.enter("D2", "=LSQ_SLOPE(A1:B90000)") == CellError("#N/A")
    assert len(excel.windows.calls) == 1


def test_a_range_past_the_limit_is_refused_before_it_is_read(excel):
    assert excel.enter("A1", "=LSQ_SLOPE(B1:AZ1000000)") == CellError("#NUM!")
    assert excel.windows.calls == []


def test_python_starts_from_its_own_folder_and_the_users_is_restored(excel):
    folders = []
    excel.windows.activate = lambda *_: folders.append(excel.windows.folder)
    assert excel.enter("A1", "=LSQ_SLOPE({1,2,3})") == excel.enter("A2", "=LSQ_SLOPE({2,3,4})") == 1
    assert (folders, excel.windows.folder) == ([r"C:\R&D 日本\Scripts"], r"C:\Documents")


def test_nothing_starts_if_pythons_folder_is_gone(excel):
    excel.windows.enter_folder = lambda folder: False
    excel.windows.activate = lambda *_: pytest.fail(
        "that would run the current folder's python.exe"
    )
    assert excel.enter("A1", "=LSQ_SLOPE({1,2,3})") == CellError("#VALUE!")
    assert "is missing" in excel.messages[0]


def test_the_udfs_take_plain_values_and_com_errors():
    assert udfs.LSQ_SLOPE(((1, 3), (2, 5))) == udfs.LSQ_SLOPE(data=[3, 5], x=[1, 2]) == 2
    assert udfs.LSQ_SLOPE(((1.0, 3.0), (2.0, -2146826243))) == CellError("#SPILL!")


def test_the_1904_date_system_gives_the_same_days(excel):
    month_ends = [["2024-01-31", 5], [45351, 7], [45382, 8]]
    excel.put("A1", month_ends)
    assert_matches(
        excel.enter("D1", '=LSQ_FORECAST(1,A1:B3,"linear")'), [[45412, 29 / 3, "*", "*"]]
    )
    excel.is_1904 = True
    excel.put("A2", [[day - 1462] for day, _ in month_ends[1:]])
    assert_matches(
        excel.enter("D2", '=LSQ_FORECAST(1,A1:B3,"linear")'), [[45412 - 1462, 29 / 3, "*", "*"]]
    )


def test_a_start_that_fails_quickly_is_tried_once_more(excel):
    answers = ["Could not activate Python COM server", None]
    excel.windows.activate = lambda *_: answers.pop(0)
    assert (excel.enter("A1", "=LSQ_SLOPE({1,3,5})"), excel.messages, answers) == (2, [], [])


def test_every_kind_of_text_crosses_whole_and_in_its_place(excel):
    names = ["Öst 日本", "a\x1fb", "long " * 30 + "name", "West"]
    rows = [[name, x, (k + 2) * x] for x in (1, 2) for k, name in enumerate(names)]
    excel.put("A1", [*rows, [None, 3, 99], ["West", True, 5]])
    result = excel.enter("E1", "=LSQ_BY(A1:A10,B1:C10)")
    found = [(row[0], row[2], row[-1]) for row in result[1:]]
    assert found == list(zip(names, (2, 3, 4, 5), (2, 2, 2, 3), strict=True))
