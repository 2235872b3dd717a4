"""Facts about the user's sheet, from which Python decides where a report goes."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from .selection import filtered_rows

_CONTENTS = 1 | 2 | 4 | 8 | 16  # CellFlags: numbers, dates, text, comments and formulas
_ROUNDING = 10  # hundredths of a millimetre


def sheet_facts(document: Any, sheet: Any) -> dict[str, Any]:
    """The fields of reports/placement.py's HostSheet."""
    filled = [*map(_edges, sheet.queryContentCells(_CONTENTS).RangeAddresses)]
    return {
        "name": sheet.Name,
        "sheet_names": document.Sheets.ElementNames,
        "rows": sheet.Rows.Count,
        "is_filtered": bool(filtered_rows(sheet)),
        "is_protected": sheet.isProtected(),
        "is_structure_protected": document.isProtected(),
        "filled": filled + [_cells_under(sheet, shape) for shape in sheet.DrawPage],
        "merged": list(_merged(sheet)),
        "shown": [*map(_edges, sheet.queryVisibleCells().RangeAddresses)],
    }


def _edges(address: Any) -> tuple[int, ...]:
    return address.StartRow + 1, address.StartColumn + 1, address.EndRow + 1, address.EndColumn + 1


def _merged(sheet: Any) -> Iterator[tuple[int, ...]]:
    """Merging is a format, so merged cells lie in format ranges of their own."""
    for ranges in sheet.UniqueCellFormatRanges:
        if ranges[0].getIsMerged():
            for cells in ranges:
                cursor = sheet.createCursorByRange(cells)
                cursor.collapseToMergedArea()
                yield _edges(cursor.RangeAddress)


def _cells_under(sheet: Any, shape: Any) -> tuple[int, ...]:
    def cell_at(x: int, y: int) -> tuple[int, int]:
        rows, columns = range(sheet.Rows.Count), range(sheet.Columns.Count)
        return (
            max(bisect_left(rows, True, key=lambda i: y < sheet[i, 0].Position.Y), 1),
            max(bisect_left(columns, True, key=lambda j: abs(sheet[0, j].Position.X) > abs(x)), 1),
        )

    x, y, size = shape.Position.X, shape.Position.Y, shape.Size
    top, left = cell_at(x + _ROUNDING, y + _ROUNDING)
    bottom, right = cell_at(x + size.Width - _ROUNDING, y + size.Height - _ROUNDING)
    # A right-to-left sheet counts its positions down from zero.
    return top, min(left, right), max(top, bottom), max(left, right)
