"""The built add-in as a file, and its VBA as text."""

import re
import zipfile
from xml.etree import ElementTree

import pytest
from pyopenvba import ExcelFile, integrity
from pyopenvba.interpreter._objects import VBAObject
from pyvbaanalysis import analyze_module, analyze_office_file

from tests.support.simulated_excel import SimulatedExcel
from tests.support.stand_ins import CHECKED_MEMBERS
from xl_lsq.excel.builder import build_addin
from xl_lsq.excel.environment import Environment
from xl_lsq.excel.vba_source import string_expression


@pytest.fixture(scope="module")
def sources(addin):
    with ExcelFile(addin) as file:
        return {name: file.get_module(name) for name in file.module_names()}


def test_the_vba_passes_a_static_check(addin):
    findings = analyze_office_file(addin)
    assert len(findings) > 10
    assert [(name, p.message) for name, problems in findings.items() for p in problems] == []
    assert analyze_module("Sub A()\n    If True Then\nEnd Sub\n")


def test_the_package_is_sound_and_reproducible(addin):
    assert integrity.check_file(addin).ok
    assert build_addin(Environment.of(r"C:\R&D 日本\Scripts\python.exe")) == addin.read_bytes()


def test_the_vba_is_within_the_editors_limits(sources):
    for source in sources.values():
        assert source.isascii()
        assert max(map(len, source.splitlines())) < 1023
        assert not re.search(r"(?:.* _\r\n){25}", source)


def test_no_function_is_volatile(sources):
    assert "Volatile" not in "".join(sources.values())


def test_every_button_has_its_action(addin, sources):
    with zipfile.ZipFile(addin) as package:
        [target] = re.findall(
            r'ui/extensibility" Target="(.*?)"', package.read("_rels/.rels").decode()
        )
        ribbon = ElementTree.fromstring(package.read(target))
    assert [tab.get("label") for tab in ribbon.findall(".//{*}tab")] == ["Least Squares"]
    callbacks = [
        v for part in ribbon.iter() for k, v in part.items() if k.startswith(("on", "get"))
    ]
    assert all(f"Public Sub {callback}(" in sources["LsqRibbon"] for callback in callbacks)
    for button in ribbon.findall(".//{*}button"):
        assert button.get("tag") or f'Case "{button.get("id")}"' in sources["LsqRibbon"]


def test_any_text_survives_as_a_vba_expression(excel):
    text = 'C:\\"Tom & Jerry"\\日本\\' + "x" * 200 + "²\n"
    assert excel.app.evaluate(string_expression(text).replace("_\n", "")) == text


def tour(excel, folder):
    """Use every part of the add-in once."""
    excel.put("A1", [["x", "y"], [1e9, 3], [1e9 + 1, "5"], [1e9 + 2, 8]])
    tables = excel.sheet.sheet.vba_get("ListObjects")
    tables.vba_get("Add", [1, excel.range("A1:B4")], {"XlListObjectHasHeaders": 1}).vba_set(
        "ShowTotals", True
    )
    excel.put("A50", [["=LSQ_FIT(A1:B4)"], ["=_xludf.LSQ_SSE(Y:Z)"]])
    excel.range("A53:B53").vba_set("FormulaArray", "=_xludf.LSQ_FIT(A1:B4)")
    excel.sheet.add_shape(left=900, top=900)
    excel.app.interpreter.run("ThisWorkbook.Workbook_Open", [])
    excel.links = [r"C:\xl_lsq.xlam"]
    excel.app.run("Relink", excel.book)
    assert excel.press("WorkedTable", "A2") == []
    excel.app.run("LsqUndo")
    assert excel.press("Report", "A2") == []
    excel.app.run("LsqUndo")
    excel.press("WorkedTable", "H60")
    excel.press("Explain", "B50")
    excel.app.save(folder / "book.xlsx", workbook=excel.book)
    excel.save_as = str(folder / "copy.xlsx")
    assert excel.press("ShareCopy")[0].startswith("Saved")
    excel.windows.call_udf = lambda *_: {"failure": [-2147467259, "a fault in Python"]}
    assert excel.press("Explain", "B50") == ["a fault in Python"]


def test_every_member_is_either_run_or_checked(addin, sources, tmp_path, monkeypatch):
    excel, run = SimulatedExcel(addin), {"calludf", "counta"}  # run by other routes
    look_up = VBAObject.vba_member

    def recording(self, name):
        if found := look_up(self, name):
            run.add(name.lower())
        return found

    monkeypatch.setattr(VBAObject, "vba_member", recording)
    tour(excel, tmp_path)
    code = re.sub(r'"[^"\n]*"|\'.*', "", "\n".join(sources.values()))
    used = {name.lower() for name in re.findall(r"\.([A-Za-z]\w*)", code)}
    checked = {member.partition(".")[2].lower() for member in CHECKED_MEMBERS}
    assert used - run - checked == set()
    assert checked - used == set()
