"""Opening any file that holds data."""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path

import formualizer
import numpy as np
import python_calamine

from ..cells.parsing.text import Locale
from ..core.errors import Refusal, quoted
from .delimited import read_delimited
from .sheet import Sheet
from .workbooks import Workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the readers' failures into one that names the file."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror or error}.") from None
    except (
        python_calamine.CalamineError,
        zipfile.BadZipFile,
        formualizer.FormualizerHostError,
    ) as error:
        raise Refusal(f"{path.name} cannot be read as a workbook: {error}.") from None


def open_sheet(path: Path, name: str | None, locale: Locale) -> tuple[Sheet, Workbook | None]:
    """The named sheet, or else the first that holds numbers, and the workbook if it is in one."""
    with reading(path):
        with path.open("rb") as file:
            is_workbook = file.read(4) in _WORKBOOK_SIGNATURES
        if not is_workbook:
            if name is not None:
                raise Refusal(f"{path.name} is a text file, which has no sheets to choose from.")
            return read_delimited(path, locale), None
        workbook = Workbook(path, locale)
        names = [n for n in workbook.sheet_names if name is None or n.casefold() == name.casefold()]
        if not names:
            choices = ", ".join(map(quoted, workbook.sheet_names))
            raise Refusal(f"{path.name} has no sheet {quoted(name or '')}. It has: {choices}.")
        for sheet in map(workbook.sheet, names):
            if np.count_nonzero(~np.isnan(sheet.block.numbers)) > 2:
                return sheet, workbook
        return workbook.sheet(names[0]), workbook
