"""The Share Copy button."""

import tempfile
from functools import partial

import openpyxl
import pytest
from pyopenvba.apps.excel import Range, Workbook

from xl_lsq.cells.addresses import Area
from xl_lsq.core.errors import Refusal
from xl_lsq.excel import sharing
from xl_lsq.package import read_parts, zipped

DATA = [["Ads", "Sales"], [1, 3], [2, None], [3, 7], [4, 0], [5, 12]]
AUTOMATIC, MANUAL = -4105, -4135


@pytest.fixture(autouse=True)
def no_draft_is_left(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path_factory.mktemp("private")))
    yield
    assert list(folder.iterdir()) == []


@pytest.fixture
def saved(excel, tmp_path):
    excel.put("A1", DATA)
    excel.range("A1").vba_set("Value2", "'=1+1")
    excel.app.save(tmp_path / "Budget.xlsx", workbook=excel.book)
    excel.save_as = str(tmp_path / "Budget (shared).xlsx")
    return excel


def shared(excel):
    [message] = excel.press("ShareCopy", "A1")
    assert message.startswith("Saved a copy")
    return openpyxl.load_workbook(excel.save_as).active


def refusal(excel, folder):
    [message] = excel.press("ShareCopy", "A1")
    assert [path.name for path in folder.iterdir()] == ["Budget.xlsx"]
    assert (len(excel.app.workbooks()), excel.app.application.calculation) == (2, AUTOMATIC)
    return message


def values(sheet, address):
    return [[cell.value for cell in row] for row in sheet[address]]


def test_it_holds_values_and_the_original_keeps_its_formulas(saved):
    table = saved.enter("D1", "=LSQ_COEF(A1:B6)")
    saved.put("D6", [["=ROWS(D1#)", "=E3*2", "=LSQ_SLOPE(A2:B2)"]])
    saved.links = [r"C:\Users\author\xl_lsq.xlam"]
    copy = shared(saved)
    assert (values(copy, "D1:J3"), copy["D3"].data_type) == (table, "s")
    assert values(copy, "D6:F6") == [[3, "=E3*2", "#DIV/0!"]]
    assert [call["Name"] for name, call in saved.calls if name == "BreakLink"] == saved.links
    assert saved.sheet.formula("D1").endswith("LSQ_COEF(A1:B6)")
    assert len(saved.app.workbooks()) == 2


@pytest.mark.parametrize("entry", ["Formula2", "FormulaArray"])
@pytest.mark.parametrize("hidden", [1, 3, 5])
def test_a_filtered_sheet_keeps_every_value_and_its_filter(saved, entry, hidden):
    address = "D2" if entry == "Formula2" else "D2:F6"
    saved.range(address).vba_set(entry, "=LSQ_INTERVAL(A2:A6,A1:B6)")
    saved.range("E:E").vba_set("Hidden", True)
    expected = saved.values("D2:F6")
    saved.range("A1:B6").vba_get("AutoFilter", [1, f"<>{hidden}"])
    copy = shared(saved)
    assert values(copy, "D2:F6") == expected
    assert [row for row in range(1, 8) if copy.row_dimensions[row].hidden] == [hidden + 1]
    assert copy.column_dimensions["E"].hidden


def test_a_formula_in_a_merged_cell(saved):
    saved.enter("D1", "=LSQ_SLOPE({1,3,5})")
    saved.range("D1:E2").vba_get("Merge")
    copy = shared(saved)
    assert (copy["D1"].value, str(copy.merged_cells)) == (2, "D1:E2")


@pytest.mark.parametrize("mode", [AUTOMATIC, MANUAL])
def test_it_is_saved_in_the_users_calculation_mode_away_from_the_target(
    saved, monkeypatch, tmp_path, mode
):
    seen = []

    def watched(save, *values):
        seen.append((saved.app.application.calculation, len(list(tmp_path.iterdir()))))
        return save(*values)

    for member in (Workbook._vba_members["save"], Workbook._vba_members["saveas"]):
        monkeypatch.setattr(member, "getter", partial(watched, member.getter))
    saved.app.application.vba_set("Calculation", mode)
    shared(saved)
    assert seen == [(mode, 1)]


@pytest.mark.parametrize("other", ["=1+1", "=RAND()"])
def test_no_copy_is_kept_if_excel_wrote_something_else(saved, monkeypatch, tmp_path, other):
    saved.put("D1", [["=LSQ_SLOPE({1,3,5})", other]])
    member = Range._vba_members["value2"]
    monkeypatch.setattr(member, "setter", lambda cells, _, write=member.setter: write(cells, 9.0))
    assert 'D1 of "Sheet1" would show 9 in place of 2.' in refusal(saved, tmp_path)


def test_no_copy_is_kept_if_another_formula_breaks(saved, tmp_path):
    saved.enter("D1", "=LSQ_COEF(A1:B6)")
    saved.book.vba_get("Names").vba_get("Add", ["terms", "=Sheet1!$D$1#"])
    assert saved.enter("D6", "=IFERROR(ROWS(terms),0)") == 3
    assert 'D6 of "Sheet1" would show' in refusal(saved, tmp_path)


def test_random_numbers_may_differ(saved):
    saved.put("D1", [["=LSQ_SLOPE({1,3,5})", "=D1+RAND()"]])
    assert values(shared(saved), "D1:E1") == [[2, "=D1+RAND()"]]


def test_esc_leaves_nothing_behind(saved, monkeypatch, tmp_path):
    saved.put("D1", [["=LSQ_SLOPE({1,3,5})"]])
    monkeypatch.setattr(Range._vba_members["value2"], "setter", lambda *_: saved.escape())
    assert refusal(saved, tmp_path) == "No copy was saved. You pressed Esc."


def test_it_replaces_no_file(saved, tmp_path):
    saved.save_as = str(tmp_path / "Budget.xlsx")
    before = (tmp_path / "Budget.xlsx").read_bytes()
    assert "is taken" in refusal(saved, tmp_path)
    assert (tmp_path / "Budget.xlsx").read_bytes() == before


def finish(target, change, formula=None):
    """As if Excel had saved both drafts of an almost empty workbook."""
    book, drafts = openpyxl.Workbook(), sharing.drafts("Budget.xlsx", target)
    book.active["A1"] = formula
    book.save(drafts[0])
    parts = read_parts(drafts[0])
    drafts[1].write_bytes(zipped(parts | change(parts)))
    sharing.finish(*drafts, target, [("Sheet", Area.cell(1, 1))], "")
    return parts


def test_a_copy_that_would_still_need_the_addin_is_not_kept(tmp_path):
    with pytest.raises(Refusal, match="uses an LSQ_ function"):
        finish(tmp_path / "copy.xlsx", lambda _: {}, "=LSQ_SLOPE(B1:B9)")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["xlStartup", "xlLibrary", "xlPathMissing"])
def test_nor_is_one_with_any_kind_of_link(tmp_path, kind):
    relationship = "http://schemas.microsoft.com/office/2006/relationships/xlExternalLinkPath/"
    link = {
        "xl/externalLinks/externalLink1.xml": b'<externalLink><externalBook r:id="rId1"/>',
        "xl/externalLinks/_rels/externalLink1.xml.rels": f'Type="{relationship}{kind}"'.encode(),
    }
    with pytest.raises(Refusal, match="another workbook"):
        finish(tmp_path / "copy.xlsx", lambda _: link)


def test_the_folder_that_excel_records_is_taken_out(tmp_path):
    folder = (
        b'<mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice Requires="x15">'
        b'<x15ac:absPath url="C:\\Users\\author\\" xmlns:x15ac="urn:ac"/>'
        b"</mc:Choice></mc:AlternateContent>"
    )

    def with_folder(parts):
        start, views, rest = parts["xl/workbook.xml"].partition(b"<bookViews>")
        assert views
        return {"xl/workbook.xml": start + folder + views + rest}

    original = finish(tmp_path / "copy.xlsx", with_folder)
    assert read_parts(tmp_path / "copy.xlsx") == original
