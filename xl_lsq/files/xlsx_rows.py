"""The rows of a long table as sheet XML, which XlsxWriter would take ten times as long over."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from xml.sax.saxutils import escape

from ..cells.addresses import Area, column_letters
from ..cells.values import Cell, CellError
from ..reports.layout import Column, Report

# Wraps the stretches of rows as they are written, to show progress.
Tracker = Callable[[Sequence[range]], Iterable[range]]

_SHEET = "xl/worksheets/sheet1.xml"
_FEWEST_ROWS, _STRETCH = 2500, 10_000


def plain_rows(report: Report) -> list[range]:
    """Stretches of rows that hold nothing but the columns' figures, and gaps."""
    extents = {(column.area.top, column.area.bottom) for column in report.columns}
    if len(extents) != 1 or report.columns[0].area.height < _FEWEST_ROWS:
        return []
    [(top, bottom)] = extents
    # The first row is XlsxWriter's too, so that it gives each column's style a number.
    others = {top, bottom + 1, *(e.row for e in report.entries if top < e.row <= bottom)}
    for column in report.columns:
        if set(map(type, column.values)) != {float}:
            others.update(row for row, v in enumerate(column.values, top) if _is_special(v))
    return [
        range(start, min(start + _STRETCH, below))
        for above, below in pairwise(sorted(others))
        for start in range(above + 1, below, _STRETCH)
    ]


def _is_special(cell: Cell) -> bool:
    return isinstance(cell, bool | CellError) or (isinstance(cell, str) and cell != "")


def with_rows(package: bytes, report: Report, stretches: list[range], track: Tracker) -> bytes:
    """A workbook that XlsxWriter made without those rows, with them put in."""
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(package)) as source,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            with target.open(name, "w") as part:
                if name != _SHEET:
                    part.write(source.read(name))
                    continue
                for text in _merged(source.read(name).decode(), report, stretches, track):
                    part.write(text.encode())
    return result.getvalue()


def _merged(sheet: str, report: Report, stretches: list[range], track: Tracker) -> Iterator[str]:
    columns = sorted(report.columns, key=lambda column: column.area.left)
    styles = dict(re.findall(f'<c r="([A-Z]+){columns[0].area.top}" s="([0-9]+)"', sheet))
    starts = re.finditer(r'<row r="([0-9]+)"|</sheetData>', sheet)
    following, written = next(starts), 0
    for rows in track(stretches):
        while following[1] and int(following[1]) < rows.start:
            following = next(starts)
        yield sheet[written : following.start()]
        written = following.start()
        cells = [_cells(column, rows, styles, stretches[0].start) for column in columns]
        opening, closing = [f'<row r="{row}">' for row in rows], ["</row>"] * len(rows)
        yield "".join(map("".join, zip(opening, *cells, closing, strict=True)))
    yield sheet[written:]


def _cells(column: Column, rows: range, styles: dict[str, str], first_row: int) -> list[str]:
    top, left, bottom, _ = column.area
    letters, formula = column_letters(left), column.formula
    if formula is None:
        formulas = [""] * len(rows)
    elif column.fills_down:
        # A shared formula is spelt out once, in the first of its cells.
        formulas = [f'<f t="shared" si="{left}"/>'] * len(rows)
        if rows.start == first_row:
            area, text = Area(first_row, left, bottom, left), escape(formula(first_row - top)[1:])
            formulas[0] = f'<f t="shared" ref="{area.address()}" si="{left}">{text}</f>'
    else:
        formulas = [f"<f>{escape(formula(row - top)[1:])}</f>" for row in rows]
    style = f'" s="{styles.get(letters, 0)}"'
    empty = ' t="str">{}<v></v></c>' if formula else "/>"
    values = column.values[rows.start - top : rows.stop - top]
    return [
        f'<c r="{letters}{row}{style}>{text}<v>{value!r}</v></c>'
        if type(value) is float
        else f'<c r="{letters}{row}{style}{empty.format(text)}'
        for row, text, value in zip(map(str, rows), formulas, values, strict=True)
    ]
