"""A file's data: found in it, and set out with its report in a workbook of its own."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..cells.addresses import Area
from ..cells.column_choice import Wishes
from ..cells.selection import Selection, Strip, select
from ..cells.text import Habits
from ..reports import styles
from ..reports.layout import Entry
from ..reports.regression_report import RegressionReport
from ..reports.styles import digits_for
from ..reports.worked_table import WorkedTable
from .reading import open_sheet
from .sheet import Sheet
from .xlsx_painter import paint


class Choices(NamedTuple):
    """What the user said about where the data is."""

    wishes: Wishes
    sheet: str | None = None
    address: str | None = None
    habits: Habits = Habits()


def select_in_file(path: Path, choices: Choices) -> tuple[Sheet, Selection]:
    area = None if choices.address is None else Area.parse(choices.address)
    sheet, _ = open_sheet(path, choices.sheet, choices.habits)
    return sheet, select([sheet.piece(area)], choices.wishes)


def _x_format(sheet: Sheet, selection: Selection) -> str:
    return (sheet.date_format(selection.x.area) if selection.x else None) or "General"


def report_workbook(sheet: Sheet, selection: Selection, report: RegressionReport) -> bytes:
    return paint(report.layout(_x_format(sheet, selection)), "Regression", is_1904=sheet.is_1904)


def table_workbook(sheet: Sheet, selection: Selection, form: str) -> bytes:
    """The chosen columns from A1, and the live table beside them."""
    data = selection.data
    named = [(data.predictors[0].name, selection.x), (data.sample.y_name, selection.y)]
    entries: list[Entry] = []
    widths: dict[int, float] = {}
    moved: list[Strip] = []
    for name, strip in named:
        if strip is None:
            continue
        column, cells = len(moved) + 1, [row[0] for row in strip.cells.rows()]
        digits, date_format = digits_for(strip.cells.numbers, 15), sheet.date_format(strip.area)
        style = replace(styles.INPUT, number_format=date_format or "General")
        if not date_format and (digits.decimals or 0) <= 6:
            style = digits.applied_to(style)
        entries.append(Entry(1, column, name, styles.HEADING))
        entries += (Entry(row, column, cell, style) for row, cell in enumerate(cells, start=2))
        longest = len(date_format) if date_format else min(digits.width(strip.cells.numbers), 18)
        widths[column] = max(min(len(name), 40), longest, 9) + 2
        moved.append(Strip(Area(2, column, len(cells) + 1, column), strip.cells))

    table = WorkedTable(Selection(moved[:-1], moved[-1], data, header_row=1, notes=[]), form)
    report = table.report(len(moved) + 2, _x_format(sheet, selection))
    widths[len(moved) + 1] = 2
    report = report._replace(entries=entries + report.entries, widths=widths | report.widths)
    return paint(report, "Worked table", is_1904=sheet.is_1904)
