"""Installing for the current user.

Excel loads whatever is in the user's XLSTART folder, and trusts it by default. That needs no
administrator, no registry entry, and no knowledge of Excel's version or bitness.
"""

import contextlib
import os
import sys
from pathlib import Path

from ..core.errors import Refusal
from ..output import write_whole
from .builder import build_addin
from .environment import Environment
from .launch import FILE_NAME, SECTION_KEY, SETTINGS_KEY


def installed_path() -> Path:
    if sys.platform != "win32":
        raise Refusal(
            "The add-in runs in Excel for Windows only. For LibreOffice Calc, add --calc."
        )
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", FILE_NAME)


def install() -> Path:
    path = installed_path()
    content = build_addin(Environment.at_hand())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    except (OSError, Refusal) as failure:
        raise Refusal(f"{failure} If Excel is open, close it and try again.") from None
    try:
        refuse_private_copy(path)
    except Refusal:
        path.unlink()
        raise
    return path


def refuse_private_copy(path: Path) -> None:
    """Windows diverts a Store app's new files in AppData, and only the resolved path shows it."""
    if {"packages", "localcache"} <= {part.lower() for part in path.resolve().parts}:
        raise Refusal(
            "This Python is from the Microsoft Store, and Windows hides its files from Excel. "
            "Install xl_lsq with uv tool install --managed-python, or into another Python."
        )


def uninstall() -> Path | None:
    """The file that was removed, if there was one."""
    path = installed_path()
    was_installed = path.exists()
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot remove {path}: {error.strerror}. Close Excel first.") from None
    if sys.platform == "win32":
        import winreg

        for key in (SECTION_KEY, SETTINGS_KEY):
            with contextlib.suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
    return path if was_installed else None
