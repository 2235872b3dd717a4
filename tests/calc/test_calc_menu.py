"""The Least Squares menu, in real Calc."""

import pytest

from tests.support.calc import PYTHON
from tests.support.exact import exact_fit
from tests.support.grids import assert_matches, column
from xl_lsq import CellError, evaluate

HEADER, POINTS = ["=Hours, <b>&", "Score"], [[2, 0], [2, 1], [6, 2], [8, 3], [10, 3]]
FIGURES = [0.34375, -0.125, 0.75, 1 - 0.75 / 6.8]


@pytest.fixture
def calc(calc):
    calc.put("A1", [["", "Score"], *POINTS])
    calc.run(f"sheet['A1'].String = {HEADER[0]!r}")
    return calc


def figures(calc):
    rows = calc.values()
    assert not any(isinstance(cell, CellError) for row in rows for cell in row)
    labels = ("Slope", "Intercept", "SSE", "R²")
    return [row[row.index(label) + 1] for label in labels for row in rows if label in row]


def state(calc):
    looks = "[(c.Width, c[0, 0].CellBackColor, c[2, 0].NumberFormat) for c in sheet.Columns[:30]]"
    return calc.values(), calc.charts(), calc.run(f"result = document.Sheets.ElementNames, {looks}")


@pytest.mark.parametrize("form", ["basic", "full", "centred"])
def test_the_table_is_live(calc, form):
    calc.select("B3")
    calc.dispatch(f"service:org.xllsq.Menu?WorkedTable:Form={form}")
    assert figures(calc) == pytest.approx(FIGURES)
    assert calc.charts()[0][0] == [[2, 2, 6, 8, 10], [0, 1, 2, 3, 3]]
    calc.put("B6", [[7]])
    exact = exact_fit([[2, 2, 6, 8, 10]], [0, 1, 2, 3, 7])
    assert figures(calc)[:3] == pytest.approx([*exact.coefficients[::-1], exact.sse])


@pytest.mark.parametrize("form", ["periods", "quadratic", "exp", "power"])
def test_the_other_forms_are_live(calc, form):
    rows = [[2019, 3], [2020, 4], [2021, 7], [2022, 9], [2023, 16]]
    calc.put("A2", rows)
    calc.select("B3")
    calc.dispatch(f"service:org.xllsq.Menu?WorkedTable:Form={form}")
    rows[2][1] = 5
    calc.put("B4", [[5]])
    expected = evaluate("LSQ_TABLE", rows, form)
    assert_matches(
        [list(row[3 : 3 + len(expected[0])]) for row in calc.values()[:7]], expected, 1e-9
    )
    assert len(calc.charts()) == 1


@pytest.mark.parametrize(
    ("rows", "selection"),
    [
        ([["Scores", None], HEADER[::-1], *POINTS, ["Total", 9]], ["H:I"]),
        ([[x, "note", y] for x, y in POINTS], ["H1:H5", "J1:J5"]),
        ([["2", "$0"], *POINTS[1:], [5, "n/a"], [None, 4]], ["H1:I7"]),
        ([*map(list, zip(["x", "y"], *POINTS, strict=True))], ["H1"]),
    ],
)
def test_shapes(calc, rows, selection):
    calc.put("H1", [[c.lstrip("=") if isinstance(c, str) else c for c in row] for row in rows])
    selection = [address.replace("H:I", "H1:I1048576") for address in selection]
    assert calc.press("WorkedTable", *selection) == ""
    assert figures(calc) == pytest.approx(FIGURES)


def test_timestamps_keep_their_digits_and_their_format(calc):
    seconds = [45719 + i / 86400 for i in (2, 2, 6, 8, 10)]
    calc.put("A2", column(*seconds))
    calc.run(
        "sheet['A2:A6'].NumberFormat = "
        "document.NumberFormats.getStandardFormat(6, document.CharLocale)"
    )
    assert calc.press("WorkedTable", "A2") == ""
    assert figures(calc)[2] == pytest.approx(exact_fit([seconds], [0, 1, 2, 3, 3]).sse, 1e-9)


@pytest.mark.parametrize(
    "obstacle",
    [
        "sheet['F30'].String = 'mine'",
        "sheet['F30:F31'].merge(True)",
        "sheet.Columns[5].IsVisible = False",
        "box = document.createInstance('com.sun.star.drawing.RectangleShape'); "
        "sheet.DrawPage.add(box); box.Position, box.Size = sheet['F9'].Position, sheet['F9'].Size",
    ],
)
def test_it_moves_past_whatever_is_in_the_way(calc, obstacle):
    calc.run(obstacle)
    assert calc.press("WorkedTable", "A2") == ""
    assert calc.values("C1:I1") == [["", "", "", "", "", "x", "y"]]


@pytest.mark.parametrize("command", ["WorkedTable", "Report"])
def test_one_undo_takes_it_all_back(calc, command):
    calc.put("B3", [["1"]])
    before = state(calc)
    assert calc.press(command, "A2") == ""
    after = calc.values()
    calc.dispatch(".uno:Undo")
    assert state(calc) == before
    calc.dispatch(".uno:Redo")
    assert calc.values() == after


@pytest.mark.parametrize("earlier_steps", [0, 150])
@pytest.mark.parametrize("step", ["pass", "sheet['D1'].String = 'half'"])
def test_a_failed_step_is_taken_back_and_nothing_else_is(calc, step, earlier_steps):
    found = calc.user.run(PYTHON, "-c", "import xl_lsq.calc as c; print(*c.__path__)")
    calc.run(f"for i in range({earlier_steps}): sheet['A9'].Value = i")
    before = state(calc)
    message = calc.run(
        f"import sys; sys.path.append({found.stdout.strip()!r})\n"
        "from extension.commands import Refused, _one_undo_step\n"
        f"try:\n with _one_undo_step(document): {step}; 1 / 0\n"
        "except Refused as refusal: result = str(refusal)"
    )
    assert message.startswith("Nothing was written")
    assert state(calc) == before


def test_the_report(calc):
    assert calc.press("Report", "A2") == ""
    rows = {row[0]: row[1:] for row in calc.values()}
    assert_matches([rows["Intercept"][:1], rows[HEADER[0]][:1]], column(-0.125, 0.34375))
    assert len(calc.charts()) == 3
    assert calc.charts()[0][0][1] == [0, 1, 2, 3, 3]


@pytest.mark.parametrize("command", ["WorkedTable", "Report:Model=linear:Errors=hac"])
def test_dates_get_a_trend_in_words_and_a_date_axis(calc, command):
    calc.put("A2", [[f"=DATE(2023;{month};1)", 1000 + 30 * month] for month in range(1, 25)])
    calc.run(
        "sheet['A2:A25'].NumberFormat = "
        "document.NumberFormats.getStandardFormat(2, document.CharLocale)"
    )
    assert calc.press(command, "A2") == ""
    assert "Trend: 1,030 in Jan 2023, rising 30.0 a month" in [c for r in calc.values() for c in r]
    assert calc.run(
        "system = sheet.Charts[0].EmbeddedObject.FirstDiagram.CoordinateSystems[0]\n"
        "scale = system.getAxisByDimension(0, 0).ScaleData\n"
        "step = scale.TimeIncrement.MajorTimeInterval\n"
        "count, base = len(scale.Categories.Values.Data), scale.TimeIncrement.TimeResolution\n"
        "result = scale.AxisType, step.Number, step.TimeUnit, count, base"
    ) == [4, 3, 1, 24, 0]  # a date axis, with a label every 3 months and a place for each day


def test_the_legend_outlives_the_source_sheet(calc):
    assert calc.press("Report", "A2") == ""
    assert calc.run(
        "document.Sheets.removeByName('Sheet1')\n"
        "diagram = sheet.Charts[0].EmbeddedObject.FirstDiagram\n"
        "series = diagram.CoordinateSystems[0].ChartTypes[0].DataSeries\n"
        "result = [s.DataSequences[1].Label.Data[0] for s in series if s.ShowLegendEntry]"
    ) == ["Score", "Fit", "95% prediction interval"]


def test_the_report_prints_on_one_page_and_other_sheets_print_as_before(calc):
    assert calc.press("Report", "A2") == ""
    assert calc.run(
        "styles = [document.StyleFamilies['PageStyles'][s.PageStyle] for s in document.Sheets]\n"
        "[area] = sheet.PrintAreas\n"
        "result = area.EndColumn, [(style.ScaleToPagesX, style.ScaleToPagesY) for style in styles]"
    ) == [7, [[0, 0], [1, 1]]]


def test_a_filtered_sheet(calc):
    calc.put("A2", [*POINTS[:2], [99, 1], [98, "tbc"], *POINTS[2:]])
    calc.run('sheet.Name = "Bob\'s, data"')
    calc.filter("A1:B8", 50)
    assert calc.press("WorkedTable", "A1:B3", "A6:B8") == ""
    assert figures(calc) == pytest.approx(FIGURES)
    assert calc.run("result = sheet.Name, sheet['A4'].Formula[:30]") == [
        "Worked table",
        "=IF(ISBLANK($'Bob''s, data'.A6",
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("sheet.protect('')", "protected"),
        ("sheet['A2:A3'].merge(True)", "merged cells"),
        ("sheet['B4'].String = 'tbc'", '"tbc" in row 4'),
        ("sheet['B4'].Formula = '=1/0'", "#DIV/0! error in row 4"),
    ],
)
def test_a_refusal_changes_nothing(calc, change, words):
    calc.run(change)
    before = state(calc)
    assert words in calc.press("WorkedTable", "A1")
    assert state(calc) == before
