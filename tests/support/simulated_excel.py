"""pyOpenVBA's in-memory Excel, running the VBA that is read back from a built add-in."""

import re
import struct
from functools import partial
from importlib import import_module
from pathlib import Path

from pyopenvba import ExcelFile
from pyopenvba.apps.excel import Application, ExcelApplication, SheetView, Workbook, Worksheet
from pyopenvba.apps.excel._model import Range, Workbooks
from pyopenvba.apps.excel._tables import ListObject
from pyopenvba.apps.excel._worksheet_functions import _given_array, _given_item, answer
from pyopenvba.formula._calc import nodes, registry
from pyopenvba.formula._calc.values import Omitted, Reference
from pyopenvba.interpreter._objects import MemberSpec, VBAObject
from pyopenvba.interpreter._values import (
    EMPTY,
    MISSING,
    NOTHING,
    VBAArray,
    VBAErrorValue,
    VBAInt,
    error,
)

from xl_lsq import CellError
from xl_lsq.excel.udfs import ResultConverter
from xl_lsq.functions import FUNCTIONS

from .stand_ins import CHECKED_MEMBERS, ChartObjects, Recorder
from .variants import array, as_pywin32_gives, as_pywin32_sends

# From Microsoft's XlCVError, and what Excel shows for the newer ones.
ERRORS = {2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?"}
ERRORS |= {2036: "#NUM!", 2042: "#N/A", 2045: "#SPILL!", 2050: "#CALC!"}
_AUTOMATIC, _INTERRUPT, _ERROR_HANDLER = -4105, 1, 2


def to_json(value):
    if isinstance(value, VBAArray):
        bounds = [list(bound) for bound in value.bounds]
        return array([to_json(item) for item in value.elements()], value.element_type, bounds)
    if isinstance(value, VBAErrorValue):
        return {"error": value.number}
    if isinstance(value, int) and not isinstance(value, bool):
        return {"long": int(value)}
    return None if value is EMPTY else value


def from_json(value):
    if not isinstance(value, dict):
        return EMPTY if value is None else value
    if "long" in value:
        return VBAInt(value["long"], "Long")
    items = [from_json(item) for item in value["items"]]
    return VBAArray(
        [tuple(bound) for bound in value["bounds"]], element_type=value["type"], items=items
    )


def to_cells(value):
    if isinstance(value, VBAArray):
        (top, bottom), (left, right) = value.bounds
        columns = range(left, right + 1)
        return [[to_cells(value.get([i, j])) for j in columns] for i in range(top, bottom + 1)]
    if isinstance(value, VBAErrorValue):
        return CellError(ERRORS[value.number])
    return None if value is EMPTY else value


class LocalWindows:
    """Windows and the xlwings server, played in this process around the real Python functions."""

    def __init__(self):
        self.settings, self.folder, self.calls = {}, r"C:\Documents", []

    def load_library(self, path):
        return True

    def activate(self, command, mode):
        return None

    def current_folder(self):
        return self.folder

    def enter_folder(self, folder):
        self.folder = folder
        return True

    def save_setting(self, *place_and_value):
        self.settings[place_and_value[:3]] = place_and_value[3]

    def get_setting(self, *place):
        return self.settings[place]

    def call_udf(self, module, name, arguments):
        self.calls.append((name, as_pywin32_gives(arguments)))
        result = getattr(import_module(module), name)(*self.calls[-1][1])
        rows = ResultConverter.write_value(result, {}) if name in FUNCTIONS else result
        # As xlwings' CallUDF does.
        flattened = rows if len(rows) > 1 else rows[0] if len(rows[0]) > 1 else rows[0][0]
        return {"result": as_pywin32_sends(flattened)}


class _Win32(VBAObject):
    def __init__(self, excel):
        self.excel = excel

    def vba_get(self, name, args=(), named=None):
        if name == "wizard_is_open":
            return self.excel.wizard_is_open
        if name == "bytes_of":
            content = list(struct.pack(f"{len(args[0].items)}d", *args[0].items))
            return VBAArray([(0, len(content) - 1)], element_type="Byte", items=content)
        if name == "doubles_of":
            assert (args[0].element_type, args[0].bounds[0][0]) == ("Byte", 0)
            numbers = [number for (number,) in struct.iter_unpack("d", bytes(args[0].items))]
            return VBAArray([(0, len(numbers) - 1)], element_type="Double", items=numbers)
        if name != "CallUDF":
            plain = (as_pywin32_gives(to_json(value)) for value in args)
            return from_json(getattr(self.excel.windows, name)(*plain))
        module, function, arguments, *objects = args
        assert objects == [NOTHING, NOTHING], "an object would let Python call back into Excel"
        reply = self.excel.windows.call_udf(module, function, to_json(arguments))
        if "failure" in reply:
            raise error(*reply["failure"])
        return from_json(reply["result"])


class SimulatedExcel:
    current = None

    def __init__(self, addin, windows=None):
        SimulatedExcel.current = self
        self.windows, self.wizard_is_open = windows or LocalWindows(), False
        self.charts, self.calls, self.links, self.save_as = [], [], [], False
        self.caller, self.is_1904 = EMPTY, False
        self.security, self.cancel_key, self.pages, self.protected_views = 1, _INTERRUPT, {}, 0
        self.app = ExcelApplication.open(addin, with_vba=False)
        self.addin = self.app.workbook
        with ExcelFile(addin) as file:
            sources = {name: file.get_module(name) for name in file.module_names()}
        dll_name = re.search(r"Private Const DLL_NAME.*64.*", sources["LsqWindows"])[0]
        stand_in = Path(__file__).with_name("LsqWindows.bas").read_text()
        sources["LsqWindows"] = stand_in.replace("Explicit", f"Explicit\n{dll_name}")
        for name, source in sources.items():
            kind = "standard" if name.startswith("Lsq") else "document"
            # The interpreter raises no events, so the tests call the handlers.
            self.app.add_module(source.replace("WithEvents ", ""), name=name, kind=kind)
        host, win32 = self.app.interpreter.host, _Win32(self)
        look_up = host.global_object
        host.global_object = lambda name: win32 if name == "win32" else look_up(name)
        self.book = self.app.add_workbook()

    @property
    def sheet(self):
        return self.app.sheet(1, workbook=self.book)

    def range(self, address):
        return self.sheet.sheet.vba_get("Range", [address])

    def put(self, address, rows):
        """Text goes in as text unless it starts with =."""
        corner = self.range(address)
        for i, row in enumerate(rows, start=1):
            for j, value in enumerate(row, start=1):
                cell = corner.vba_get("Cells", [i, j])
                if isinstance(value, CellError) or str(value).startswith("="):
                    cell.vba_set("Formula2", str(value))
                    cell.vba_get("Value2")  # the interpreter calculates only when asked
                elif value is not None:
                    number = float(value) if type(value) is int else value
                    cell.vba_set("Value2", "'" + value if isinstance(value, str) else number)

    def values(self, address):
        return to_cells(self.range(address).vba_get("Value2"))

    def enter(self, address, formula):
        """The formula's result, with all that it spills."""
        self.range(address).vba_set("Formula2", formula)
        cell = self.range(address)
        cell.vba_get("Value2")
        block = cell.vba_get("SpillingToRange") if cell.vba_get("HasSpill") else cell
        return to_cells(block.vba_get("Value2"))

    def press(self, button, selection=None):
        """The messages that the button shows."""
        if selection:
            self.range(selection).vba_get("Select")
        shown = len(self.app.dialogs)
        self.app.run("LsqButtonPressed", _Control(button))
        return self.messages[shown:]

    def escape(self, *_):
        """Esc, which by default ends the macro wherever it is."""
        assert self.cancel_key != _INTERRUPT, "Esc ended the macro"
        if self.cancel_key == _ERROR_HANDLER:
            raise error(18, "User interrupt occurred")

    def open_template(self, name):
        self.app.run("LsqTemplatePressed", _Control(name))

    def choose(self, control, choice):
        self.app.run("LsqChoiceMade", _Control(control), choice)

    @property
    def messages(self):
        return [dialog[1] for dialog in self.app.dialogs]


class _Control(VBAObject):
    def __init__(self, identifier):
        self.identifier = identifier

    def vba_get(self, name, args=(), named=None):
        assert f"IRibbonControl.{name}" in CHECKED_MEMBERS
        return self.identifier


class _TableFilter(VBAObject):
    """The interpreter cannot filter a table, so a test hides its rows."""

    def __init__(self, table):
        self.rows = table.vba_get("Range").vba_get("EntireRow")

    def vba_get(self, name, args=(), named=None):
        assert f"AutoFilter.{name}" in CHECKED_MEMBERS
        count = int(self.rows.vba_get("Rows").vba_get("Count"))
        return any(self.rows.vba_get("Rows", [i + 1]).vba_get("Hidden") for i in range(count))


def _worksheet_function(name):
    def call(context, *values):
        excel = SimulatedExcel.current

        def for_vba(value):
            if not isinstance(value, Reference):
                return MISSING if isinstance(value, Omitted) else answer(value, whole=True)
            area = value.area
            sheet = excel.app.workbook.sheet_named(area.sheet)
            corners = ([area.top, area.left], [area.bottom, area.right])
            return sheet.vba_get("Range", [sheet.vba_get("Cells", corner) for corner in corners])

        sheet = excel.app.workbook.sheet_named(context.sheet)
        excel.caller = sheet.vba_get("Cells", [context.row, context.column])
        result = excel.app.interpreter.run(name, [for_vba(value) for value in values])
        return _given_array(result) if isinstance(result, VBAArray) else _given_item(result)

    registry.function(name, *[registry.R] * len(FUNCTIONS[name].arguments), minimum=1)(call)
    unbound = registry.function(
        f"_XLUDF.{name}", *[registry.R] * len(FUNCTIONS[name].arguments), minimum=1
    )
    unbound(lambda *_: _given_item(VBAErrorValue(2029)))


def _stand_in(owner, name, parameters=(), result=lambda excel, this, *values: EMPTY):
    assert f"{owner.__name__}.{name}" in CHECKED_MEMBERS

    def call(this, *values):
        excel = SimulatedExcel.current
        excel.calls.append((name, dict(zip(parameters, values, strict=True))))
        return result(excel, this, *values)

    owner.vba_add_member(MemberSpec(name, "method", call, parameters=parameters))


def _links(excel, book, kind):
    return VBAArray([(1, len(excel.links))], items=list(excel.links)) if excel.links else EMPTY


def _save_copy(excel, book, name):
    path = book.path, book.name
    excel.app.save(name, workbook=book)
    book.path, book.name = path
    return EMPTY


def _calculate(sheet):
    """On manual calculation, the interpreter's own does not work out precedents first."""
    application = sheet.book.application
    mode, application.calculation = application.calculation, _AUTOMATIC
    sheet.book.calculator.calculate_all()
    application.calculation = mode
    return EMPTY


def _current_region(cells, unguarded=Range._vba_members["currentregion"].getter):
    """Microsoft's reference says that it cannot be used on a protected sheet."""
    if cells.sheet.vba_get("ProtectContents"):
        raise error(1004, "You cannot use this command on a protected sheet.")
    return unguarded(cells)


class _ProtectedViewWindows(Recorder):
    def Count(self):
        return VBAInt(SimulatedExcel.current.protected_views, "Long")


def _bounded(cells, clipped=Range.bounded):
    """The interpreter clips what it reads to the cells in use, and Excel does not."""
    area = cells.first
    return (
        area if (area.bottom - area.top) * (area.right - area.left + 1) < 50_000 else clipped(cells)
    )


Range.bounded = _bounded
# A name with _xludf. before it then stands for one that Excel has not bound, and gives #NAME?.
nodes._FUNCTION_PREFIXES = ("_xlfn.", "_xlws.")
Range._vba_members["currentregion"] = MemberSpec("CurrentRegion", "property", _current_region)
Worksheet._vba_members["calculate"] = MemberSpec("Calculate", "method", _calculate)
for _name in FUNCTIONS:
    _worksheet_function(_name)
_stand_in(Application, "OnUndo", ("Text", "Procedure"))
_stand_in(Application, "MacroOptions", ("Macro", "Description", "Category", "ArgumentDescriptions"))
_stand_in(
    Application,
    "GetSaveAsFilename",
    ("InitialFilename", "FileFilter", "FilterIndex", "Title"),
    lambda excel, *_: excel.save_as,
)
for _owner, _member, _attribute in (
    (Application, "Caller", "caller"),
    (Workbook, "Date1904", "is_1904"),
):
    _getter = partial(lambda name, _: getattr(SimulatedExcel.current, name), _attribute)
    _owner.vba_add_member(MemberSpec(_member, "property", _getter))
_stand_in(Workbook, "LinkSources", ("Type",), _links)
_stand_in(Workbook, "ChangeLink", ("Name", "NewName", "Type"))
_stand_in(Workbook, "BreakLink", ("Name", "Type"))
_stand_in(Workbook, "SaveCopyAs", ("FileName",), _save_copy)
_stand_in(Worksheet, "ChartObjects", (), lambda e, sheet: ChartObjects(SheetView(sheet), e.charts))
_stand_in(
    Worksheet,
    "PageSetup",
    (),
    lambda e, sheet: e.pages.setdefault(sheet.name, Recorder("PageSetup")),
)
_stand_in(
    Application,
    "ProtectedViewWindows",
    (),
    lambda *_: _ProtectedViewWindows("ProtectedViewWindows"),
)
_stand_in(ListObject, "AutoFilter", (), lambda _, table: _TableFilter(table))
# The interpreter's Open has no UpdateLinks.
Workbooks._vba_members["open"] = MemberSpec(
    "Open",
    "method",
    lambda books, name, _: books.Open(name),
    parameters=("FileName", "UpdateLinks"),
)
# Nor does its Add take a template.
Workbooks._vba_members["add"] = MemberSpec(
    "Add",
    "method",
    lambda books, name: books.Add() if name is MISSING else books.Open(name),
    parameters=("Template",),
)
for _member, _attribute in (("AutomationSecurity", "security"), ("EnableCancelKey", "cancel_key")):
    Application.vba_add_member(
        MemberSpec(
            _member,
            "property",
            lambda _, name=_attribute: getattr(SimulatedExcel.current, name),
            partial(
                lambda name, _, value: setattr(SimulatedExcel.current, name, value), _attribute
            ),
        )
    )
