"""Installing the extension for the current user, through LibreOffice's own unopkg."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ..core.errors import Refusal
from .builder import build_extension
from .extension.names import IDENTIFIER

_USUAL_FOLDERS = (
    "/Applications/LibreOffice.app/Contents/MacOS",
    r"C:\Program Files\LibreOffice\program",
)


def office(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Run one of LibreOffice's programs."""
    path = shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS]))
    if not path:
        raise Refusal(f"LibreOffice's {program} was not found. Install it, or put it on the PATH.")
    # Debian's LibreOffice loads the library of the first python3 on the PATH, and fails on conda's.
    system_first = os.pathsep.join([os.defpath, *os.get_exec_path()])
    try:
        return subprocess.run(
            [path, *arguments],
            env=os.environ | ({"PATH": system_first} if sys.platform == "linux" else {}),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"{program} did not answer. Close LibreOffice and try again.") from None


def _change(*arguments: str | Path) -> None:
    if (done := office("unopkg", *arguments)).returncode:
        raise Refusal(
            f"unopkg failed: {done.stderr or done.stdout} Close LibreOffice, and run this as an "
            "ordinary user. It needs LibreOffice's Python support (on Debian, python3-uno)."
        )


def install() -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "xl_lsq.oxt")).write_bytes(build_extension(sys.executable))
        _change("add", "--force", path)
    return f"the extension {IDENTIFIER}"


def uninstall() -> str | None:
    """What was removed, if anything was."""
    if f"Identifier: {IDENTIFIER}\n" not in office("unopkg", "list").stdout:
        return None
    _change("remove", IDENTIFIER)
    return f"the extension {IDENTIFIER}"
