"""The user's selection, as plain data."""

from typing import Any

from com.sun.star.lang import Locale

from .child import Refused
from .names import error_value

ENGLISH = Locale("en", "US", "")
_MOST_CELLS = 25_000_000


def selected_areas(document: Any) -> list[Any]:
    """For each area: its row, its column, its cells, its columns' formats and its filtered rows."""
    selection, sheet = document.CurrentSelection, document.CurrentController.ActiveSheet
    if not hasattr(selection, "queryEmptyCells"):
        raise Refused("Select cells first: a chart or a shape is selected.")
    if hasattr(selection, "CellAddress"):
        selection = sheet.createCursorByRange(selection)
        selection.collapseToCurrentRegion()
    areas = getattr(selection, "RangeAddresses", None) or [selection.RangeAddress]
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(False)
    end, hidden = used.RangeAddress, filtered_rows(sheet)
    # Calc splits a selection at each run of filtered rows.
    spans: dict[tuple[int, int], list[range]] = {}
    for area in sorted(areas, key=lambda area: (area.StartColumn, area.StartRow)):
        runs = spans.setdefault((area.StartColumn, area.EndColumn), [])
        is_split = runs and any(
            r.start <= runs[-1].stop and area.StartRow <= r.stop for r in hidden
        )
        runs.append(range(runs.pop().start if is_split else area.StartRow, area.EndRow + 1))
    blocks = [
        sheet[
            rows.start : max(min(rows.stop - 1, end.EndRow), rows.start) + 1,
            left : max(min(right, end.EndColumn), left) + 1,
        ]
        for (left, right), runs in spans.items()
        for rows in runs
    ]
    if sum(block.Rows.Count * block.Columns.Count for block in blocks) > _MOST_CELLS:
        raise Refused("The selection is too large: select just the x and y columns.")
    return [_piece(document, block, hidden) for block in blocks]


def filtered_rows(sheet: Any) -> list[range]:
    shown = sorted({(a.StartRow, a.EndRow + 1) for a in sheet.queryVisibleCells().RangeAddresses})
    edges = [0, *(edge for span in shown for edge in span), sheet.Rows.Count]
    gaps = map(range, edges[::2], edges[1::2])
    return [gap for gap in gaps if gap and any(sheet.Rows[i].IsFiltered for i in (gap[0], gap[-1]))]


def _piece(document: Any, block: Any, hidden: list[range]) -> tuple[Any, ...]:
    rows, top = list(block.DataArray), block.RangeAddress.StartRow
    for i, row in enumerate(rows):
        if None in row:  # which is how an error comes
            rows[i] = [
                error_value(block[i, j].Error) if c is None else c for j, c in enumerate(row)
            ]
    formats = [
        _english(document, block[len(rows) // 2, j].NumberFormat) for j in range(len(rows[0]))
    ]
    offsets = [row - top for gap in hidden for row in gap if 0 <= row - top < len(rows)]
    return top + 1, block.RangeAddress.StartColumn + 1, rows, formats, offsets


def _english(document: Any, key: int) -> str:
    formats = document.NumberFormats
    if key == formats.getStandardIndex((own := formats.getByKey(key)).Locale):
        return "General"
    return str(
        formats.getByKey(
            formats.addNewConverted(own.FormatString, own.Locale, ENGLISH)
        ).FormatString
    )
