"""A report as the plain data that extension/painter.py paints."""

import re
from typing import Any

from ..cells.addresses import Area
from ..reports.layout import Chart, Column, Entry, Formula, Report, Style
from ..reports.styles import GRIDLINE
from .wire import to_calc

_SYNTAX = re.compile(r""""[^"]*"|('(?:[^']|'')*')!|(,)""")


def plain(report: Report) -> dict[str, Any]:
    return {
        "widths": report.widths,
        "cells": [*map(_column, report.columns), *map(_entry, report.entries)],
        "charts": [*map(_chart, report.charts)],
    }


def _formula(text: str) -> str:
    """In the API's syntax, which has semicolons, and a point after a sheet's name."""
    return _SYNTAX.sub(lambda m: f"${m[1]}." if m[1] else ";" if m[2] else m[0], text)


def _column(column: Column) -> tuple[Any, ...]:
    start, formula = (column.area.address(), _style(column.style)), column.formula
    if formula is None:
        return *start, "values", to_calc([[value] for value in column.values])
    count = 1 if column.fills_down else column.area.height
    return *start, "formulas", [[_formula(formula(i))] for i in range(count)]


def _entry(entry: Entry) -> tuple[Any, ...]:
    row, column, content, style = entry
    start = Area.cell(row, column).address(), _style(style)
    if not isinstance(content, Formula):
        return *start, None if content is None else "values", to_calc(content)
    return *start, "array" if content.is_array else "formulas", [[_formula(content.text)]]


def _style(style: Style) -> dict[str, Any]:
    return vars(style) | {
        "colour": _colour(style.colour),
        "fill": style.fill and _colour(style.fill),
    }


def _chart(chart: Chart) -> dict[str, Any]:
    return {
        "area": chart.area.address(),
        "title": chart.title,
        "axes": [(chart.x_title, chart.x_format), (chart.y_title, chart.y_format)],
        "gridline": _colour(GRIDLINE),
        "series": [
            {
                "x": series.x.address(),
                "y": series.y.address(),
                "colour": _colour(series.colour),
                "marker_size": 0 if series.is_line else series.marker_size,
            }
            for series in chart.series
        ],
    }


def _colour(hex_rgb: str) -> int:
    return int(hex_rgb[1:], 16)
