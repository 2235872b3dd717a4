"""The regression report: a sheet of the findings, the summary and three charts, as values."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ..cells.addresses import Area
from ..cells.values import Cell, CellError, Grid
from ..core.errors import counted
from ..core.inference.intervals import CLASSIC, Errors
from ..core.models.equations import variable_names
from ..core.models.fit import Fit, Model
from ..functions.check import findings
from ..functions.parameters import Analysis
from ..functions.tables import summary_sections
from ..tables.selection import Selection
from . import styles
from .fit_charts import LEVEL, FitCharts
from .layout import Entry, Report, Style
from .styles import Digits, digits_for

_COLUMNS, _FIGURE_WIDTH, _LINE_LENGTH, _MOST_EQUATION_LINES = 8, 13.0, 118, 4
_SMALLEST_P = 0.0001
_P_FORMAT = f'[<{_SMALLEST_P}]"< {_SMALLEST_P}";0.0000'
_FIXED_DECIMALS = {"t": 2, "F": 2, "VIF": 2, "df": 0}


class RegressionReport(NamedTuple):
    title: str
    equation: list[str]
    source: str
    findings: list[str]
    sections: list[Grid]
    fit: Fit

    @classmethod
    def of(
        cls, selection: Selection, model: Model, source: str, errors: Errors = CLASSIC
    ) -> "RegressionReport":
        data = selection.data
        analysis = Analysis(data, fit := model.fit(data.sample))
        names = [predictor.name for predictor in data.predictors] if selection.xs else ["1, 2, 3…"]
        on = ", ".join(names) if len(names) <= 4 else counted(len(names), "predictor")
        used = counted(fit.sample.n, fit.sample.numbering.noun)
        return cls(
            title=f"Regression of {fit.sample.y_name} on {on}",
            equation=_equation(fit),
            source=f"The {model.name} model, on {used} of {source}. Intervals are {LEVEL:.0%}.",
            findings=[*selection.notes, *findings(analysis)] or ["No problems found."],
            sections=summary_sections(analysis, LEVEL, errors),
            fit=fit,
        )

    def layout(self, x_format: str = "General") -> Report:
        lines: list[list[tuple[Cell, Style]]] = [
            _band(self.title, styles.TITLE),
            *(_band(line, styles.BANNER) for line in self.equation),
            [(self.source, styles.NOTE)],
            [],
            _band("Findings", styles.TITLE),
        ]
        for finding in self.findings:
            lines += [[(line, styles.TEXT)] for line in _wrapped(finding, "•  ")]
        for section in self.sections:
            lines += [[], *_table(section)]
        entries = [
            Entry(row, column, cell, style)
            for row, line in enumerate(lines, start=1)
            for column, (cell, style) in enumerate(line, start=1)
        ]
        longest_name = max(map(len, self.fit.names))
        widths = {1: min(max(longest_name + 2.0, 22.0), 50.0)}
        widths |= dict.fromkeys(range(2, _COLUMNS + 1), _FIGURE_WIDTH + 1)
        charts = FitCharts(self.fit, len(lines) + 2, _COLUMNS, x_format)
        return Report(
            area=Area(
                1,
                1,
                max(charts.bottom, *(c.area.bottom for c in charts.columns)),
                max(charts.widths),
            ),
            entries=[*entries, *charts.headings],
            columns=charts.columns,
            widths=widths | charts.widths,
            charts=charts.charts,
            printed=Area(1, 1, charts.bottom, _COLUMNS),
        )


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, _LINE_LENGTH, initial_indent=bullet, subsequent_indent="    ")


def _equation(fit: Fit) -> list[str]:
    """For reading, with the columns' own names."""
    names = dict(zip(variable_names(len(fit.sample.x)), fit.sample.names, strict=True))
    text = fit.write_equation(6).replace("*", " × ").replace(" - ", " − ")
    text = re.sub(r"\bx\d*\b", lambda match: names.get(match[0], match[0]), text)
    lines = _wrapped(f"{fit.sample.y_name} = {text}")
    return lines if len(lines) <= _MOST_EQUATION_LINES else []


def _band(text: str, style: Style) -> list[tuple[Cell, Style]]:
    return [(text, style), *[(None, style)] * (_COLUMNS - 1)]


def _digits(heading: Cell, figure: float) -> Digits:
    if heading in _FIXED_DECIMALS and abs(figure) < 1e9:
        return Digits(_FIXED_DECIMALS[str(heading)], grouped=abs(figure) >= 10_000)
    return digits_for(figure, 5) if abs(figure) < 1e10 else Digits(None)


def figure_text(heading: Cell, cell: Cell) -> str:
    """As the sheet shows it."""
    if not isinstance(cell, float):
        return "n/a" if isinstance(cell, CellError) else str(cell or "")
    if heading == "p":
        return f"< {_SMALLEST_P}" if cell < _SMALLEST_P else f"{cell:.4f}"
    return _digits(heading, cell).text(cell)


def _table(section: Grid) -> Iterator[list[tuple[Cell, Style]]]:
    header, *rows = section
    yield [(header[0], styles.TITLE), *((heading, styles.HEADING) for heading in header[1:])]

    def styled(heading: Cell, cell: Cell) -> tuple[Cell, Style]:
        if not isinstance(cell, float):
            return figure_text(heading, cell) or None, styles.ASIDE
        return cell, Style(_P_FORMAT) if heading == "p" else _digits(heading, cell).applied_to(
            styles.PLAIN
        )

    for label, *figures in rows:
        yield [(label, styles.TEXT), *map(styled, header[1:], figures)]
