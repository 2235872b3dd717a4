"""The menu's commands: send the selection, find room, and paint what Python lays out."""

import contextlib
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from .child import Child, Refused
from .names import TITLE
from .painter import Painter
from .selection import filtered_rows, selected_pieces

_CONTENTS = 1 | 2 | 4 | 8 | 16  # CellFlags: numbers, dates, text, comments and formulas


def run(document: Any, child: Child, command: str, choice: str) -> None:
    if document.isReadonly():
        raise Refused("This document is read-only.")
    sheet, pieces = document.CurrentController.ActiveSheet, selected_pieces(document)
    ask = partial(child.ask, "press", document.NullDate.Year, pieces)
    if command == "report":
        _on_a_new_sheet(document, "Regression", ask("regression_report", choice, sheet.Name))
    elif filtered_rows(sheet):
        _on_a_new_sheet(document, "Worked table", ask("table_apart", choice, sheet.Name))
    elif sheet.isProtected():
        raise Refused("This sheet is protected: unprotect it on the Tools menu first.")
    else:
        x, y, *room = ask("table_needs", choice)
        if _has_merged_cells(sheet[x]) or _has_merged_cells(sheet[y]):
            raise Refused(
                "The data has merged cells: unmerge them, so that each row has its own x and y."
            )
        report = ask("table_beside", choice, _first_free_column(sheet, *room))
        with _one_undo_step(document):
            Painter(document, sheet).paint(report)


def _on_a_new_sheet(document: Any, title: str, report: Any) -> None:
    if document.isProtected():
        raise Refused(
            "This document's structure is protected: unprotect it on the Tools menu first."
        )
    sheets, view = document.Sheets, document.CurrentController
    titles = (f"{title} {number}" if number > 1 else title for number in count(1))
    name = next(name for name in titles if not sheets.hasByName(name))
    with _one_undo_step(document):
        sheets.insertNewByName(name, view.ActiveSheet.RangeAddress.Sheet + 1)
        Painter(document, sheets[name]).paint(report)
    view.ActiveSheet = sheets[name]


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


def _first_free_column(sheet: Any, top: int, bottom: int, after: int, width: int) -> int:
    """Counted from 1, with a free column on each side so that blocks stay apart."""
    if bottom > sheet.Rows.Count:
        raise Refused("The sheet has no room below this data for the sums.")
    last_taken = after
    for column in range(after + 1, sheet.Columns.Count + 1):
        if not _is_free(sheet[top - 1 : bottom, column - 1 : column]):
            last_taken = column
        elif column - last_taken == width + 2:
            return last_taken + 2
    raise Refused("The sheet has no free columns to the right of this data.")


def _is_free(strip: Any) -> bool:
    if strip.queryContentCells(_CONTENTS).Count or _has_merged_cells(strip):
        return False
    drawings = strip.Spreadsheet.DrawPage
    return strip.Columns.IsVisible and not any(_overlap(strip, shape) for shape in drawings)


def _has_merged_cells(cells: Any) -> bool:
    cursor = cells.Spreadsheet.createCursorByRange(cells)
    cursor.collapseToMergedArea()
    return bool(cursor.getIsMerged())


def _overlap(one: Any, other: Any) -> bool:
    def reach(a: Any, b: Any) -> Any:
        return min(
            a.Position.X + a.Size.Width - b.Position.X, a.Position.Y + a.Size.Height - b.Position.Y
        )

    return bool(min(reach(one, other), reach(other, one)) > 10)  # more than rounding
