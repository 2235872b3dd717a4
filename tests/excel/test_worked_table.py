"""The Worked Table button, pressed in the built add-in's VBA."""

import pytest

from tests.support.exact import exact_fit
from tests.support.grids import assert_matches, column
from tests.support.simulated_excel import to_cells
from xl_lsq import evaluate
from xl_lsq.core.models.linear import LINEAR

HEADER, POINTS = ["Hours", "Score"], [[2, 0], [2, 1], [6, 2], [8, 3], [10, 3]]
HEADINGS, SUMS = ["x", "y", "xy", "x²", "residual²"], [28, 9, 68, 208, 0.75]


def press(excel, selection):
    assert excel.press("WorkedTable", selection) == []


def figures(excel):
    """Slope, intercept, SSE and R², found by their labels."""
    rows = excel.values("A1:Z20")
    labels = ("Slope", "Intercept", "SSE", "R²")
    return [row[row.index(label) + 1] for label in labels for row in rows if label in row]


def plotted(excel):
    """x and y of each series."""
    series = excel.charts[0]["Chart"].series.items
    return [
        to_cells(one[part].vba_get("Value2")) for one in series for part in ("XValues", "Values")
    ]


def assert_five_points(excel):
    assert figures(excel) == pytest.approx([0.34375, -0.125, 0.75, 1 - 0.75 / 6.8])


def test_one_cell_gives_a_live_table_its_working_and_a_chart(excel):
    excel.put("A1", [HEADER, *POINTS])
    press(excel, "B3")
    assert_matches(excel.values("D1:H2"), [HEADINGS, [2, 0, 0, 4, 0.31640625]])
    assert_matches(excel.values("D7:H7"), [SUMS])
    assert_five_points(excel)
    assert excel.values("J2") == "ŷ = -0.125 + 0.34375x"
    assert excel.values("M3:M4") == column(
        "b = [nΣxy − (Σx)(Σy)] / [nΣx² − (Σx)²]", "b = [5(68) − (28)(9)] / [5(208) − (28)²]"
    )
    [frame] = excel.charts
    x, y = zip(*POINTS, strict=True)
    assert plotted(excel)[:3] == [column(*x), column(*y), column(2, 10)]
    assert_matches(plotted(excel)[3], column(0.5625, 3.3125))
    assert frame["Chart"]["Axes", 1]["AxisTitle"]["Text"] == "Hours"

    excel.put("B6", [[7]])
    excel.range("A2").vba_get("ClearContents")
    exact = exact_fit([[2, 6, 8, 10]], [1, 2, 3, 7])
    assert figures(excel)[:3] == pytest.approx([*exact.coefficients[::-1], exact.sse])


def test_gaps_and_numbers_stored_as_text_keep_their_rows(excel):
    rows = [[2, False], ["2", True], [7, "n/a"], [None, 1], [6, " 2.0 "], ["$8", 3], [10, 3]]
    excel.put("B3", [HEADER, *rows])
    press(excel, "B3:C10")
    assert excel.values("E4:E10") == column(2, 2, "", "", 6, 8, 10)
    assert_five_points(excel)
    assert plotted(excel)[:2] == [column(2, 2, 2, 2, 6, 8, 10), column(0, 1, 0, 0, 2, 3, 3)]


def test_an_excel_table_with_a_totals_row(excel):
    excel.put("A1", [HEADER, *POINTS])
    table = excel.sheet.sheet.vba_get("ListObjects").vba_get(
        "Add", [1, excel.range("A1:B6")], {"XlListObjectHasHeaders": 1}
    )
    table.vba_set("ShowTotals", True)
    excel.put("A7", [[28, 99]])
    press(excel, "A2")
    assert_five_points(excel)


def test_two_separate_columns_read_x_first(excel):
    excel.put("A1", [[y, "note", x] for x, y in [HEADER, *POINTS]])
    press(excel, "C1:C6,A1:A6")
    assert excel.values("E1:I1") == [HEADINGS]
    assert_five_points(excel)


@pytest.mark.parametrize(
    ("rows", "selection"),
    [
        (POINTS, "A1"),
        ([HEADER, *POINTS], "A:B"),
        ([["Study time"], HEADER, ["h", "points"], *POINTS, ["Total", 9]], "A4"),
        (
            [
                ["Name", *HEADER],
                *(["Ann", *point] for point in POINTS[:1]),
                *([f"P{i}", *p] for i, p in enumerate(POINTS[1:])),
            ],
            "A1",
        ),
        ([list(row) for row in zip(HEADER, *POINTS, strict=True)], "B1"),
    ],
    ids=["no header in row 1", "whole columns", "title, units and total", "labels", "across"],
)
def test_shapes_of_selection(excel, rows, selection):
    excel.put("A1", rows)
    press(excel, selection)
    assert_five_points(excel)


def test_a_lone_column_counts_its_rows(excel):
    excel.put("A1", column("Sales", 3, None, 7, 9))
    press(excel, "A1:A5")
    assert figures(excel) == [2, 1, 0, 1]


@pytest.mark.parametrize("taken", ["C1", "H8", "P30"])
@pytest.mark.parametrize("content", ["keep", '=""'])
def test_it_moves_past_whatever_is_in_the_way(excel, taken, content):
    excel.put("A1", [HEADER, *POINTS])
    excel.put(taken, [[content]])
    press(excel, "A1:B6")
    assert excel.sheet.formula(taken) == content
    first = excel.range(taken).vba_get("Column") + 2
    assert excel.sheet.rows()[0][first - 1 : first + 4] == HEADINGS


@pytest.mark.parametrize("obstacle", ["merged", "hidden", "shape"])
def test_it_moves_past_empty_cells_that_are_in_use(excel, obstacle):
    excel.put("A1", [HEADER, *POINTS])
    if obstacle == "merged":
        excel.range("E3:F3").vba_get("Merge")
    elif obstacle == "hidden":
        excel.range("F:F").vba_set("Hidden", True)
    else:
        excel.sheet.add_shape(left=excel.range("F1").vba_get("Left") + 2, top=20, width=10)
    press(excel, "A1")
    assert excel.values("H1:L1") == [HEADINGS]


def test_a_second_press_leaves_the_first_table_alone(excel):
    excel.put("A1", [HEADER, *POINTS])
    press(excel, "A1")
    first = excel.values("A1:P40")
    press(excel, "A1")
    assert excel.values("A1:P40") == first
    assert excel.values("R1:V1") == [HEADINGS]


def test_a_header_that_looks_like_a_formula_stays_text(excel):
    excel.put("A1", [["+1", "@y"], *POINTS])
    excel.range("A1").vba_set("Value2", "'=cmd|x!A1")
    press(excel, "A1")
    assert not excel.range("J1").vba_get("HasFormula")
    assert not excel.charts[0]["Chart"]["Axes", 1]["AxisTitle"]["Text"].startswith("=")


def state(excel):
    cell, application = excel.range("E2"), excel.app.application
    settings = [
        application.vba_get(name) for name in ("Calculation", "ScreenUpdating", "EnableEvents")
    ]
    looks = [cell.vba_get("NumberFormat"), cell.vba_get("ColumnWidth")]
    return excel.values("A1:Z45"), settings, looks, len(excel.charts)


def test_undo_puts_back_cells_formats_and_widths(excel):
    excel.put("A1", [HEADER, *POINTS])
    excel.range("D1:F9").vba_set("NumberFormat", "@")
    before = state(excel)
    press(excel, "A1")
    assert_five_points(excel)
    name, undo = excel.calls[-1]
    assert (name, undo["Procedure"]) == ("OnUndo", "'xl_lsq.xlam'!LsqUndo")
    excel.app.run("LsqUndo")
    assert state(excel) == before


def test_a_failure_while_painting_leaves_nothing_behind(excel, monkeypatch):
    from pyopenvba.interpreter._values import error

    def fail(*_):
        raise error(1004, "Out of memory")

    monkeypatch.setattr("tests.support.stand_ins.Chart.SeriesCollection", fail)
    excel.put("A1", [HEADER, *POINTS])
    before = state(excel)
    [message] = excel.press("WorkedTable", "A1")
    assert message.startswith("Nothing was written")
    assert state(excel) == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda excel: excel.sheet.sheet.vba_get("Protect"), "protected"),
        (lambda excel: excel.range("A2:A3").vba_get("Merge"), "merged cells"),
        (lambda excel: excel.put("B4", [["tbc"]]), '"tbc" in row 4'),
        (lambda excel: excel.put("B4", [["=1/0"]]), "#DIV/0! error in row 4"),
        (lambda excel: excel.put("C1", column("Age", 1, 2, 3, 4, 5)), 'C "Age". Select x'),
        (lambda excel: excel.range("A1:B6").vba_get("ClearContents"), "no numbers"),
    ],
)
def test_a_refusal_is_one_message_and_changes_nothing(excel, change, words):
    excel.put("A1", [HEADER, *POINTS])
    change(excel)
    before = state(excel)
    [message] = excel.press("WorkedTable", "A1")
    assert words in message
    assert state(excel) == before


def test_a_press_sends_the_selection_once_and_fits_once(excel, monkeypatch):
    fits, fit = [], type(LINEAR).fit
    monkeypatch.setattr(type(LINEAR), "fit", lambda *values: fits.append(1) or fit(*values))
    excel.put("A1", [HEADER, *POINTS])
    press(excel, "A1")
    assert ([name for name, _ in excel.windows.calls], len(fits)) == (["press"], 1)


def test_what_lies_clear_of_the_tables_rows_is_not_in_the_way(excel):
    excel.put("A1", [HEADER, *POINTS])
    excel.put("E60", [["notes"]])
    excel.range("A50:F50").vba_get("Merge")
    press(excel, "A1")
    assert excel.values("D1:H1") == [HEADINGS]


@pytest.mark.parametrize("moment", ["Python is working", "painting"])
def test_esc_leaves_the_sheet_and_the_settings_as_they_were(excel, monkeypatch, moment):
    excel.put("A1", [HEADER, *POINTS])
    excel.enter("A44", "=LSQ_SLOPE(A1:B6)")
    before, starts = state(excel), []
    excel.windows.activate = lambda *values: starts.append(values)
    if moment == "painting":
        monkeypatch.setattr("tests.support.stand_ins.Chart.SeriesCollection", excel.escape)
    else:
        monkeypatch.setattr(excel.windows, "call_udf", excel.escape)
    [message] = excel.press("WorkedTable", "A1")
    monkeypatch.undo()
    assert (message.endswith("You pressed Esc."), state(excel), starts) == (True, before, [])


def test_a_selection_that_is_no_range(excel, monkeypatch):
    application = type(excel.app.application)
    monkeypatch.setattr(application._vba_members["selection"], "getter", lambda _: excel.book)
    assert excel.press("WorkedTable") == ["Select cells first: a chart or a shape is selected."]


@pytest.mark.parametrize("is_table", [False, True])
def test_filtered_rows_are_left_out_and_the_table_gets_a_sheet_of_its_own(excel, is_table):
    rows = [*POINTS[:2], [99, 5], [6, "2.0"], [98, "tbc"], *POINTS[3:], [7, None]]
    excel.put("A1", [HEADER, *rows])
    excel.sheet.sheet.vba_set("Name", "Bob's <data>")
    if is_table:
        excel.sheet.sheet.vba_get("ListObjects").vba_get(
            "Add", [1, excel.range("A1:B9")], {"XlListObjectHasHeaders": 1}
        )
        for row in ("4:4", "6:6"):
            excel.range(row).vba_set("Hidden", True)
    else:
        excel.range("A1:B9").vba_get("AutoFilter", [1, "<50"])
    before = excel.values("A1:Z50")
    press(excel, "A2")
    assert excel.values("A1:Z50") == before

    def written():
        return excel.app.sheet("Worked table").rows()

    assert [row[3:5] for row in written()[1:6]] == POINTS
    assert written()[2][9:11] == ["Slope", 0.34375]
    assert "Left out 2 rows that a filter hides." in written()[10]
    excel.put("B8", [[7]])
    assert excel.book.sheet_named("Worked table").vba_get("Range", ["E6"]).vba_get("Value2") == 7

    excel.sheet.sheet.vba_get("Activate")
    assert excel.press("Report", "A2") == []
    assert "on 5 rows of" in str(excel.app.sheet("Regression").rows())
    assert "marker: row 9." in str(excel.app.sheet("Regression").rows())


@pytest.mark.parametrize(
    ("stamps", "serials"),
    [
        ([202311, "202312", 202401], [1, 2, 3]),
        ([20240130, 20240131, 20240201], [45321, 45322, 45323]),
    ],
)
def test_stamps_become_months_or_dates(excel, stamps, serials):
    excel.put("A1", [HEADER, *map(list, zip(stamps, [1, 2, 4], strict=True))])
    press(excel, "A1")
    assert excel.values("D2:D4") == plotted(excel)[0] == column(*serials)
    assert figures(excel)[0] == pytest.approx(exact_fit([serials], [1, 2, 4]).coefficients[1])


@pytest.mark.parametrize("form", ["periods", "quadratic", "exp", "power"])
def test_the_other_forms_are_live(excel, form):
    rows = [[2019, 3], [2020, 4], [2021, 7], [2022, 9], [2023, 16]]
    excel.put("A1", [HEADER, *rows])
    excel.choose("Form", form)
    press(excel, "B3")
    rows[2][1] = 5
    excel.put("B4", [[5]])
    expected = evaluate("LSQ_TABLE", rows, form)
    assert_matches([row[: len(expected[0])] for row in excel.values("D1:K7")], expected, 1e-9)
    assert plotted(excel)[1] == column(3, 4, 5, 9, 16)
