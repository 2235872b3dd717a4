"""Share Copy's work on files. LsqShare.bas does the part that needs Excel."""

import contextlib
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path, PureWindowsPath
from typing import Any

import python_calamine as calamine

from ..cells.addresses import Area
from ..core.errors import Refusal, quoted
from ..output import write_whole
from ..package import read_parts, zipped

# Excel records the folder that it saved to.
_SAVED_FOLDER = re.compile(
    rb"<mc:AlternateContent\b[^>]*>\s*<mc:Choice\b[^>]*>\s*<\w+:absPath\b[^>]*/>"
    rb"\s*</mc:Choice>\s*</mc:AlternateContent>"
)
_IN_A_FORMULA = rb"<(?:\w+:)?(?:f|formula[12]?|definedName|calculatedColumnFormula)\b[^>/]*>[^<]*\b"
# Every link to a workbook has an externalBook, however its path is typed.
_NOT_SELF_CONTAINED = re.compile(
    rb"<(?:\w+:)?externalBook\b|" + _IN_A_FORMULA + rb"LSQ_\w+\(", re.IGNORECASE
)
# With these, formulas give other results at each calculation, or in another file.
_UNREPEATABLE = re.compile(
    _IN_A_FORMULA + rb"(?:RAND|RANDBETWEEN|RANDARRAY|NOW|CELL|INFO)\(|<calcPr [^>]*\biterate=\"1\""
)


def suggestion(original: str) -> tuple[str, str]:
    """A name for the copy, and the file dialog's filter."""
    name = PureWindowsPath(original)
    if name.suffix.lower() not in (".xlsx", ".xlsm"):
        raise Refusal("Save this workbook as .xlsx or .xlsm first.")
    return f"{name.stem} (shared){name.suffix}", f"Excel Workbook (*{name.suffix}), *{name.suffix}"


def drafts(original: str, target: Path) -> tuple[Path, Path]:
    """Where Excel saves the workbook as it is, and then frozen: in a folder that nothing syncs."""
    suffix = PureWindowsPath(original).suffix
    if not target.is_absolute():
        raise Refusal("Choose a folder on this computer or on a network drive.")
    if target.suffix.lower() != suffix.lower():
        raise Refusal(f"The copy's name must end in {suffix}, as the original's does.")
    if target.exists() or target.name.casefold() == original.casefold():
        raise Refusal(f"The name {target.name} is taken: choose a new one for the copy.")
    folder = Path(tempfile.mkdtemp(prefix="xl_lsq-"))
    # Excel cannot open two workbooks of one name, so these take the folder's random one.
    return folder / f"{folder.name}-before{suffix}", folder / f"{folder.name}-after{suffix}"


def finish(
    before: Path, after: Path, target: Path, frozen: Sequence[tuple[str, Area]], failure: str
) -> None:
    """Write the target, without the author's folder, if the frozen draft is fit to share."""
    try:
        if failure:
            raise Refusal(f"No copy was saved. {failure}")
        if not zipfile.is_zipfile(after):
            raise Refusal("No copy was saved: remove the workbook's password first.")
        parts = read_parts(after)
        if any(map(_NOT_SELF_CONTAINED.search, parts.values())):
            raise Refusal(
                "No copy was saved: a protected sheet, a name, a table column or a rule "
                "uses an LSQ_ function or another workbook."
            )
        is_repeatable = not any(map(_UNREPEATABLE.search, parts.values()))
        _refuse_differences(before, after, frozen, is_repeatable=is_repeatable)
        parts["xl/workbook.xml"] = _SAVED_FOLDER.sub(b"", parts["xl/workbook.xml"])
        write_whole(target, zipped(parts))
    finally:
        with contextlib.suppress(OSError):  # a virus scanner may still hold one
            before.unlink(missing_ok=True)
            after.unlink(missing_ok=True)
            before.parent.rmdir()


def _refuse_differences(
    before: Path, after: Path, frozen: Sequence[tuple[str, Area]], *, is_repeatable: bool
) -> None:
    """Where results are not repeatable, only a frozen cell or a new error can be judged."""
    for sheet, row, column, old, new in _differences(before, after):
        if (
            is_repeatable
            or isinstance(new, calamine.CellError)
            or any(
                name == sheet and a.top <= row <= a.bottom and a.left <= column <= a.right
                for name, a in frozen
            )
        ):
            raise Refusal(
                f"No copy was saved: {Area.cell(row, column).address()} of {quoted(sheet)} would "
                f"show {_shown(new)} in place of {_shown(old)}. It may use a macro or a name for a "
                "spill, or be waiting for F9."
            )


def _differences(before: Path, after: Path) -> Iterator[tuple[str, int, int, Any, Any]]:
    """The sheet, row, column and both values of each cell that was saved differently."""
    with calamine.load_workbook(before) as old_book, calamine.load_workbook(after) as new_book:
        for sheet in old_book.sheets_metadata:
            if sheet.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            old_rows, new_rows = (
                book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    False, preserve_errors=True
                )
                for book in (old_book, new_book)
            )
            rows: Any = zip_longest(old_rows, new_rows, fillvalue=[])
            for row, (olds, news) in enumerate(rows, 1):
                cells = () if olds == news else zip_longest(olds, news, fillvalue="")
                for column, (old, new) in enumerate(cells, 1):
                    if old != new:
                        yield sheet.name, row, column, old, new


def _shown(value: Any) -> str:
    if isinstance(value, calamine.CellError):
        return str(value.value)
    return repr(value).removesuffix(".0") if isinstance(value, float) else quoted(str(value))
