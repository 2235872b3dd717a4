"""Painting a report into a new workbook."""

import functools
import io
from collections.abc import Callable, Iterable
from typing import Any

import xlsxwriter

from ..cells.addresses import Area
from ..cells.values import Cell, CellError
from ..reports.layout import Axis, Chart, Column, Entry, Formula, Report, Style
from ..reports.styles import GRIDLINE, ZERO_WIDTH_SPACE
from .xlsx_rows import Tracker, plain_rows, with_rows

_DEFAULT_WIDTH, _ROW_PIXELS = 8.43, 20


class _AllDigits(float):
    """XlsxWriter writes 16 digits, and a timestamp can need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def paint(
    report: Report,
    sheet_name: str,
    *,
    is_1904: bool = False,
    finish: Callable[["Painter"], None] | None = None,
    track: Tracker = iter,
) -> bytes:
    file, stretches = io.BytesIO(), plain_rows(report)
    with xlsxwriter.Workbook(file, {"in_memory": True, "date_1904": is_1904}) as workbook:
        painter = Painter(workbook, sheet_name)
        painter.paint(report, stretches)
        if finish:
            finish(painter)
    return with_rows(file.getvalue(), report, stretches, track) if stretches else file.getvalue()


class Painter:
    def __init__(self, workbook: Any, sheet_name: str) -> None:
        self.workbook = workbook
        self.sheet = workbook.add_worksheet(sheet_name)
        self.format = functools.cache(self._new_format)

    def paint(self, report: Report, skipped: list[range]) -> None:
        sheet = self.sheet
        for number, width in report.widths.items():
            sheet.set_column(number - 1, number - 1, width)
        self.entries(report.entries)
        for column in report.columns:
            area = column.area
            edges = [area.top, *(e for rows in skipped for e in (rows.start, rows.stop))]
            for rows in map(range, edges[::2], [*edges[1::2], area.bottom + 1]):
                self.entries(_entry(column, row) for row in rows)
        for chart in report.charts:
            self._chart(chart, report.widths)
        sheet.hide_gridlines(2)
        page = report.page
        sheet.print_area(0, 0, page.area.bottom - 1, page.area.right - 1)
        sheet.fit_to_pages(1, int(page.is_one_page))
        if page.is_landscape:
            sheet.set_landscape()

    def _new_format(self, style: Style) -> Any:
        properties = {
            "num_format": style.number_format,
            "align": style.align,
            "bold": style.bold,
            "font_color": style.colour,
            "top": int(style.rule_above),
        }
        return self.workbook.add_format(
            properties | ({"bg_color": style.fill} if style.fill else {})
        )

    def entries(self, entries: Iterable[Entry]) -> None:
        sheet = self.sheet
        for row, column, content, style in entries:
            place, cell_format = (row - 1, column - 1), self.format(style)
            if isinstance(content, float):
                sheet.write_number(*place, _AllDigits(content), cell_format)
            elif isinstance(content, Formula):
                text = "{" + content.text + "}" if content.is_array else content.text
                sheet.write_formula(*place, text, cell_format, _saved(content.value))
            elif isinstance(content, str):
                sheet.write_string(*place, content, cell_format)
            elif isinstance(content, CellError):
                sheet.write_formula(*place, f"={content}", cell_format, content.code)
            else:
                sheet.write(*place, content, cell_format)

    def _range(self, area: Area) -> list[Any]:
        return [self.sheet.name, *(edge - 1 for edge in area)]

    def _chart(self, chart: Chart, widths: dict[int, float]) -> None:
        drawn = self.workbook.add_chart({"type": "scatter" if chart.is_scatter else "line"})
        if chart.x.scale == "dates":
            _place_points_by_day(drawn)
        for series in chart.series:
            paint = {"color": series.colour}
            dots = {"type": "circle", "size": series.marker_size, "fill": paint, "border": paint}
            drawn.add_series(
                {
                    "name": _literal(series.name),
                    "categories": self._range(series.x),
                    "values": self._range(series.y),
                    "marker": {"type": "none"} if series.is_line else dots,
                    "line": paint | {"width": 2} if series.is_line else {"none": True},
                }
            )
        drawn.set_title({"name": _literal(chart.title), "name_font": {"size": 12}})
        drawn.set_x_axis(_axis(chart.x))
        drawn.set_y_axis(_axis(chart.y))
        unnamed = [i for i, series in enumerate(chart.series) if not series.is_in_legend]
        legend = {"position": "bottom", "delete_series": unnamed}
        drawn.set_legend(legend if chart.has_legend else {"none": True})
        area = chart.area
        characters = (widths.get(j, _DEFAULT_WIDTH) for j in range(area.left, area.right + 1))
        pixels = sum(int(width * 7 + 5) for width in characters)
        drawn.set_size({"width": pixels - 2, "height": area.height * _ROW_PIXELS - 2})
        self.sheet.insert_chart(area.top - 1, area.left - 1, drawn, {"description": chart.title})


def _place_points_by_day(chart: Any) -> None:
    """A date axis with no base unit moves sparse points to the start of their month or year.

    XlsxWriter has no option for it. In the schema it follows the label offset.
    """
    write_offset = chart._write_label_offset

    def write_both(offset: int) -> None:
        write_offset(offset)
        chart._xml_empty_tag("c:baseTimeUnit", [("val", "days")])

    chart._write_label_offset = write_both


def _axis(axis: Axis) -> dict[str, Any]:
    step = axis.step
    by_scale: dict[str, dict[str, Any]] = {
        "linear": {"major_unit": step},
        "log": {"log_base": 10},
        "dates": {"date_axis": True, "major_unit": step, "major_unit_type": axis.step_unit},
        "labels": {"text_axis": True, "interval_unit": step, "interval_tick": step},
    }
    options = by_scale[axis.scale] | {
        "name": _literal(axis.title),
        "name_font": {"bold": False},
        "num_format": axis.number_format,
        "label_position": "low",
        "major_gridlines": {"visible": True, "line": {"color": GRIDLINE}},
        "min": axis.minimum,
        "max": axis.maximum,
    }
    return {name: value for name, value in options.items() if value is not None}


def _entry(column: Column, row: int) -> Entry:
    index = row - column.area.top
    value = column.values[index]
    content = Formula(column.formula(index), value) if column.formula else value
    return Entry(row, column.area.left, content, column.style)


def _saved(value: Cell) -> Any:
    return value.code if isinstance(value, CellError) else value


def _literal(title: str) -> str:
    """XlsxWriter takes a title like Sheet!A1 for a reference."""
    return title.replace("!", "!" + ZERO_WIDTH_SPACE)
