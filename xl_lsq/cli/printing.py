"""Results as plain text."""

import math

from ..cells.findings import dropped_rows, time_readings
from ..cells.time.wraps import wraps
from ..cells.values import Cell
from ..core.errors import NUM, counted, printable, quoted
from ..reports.curve_panels import CurvePanel
from ..reports.forecast_report import ForecastReport
from ..reports.regression_report import RegressionReport
from ..reports.report_tables import table_text
from ..reports.worked_table import WorkedTable
from ..tables.selection import Selection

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


def source_lines(selection: Selection, sheet_name: str) -> list[str]:
    """Which columns and how many rows were used."""
    sample = selection.data.sample
    names = zip(selection.data.predictors, selection.xs, strict=False)
    x = ", ".join(f"{quoted(predictor.name)} ({x.area.address()})" for predictor, x in names)
    y = f"{quoted(sample.y_name)} ({selection.y.area.address()})"
    used = counted(sample.n, sample.numbering.noun)
    return [f"x is {x or '1, 2, 3…'} and y is {y} in {quoted(sheet_name)}: {used} used."]


def _labelled(cells: list[list[str]]) -> list[str]:
    width = max(len(row[0]) for row in cells)
    return ["", *aligned([[row[0].ljust(width), *row[1:]] for row in cells])]


def forecast_lines(report: ForecastReport) -> list[str]:
    lines = ["", report.outlook.sentence(), *report.notes, *_labelled(report.table_text())]
    for table, note in report.sections:
        lines += [*_labelled(table_text(table, report.durations)), note]
    return [printable(line).rstrip() for line in lines]


def report_lines(report: RegressionReport) -> list[str]:
    lines = ["", *report.headlines, "", *(f"- {finding}" for finding in report.findings)]
    for section in report.sections:
        lines += _labelled(table_text(section))
    lines += ["", *report.notes] if report.notes else []
    return [printable(line).rstrip() for line in lines]


def worked_table_lines(table: WorkedTable, *, abridged: bool) -> list[str]:
    data = table.selection.data
    lines = [
        *table.selection.notes,
        *dropped_rows(data),
        *time_readings(data),
        *wraps(data, data.sample.kept),
        "",
    ]
    columns = []
    for digits, heading, values, total in zip(table.digits, *table.worked, strict=True):
        figures = [*values.tolist(), total]
        is_cut = abridged and len(figures) > 2 * _ROWS_AT_EACH_END + 2
        if is_cut:
            del figures[_ROWS_AT_EACH_END : -_ROWS_AT_EACH_END - 1]
        texts = [NUM if math.isnan(figure) else digits.text(figure) for figure in figures]
        if is_cut:
            texts.insert(_ROWS_AT_EACH_END, "…")
        columns.append([heading, *texts])
    margin = [""] * (len(columns[0]) - 1) + ["Σ"]
    lines += aligned([list(row) for row in zip(margin, *columns, strict=True)])

    lines += ["", *notes] if (notes := table.period_notes()) else []
    panel = table.panel(left=1)
    lines += ["", str(panel.equation().value)] if isinstance(panel, CurvePanel) else []
    lines += ["", str(panel.trend().value)] if panel.has_trend else []
    for result in panel.results:
        figure = cell_text(panel.values.get(result.key))
        lines += ["", f"{result.label:<10} {figure}".rstrip()] if result.label else []
        lines += [f"{'':<10} {result.textbook}", f"{'':<10} {panel.filled_in(result.put_in).value}"]
    return lines
