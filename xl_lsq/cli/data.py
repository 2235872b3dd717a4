"""The commands that read a file."""

import json
import sys
from argparse import Namespace

from ..cells.date_text import DAY_FIRST, MONTH_FIRST
from ..cells.number_text import COMMA, POINT
from ..cells.text import Habits
from ..cells.values import CellError, as_grid
from ..core.errors import Refusal
from ..files.formulas import evaluate_formula
from ..files.table_workbook import Choices, select_in_file, table_workbook
from ..output import check_output, write_whole
from ..reports.worked_table import WorkedTable
from .printing import aligned, cell_text, worked_table_lines

_SETTLERS = {"decimal mark": "--decimal point or comma", "month first": "--dates dmy or mdy"}


def _habits(options: Namespace) -> Habits:
    return Habits(
        decimal_mark={"point": POINT, "comma": COMMA}.get(options.decimal),
        date_order={"dmy": DAY_FIRST, "mdy": MONTH_FIRST}.get(options.dates),
    )


def _with_advice(message: str) -> Refusal:
    advice = [f"Say which with {flag}." for doubt, flag in _SETTLERS.items() if doubt in message]
    return Refusal(" ".join([message, *advice]))


def table(options: Namespace) -> None:
    if options.output:
        check_output(options.output, ".xlsx", force=options.force, source=options.file)
    choices = Choices(options.x, options.y, options.sheet, options.range, _habits(options))
    try:
        sheet, selection = select_in_file(options.file, choices)
    except Refusal as refusal:
        raise _with_advice(str(refusal)) from None
    lines = worked_table_lines(WorkedTable(selection), sheet.name, abridged=sys.stdout.isatty())
    if options.output:
        write_whole(options.output, table_workbook(sheet, selection))
        lines += ["", f"Wrote {options.output}"]
    print("\n".join(lines))


def evaluate(options: Namespace) -> None:
    result = evaluate_formula(options.file, options.formula, options.sheet, _habits(options))
    if options.json:
        print(json.dumps(result, default=lambda error: {"error": error.code}))
    else:
        print("\n".join(aligned([list(map(cell_text, row)) for row in as_grid(result)])))
    if isinstance(result, CellError):
        raise _with_advice(result.reason or f"The formula gives {result}.")
