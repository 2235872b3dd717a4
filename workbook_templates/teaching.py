"""The templates in native formulas alone, which need no add-in."""

from dataclasses import replace

from xl_lsq.cells.addresses import Area
from xl_lsq.cells.block import Block
from xl_lsq.cells.observations import observe
from xl_lsq.cells.orientation import Variables
from xl_lsq.reports import styles
from xl_lsq.reports.layout import Axis, Chart, Column, Formula, Series, Style
from xl_lsq.reports.worked_table import WorkedTable
from xl_lsq.tables.selection import Selection, SourceRange

from . import samples
from .page import ANY_SIZE, SAMPLE_NOTE, Page, formatted

_FIRST, _ROWS = 7, 1000
_LAST = _FIRST + _ROWS - 1
_TOO_LONG = f"COUNTA($A${_LAST + 1}:$B$100000)>0"


def _page(name: str, printed: str, instruction: str) -> tuple[Page, WorkedTable]:
    """The paste area, with the live table that the ribbon would write for all of it."""
    page, rows = Page(name, printed), [[float(v) for v in row] for row in samples.study_hours()]
    page.set_widths("A1", 12, 12, 2)
    page.put("A1", name, replace(styles.LABEL, colour=styles.NAVY))
    page.put("A2", f"{instruction} {SAMPLE_NOTE}", styles.NOTE)
    warning = (
        f'=IF({_TOO_LONG},"There are more than {_ROWS:,} rows: use the Worked Table button.","")'
    )
    page.put("A3", warning, replace(styles.LABEL, colour="#C00000"))
    page.paste_area(f"A{_FIRST - 1}", ("Hours", "Score"), rows, ("General", "General"))
    block = Block.of_rows([*rows, *[[None, None]] * (_ROWS - len(rows))])
    x, y = (SourceRange(Area(_FIRST, j + 1, _LAST, j + 1), block[:, j : j + 1]) for j in (0, 1))
    data = observe(Variables(y.cells, x.cells, None), may_have_header=False)
    return page, WorkedTable(Selection([x], y, data, _FIRST - 1, []), sums_above=True)


def _put_column(page: Page, column: Column, style: Style) -> None:
    assert column.formula
    for index in range(_ROWS):
        page.put(
            Area.cell(_FIRST + index, column.area.left).address(), column.formula(index), style
        )


def _guarded(formula: str) -> str:
    """Rows past the end would otherwise be left out silently."""
    return f"=IF({_TOO_LONG},NA(),{formula.removeprefix('=')})"


def _any_size(column: int, row: int) -> str:
    """The squared residuals, and the panel's figures but for n, seldom come out round."""
    return ANY_SIZE if column == 8 or (column == 11 and row != _FIRST + 28) else "General"


def worked_table() -> Page:
    instruction = f"Paste up to {_ROWS:,} rows of x and y into the shaded columns."
    page, table = _page("Worked table", "A1:P46", instruction)
    report = table.report(left=4)
    for column in report.columns:
        _put_column(page, column, formatted(column.style, _any_size(column.area.left, 0)))
    for entry in report.entries:
        content = entry.content
        if isinstance(content, Formula) and content.text.startswith(
            ("=SLOPE", "=INTERCEPT", "=RSQ", "=SUM(")
        ):
            content = content._replace(text=_guarded(content.text))
        page.entries.append(
            entry._replace(
                content=content, style=formatted(entry.style, _any_size(entry.column, entry.row))
            )
        )
    page.widths |= report.widths
    [chart] = report.charts
    page.charts = [chart._replace(series=[chart.series[0]._replace(size=6), chart.series[1]])]
    return page


def line_explorer() -> Page:
    instruction = (
        "Change the slope and intercept, and try to match the best line's SSE. "
        "Paste your own x and y into the shaded columns."
    )
    page, table = _page("Line explorer", "A1:O46", instruction)
    page.set_widths("D1", 9, 9, 11, 11, 11, 2, 26, 13, 13, 13, 13, 2, 2, 10, 10, 10)
    page.row("D6:H6", ("x", "y", "Your ŷ", "Residual", "Residual²"), styles.HEADING)
    for column in table.report(left=4).columns[:2]:
        _put_column(page, column, styles.PLAIN)
    x, y, squares = (f"${letter}${_FIRST}:${letter}${_LAST}" for letter in "DEH")
    derived = {"F": "your_intercept+your_slope*D{row}", "G": "E{row}-F{row}", "H": "G{row}^2"}
    for letter, formula in derived.items():
        page.fill(
            f"{letter}{_FIRST}:{letter}{_LAST}", f'=IF(D{{row}}="","",{formula})', styles.PLAIN
        )

    page.put("J6", "The two lines", styles.TITLE)
    page.row("K6:N6", ("Yours", "Best"), styles.HEADING)
    page.input("K7", "Slope", "your_slope", 3.0)
    page.input("K8", "Intercept", "your_intercept", 55.0)
    page.figure("K9", "SSE", _guarded(f"SUM({squares})"), ANY_SIZE)
    best = (f"SLOPE({y},{x})", f"INTERCEPT({y},{x})", f"STEYX({y},{x})^2*(COUNT({x})-2)")
    for row, formula in enumerate(best, start=7):
        page.put(f"L{row}", _guarded(formula), formatted(styles.FIGURE, ANY_SIZE))
    page.figure("K10", "Your SSE over the best", '=IF(L9>0,K9/L9,"")', '0.00"×"')

    # A gap is drawn on top of the leftmost point, as in the worked table.
    page.row("Q6:S6", ("Chart x", "Chart y", "Residual"), styles.ASIDE)
    page.row("Q2:S2", ("Ends", "Yours", "Best"), styles.ASIDE)
    for row, end in ((3, "MIN"), (4, "MAX")):
        formulas = (f"={end}({x})", f"=your_intercept+your_slope*Q{row}", f"=$L$8+$L$7*Q{row}")
        page.row(f"Q{row}:S{row}", formulas, styles.ASIDE)
    for letter, source in zip("QRS", "DEG", strict=True):
        leftmost = f"INDEX(${source}${_FIRST}:${source}${_LAST},MATCH($Q$3,{x},0))"
        page.fill(
            f"{letter}{_FIRST}:{letter}{_LAST}", f'=IF(D{{row}}="",{leftmost},{source}{{row}})'
        )
    across, up, residuals = (Area.parse(f"{letter}{_FIRST}:{letter}{_LAST}") for letter in "QRS")
    lines = [
        Series(name, Area.parse("Q3:Q4"), Area.parse(ends), colour, is_line=True)
        for name, ends, colour in (
            ("Best", "S3:S4", styles.SILVER),
            ("Yours", "R3:R4", styles.ORANGE),
        )
    ]
    page.charts = [
        Chart(
            Area.parse("J12:N28"),
            "Your line and the best",
            Axis("x"),
            Axis("y"),
            [Series("Data", across, up, styles.NAVY, size=6), *lines],
        ),
        Chart(
            Area.parse("J30:N45"),
            "Your residuals",
            Axis("x"),
            Axis("Residual"),
            [Series("Residual", across, residuals, styles.ORANGE, size=6)],
        ),
    ]
    return page
