"""The regression report: a sheet of the findings, the summary and the charts, as values."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cells.addresses import Area
from ..cells.observations import Observations
from ..cells.values import Grid
from ..core.errors import counted, quoted
from ..core.inference.intervals import CLASSIC, Errors
from ..core.models.fit import Fit, Model
from ..core.series.calendar import epoch
from ..functions.findings import findings
from ..functions.parameters import Analysis
from ..functions.statistics import summary_sections
from ..tables.selection import Selection
from . import styles
from .fit_charts import LEVEL, FitCharts
from .layout import Report
from .readable_equation import readable_equation
from .report_tables import table_cells, table_text
from .report_text import Line, band, entries_of, wrapped
from .time_trend import Time, time_in

_COLUMNS, _FIGURE_WIDTH, _MOST_EQUATION_LINES = 8, 13.0, 4


class RegressionReport(NamedTuple):
    title: str
    headlines: list[str]  # the trend in words, and the equation
    source: str
    findings: list[str]
    sections: list[Grid]
    notes: list[str]  # on how to read the coefficients
    fit: Fit
    errors: Errors
    time: Time | None
    x_format: str

    @classmethod
    def of(
        cls, selection: Selection, model: Model, source: str, errors: Errors = CLASSIC
    ) -> "RegressionReport":
        data = selection.data
        analysis = Analysis(data, fit := model.fit(data.sample))
        names = [predictor.name for predictor in data.predictors] if selection.xs else ["1, 2, 3…"]
        on = ", ".join(names) if len(names) <= 4 else counted(len(names), "predictor")
        used = counted(fit.sample.n, fit.sample.numbering.noun)
        time, kind = time_in(selection), "weighted " * (fit.sample.weights is not None) + model.name
        return cls(
            title=f"Regression of {fit.sample.y_name} on {on}",
            headlines=_headlines(fit, time),
            source=f"The {kind} model, on {used} of {source}. Intervals are {LEVEL:.0%}.",
            findings=[*selection.notes, *findings(analysis)],
            sections=summary_sections(analysis, LEVEL, errors),
            notes=[*_base_levels(data), *_unit_of_time(fit, time), *_kind_of_errors(errors)],
            fit=fit,
            errors=errors,
            time=time,
            x_format=selection.x_format(time.column if time else 0),
        )

    def layout(self) -> Report:
        lines: list[Line] = [
            band(self.title, styles.TITLE, _COLUMNS),
            *(band(line, styles.BANNER, _COLUMNS) for line in self.headlines),
            [(self.source, styles.NOTE)],
            [],
            band("Findings", styles.TITLE, _COLUMNS),
        ]
        for finding in self.findings:
            lines += [[(line, styles.TEXT)] for line in wrapped(finding, "•  ")]
        for section in self.sections:
            lines += [[], *table_cells(section)]
        lines += [[(line, styles.NOTE)] for note in self.notes for line in wrapped(note)]
        longest_name = max(map(len, self.fit.names))
        widths = {1: min(max(longest_name + 2.0, 22.0), 50.0)}
        widths |= dict.fromkeys(range(2, _COLUMNS + 1), _FIGURE_WIDTH + 1)
        for row in (row for section in self.sections for row in table_text(section)):
            widths |= {
                j: max(widths[j], len(text) + 2.0) for j, text in enumerate(row[1:], start=2)
            }
        charts = FitCharts(
            self.fit, self.errors, self.time, len(lines) + 2, _COLUMNS, self.x_format
        )
        return Report(
            area=Area(
                1,
                1,
                max(charts.bottom, *(c.area.bottom for c in charts.columns)),
                max(charts.widths),
            ),
            entries=[*entries_of(lines), *charts.headings],
            columns=charts.columns,
            widths=widths | charts.widths,
            charts=charts.charts,
            printed=Area(1, 1, charts.bottom, _COLUMNS),
        )


def _headlines(fit: Fit, time: Time | None) -> list[str]:
    trend, equation = time and time.trend(fit), wrapped(readable_equation(fit, time))
    return [*wrapped(trend or ""), *(equation if len(equation) <= _MOST_EQUATION_LINES else [])]


def _unit_of_time(fit: Fit, time: Time | None) -> Iterator[str]:
    if time and time.is_serial:
        name, zero = quoted(fit.sample.names[time.variable]), f"{epoch():%Y-%m-%d}"
        yield f"In these coefficients {name} counts days from {zero}, as a spreadsheet's dates do."
    elif time and time.is_clock:
        name = quoted(fit.sample.names[time.variable])
        yield f"In the equation and these coefficients {name} counts days, so an hour is 1/24."


def _base_levels(data: Observations) -> Iterator[str]:
    for predictor in data.predictors:
        if predictor.levels and len(predictor.levels) > 1:
            name, base = quoted(predictor.name), quoted(predictor.levels[0])
            yield f"The base level of {name} is {base}: each other level shows its difference."


def _kind_of_errors(errors: Errors) -> Iterator[str]:
    if errors.kind == "known":
        yield "The standard errors and the chart's band take each weight to be exactly 1/σ²."
    elif errors != CLASSIC:
        name = "Newey–West (HAC)" if errors.kind == "hac" else errors.kind.upper()
        lags = "" if errors.lags is None else f", with {counted(errors.lags, 'lag')}"
        yield f"The coefficients' standard errors, tests and intervals are {name}{lags}."
