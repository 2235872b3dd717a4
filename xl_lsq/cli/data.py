"""The commands that read a file."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..cells.options import parse_errors
from ..cells.parsing.dates import DAY_FIRST, MONTH_FIRST
from ..cells.parsing.numbers import COMMA, POINT
from ..cells.parsing.text import Locale
from ..cells.values import CellError, as_grid
from ..cells.weights import parse_weighting
from ..core.errors import Refusal
from ..core.models.names import parse_model
from ..core.series.calendar import date_system
from ..files.file_reports import (
    Choices,
    forecast_workbook,
    report_workbook,
    select_in_file,
    table_workbook,
)
from ..files.sheet import Sheet
from ..output import check_output, write_whole
from ..reports.forecast_report import ForecastReport, Request
from ..reports.regression_report import RegressionReport
from ..reports.worked_table import WorkedTable
from ..tables.column_choice import ColumnRequest
from ..tables.selection import Selection
from . import progress
from .printing import (
    aligned,
    cell_text,
    forecast_lines,
    report_lines,
    source_lines,
    worked_table_lines,
)

_SETTLERS = {"decimal mark or": "--decimal point or comma", "month first": "--dates dmy or mdy"}


def _locale(options: Namespace) -> Locale:
    return Locale(
        decimal_mark={"point": POINT, "comma": COMMA}.get(options.decimal),
        date_order={"dmy": DAY_FIRST, "mdy": MONTH_FIRST}.get(options.dates),
    )


def _with_advice(message: str) -> Refusal:
    advice = [f"Say which with {flag}." for doubt, flag in _SETTLERS.items() if doubt in message]
    return Refusal(" ".join([message, *advice]))


def _selected(
    options: Namespace,
    *,
    takes_many_x: bool,
    weights_name: str | None = None,
    needs_time: bool = False,
) -> tuple[Sheet, Selection]:
    if options.output:
        check_output(options.output, ".xlsx", force=options.force, source=options.file)
    asked = ColumnRequest("Choose with --x and --y.", options.x or (), options.y, takes_many_x)
    asked = asked._replace(weights_name=weights_name, needs_time=needs_time)
    try:
        with progress.stage(f"Reading {options.file.name}"):
            return select_in_file(
                options.file, Choices(asked, options.sheet, options.range, _locale(options))
            )
    except Refusal as refusal:
        raise _with_advice(str(refusal)) from None


def _finish(options: Namespace, lines: list[str], workbook: Callable[[], bytes]) -> None:
    if options.output:
        with progress.stage(f"Writing {options.output.name}"):
            write_whole(options.output, workbook())
        lines = [*lines, "", f"Wrote {options.output}"]
    print("\n".join(lines))


def table(options: Namespace) -> None:
    sheet, selection = _selected(options, takes_many_x=False)
    with date_system(is_1904=sheet.is_1904):
        worked = WorkedTable(selection, options.form)
        lines = worked_table_lines(worked, abridged=sys.stdout.isatty())
        workbook = partial(table_workbook, sheet, selection, options.form, progress.writing)
        _finish(options, source_lines(selection, sheet.name) + lines, workbook)


def report(options: Namespace) -> None:
    model, errors = parse_model(options.model), parse_errors(options.errors)
    weighting = parse_weighting(options.weights or "")
    column = None if weighting else options.weights
    sheet, selection = _selected(options, takes_many_x=True, weights_name=column)
    selection = replace(selection, data=selection.data.weighted_by(weighting))
    with date_system(is_1904=sheet.is_1904):
        with progress.stage("Fitting"):
            found = RegressionReport.of(selection, model, options.file.name, errors)
        workbook = partial(report_workbook, sheet, found)
        _finish(options, source_lines(selection, sheet.name) + report_lines(found), workbook)


def forecast(options: Namespace) -> None:
    request = Request.parse(options.horizon, options.model, options.season)
    sheet, selection = _selected(options, takes_many_x=False, needs_time=True)
    with date_system(is_1904=sheet.is_1904):
        with progress.stage("Forecasting"):
            found = ForecastReport.of(selection, request, options.file.name)
        workbook = partial(forecast_workbook, sheet, found)
        _finish(options, source_lines(selection, sheet.name) + forecast_lines(found), workbook)


def evaluate(options: Namespace) -> None:
    from ..files.formulas import evaluate_formula  # the other commands need not wait for its engine

    with progress.stage("Calculating"):
        result = evaluate_formula(options.file, options.formula, options.sheet, _locale(options))
    if options.json:
        print(json.dumps(result, default=lambda error: {"error": error.code}))
    else:
        print("\n".join(aligned([list(map(cell_text, row)) for row in as_grid(result)])))
    if isinstance(result, CellError):
        raise _with_advice(result.reason or f"The formula gives {result}.")
