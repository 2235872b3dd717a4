"""Share Copy's work on files. LsqShare.bas does the part that needs Excel."""

import re
import zipfile
from pathlib import Path, PureWindowsPath

from ..core.errors import Refusal
from ..output import write_whole
from ..package import read_parts, zipped

# Excel records the folder that it saved to.
_SAVED_FOLDER = re.compile(
    rb"<mc:AlternateContent\b[^>]*>\s*<mc:Choice\b[^>]*>\s*<\w+:absPath\b[^>]*/>"
    rb"\s*</mc:Choice>\s*</mc:AlternateContent>"
)
_NOT_SELF_CONTAINED = re.compile(
    rb"/externalLinkPath\"|<(?:\w+:)?(?:f|formula[12]?|definedName|calculatedColumnFormula)\b[^>/]*>"
    rb"[^<]*\bLSQ_\w+\(",
    re.IGNORECASE,
)


def suggestion(original: str) -> tuple[str, str]:
    """A name for the copy, and the file dialog's filter."""
    name = PureWindowsPath(original)
    if name.suffix.lower() not in (".xlsx", ".xlsm"):
        raise Refusal("Save this workbook as .xlsx or .xlsm first.")
    return f"{name.stem} (shared){name.suffix}", f"Excel Workbook (*{name.suffix}), *{name.suffix}"


def check_target(original: str, target: Path) -> None:
    suffix = PureWindowsPath(original).suffix
    if not target.is_absolute():
        raise Refusal("Choose a folder on this computer or on a network drive.")
    if target.suffix.lower() != suffix.lower():
        raise Refusal(f"The copy's name must end in {suffix}, as the original's does.")
    if target.exists() or target.name.casefold() == original.casefold():
        raise Refusal(f"The name {target.name} is taken: choose a new one for the copy.")


def finish(target: Path, failure: str) -> None:
    """Take the author's folder out of the copy, or delete a copy that is not fit to share."""
    try:
        if failure:
            raise Refusal(f"No copy was saved, because Excel refused a step: {failure}")
        if not zipfile.is_zipfile(target):
            raise Refusal("No copy was saved: remove the workbook's password first.")
        parts = read_parts(target)
        if any(_NOT_SELF_CONTAINED.search(part) for part in parts.values()):
            raise Refusal(
                "No copy was saved: a protected sheet, a name, a table column or a rule "
                "uses an LSQ_ function or another workbook."
            )
        parts["xl/workbook.xml"] = _SAVED_FOLDER.sub(b"", parts["xl/workbook.xml"])
        write_whole(target, zipped(parts))
    except Refusal:
        target.unlink(missing_ok=True)
        raise
