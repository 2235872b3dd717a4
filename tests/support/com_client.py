"""Excel's side of the bridge, run by Windows Python: the real DLL, with VBA's exact VARIANTs.

As a program it answers one JSON line, [method, argument, ...], with another.
"""

import ctypes
import json
import os
import struct
import sys
import winreg
from ctypes import POINTER, byref, c_long, c_uint, c_ushort, c_void_p, c_wchar_p

VT = {"Empty": 0, "Long": 3, "Double": 5, "String": 8, "Object": 9, "Error": 10, "Boolean": 11}
VT |= {"Variant": 12, "Byte": 17}
VT_ARRAY = 0x2000
PACKING = {"Long": "i", "Double": "d", "Byte": "B"}

ole, automation, kernel = ctypes.windll.ole32, ctypes.windll.oleaut32, ctypes.windll.kernel32
automation.SysAllocString.restype = automation.SafeArrayCreate.restype = c_void_p
kernel.LoadLibraryW.restype = c_void_p
ole.CoInitialize(None)


class Variant(ctypes.Structure):
    _fields_ = (("vt", c_ushort), ("value", ctypes.c_uint64), ("record", c_void_p))


class Parameters(ctypes.Structure):
    _fields_ = (("values", c_void_p), ("ids", c_void_p), ("count", c_uint), ("named", c_uint))


class ExceptionInfo(ctypes.Structure):
    _fields_ = (
        *(("code", c_uint), ("source", c_wchar_p), ("description", c_wchar_p)),
        *(("file", c_wchar_p), ("context", c_uint), ("reserved", c_void_p * 2), ("scode", c_long)),
    )


class ComError(Exception):
    pass


def safe_array(kind, bounds, content):
    pairs = [number for low, high in bounds for number in (high - low + 1, low)]
    pointer = automation.SafeArrayCreate(VT[kind], len(bounds), (c_long * len(pairs))(*pairs))
    ctypes.memmove(c_void_p.from_address(pointer + 16).value, content, len(content))
    return Variant(VT_ARRAY | VT[kind], pointer)


def encode(value):
    if isinstance(value, Variant):
        return value
    if value is None:
        return Variant()
    if isinstance(value, bool):
        return Variant(VT["Boolean"], 0xFFFF * value)
    if isinstance(value, float):
        return Variant(VT["Double"], int.from_bytes(struct.pack("d", value), "little"))
    if isinstance(value, str):
        return Variant(VT["String"], automation.SysAllocString(value))
    if "long" in value:
        return Variant(VT["Long"], value["long"] % 2**32)
    if "error" in value:
        return Variant(VT["Error"], 0x800A0000 + value["error"])
    kind, items = value["type"], value["items"]
    if kind == "Variant":
        return safe_array(kind, value["bounds"], b"".join(bytes(encode(item)) for item in items))
    numbers = [item if kind == "Double" else item["long"] for item in items]
    return safe_array(kind, value["bounds"], struct.pack(f"{len(items)}{PACKING[kind]}", *numbers))


def decode(variant):
    raw = variant.value.to_bytes(8, "little")
    if variant.vt == VT_ARRAY | VT["Byte"]:
        size, low = (c_long * 2).from_address(variant.value + 24)
        content = ctypes.string_at(c_void_p.from_address(variant.value + 16).value, size)
        items = [{"long": byte} for byte in content]
        return {"type": "Byte", "bounds": [[low, low + size - 1]], "items": items}
    if variant.vt == VT_ARRAY | VT["Variant"]:
        dimensions = c_ushort.from_address(variant.value).value
        pairs = (c_long * 2 * dimensions).from_address(variant.value + 24)
        bounds, count = [[low, low + size - 1] for size, low in reversed(pairs)], 1
        for size, _ in pairs:
            count *= size
        items = (Variant * count).from_address(c_void_p.from_address(variant.value + 16).value)
        return {"type": "Variant", "bounds": bounds, "items": [decode(item) for item in items]}
    return {
        VT["Empty"]: lambda: None,
        VT["Long"]: lambda: {"long": struct.unpack_from("i", raw)[0]},
        VT["Double"]: lambda: struct.unpack("d", raw)[0],
        VT["String"]: lambda: ctypes.wstring_at(variant.value) if variant.value else "",
        VT["Boolean"]: lambda: raw[0] != 0,
    }[variant.vt]()


def com_method(pointer, slot, *types):
    table = ctypes.cast(pointer, POINTER(POINTER(c_void_p)))[0]
    method = ctypes.WINFUNCTYPE(c_long, c_void_p, *types)(table[slot])
    return lambda *arguments: method(pointer, *arguments)


def invoke(pointer, name, *arguments):
    """A late-bound call, as VBA makes it."""
    identifier, result, info = c_long(), Variant(), ExceptionInfo()
    look_up = com_method(pointer, 5, c_void_p, c_void_p, c_uint, c_uint, c_void_p)
    call = com_method(pointer, 6, c_long, c_void_p, c_uint, c_ushort, *[c_void_p] * 4)
    values = (Variant * len(arguments))(*map(encode, reversed(arguments)))
    parameters = Parameters(ctypes.addressof(values), None, len(arguments), 0)
    status = look_up(bytes(16), byref(c_wchar_p(name)), 1, 0, byref(identifier)) or call(
        identifier, bytes(16), 0, 3, byref(parameters), byref(result), byref(info), byref(c_uint())
    )
    if status:
        raise ComError(info.scode or status, info.description or "")
    return result


NOTHING = Variant(VT["Object"], 0)


class Windows:
    """What LsqWindows.bas asks of Windows, and the server's one method."""

    def load_library(self, path):
        handle = kernel.LoadLibraryW(path)
        if handle:
            self.dll = ctypes.WinDLL(path, handle=handle)
        return bool(handle)

    def activate(self, command, mode):
        """None, or the DLL's message."""
        result = Variant()
        if self.dll.XLPyDLLActivateAuto(byref(result), command.encode("mbcs"), mode):
            return decode(result)
        self.server = result.value
        return None

    def current_folder(self):
        return os.getcwd()  # noqa: PTH109

    def enter_folder(self, folder):
        return bool(kernel.SetCurrentDirectoryW(folder))

    def _settings(self, application, section):
        key = rf"Software\VB and VBA Program Settings\{application}\{section}"
        return winreg.CreateKey(winreg.HKEY_CURRENT_USER, key)

    def save_setting(self, application, section, name, value):
        winreg.SetValueEx(self._settings(application, section), name, 0, winreg.REG_SZ, value)

    def get_setting(self, application, section, name):
        return winreg.QueryValueEx(self._settings(application, section), name)[0]

    def call_udf(self, module, name, arguments):
        """{"result": value}, or {"failure": [number, description]}."""
        try:
            result = invoke(self.server, "CallUDF", module, name, arguments, NOTHING, NOTHING)
        except ComError as error:
            return {"failure": error.args}
        return {"result": decode(result)}

    def in_server(self, expression):
        """The text of a Python expression's value inside the server, for looking at its state."""
        return decode(invoke(self.server, "Str", invoke(self.server, "Eval", expression)))

    def set_variable(self, name, value):
        os.environ[name] = value


if __name__ == "__main__":
    windows = Windows()
    for line in sys.stdin:
        method, *values = json.loads(line)
        print("answer", json.dumps(getattr(windows, method)(*values)), flush=True)
