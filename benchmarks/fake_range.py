"""A stand-in for Excel's Range, for the stock xlwings UDF to call back into."""

import ctypes
import tempfile
import uuid
from ctypes import WINFUNCTYPE, byref, c_long, c_uint, c_ushort, c_void_p
from pathlib import Path
from typing import Any

import pythoncom

from tests.support.com_client import VT, Variant, automation, com_method, encode

_RANGE_ID = "{00020846-0000-0000-C000-000000000046}"
_INTERFACES = {uuid.UUID(f"{n:08x}-0000-0000-C000-000000000046").bytes_le for n in (0, 0x20400)}
# One type serves for the range and for all that xlwings reaches through it.
_MEMBERS = "Value Row Column Count Hwnd Name Rows Columns Worksheet Parent Application".split()  # noqa: SIM905
_NO_SUCH_MEMBER, _NO_SUCH_INTERFACE = -0x7FFDFFFD, -0x7FFFBFFE


def _type_library() -> c_void_p:
    path = str(Path(tempfile.mkdtemp(), "range.tlb"))
    library = pythoncom.CreateTypeLib2(3, path)
    library.SetGuid(pythoncom.CreateGuid())
    library.SetName("Fake")
    info = library.CreateTypeInfo("Range", pythoncom.TKIND_DISPATCH)
    info.SetGuid(_RANGE_ID)
    for index, name in enumerate(_MEMBERS):
        member = pythoncom.FUNCDESC()
        member.memid, member.funckind, member.callconv = index + 1, pythoncom.FUNC_DISPATCH, 4
        member.invkind, member.args = pythoncom.INVOKE_PROPERTYGET, ()
        member.rettype = (pythoncom.VT_VARIANT, 0, None)
        info.AddFuncDesc(index, member)
        info.SetFuncAndParamNames(index, (name,))
    library.SaveAllChanges()
    loaded = c_void_p()
    automation.LoadTypeLibEx(path, 2, byref(loaded))
    return loaded


class FakeRange:
    calls = 0  # from the server back into "Excel"
    _library = _type_library()

    def __init__(self, values: Any, rows: int, columns: int) -> None:
        self._values = values
        self._count = rows
        self._columns = FakeRange(None, columns, 0) if columns else self
        pointer = c_void_p
        self._methods = [
            WINFUNCTYPE(c_long, pointer, pointer, pointer)(self._query),
            *[WINFUNCTYPE(c_long, pointer)(lambda _: 1)] * 2,
            WINFUNCTYPE(c_long, pointer, pointer)(self._count_types),
            WINFUNCTYPE(c_long, pointer, c_uint, c_uint, pointer)(self._type_info),
            WINFUNCTYPE(c_long, pointer, pointer, pointer, c_uint, c_uint, pointer)(self._ids),
            WINFUNCTYPE(c_long, pointer, c_long, pointer, c_uint, c_ushort, *[pointer] * 4)(
                self._get
            ),
        ]
        self._table = (pointer * 7)(*(ctypes.cast(method, pointer) for method in self._methods))
        self._object = pointer(ctypes.addressof(self._table))
        self.variant = Variant(VT["Object"], ctypes.addressof(self._object))

    def _query(self, this: int, interface: int, found: int) -> int:
        is_known = ctypes.string_at(interface, 16) in _INTERFACES
        c_void_p.from_address(found).value = this if is_known else None
        return 0 if is_known else _NO_SUCH_INTERFACE

    def _count_types(self, _: int, count: int) -> int:
        c_uint.from_address(count).value = 1
        return 0

    def _type_info(self, _: int, index: int, locale: int, found: int) -> int:
        FakeRange.calls += 1
        return int(com_method(self._library.value, 4, c_uint, c_void_p)(0, found))

    def _ids(self, _: int, interface: int, names: int, count: int, locale: int, found: int) -> int:
        FakeRange.calls += 1
        if (name := ctypes.c_wchar_p.from_address(names).value) not in _MEMBERS:
            return _NO_SUCH_MEMBER
        c_long.from_address(found).value = _MEMBERS.index(name) + 1
        return 0

    def _get(self, _: int, member: int, *rest: Any) -> int:
        FakeRange.calls += 1
        if not 0 < member <= len(_MEMBERS):
            return _NO_SUCH_MEMBER
        plain = {"Value": self._values, "Count": {"long": self._count}, "Name": "Sheet1"}
        plain |= dict.fromkeys(("Row", "Column", "Hwnd"), {"long": 1})  # noqa: RUF024
        name = _MEMBERS[member - 1]
        value = plain.get(name, (self._columns if name == "Columns" else self).variant)
        return int(automation.VariantCopy(c_void_p(rest[4]), byref(encode(value))))
