"""The menu's commands: send the selection and the sheet's facts, and paint Python's answer."""

import contextlib
from collections.abc import Iterator
from typing import Any

from .child import Child, Refused
from .names import TITLE
from .painter import Painter
from .selection import selected_areas
from .sheet import sheet_facts


def run(document: Any, child: Child, button: str, chosen: dict[str, str]) -> None:
    if document.isReadonly():
        raise Refused("This document is read-only.")
    view = document.CurrentController
    sheet, selected = view.ActiveSheet, selected_areas(document)
    request = button, selected, sheet_facts(document, sheet), chosen
    report = child.ask("press", document.NullDate.Year, *request)
    with _one_undo_step(document):
        if report["new_sheet"]:
            document.Sheets.insertNewByName(report["new_sheet"], sheet.RangeAddress.Sheet + 1)
            sheet = document.Sheets[report["new_sheet"]]
        Painter(document, sheet).paint(report)
    view.ActiveSheet = sheet


@contextlib.contextmanager
def _one_undo_step(document: Any) -> Iterator[None]:
    undo, failure = document.UndoManager, None
    earlier_steps = undo.AllUndoActionTitles
    undo.enterUndoContext(TITLE)
    document.lockControllers()
    try:
        yield
    except Exception as error:  # whatever it is, half a table must not stay
        failure = error
    document.unlockControllers()
    undo.leaveUndoContext()
    if failure:
        # An empty step is dropped, and undoing would then take back the user's own last one.
        if undo.AllUndoActionTitles != earlier_steps:
            undo.undo()
        raise Refused(f"Nothing was written, because Calc refused a step: {failure!r}")
