"""Explain, Share Copy, relinking and the wizard's help."""

import zipfile

import openpyxl
import pytest
from pyopenvba.interpreter._values import VBAArray

from xl_lsq.core.errors import Refusal
from xl_lsq.excel import sharing
from xl_lsq.functions import FUNCTIONS
from xl_lsq.package import read_parts, zipped

DATA = [["Ads", "Sales"], [1, 3], [2, None], [3, 7], [4, 0], [5, 12]]


@pytest.mark.parametrize(
    ("formula", "cell", "words"),
    [
        ("=LSQ_SLOPE(A1:B6)", "D1", "row 3 of the data"),
        ('=1+IFERROR(lsq_sse(B:B,A:A,"e"&"xp"),0)', "D1", '#NUM!: The exp model needs "Sales"'),
        ("=LSQ_FIT_EXP(A1:B6)", "D1", "0 in row 5"),
        ("=LSQ_COEF(A1:B6,,,,95)", "D1", "#NUM!: level must be a fraction"),
        ("=LSQ_FIT_POLY(MAX(1,3),A1:B6)", "E1", "as many rows as coefficients"),
        ('=SUM(A1:A3)&"LSQ_SLOPE(A1)"', "D1", "Select a cell that holds an LSQ_ formula."),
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
    excel.app.run("Relink", excel.book)
    assert excel.values("C1:D1") == [[1, 2]]


@pytest.fixture
def saved(excel, tmp_path):
    excel.put("A1", DATA)
    excel.range("A1").vba_set("Value2", "'=1+1")
    excel.app.save(tmp_path / "Budget.xlsx", workbook=excel.book)
    excel.save_as = str(tmp_path / "Budget (shared).xlsx")
    return excel


def test_share_copy_holds_values_and_the_original_keeps_its_formulas(saved):
    table = saved.enter("D1", "=LSQ_COEF(A1:B6)")
    saved.put("D6", [["=ROWS(D1#)", "=E3*2", "=LSQ_SLOPE(A2:B2)"]])
    saved.links = [r"C:\Users\author\xl_lsq.xlam"]
    [message] = saved.press("ShareCopy", "A1")
    assert message.startswith("Saved a copy")
    copy = openpyxl.load_workbook(saved.save_as).active
    assert [[cell.value for cell in row] for row in copy["D1:J3"]] == table
    assert copy["D3"].data_type == "s"
    assert [cell.value for cell in copy["D6:F6"][0]] == [3, "=E3*2", "#DIV/0!"]
    assert [call["Name"] for call in calls(saved, "BreakLink")] == saved.links
    assert saved.sheet.formula("D1").endswith("LSQ_COEF(A1:B6)")
    assert len(saved.app.workbooks()) == 2


def test_share_copy_replaces_no_file(saved, tmp_path):
    saved.save_as = str(tmp_path / "Budget.xlsx")
    before = (tmp_path / "Budget.xlsx").read_bytes()
    assert "is taken" in saved.press("ShareCopy", "A1")[0]
    assert (tmp_path / "Budget.xlsx").read_bytes() == before


def test_a_copy_that_would_still_need_the_addin_is_deleted(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "=LSQ_SLOPE(B1:B9)"
    book.save(path := tmp_path / "copy.xlsx")
    with pytest.raises(Refusal, match="uses an LSQ_ function"):
        sharing.finish(path, "")
    assert not path.exists()


def test_the_folder_that_excel_records_is_taken_out(tmp_path):
    openpyxl.Workbook().save(path := tmp_path / "copy.xlsx")
    parts = read_parts(path)
    original = parts["xl/workbook.xml"]
    folder = (
        b'<mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice Requires="x15">'
        b'<x15ac:absPath url="C:\\Users\\author\\" xmlns:x15ac="urn:ac"/>'
        b"</mc:Choice></mc:AlternateContent>"
    )
    parts["xl/workbook.xml"] = original.replace(b"<bookViews>", folder + b"<bookViews>")
    assert b"author" in parts["xl/workbook.xml"]
    path.write_bytes(zipped(parts))
    sharing.finish(path, "")
    with zipfile.ZipFile(path) as package:
        assert package.read("xl/workbook.xml") == original


def test_a_template_opens_from_the_ribbon(excel):
    excel.open_template("cost-behaviour")
    assert (excel.messages, excel.app.sheet(1).name) == ([], "Cost behaviour")
    excel.open_template("absent")
    assert "There is no template" in excel.messages[0]
