"""A worked table on a sheet of its own, with the x and y columns from A1."""

from collections.abc import Callable
from dataclasses import replace

from ..cells.addresses import Area, sheet_prefix
from ..tables.selection import Selection, SourceRange
from . import styles
from .layout import Column, Entry, Report
from .styles import digits_for
from .worked_table import WorkedTable


def standalone_table(selection: Selection, form: str, linked_to: str | None = None) -> Report:
    """The x and y columns hold values, or links to that sheet."""
    data = selection.data
    names = (data.predictors[0].name, data.sample.y_name)[-len(selection.sources) :]
    columns, headings, widths = [], [], {}
    for left, (name, source) in enumerate(zip(names, selection.sources, strict=True), start=1):
        number_format = source.number_format
        cells, digits = source.cells.transposed().rows()[0], digits_for(source.cells.numbers, 15)
        style, longest = replace(styles.INPUT, number_format=number_format), len(number_format)
        if number_format == "General":
            is_time = source is selection.x and data.predictors[0].axis
            if (digits.decimals or 0) <= 6 and not is_time:
                style = digits.applied_to(style)
            longest = digits.width(source.cells.numbers)
        links = None if linked_to is None else _links(linked_to, source)
        area = Area(2, left, len(cells) + 1, left)
        columns.append(Column(area, links, cells, style, fills_down=False))
        headings.append(Entry(1, left, name, styles.HEADING))
        widths[left] = max(min(len(name), 40), min(longest, 19), 9) + 2.0

    moved = [
        replace(s, area=c.area, along=()) for c, s in zip(columns, selection.sources, strict=False)
    ]
    xs = [*moved[:-1], *selection.xs[1:]]  # extra x columns stay, so that the table refuses them
    notes = selection.notes if linked_to else []
    table = WorkedTable(Selection(xs, moved[-1], data, header_row=1, notes=notes), form)
    report = table.report(len(moved) + 2)
    return report._replace(
        area=report.area._replace(left=1),
        entries=headings + report.entries,
        columns=columns + report.columns,
        widths=widths | {len(moved) + 1: 2.0} | report.widths,
    )


def _links(sheet_name: str, source: SourceRange) -> Callable[[int], str]:

    def link(index: int) -> str:
        cell = sheet_prefix(sheet_name) + source.address(index)
        return f'=IF(ISBLANK({cell}),"",{cell})'

    return link
