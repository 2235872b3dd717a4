"""Opening any file that holds data."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..cells.parsing.text import Locale
from ..core.errors import Refusal
from .sheet import Sheet

if TYPE_CHECKING:
    from .workbooks import Workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the readers' failures into one that names the file."""
    try:
        yield
    except (Refusal, KeyboardInterrupt):
        raise
    # A damaged workbook fails in zip, zlib, XML or Rust code, whose panics are no Exceptions.
    except BaseException as error:
        if isinstance(error, OSError) and error.filename:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
        if not _is_workbook(path):
            raise
        cause = str(error).rstrip(".") or type(error).__name__
        raise Refusal(f"{path.name} cannot be read as a workbook: {cause}.") from None


def _is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _WORKBOOK_SIGNATURES


def open_file(path: Path, sheet_name: str | None, locale: Locale) -> "Sheet | Workbook":
    """Each kind of file loads only its own reader."""
    if _is_workbook(path):
        from .workbooks import Workbook

        return Workbook(path, locale)
    if sheet_name is not None:
        raise Refusal(f"{path.name} is a text file, which has no sheets to choose from.")
    from .delimited import read_delimited

    return read_delimited(path, locale)
