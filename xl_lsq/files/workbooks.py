"""Reading the values of .xlsx, .xlsm, .xls, .xlsb and .ods files."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import formualizer
import numpy as np
import python_calamine as calamine

from ..cells.addresses import sheet_prefix
from ..cells.block import Block, python_cell
from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.text import Locale
from ..cells.values import Cell, CellError
from ..core.errors import Refusal, quoted
from ..core.series.calendar import date_system
from .engine import Engine, to_engine
from .sheet import LONGEST_COLUMN_GAP, Sheet, padded, runs, with_short_gaps
from .xlsx_formulas import STAND_IN, Prepared, to_calculate, with_saved_values
from .xlsx_package import XlsxPackage

Rows = list[list[Any]]
Numbers = tuple[Sequence[int], Sequence[int]]  # of the rows and the columns that are read

CANNOT_CALCULATE = CellError(
    "#NAME?",
    "It depends on a formula that has no saved result and cannot be calculated here, such as a "
    "link to another workbook. Open the file in Excel and save it.",
)
_MOMENTS = (dt.date, dt.time, dt.timedelta)
_ANY_NUMBER = 0.7390851332


class Workbook:
    def __init__(self, path: Path, locale: Locale) -> None:
        self.path, self.locale, self.package = path, locale, XlsxPackage.at(path)
        self.is_1904 = bool(self.package and self.package.is_1904)
        with path.open("rb") as file:
            self._reader = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [
            m for m in self._reader.sheets_metadata if m.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheet_names = [sheet.name for sheet in sheets]

    def names_matching(self, name: str | None) -> list[str]:
        names = [n for n in self.sheet_names if name is None or n.casefold() == name.casefold()]
        if not names:
            choices = ", ".join(map(quoted, self.sheet_names))
            raise Refusal(f"{self.path.name} has no sheet {quoted(name or '')}. It has: {choices}.")
        return names

    def first_sheet(self, name: str | None) -> Sheet:
        """The named sheet, or else the first that holds numbers."""
        names = self.names_matching(name)
        for sheet in map(self.sheet, names):
            if len(names) == 1 or np.count_nonzero(~np.isnan(sheet.block.numbers)) > 2:
                return sheet
        return self.sheet(names[0])

    @cached_property
    def _prepared(self) -> Prepared:
        assert self.package
        return (to_calculate if self.package.has_placeholders else with_saved_values)(self.path)

    @cached_property
    def engines(self) -> list[Engine]:
        """One, or two with different stand-ins for a failed formula, to see what depends on it."""
        stand_ins = [CANNOT_CALCULATE, _ANY_NUMBER][: 1 + self._prepared.has_stand_ins]
        return [self._engine(stand_in) for stand_in in stand_ins]  # type: ignore[arg-type]

    def _engine(self, stand_in: Cell) -> Engine:
        engine = Engine(self._prepared, self.locale, is_1904=self.is_1904)
        engine.workbook.register_function(STAND_IN, lambda: to_engine(stand_in))
        assert self.package
        for name, sheet, area, headers, has_header, has_totals in self.package.tables():
            engine.workbook.add_table(
                name, sheet, area, headers, header_row=has_header, totals_row=has_totals
            )
        engine.workbook.evaluate_all()
        return engine

    def sheet(self, name: str) -> Sheet:
        used = self.package and self.package.scattered_cells(name)
        if used:
            numbers = with_short_gaps(used[0]), with_short_gaps(used[1], LONGEST_COLUMN_GAP)
            _refuse_too_large(name, len(numbers[0]), len(numbers[1]))
            rows, saved = self._calculated(name, numbers), self._typed(name, numbers)
        else:
            numbers, saved = self._saved(name)
            rows = saved
        dates = [
            (i, j)
            for i, row in enumerate(saved)
            for j, v in enumerate(row)
            if isinstance(v, _MOMENTS)
        ]
        # calamine rounds whatever is formatted as a time to the millisecond.
        if (
            self.package
            and not used
            and (self.package.has_placeholders or any(_is_inexact(saved[i][j]) for i, j in dates))
        ):
            numbers = self._with_spills(name, numbers)
            rows = self._calculated(name, numbers)
        with date_system(is_1904=self.is_1904):
            block = Block.of_rows(rows, _cell, self.locale)
        # The engine cannot do a table's own row of totals, which is no data in any case.
        for table in (
            self.package.tables() if self.package and self.package.has_placeholders else ()
        ):
            if table.sheet == name and table.has_totals:
                is_within = np.isin(numbers[1], range(table.area.left, table.area.right + 1))
                block = block.blanked(np.outer(np.equal(numbers[0], table.area.bottom), is_within))
        is_date, is_duration = np.zeros((2, *block.shape), dtype=bool)
        for i, j in dates:
            is_date[i, j], is_duration[i, j] = True, isinstance(saved[i][j], dt.timedelta)
        return Sheet(
            name, block, is_date, *numbers, self.locale, self.is_1904, is_duration=is_duration
        )

    def _saved(self, name: str) -> tuple[Numbers, Rows]:
        source = self._reader.get_sheet_by_name(name, load_merged_cells=False)
        height, width = (edge + 1 for edge in source.end or (0, 0))
        _refuse_too_large(name, height, width)
        rows = padded(source.to_python(False, preserve_errors=True, empty_as_none=True))
        if self.package:
            return (range(1, len(rows) + 1), range(1, len(rows[0]) + 1)), rows
        numbers = with_short_gaps(i for i, row in enumerate(rows, 1) if row.count(None) < width)
        return (numbers, range(1, len(rows[0]) + 1)), [rows[number - 1] for number in numbers]

    def _with_spills(self, name: str, numbers: Numbers) -> Numbers:
        """A formula with no saved value may lie beyond all that calamine saw."""
        engine = self.engines[0]
        height = max(len(numbers[0]), engine.height(name))
        width = max(len(numbers[1]), engine.extent(f"{sheet_prefix(name)}1:{height}") // height)
        _refuse_too_large(name, height, width)
        return range(1, height + 1), range(1, width + 1)

    def _calculated(self, name: str, numbers: Numbers) -> Rows:
        rows, *again = (e.to_result(_values(e, name, numbers)) for e in self.engines)
        for row, other in zip(rows, again[0], strict=True) if again else ():
            row[:] = [
                a if a == b and a != CANNOT_CALCULATE else CANNOT_CALCULATE
                for a, b in zip(row, other, strict=True)
            ]
        found: Rows = rows
        return found

    def _typed(self, name: str, numbers: Numbers) -> Rows:
        """With dates as dates."""
        engine = self.engines[0]
        engine.workbook.set_temporal_egress("native")
        rows = _values(engine, name, numbers)
        engine.workbook.set_temporal_egress("serial")
        return rows


def _refuse_too_large(name: str, height: int, width: int) -> None:
    refuse_past(MAX_CELLS, height * width, f"The sheet {quoted(name)}", "cells")


def _values(engine: Engine, name: str, numbers: Numbers) -> Rows:
    (rows, columns), sheet = numbers, engine.workbook.sheet(name)
    values: Rows = [[] for _ in rows]
    for down in runs(rows):
        for across in runs(columns):
            corners = rows[down][0], columns[across][0], rows[down][-1], columns[across][-1]
            found = sheet.get_values(formualizer.RangeAddress(name, *corners))
            for row, cells in zip(values[down], found, strict=True):
                row += cells
    return values


def _is_inexact(moment: object) -> bool:
    return type(moment) is not dt.date or moment.year <= 1900


def _cell(value: Any) -> Cell:
    return CellError(value.value) if isinstance(value, calamine.CellError) else python_cell(value)
