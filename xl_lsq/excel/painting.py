"""A report as a flat list of steps. LsqPainter.bas reads each step's values in this order."""

from collections.abc import Iterator
from typing import TypeAlias

from ..cells.addresses import Area
from ..cells.values import Cell
from ..reports.layout import Chart, Formula, Report, Style
from ..reports.styles import GRIDLINE, ZERO_WIDTH_SPACE

Value: TypeAlias = str | float | bool
_NO_FILL = -1


def steps(report: Report) -> Iterator[Value]:
    yield report.area.address()
    for column, width in report.widths.items():
        yield from ("width", Area.cell(1, column).address(), width)
    # Each style goes first, since a cell formatted as Text would keep a formula as text.
    for column_of in report.columns:
        area, formula = column_of.area, column_of.formula
        yield from _style(area, column_of.style)
        if formula is None:
            yield from ("list", area.address(), *map(_as_typed, column_of.values))
        elif column_of.fills_down:
            yield from ("fill", area.address(), formula(0))
        else:
            yield from ("list", area.address(), *map(formula, range(area.height)))
    for row, column, content, style in report.entries:
        area = Area.cell(row, column)
        yield from _style(area, style)
        if isinstance(content, Formula):
            yield from ("array" if content.is_array else "fill", area.address(), content.text)
        elif content is not None:
            yield from ("fill", area.address(), _as_typed(content))
    for chart in report.charts:
        yield from _chart(chart)


def _as_typed(cell: Cell) -> Value:
    if isinstance(cell, str):
        return "'" + cell  # so that it stays text
    return cell if isinstance(cell, float | bool) else str(cell)


def _style(area: Area, style: Style) -> Iterator[Value]:
    yield from ("style", area.address(), style.number_format, style.align, style.bold)
    yield from (_colour(style.colour), _colour(style.fill) if style.fill else _NO_FILL)
    yield style.rule_above


def _chart(chart: Chart) -> Iterator[Value]:
    yield from ("chart", chart.area.address(), len(chart.series))
    for series in chart.series:
        yield from (_literal(series.name), series.y.address(), series.x.address())
        yield from (_colour(series.colour), 0 if series.is_line else series.marker_size)
    yield _literal(chart.title)
    for title in (chart.x_title, chart.y_title):
        yield from (_literal(title), _colour(GRIDLINE))


def _literal(title: str) -> str:
    """A chart takes a title that starts with = for a link, and holds 255 characters."""
    return (ZERO_WIDTH_SPACE * title.startswith("=") + title)[:255]


def _colour(hex_rgb: str) -> int:
    """As VBA's RGB gives it, with red in the lowest byte."""
    return int.from_bytes(bytes.fromhex(hex_rgb[1:]), "little")
