"""Telling a lone blank cell from a zero, since Calc passes both as 0.

Calc does not say which cell is calling. So a 0 counts as blank where any call to that function in
the document has a blank cell as that argument. A true zero there then gives an error or, for an
optional argument, its default.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .names import FUNCTIONS, method_name

_ENGLISH = 2  # FormulaLanguage, and then ReferenceFlags
_ROW_RELATIVE, _COLUMN_RELATIVE, _SHEET_RELATIVE = 4, 1, 16
# A search's result serves for this many times its own duration, so that a recalculation of many
# formulas does not search once for each.
_REUSE = 3
_searches: dict[tuple[str, str], tuple[float, dict[int, Any]]] = {}


def may_be_blank(document: Any, function: str, position: int) -> bool:
    key, start = (document.RuntimeUID, function), time.monotonic()
    if key not in _searches or _searches[key][0] < start:
        cells = _lone_cells(document, function)
        _searches[key] = start + (1 + _REUSE) * (time.monotonic() - start), cells
    ranges = _searches[key][1].get(position)
    return bool(ranges and ranges.queryEmptyCells().Count)


def _lone_cells(document: Any, function: str) -> dict[int, Any]:
    """For each position: the single cells that the function's calls have there."""
    mapper = document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
    marks = [token.OpCode for token in mapper.getMappings(("(", ";", ")"), _ENGLISH)]
    name = f"{FUNCTIONS}.{method_name(function)}".upper()
    found = defaultdict(list)
    for sheet in document.Sheets:
        search = sheet.createSearchDescriptor()
        search.SearchString = function + "("
        callers = sheet.findAll(search)
        for cell in callers.Cells if callers else ():
            for position, data in _lone_arguments(cell.Tokens, name, marks):
                target = _target(document, cell.CellAddress, data)
                if target:
                    found[position].append(target)
    ranges = {p: document.createInstance("com.sun.star.sheet.SheetCellRanges") for p in found}
    for position, addresses in found.items():
        ranges[position].addRangeAddresses(addresses, True)
    return ranges


def _lone_arguments(tokens: Any, name: str, marks: list[int]) -> Iterator[tuple[int, Any]]:
    """The position and token data of each argument of `name` that is one reference or name."""
    opening, separator, closing = marks
    calls: list[tuple[bool, list[list[Any]]]] = [(False, [[]])]
    previous = None
    for token in tokens:
        code, data = token.OpCode, token.Data
        if code == opening:
            calls.append((isinstance(previous, str) and previous.upper() == name, [[]]))
        elif code == separator:
            calls[-1][1].append([])
        elif code == closing and len(calls) > 1:
            is_ours, arguments = calls.pop()
            yield from ((i, a[0]) for i, a in enumerate(arguments) if is_ours and len(a) == 1)
            calls[-1][1][-1] += [None, None]
        elif not isinstance(data, int):  # which is a count of spaces
            calls[-1][1][-1].append(data)
            previous = data
            continue
        previous = None


def _target(document: Any, caller: Any, data: Any) -> Any:
    if hasattr(data, "RelativeRow"):
        flags = data.Flags
        sheet = caller.Sheet + data.RelativeSheet if flags & _SHEET_RELATIVE else data.Sheet
        row = caller.Row + data.RelativeRow if flags & _ROW_RELATIVE else data.Row
        column = caller.Column + data.RelativeColumn if flags & _COLUMN_RELATIVE else data.Column
        is_deleted = flags & 2 * (_ROW_RELATIVE | _COLUMN_RELATIVE | _SHEET_RELATIVE)
        return not is_deleted and document.Sheets.getCellByPosition(column, row, sheet).RangeAddress
    if hasattr(data, "Index") and hasattr(data, "Sheet"):
        owner = document if data.Sheet < 0 else document.Sheets[data.Sheet]
        cells = next(
            (n.ReferredCells for n in owner.NamedRanges if n.TokenIndex == data.Index), None
        )
        return hasattr(cells, "CellAddress") and cells and cells.RangeAddress
    return None
