"""Results as plain text."""

import math

from ..cells.findings import dropped_rows
from ..cells.values import Cell
from ..core.errors import NUM, counted, printable, quoted
from ..core.worked import HEADINGS
from ..reports.line_summary import RESULTS
from ..reports.worked_table import WorkedTable

_ROWS_AT_EACH_END = 30


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "" if cell is None else printable(str(cell))


def aligned(rows: list[list[str]]) -> list[str]:
    if len(rows[0]) == 1:
        return [row[0] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    template = "  ".join(f"{{:>{width}}}" for width in widths)
    return [template.format(*row) for row in rows]


def worked_table_lines(table: WorkedTable, sheet_name: str, *, abridged: bool) -> list[str]:
    selection, sample = table.selection, table.line.sample
    x = f"{quoted(sample.names[0])} ({selection.x.area.address()})" if selection.x else "1, 2, 3…"
    y = f"{quoted(sample.y_name)} ({selection.y.area.address()})"
    used = counted(sample.n, sample.numbering.noun)
    lines = [f"x is {x} and y is {y} in {quoted(sheet_name)}: {used} used."]
    lines += [*selection.notes, *dropped_rows(selection.data), ""]

    columns = []
    for heading, digits, values, total in zip(HEADINGS, table.digits, *table.worked, strict=True):
        figures = [*values.tolist(), total]
        texts = [NUM if math.isnan(figure) else digits.text(figure) for figure in figures]
        if abridged and len(texts) > 2 * _ROWS_AT_EACH_END + 2:
            texts[_ROWS_AT_EACH_END : -_ROWS_AT_EACH_END - 1] = ["…"]
        columns.append([heading, *texts])
    margin = [""] * (len(columns[0]) - 1) + ["Σ"]
    lines += aligned([list(row) for row in zip(margin, *columns, strict=True)])

    summary = table.summary(left=1)
    for result in RESULTS:
        lines += [
            "",
            f"{result.label:<10} {cell_text(summary.values[result.key])}",
            f"{'':<10} {result.textbook}",
            f"{'':<10} {summary.filled_in(result.put_in).value}",
        ]
    return lines
