"""Where the add-in finds Python, and how it starts it. The VBA gets these as constants."""

import sys
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Self

TITLE = "Least Squares"
FILE_NAME = "xl_lsq.xlam"
PACKED_RANGE = "xl_lsq.packed"
MOST_SELECTED_CELLS = 3_000_000

# Why Python failed to start is left where VBA's GetSetting can read it.
SETTINGS_APP, SETTINGS_SECTION, SETTINGS_FAILURE = "xl_lsq", "Server", "Failure"
SETTINGS_KEY = rf"Software\VB and VBA Program Settings\{SETTINGS_APP}"
SECTION_KEY = rf"{SETTINGS_KEY}\{SETTINGS_SECTION}"

# -E and -P keep PYTHONPATH and the current folder out of imports. The hook comes first, so that
# it reports even a missing xl_lsq. The DLL fills in $(CLSID).
SERVER_COMMAND = (
    r'.\python.exe -E -P -c "import sys, winreg; sys.excepthook = lambda kind, error, _: '
    f"winreg.SetValueEx(winreg.CreateKey(winreg.HKEY_CURRENT_USER, r'{SECTION_KEY}'), "
    f"'{SETTINGS_FAILURE}', 0, winreg.REG_SZ, (kind.__name__ + ': ' + str(error))[:600]); "
    "from xl_lsq.excel.server import serve; serve('$(CLSID)')\""
)


class Environment(NamedTuple):
    """The Windows Python that an add-in starts. The folders are "" where none is known."""

    python_folder: str
    dll_folder: str
    xlwings_version: str

    @classmethod
    def at_hand(cls) -> Self:
        xlwings = metadata.distribution("xlwings")
        if sys.platform != "win32":
            return cls("", "", xlwings.version)
        # The wheel puts its DLLs in the scheme's data folder, which varies with --user.
        dlls = [file.locate() for file in xlwings.files or () if file.suffix == ".dll"]
        folders = [Path(dll).resolve().parent for dll in dlls if Path(dll).exists()]
        dll_folder = folders[0] if folders else sys.prefix
        return cls(str(Path(sys.executable).parent), str(dll_folder), xlwings.version)

    @classmethod
    def of(cls, python: str) -> Self:
        """For a Python on another machine, which must have this version of xlwings."""
        folder = PureWindowsPath(python).parent
        root = folder.parent if folder.name.lower() == "scripts" else folder
        return cls(str(folder), str(root), metadata.version("xlwings"))

    def dll(self, bits: int) -> Path:
        return Path(self.dll_folder, f"xlwings{bits}-{self.xlwings_version}.dll")
