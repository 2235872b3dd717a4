"""A report as plain records and lists, with every field named, for a painter in another process.

LsqPainter.bas and calc/extension/painter.py are the other end.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from ..cells.addresses import Area
from ..cells.values import Cell
from .layout import Axis, Chart, Column, Entry, Formula, Report, Series, Style
from .styles import GRIDLINE

Record: TypeAlias = dict[str, Any]


class Dialect(NamedTuple):
    """How one host spells each kind of thing."""

    formula: Callable[[str], str]
    value: Callable[[Cell], object]
    colour: Callable[[str], float]
    chart_text: Callable[[str], str]

    def plain(self, report: Report, new_sheet: str | None) -> Record:
        return {
            "new_sheet": new_sheet,
            "area": report.area.address(),
            "page": report.page._asdict() | {"area": report.page.area.address()},
            "widths": [{"column": j, "characters": width} for j, width in report.widths.items()],
            "cells": [*map(self._column, report.columns), *map(self._entry, report.entries)],
            "charts": [*map(self._chart, report.charts)],
        }

    def _cells(self, area: Area, style: Style, kind: str, content: list[Any]) -> Record:
        """`content` has an item for each row, or one that fills down, or none."""
        fill = style.fill and self.colour(style.fill)
        look = vars(style) | {"colour": self.colour(style.colour), "fill": fill}
        return {"area": area.address(), "style": look, "kind": kind, "content": content}

    def _column(self, column: Column) -> Record:
        area, formula, style = column.area, column.formula, column.style
        if formula is None:
            return self._cells(area, style, "values", [*map(self.value, column.values)])
        rows = range(1 if column.fills_down else area.height)
        return self._cells(area, style, "formulas", [self.formula(formula(i)) for i in rows])

    def _entry(self, entry: Entry) -> Record:
        row, column, content, style = entry
        area = Area.cell(row, column)
        if isinstance(content, Formula):
            kind = "array" if content.is_array else "formulas"
            return self._cells(area, style, kind, [self.formula(content.text)])
        return self._cells(area, style, "values", [] if content is None else [self.value(content)])

    def _chart(self, chart: Chart) -> Record:
        return {
            "area": chart.area.address(),
            "title": self.chart_text(chart.title),
            "x": self._axis(chart.x),
            "y": self._axis(chart.y),
            "series": [*map(self._series, chart.series)],
            "is_scatter": chart.is_scatter,
            "has_legend": chart.has_legend,
            "gridline": self.colour(GRIDLINE),
        }

    def _axis(self, axis: Axis) -> Record:
        return axis._asdict() | {"title": self.chart_text(axis.title)}

    def _series(self, series: Series) -> Record:
        return series._asdict() | {
            "name": self.chart_text(series.name),
            "x": series.x.address(),
            "y": series.y.address(),
            "colour": self.colour(series.colour),
            "marker_size": series.marker_size,
        }
