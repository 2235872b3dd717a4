"""Where an add-in finds its Python and the xlwings DLL."""

import sys
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Self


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
