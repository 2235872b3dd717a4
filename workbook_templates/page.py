"""A template's one sheet. Its formulas get their saved values from the formula engine."""

import datetime as dt
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from xl_lsq.cells.addresses import LAST_ROW, Area
from xl_lsq.cells.values import Cell, CellError
from xl_lsq.files.engine import Engine
from xl_lsq.files.xlsx_formulas import to_calculate
from xl_lsq.files.xlsx_painter import Painter, paint
from xl_lsq.reports import styles
from xl_lsq.reports.layout import Chart, Entry, Formula, Report, Style

INPUT = replace(styles.INPUT, fill="#FFF8DC")
# Four decimals for figures of an ordinary size. The next data may be of any.
ANY_SIZE = "[>=100000]General;[<0.01]General;0.0000"
SAMPLE_NOTE = "The sample figures are made up."


def formatted(style: Style, number_format: str) -> Style:
    return replace(style, number_format=number_format)


class Page:
    def __init__(self, name: str, printed: str) -> None:
        self.name, self.printed = name, Area.parse(printed)
        self.entries: list[Entry] = []
        self.charts: list[Chart] = []
        self.widths: dict[int, float] = {}
        self.saved_digits = 12  # so that a build comes out the same on any processor
        self._arrays: list[tuple[Area, str]] = []
        self._hidden: set[int] = set()
        self._extras: list[Callable[[Painter], None]] = []

    def set_widths(self, first: str, *widths: float) -> None:
        self.widths |= dict(enumerate(widths, start=Area.parse(first).left))

    def put(self, address: str, content: Cell, style: Style = styles.PLAIN) -> None:
        """Text that starts with = is a formula."""
        place = Area.parse(address)
        if isinstance(content, str) and content.startswith("="):
            self.entries.append(Entry(place.top, place.left, Formula(content, None), style))
        else:
            self.entries.append(Entry(place.top, place.left, content, style))

    def row(self, address: str, contents: Sequence[Cell], style: Style) -> None:
        top, left, _, right = Area.parse(address)
        for column in range(left, right + 1):
            content = contents[column - left] if column - left < len(contents) else None
            self.put(Area.cell(top, column).address(), content, style)

    def fill(self, address: str, formula: str, style: Style = styles.ASIDE) -> None:
        """In the formula, {row} is each cell's row, and {above} the row before."""
        top, left, bottom, _ = Area.parse(address)
        for row in range(top, bottom + 1):
            self.put(Area.cell(row, left).address(), formula.format(row=row, above=row - 1), style)

    def array(self, address: str, formula: str, shown_at: str, *column_styles: Style) -> None:
        """Of a fixed size, which works alike in every Excel and in LibreOffice.

        It is shown through plain references, because LibreOffice without the add-in keeps the
        saved values of those and not of an array.
        """
        area, shown = Area.parse(address), Area.parse(shown_at)
        self._arrays.append((area, formula))
        for i in range(area.height):
            for j, style in enumerate(column_styles):
                source = Area.cell(area.top + i, area.left + j)
                self.entries.append(
                    Entry(
                        shown.top + i, shown.left + j, Formula("=" + source.address(), None), style
                    )
                )

    def hidden_array(self, address: str, formula: str) -> None:
        """For a result of any length up to the area's. The cells past its end show #N/A."""
        area = Area.parse(address)
        self._arrays.append((area, formula))
        self._hidden.update(range(area.left, area.right + 1))
        self._extras.append(
            lambda p: p.sheet.set_column(
                area.left - 1, area.right - 1, None, None, {"hidden": True}
            )
        )

    def figure(
        self, address: str, label: str, formula: str, number_format: str = "General"
    ) -> None:
        """A headline, with its label on the left."""
        self._label(address, label)
        self.put(address, formula, formatted(styles.FIGURE, number_format))

    def _label(self, address: str, label: str, style: Style = styles.TEXT) -> None:
        top, left, _, _ = Area.parse(address)
        self.entries.append(Entry(top, left - 1, label, style))

    def input(
        self,
        address: str,
        label: str,
        name: str,
        value: Cell,
        number_format: str = "General",
        choices: Sequence[str] = (),
    ) -> None:
        self._label(address, label)
        self.put(address, value, formatted(INPUT, number_format))
        place = f"='{self.name}'!{Area.parse(address).address(fixed=True)}"
        self._extras.append(lambda painter: painter.workbook.define_name(name, place))
        if choices:
            rule = {"validate": "list", "source": list(choices)}
            self._extras.append(lambda painter: painter.sheet.data_validation(address, rule))

    def paste_area(
        self,
        corner: str,
        headers: Sequence[str],
        rows: Sequence[Sequence[float]],
        formats: Sequence[str],
    ) -> None:
        """Columns to paste into, shaded down to the first free row."""
        top, left, _, _ = Area.parse(corner)
        for j, (header, number_format) in enumerate(zip(headers, formats, strict=True)):
            style = formatted(styles.INPUT, number_format)
            self.entries.append(Entry(top, left + j, header, styles.HEADING))
            self.entries += (
                Entry(top + i, left + j, row[j], style) for i, row in enumerate(rows, 1)
            )
            self._extras.append(partial(self._format_column, left + j, style))
        right = left + len(headers) - 1
        near = Area(top, left, top + 1, left).address().split(":")
        rule = f"=COUNTA(${near[0]}:${near[1]})>0"

        def shade(painter: Painter) -> None:
            fill = painter.workbook.add_format({"bg_color": INPUT.fill})
            options = {"type": "formula", "criteria": rule, "format": fill}
            painter.sheet.conditional_format(top, left - 1, LAST_ROW - 1, right - 1, options)

        self._extras.append(shade)

    def pasted(self, left: str, right: str, counted_at: str) -> str:
        """A reference to whole columns that leaves out their empty end, over which Calc is slow.

        It is absolute, which is shorter in R1C1: VBA enters array formulas of up to 255 characters.
        """
        start = f"${left}$1:INDEX(${right}$1:${right}${LAST_ROW},"
        guess = f"MIN(COUNTA({left}:{left})+100,{LAST_ROW})"
        is_all = f"COUNTA({start}{guess}))=COUNTA({left}:{right})"
        self.put(counted_at, f"=IF({is_all},{guess},{LAST_ROW})", styles.ASIDE)
        self._label(counted_at, "Rows read", styles.ASIDE)
        return f"{start}{Area.parse(counted_at).address(fixed=True)})"

    def _format_column(self, column: int, style: Style, painter: Painter) -> None:
        painter.sheet.set_column(column - 1, column - 1, self.widths[column], painter.format(style))

    def workbook(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            (draft := Path(folder, "draft.xlsx")).write_bytes(
                self._painted(lambda row, column: None)
            )
            engine = Engine(to_calculate(draft))
        engine.workbook.evaluate_all()

        def value(row: int, column: int) -> Cell:
            cell: Cell = engine.to_result(engine.workbook.get_value(self.name, row, column))
            if isinstance(cell, CellError) and column in self._hidden:
                return None
            if isinstance(cell, CellError):
                raise ValueError(f"{self.name}!{Area.cell(row, column).address()} is {cell}.")
            return float(f"{cell:.{self.saved_digits}g}") if isinstance(cell, float) else cell

        return self._painted(value)

    def _painted(self, value: Callable[[int, int], Any]) -> bytes:
        entries = [
            entry._replace(content=entry.content._replace(value=value(entry.row, entry.column)))
            if isinstance(entry.content, Formula)
            else entry
            for entry in self.entries
        ]

        def finish(painter: Painter) -> None:
            painter.workbook.set_properties(
                {"title": self.name, "created": dt.datetime(2027, 1, 1)}
            )
            painter.sheet.set_landscape()
            for (top, left, bottom, right), formula in self._arrays:
                first = painter.format(styles.ASIDE)
                painter.sheet.write_array_formula(
                    top - 1, left - 1, bottom - 1, right - 1, formula, first, value(top, left)
                )
                cells = ((i, j) for i in range(top, bottom + 1) for j in range(left, right + 1))
                painter.entries(
                    Entry(i, j, value(i, j), styles.ASIDE)
                    for i, j in cells
                    if (i, j) != (top, left)
                )
            for extra in self._extras:
                extra(painter)

        report = Report(self.printed, entries, [], self.widths, self.charts, self.printed)
        return paint(report, self.name, finish=finish)
