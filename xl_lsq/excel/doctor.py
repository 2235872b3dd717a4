"""Checking each link between Excel and Python. Windows only."""

import contextlib
import ctypes
import struct
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyopenvba import ExcelFile
from pyopenvba.exceptions import PyOpenVBAError

from .. import __version__
from ..core.errors import Refusal
from ..doctor_checks import Check, Link, links
from . import launch
from .environment import Environment
from .installer import installed_path, refuse_private_copy
from .self_test import run_self_test
from .vba_source import modules

if sys.platform == "win32":
    import winreg

    import pythoncom
    from win32com.client import dynamic

_REINSTALL = "Run xl-lsq install."


def check_links() -> Iterator[Link]:
    addin, environment = installed_path(), Environment.at_hand()
    checks: dict[str, Check] = {
        "Excel": _excel,
        "Add-in": lambda: _addin(addin),
        "Version": lambda: _version(addin, environment),
        "DLL": lambda: _dlls(environment),
        "Server": lambda: _server(environment),
    }
    return links(checks, lambda: run_self_test(addin))


def _excel() -> str:
    try:
        return winreg.QueryValue(winreg.HKEY_CLASSES_ROOT, r"Excel.Application\CurVer")
    except OSError:
        raise Refusal("Excel was not found. Install the desktop Excel for Windows.") from None


def _addin(path: Path) -> str:
    if not path.is_file():
        raise Refusal(f"{path} is missing. {_REINSTALL}")
    refuse_private_copy(path)
    return str(path)


def _version(path: Path, environment: Environment) -> str:
    try:
        with ExcelFile(path) as addin:
            sources = modules(environment).items()
            is_current = all(source in addin.get_module(name) for name, source in sources)
    except (OSError, KeyError, PyOpenVBAError, zipfile.BadZipFile):
        is_current = False
    if not is_current:
        raise Refusal(f"The add-in was not built for this xl_lsq, xlwings and Python. {_REINSTALL}")
    return f"xl_lsq {__version__}, xlwings {environment.xlwings_version}"


def _dlls(environment: Environment) -> str:
    for bits in (32, 64):
        if not environment.dll(bits).is_file():
            raise Refusal(f"{environment.dll(bits)} is missing. Reinstall xlwings. {_REINSTALL}")
    return f"for 32- and 64-bit Excel, in {environment.dll_folder}"


def _server(environment: Environment) -> str:
    with _started(environment) as server:
        slope = server.CallUDF("xl_lsq.excel.udfs", "LSQ_SLOPE", ((1.0, 3.0, 5.0), None))
    if slope != 2:
        raise Refusal(f"The slope of 1, 3, 5 came back as {slope!r}. Reinstall xl_lsq.")
    return "starts and answers"


@contextlib.contextmanager
def _started(environment: Environment) -> Iterator[Any]:
    """Start the server as LsqServer.bas does."""
    _dlls(environment)
    activate = ctypes.WinDLL(str(environment.dll(8 * struct.calcsize("P")))).XLPyDLLActivateAuto
    command, variant = launch.SERVER_COMMAND.encode(), ctypes.create_string_buffer(24)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, launch.SECTION_KEY) as key:
        winreg.SetValueEx(key, launch.SETTINGS_FAILURE, 0, winreg.REG_SZ, "")
        with contextlib.chdir(environment.python_folder):
            has_failed = activate(variant, command, 1)
        (pointer,) = struct.unpack_from("P", variant, 8)
        if has_failed:
            cause = winreg.QueryValueEx(key, launch.SETTINGS_FAILURE)[0]
            cause = cause or ctypes.wstring_at(pointer).partition("\nCommand:")[0]
            raise Refusal(f"Python did not start: {cause} Reinstall xl_lsq in a new environment.")
    try:
        yield dynamic.Dispatch(pythoncom.ObjectFromAddress(pointer, pythoncom.IID_IDispatch))
    finally:
        activate(variant, command, -1)
