"""The built add-in as a file, and its VBA as text."""

import re
import zipfile
from types import SimpleNamespace

import pytest
from lxml import etree
from openxml_audit.context import ValidationContext
from openxml_audit.schema.validator import SchemaValidator, get_constraint_for_tag
from pyopenvba import ExcelFile, integrity
from pyopenvba.interpreter._objects import VBAObject
from pyvbaanalysis import analyze_module, analyze_office_file

from tests.support.simulated_excel import SimulatedExcel
from tests.support.stand_ins import CHECKED_MEMBERS
from xl_lsq.excel.builder import build_addin
from xl_lsq.excel.environment import Environment
from xl_lsq.excel.vba_source import string_expression
from xl_lsq.reports.buttons import BUTTONS, CHOICES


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


@pytest.fixture(scope="module")
def ribbon(addin):
    with zipfile.ZipFile(addin) as package:
        [target] = re.findall(
            r'ui/extensibility" Target="(.*?)"', package.read("_rels/.rels").decode()
        )
        return package.read(target).decode()


def schema_errors(ribbon):
    """By the Open XML SDK's schema for customUI14, which openxml-audit carries."""
    part = SimpleNamespace(xml=etree.fromstring(ribbon.encode()), uri="/customUI/customUI14.xml")
    errors = SchemaValidator().validate_part(part, ValidationContext())
    # The validator passes over unknown attributes where a tag has several types, as button has.
    unknown = [
        name
        for element in part.xml.iter()
        for name in element.attrib
        if name
        not in {a.local_name for a in get_constraint_for_tag(element.tag, element).attributes}
    ]
    return [*(error.description for error in errors), *unknown]


def test_the_ribbon_is_valid(ribbon):
    assert schema_errors(ribbon) == []
    ids = re.findall(r' id="(.*?)"', ribbon)
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("supertip=", "superTip="),
        ('size="large"', 'size="huge"'),
        ('id="Explain"', 'id="Ex plain"'),
        ("<item ", "<button "),
    ],
)
def test_the_schema_catches_a_fault(ribbon, right, wrong):
    assert schema_errors(ribbon.replace(right, wrong, 1))


def test_every_control_has_its_callback(ribbon, sources):
    # The parameters that Office passes, after the control.
    parameters = {"onAction": "", "onChange": r", ByVal \w+ As String", "getText": ", ByRef .*"}
    root, source = etree.fromstring(ribbon.encode()), sources["LsqRibbon"]
    assert [tab.get("label") for tab in root.findall(".//{*}tab")] == ["Least Squares"]
    for kind, name in re.findall(r' ((?:on|get)[A-Z]\w+)="(.*?)"', ribbon):
        assert re.search(rf"Public Sub {name}\(ByVal control As Object{parameters[kind]}\)", source)
    ids = {button.get("id") for button in root.findall(".//{*}button") if not button.get("tag")}
    assert {name for name in ids if f'Case "{name}"' not in source} == set(BUTTONS)
    assert [box.get("id") for box in root.findall(".//{*}comboBox")] == list(CHOICES)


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
    excel.range("A60").vba_set("Value2", "filtered")
    excel.put("A61", [[1], [2]])
    excel.range("A60:A62").vba_get("AutoFilter", [1, "1"])
    excel.app.save(folder / "book.xlsx", workbook=excel.book)
    excel.save_as = str(folder / "copy.xlsx")
    assert excel.press("ShareCopy")[0].startswith("Saved")
    excel.sheet.sheet.vba_get("Protect")
    excel.press("Report", "A61")
    excel.sheet.sheet.vba_get("Activate")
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
