"""Explain, relinking and the wizard's help."""

import openpyxl
import pytest
import xlsxwriter
from pyopenvba.apps.excel import Range, Workbook
from pyopenvba.interpreter._values import VBAArray, error

from xl_lsq import CellError
from xl_lsq.functions import FUNCTIONS
from xl_lsq.templates import TEMPLATES, template_path

DATA = [["Ads", "Sales"], [1, 3], [2, None], [3, 7], [4, 0], [5, 12]]


@pytest.mark.parametrize(
    ("formula", "cell", "words"),
    [
        ("=LSQ_SLOPE(A1:B6)", "D1", "row 3 of the data"),
        ('=1+IFERROR(lsq_sse(B:B,A:A,"e"&"xp"),0)', "D1", '#NUM!: The exp model needs "Sales"'),
        ("=LSQ_FIT_EXP(A1:B6)", "D1", "0 in row 5"),
        ("=LSQ_COEF(A1:B6,,,,95)", "D1", "#NUM!: level must be a fraction"),
        ("=LSQ_FIT_POLY(MAX(1,3),A1:B6)", "E1", "as many rows as coefficients"),
        ('=SUM(A1:A3)&"LSQ_SLOPE(A1)"', "D1", "Select a cell whose formula calls an LSQ_"),
        ("=LET(d,A1:B6,LSQ_SLOPE(d))", "D1", "row 3 of the data"),
        ('=LET(d,A1:B6,m,"exp",LSQ_SSE(d,m))', "D1", '#NUM!: The exp model needs "Sales"'),
        (f"=LSQ_SLOPE(IF({'+'.join(['$A$2'] * 60)}>0,A1:B6))", "D1", "row 3 of the data"),
        ('=LSQ_SLOPE(A1:B6)+LSQ_SSE(A1:B6,"exp")+LSQ_RSQ(A1:B6)', "D1", "The exp model needs"),
    ],
)
def test_explain(excel, formula, cell, words):
    excel.put("A1", DATA)
    excel.enter("D1", formula)
    [message] = excel.press("Explain", cell)
    assert words in message


def open_addin(excel):
    excel.app.interpreter.run("ThisWorkbook.Workbook_Open", [])


def calls(excel, name):
    return [arguments for called, arguments in excel.calls if called == name]


def test_the_wizard_gets_help_for_every_function_and_argument(excel):
    open_addin(excel)
    described = {call["Macro"]: call for call in calls(excel, "MacroOptions")}
    assert list(described) == list(FUNCTIONS)
    for name, function in FUNCTIONS.items():
        assert described[name]["Description"] == function.help
        texts = described[name]["ArgumentDescriptions"]
        assert isinstance(texts, VBAArray)
        assert list(texts.elements()) == [argument.help for argument in function.arguments]


def test_only_links_to_another_copy_of_the_addin_are_changed(excel):
    here = excel.addin.vba_get("FullName")
    excel.links = [r"C:\Users\other\XL_LSQ.xlam", r"C:\prices.xlsx", r"C:\not_xl_lsq.xlam", here]
    excel.app.run("Relink", excel.book)
    assert [(call["Name"], call["NewName"]) for call in calls(excel, "ChangeLink")] == [
        (excel.links[0], here)
    ]


def test_bare_names_are_entered_again(excel):
    excel.put("A1", [[1, 3, "=_xludf.LSQ_FIT(A1:B2)"], [2, 5, "=NOPE(1)"]])
    assert excel.values("C1") == CellError("#NAME?")
    excel.app.run("Relink", excel.book)
    assert excel.values("C1:D1") == [[1, 2]]


def test_one_formula_that_cannot_be_entered_again_does_not_stop_the_rest(excel, monkeypatch):
    excel.put("A1", [[1, 3], [2, 5]])
    excel.put("D1", [["=_xludf.LSQ_SLOPE(A1:B2)", '=IFERROR(_xludf.LSQ_SLOPE(A1:B2),"n/a")']])
    excel.range("F5:G5").vba_set("FormulaArray", "=_xludf.LSQ_FIT(A1:B2)")
    assert excel.values("F5") == CellError("#NAME?")

    def refuse(*_):
        raise error(1004, "refused")

    monkeypatch.setattr(Range._vba_members["formulaarray"], "setter", refuse)
    monkeypatch.setattr(Range._vba_members["replace"], "getter", refuse)
    excel.put("H9", [["=_xludf.LSQ_SLOPE(A1:B2)"]])
    assert excel.app.run("Relink", excel.book) is False
    assert (excel.values("D1:E1"), excel.values("H9")) == ([[2, 2]], 2)


def test_an_array_too_long_for_formula_array_is_entered_by_replace(excel, monkeypatch, tmp_path):
    """As release 0.1.0's stock-beta template holds one."""
    formula = "=_xludf.LSQ_FIT(A1:B2" + "+0*A1" * 60 + ")"
    with xlsxwriter.Workbook(tmp_path / "long.xlsx") as book:
        book.add_worksheet().write_array_formula("D1:E1", formula, None, "#NAME?")
    replaced = []
    monkeypatch.setattr(
        Range._vba_members["replace"],
        "getter",
        lambda cells, *values: replaced.append((cells.vba_get("Address"), *values[:2])),
    )
    assert excel.app.run("Relink", excel.app.open_workbook(tmp_path / "long.xlsx")) is True
    assert replaced == [("$D$1:$E$1", "_xludf.LSQ_", "LSQ_")]


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_templates_arrays_are_short_enough_to_enter_again(excel, name):
    sheet = excel.app.open_workbook(template_path(name)).sheets_[0]
    for address in openpyxl.load_workbook(template_path(name)).active.array_formulae:
        assert len(sheet.vba_get("Range", [address]).vba_get("FormulaR1C1")) <= 255


@pytest.mark.parametrize("trouble", ["Protected View", "a failed call"])
def test_relinking_is_tried_again_when_the_workbook_is_active(excel, monkeypatch, trouble):
    def event(name):
        excel.app.interpreter.run(f"ThisWorkbook.host_Workbook{name}", [excel.book])
        return len(calls(excel, "ChangeLink"))

    def fail(*_):
        raise error(1004, "Application-defined or object-defined error")

    excel.links, excel.protected_views = [r"C:\other\xl_lsq.xlam"], trouble == "Protected View"
    with monkeypatch.context() as patch:
        patch.setattr(Workbook._vba_members["linksources"], "getter", fail)
        assert event("Open") == 0
    assert (event("Activate"), event("Activate"), excel.messages) == (1, 1, [])


def test_a_template_opens_from_the_ribbon(excel):
    excel.open_template("cost-behaviour")
    assert (excel.messages, excel.app.sheet(1).name) == ([], "Cost behaviour")
    excel.open_template("absent")
    assert "There is no template" in excel.messages[0]
