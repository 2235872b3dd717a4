"""The regression report: a sheet of the findings, the summary and three charts, as values."""

import contextlib
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cells.addresses import Area
from ..cells.observations import Observations
from ..cells.values import Cell, Grid
from ..core.errors import LsqError, counted, quoted
from ..core.inference.intervals import CLASSIC, Errors
from ..core.models.equations import ALL_DIGITS, variable_names
from ..core.models.expressions import parse, value_of
from ..core.models.fit import Fit, Model
from ..functions.check import findings
from ..functions.parameters import Analysis
from ..functions.tables import summary_sections
from ..tables.selection import Selection
from . import styles
from .fit_charts import LEVEL, FitCharts
from .layout import Entry, Report, Style
from .report_tables import table_cells, table_text

_COLUMNS, _FIGURE_WIDTH, _LINE_LENGTH, _MOST_EQUATION_LINES = 8, 13.0, 118, 4
_RETYPED = 1e-5  # how far a retyped equation may miss, as a share of the range of y


class RegressionReport(NamedTuple):
    title: str
    equation: list[str]
    source: str
    findings: list[str]
    sections: list[Grid]
    notes: list[str]  # on how to read the coefficients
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
            findings=[*selection.notes, *findings(analysis)],
            sections=summary_sections(analysis, LEVEL, errors),
            notes=[*_base_levels(data), *_kind_of_errors(errors)],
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
            lines += [[], *table_cells(section)]
        lines += [[(line, styles.NOTE)] for note in self.notes for line in _wrapped(note)]
        entries = [
            Entry(row, column, cell, style)
            for row, line in enumerate(lines, start=1)
            for column, (cell, style) in enumerate(line, start=1)
        ]
        longest_name = max(map(len, self.fit.names))
        widths = {1: min(max(longest_name + 2.0, 22.0), 50.0)}
        widths |= dict.fromkeys(range(2, _COLUMNS + 1), _FIGURE_WIDTH + 1)
        for row in (row for section in self.sections for row in table_text(section)):
            widths |= {
                j: max(widths[j], len(text) + 2.0) for j, text in enumerate(row[1:], start=2)
            }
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


def _retyped_equation(fit: Fit) -> str:
    """With the fewest digits from which a reader would get the fit back."""
    x, y = fit.sample.x[:, :: 1 + fit.sample.n // 1000], fit.sample.y
    values, fitted = dict(zip(variable_names(len(x)), x, strict=True)), fit.predict(x)
    with contextlib.suppress(LsqError), np.errstate(all="ignore"):  # from a text past the parser
        tolerance = _RETYPED * np.minimum(np.ptp(y), np.abs(fitted) + np.abs(y).min())
        for digits in range(6, ALL_DIGITS):
            text = fit.write_equation(digits)
            if (np.abs(value_of(parse(text), values) - fitted) <= tolerance).all():
                return text
    return fit.write_equation(ALL_DIGITS)


def _equation(fit: Fit) -> list[str]:
    """For reading, with the columns' own names."""
    names = dict(zip(variable_names(len(fit.sample.x)), fit.sample.names, strict=True))
    text = _retyped_equation(fit).replace("*", " × ").replace(" - ", " − ")
    text = re.sub(r"[\d.]+E\+(?:0\d|1[0-4])\b", lambda match: f"{float(match[0]):.15g}", text)
    text = re.sub(r"\bx\d*\b", lambda match: names.get(match[0], match[0]), text)
    lines = _wrapped(f"{fit.sample.y_name} = {text}")
    return lines if len(lines) <= _MOST_EQUATION_LINES else []


def _base_levels(data: Observations) -> Iterator[str]:
    for predictor in data.predictors:
        if predictor.levels and len(predictor.levels) > 1:
            name, base = quoted(predictor.name), quoted(predictor.levels[0])
            yield f"The base level of {name} is {base}: each other level shows its difference."


def _kind_of_errors(errors: Errors) -> Iterator[str]:
    if errors != CLASSIC:
        name = "Newey–West (HAC)" if errors.kind == "hac" else errors.kind.upper()
        lags = "" if errors.lags is None else f", with {counted(errors.lags, 'lag')}"
        yield f"The coefficients' standard errors, tests and intervals are {name}{lags}."


def _band(text: str, style: Style) -> list[tuple[Cell, Style]]:
    return [(text, style), *[(None, style)] * (_COLUMNS - 1)]
