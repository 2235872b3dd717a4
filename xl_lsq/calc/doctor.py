"""Checking each link between Calc and Python."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from .. import __version__
from ..core.errors import Refusal
from ..doctor_checks import Link, links
from .builder import extension_version
from .extension.child import Child, Refused
from .extension.names import IDENTIFIER
from .installer import office

_OLDEST = (25, 2)
_REINSTALL = "Run xl-lsq install --calc."


def check_links() -> Iterator[Link]:
    return links({"Calc": _calc, "Extension": _extension, "Python": _python}, _self_test)


def _calc() -> str:
    if not (found := re.search(r"(\d+)\.(\d+)", office("soffice", "--version").stdout)):
        raise Refusal("soffice did not give its version. Reinstall LibreOffice.")
    if (int(found[1]), int(found[2])) < _OLDEST:
        raise Refusal(
            f"LibreOffice {found[0]} is older than 25.2. It may not load or save LSQ_ formulas in "
            ".xlsx files, so most templates will not calculate. Keep to .ods files, or upgrade."
        )
    return f"LibreOffice {found[0]}"


def _extension() -> str:
    listing = office("unopkg", "list", IDENTIFIER).stdout
    if "is registered: yes" not in listing or "is registered: no" in listing:
        raise Refusal(f"The extension is not installed, or is disabled. {_REINSTALL}")
    if f"Version: {extension_version(sys.executable)}\n" not in listing:
        raise Refusal(f"The extension was not built for this xl_lsq and Python. {_REINSTALL}")
    return f"xl_lsq {__version__}"


def _python() -> str:
    child = Child(sys.executable)
    try:
        child.ask("call", 1899, "LSQ_SLOPE", [((1.0,), (3.0,))])
    except Refused:
        raise Refusal("Python did not answer. Reinstall xl_lsq in a new environment.") from None
    finally:
        child.stop()
    return "starts and answers"


def _self_test() -> str:
    with tempfile.TemporaryDirectory() as folder:
        book, saved = Path(folder, "test.xlsx"), Path(folder, "test.csv")
        with xlsxwriter.Workbook(book) as workbook:
            # With no saved value, Calc has to calculate it.
            workbook.add_worksheet().write_formula("A1", "=LSQ_SLOPE({1,3;2,5;3,7})", value="")
        office("soffice", "--headless", "--convert-to", "csv", "--outdir", folder, book)
        shown = saved.read_text().strip() if saved.exists() else "nothing"
    if shown != "2":
        raise Refusal(f"A slope of 2 came out as {shown}. Close LibreOffice and try again.")
    return "Calc calculates an LSQ_ formula in an .xlsx file"
