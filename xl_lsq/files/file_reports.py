"""A file's data: found in it, and set out with its report in a workbook of its own."""

from pathlib import Path
from typing import NamedTuple

from ..cells.addresses import Area
from ..cells.parsing.text import Locale
from ..core.series.calendar import date_system
from ..reports.forecast_report import ForecastReport
from ..reports.regression_report import RegressionReport
from ..reports.standalone_table import standalone_table
from ..tables.column_choice import ColumnRequest
from ..tables.selection import Selection, select
from .reading import open_file, reading
from .sheet import Sheet
from .xlsx_painter import paint
from .xlsx_rows import Tracker


class Choices(NamedTuple):
    """What the user said about where the data is."""

    asked: ColumnRequest
    sheet: str | None = None
    address: str | None = None
    locale: Locale = Locale()


def select_in_file(path: Path, choices: Choices) -> tuple[Sheet, Selection]:
    area = None if choices.address is None else Area.parse(choices.address)
    with reading(path):
        source = open_file(path, choices.sheet, choices.locale)
        sheet = source if isinstance(source, Sheet) else source.first_sheet(choices.sheet)
    with date_system(is_1904=sheet.is_1904):
        selection = select([sheet.selected_area(area)], choices.asked)
    return sheet, selection.with_formats(lambda area: sheet.date_format(area) or "General")


def report_workbook(sheet: Sheet, report: RegressionReport) -> bytes:
    return paint(report.layout(), "Regression", is_1904=sheet.is_1904)


def forecast_workbook(sheet: Sheet, report: ForecastReport) -> bytes:
    return paint(report.layout(), "Forecast", is_1904=sheet.is_1904)


def table_workbook(sheet: Sheet, selection: Selection, form: str, track: Tracker = iter) -> bytes:
    report = standalone_table(selection, form)
    return paint(report, "Worked table", is_1904=sheet.is_1904, track=track)
