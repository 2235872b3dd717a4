"""What each button makes of the cells that a user has selected, in any spreadsheet."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..cells.addresses import Area
from ..cells.options import parse_errors, read_word
from ..core.errors import Refusal, quoted
from ..core.models.names import MODEL_WORDS, parse_model
from ..core.textbook.worked import FORMS
from ..tables.column_choice import ColumnRequest
from ..tables.selection import SelectedArea, Selection, select
from .forecast_report import ForecastReport, Request
from .layout import Report
from .placement import HostSheet
from .regression_report import RegressionReport
from .standalone_table import standalone_table
from .worked_table import WorkedTable

# More live formulas and chart points than this would freeze a spreadsheet for too long.
MOST_TABLE_ROWS = 100_000
# What the ribbon's lists and the menu's submenus offer. The first of each is its default.
CHOICES: dict[str, Sequence[str]] = {
    "Form": [*FORMS],
    "Model": [*MODEL_WORDS],
    "Errors": ["classic", "hc1", "hc3", "hac"],
    "Horizon": ["auto", "3", "4", "6", "8", "12", "18", "24", "36"],
    "Method": ["auto", "linear", "exp"],
    "Season": ["auto", "0", "4", "5", "7", "12", "52"],
}


class Placed(NamedTuple):
    report: Report
    new_sheet: str | None = None  # its name, if the report does not go on the selection's


def press(
    button: str, selected: Sequence[SelectedArea], sheet: HostSheet, chosen: Mapping[str, str]
) -> Placed:
    defaults = {name: words[0] for name, words in CHOICES.items()}
    return BUTTONS[button](
        selected, sheet, defaults | {k: v for k, v in chosen.items() if v.strip()}
    )


def _worked_table(
    selected: Sequence[SelectedArea], sheet: HostSheet, chosen: Mapping[str, str]
) -> Placed:
    selection, form = _for_a_table(selected), read_word(chosen["Form"], FORMS, "form")
    if sheet.is_filtered:  # which would hide parts of a table beside the data
        name = sheet.free_name("Worked table")
        return Placed(standalone_table(selection, form, linked_to=sheet.name), name)
    table = WorkedTable(selection, form)
    data = [source.area for source in selection.sources]
    left = sheet.free_column(data, table.top, table.bottom, table.width)
    return Placed(table.report(left))


def _report(
    selected: Sequence[SelectedArea], sheet: HostSheet, chosen: Mapping[str, str]
) -> Placed:
    name, selection = sheet.free_name("Regression"), _selection(selected, takes_many_x=True)
    model, errors = parse_model(chosen["Model"]), parse_errors(chosen["Errors"])
    report = RegressionReport.of(selection, model, f"the sheet {quoted(sheet.name)}", errors)
    return Placed(report.layout(), name)


def _forecast(
    selected: Sequence[SelectedArea], sheet: HostSheet, chosen: Mapping[str, str]
) -> Placed:
    name = sheet.free_name("Forecast")
    selection = _selection(selected, takes_many_x=False, needs_time=True)
    request = Request.parse(chosen["Horizon"], chosen["Method"], chosen["Season"])
    report = ForecastReport.of(selection, request, f"the sheet {quoted(sheet.name)}")
    return Placed(report.layout(), name)


# By its id in excel/ribbon.xml, which is its command in calc/builder.py too.
BUTTONS: dict[str, Callable[[Sequence[SelectedArea], HostSheet, Mapping[str, str]], Placed]] = {
    "WorkedTable": _worked_table,
    "Report": _report,
    "Forecast": _forecast,
}


def _selection(
    selected: Sequence[SelectedArea], *, takes_many_x: bool, needs_time: bool = False
) -> Selection:
    advice = "Select x, then hold Ctrl and select the one column of y."
    selection = select(
        selected,
        ColumnRequest(
            advice, takes_many_x=takes_many_x, last_is_y=takes_many_x, needs_time=needs_time
        ),
    )
    return selection.with_formats(partial(_format, selected))


def _for_a_table(selected: Sequence[SelectedArea]) -> Selection:
    selection = _selection(selected, takes_many_x=False)
    if selection.data.every_row.n > MOST_TABLE_ROWS:
        raise Refusal(
            f"The button writes at most {MOST_TABLE_ROWS:,} rows. "
            "For more, use the LSQ_ formulas or xl-lsq table."
        )
    return selection


def _format(selected: Sequence[SelectedArea], area: Area) -> str:
    """A variable's number format. A host gives one for each column, so a row has none."""
    formats = {j: code for p in selected[::-1] for j, code in enumerate(p.formats, start=p.left)}
    code = formats[area.left] if area.width == 1 else "General"
    return "General" if "@" in code else code
