"""Reading the values of .xlsx, .xlsm, .xls, .xlsb and .ods files."""

import datetime as dt
import re
import zipfile
from functools import cached_property
from pathlib import Path
from typing import Any

import formualizer
import numpy as np
import python_calamine as calamine

from ..cells.block import Block, python_cell
from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.text import Locale
from ..cells.values import Cell, CellError
from ..core.errors import Refusal, quoted
from ..core.series.calendar import date_system
from .engine import Engine
from .sheet import Sheet, padded

MAX_UNPACKED_BYTES = 2**30
_MOMENTS = (dt.date, dt.time, dt.timedelta)


class Workbook:
    def __init__(self, path: Path, locale: Locale) -> None:
        self.path, self.locale = path, locale
        settings = _settings(path)
        self.is_xlsx = bool(settings)
        # Libraries that write formulas ask for a recalculation, as they save no true values.
        self.is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
        self.is_1904 = bool(re.search(rb'date1904="(1|true)"', settings))
        with path.open("rb") as file:
            self._reader = calamine.CalamineWorkbook.from_filelike(file, load_tables=self.is_xlsx)
        sheets = [
            m for m in self._reader.sheets_metadata if m.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheet_names = [sheet.name for sheet in sheets]

    @cached_property
    def engine(self) -> Engine:
        engine = Engine(self.path, is_1904=self.is_1904)
        for name in self._reader.table_names or ():
            table = self._reader.get_table_by_name(name)
            if table.start and table.end:
                # calamine counts from 0, and starts below the header.
                area = (max(table.start[0], 1), table.start[1] + 1, *(i + 1 for i in table.end))
                engine.workbook.add_table(name, table.sheet, area, table.columns)  # type: ignore[arg-type]
        if self.is_stale:
            engine.workbook.evaluate_all()
        return engine

    def sheet(self, name: str) -> Sheet:
        source = self._reader.get_sheet_by_name(name, load_merged_cells=False)
        bottom, right = source.end or (0, 0)
        refuse_past(MAX_CELLS, (bottom + 1) * (right + 1), f"The sheet {quoted(name)}", "cells")
        rows = padded(source.to_python(False, preserve_errors=True, empty_as_none=True))
        dates = [
            (i, j)
            for i, row in enumerate(rows)
            for j, v in enumerate(row)
            if isinstance(v, _MOMENTS)
        ]
        # calamine rounds whatever is formatted as a time to the millisecond.
        if self.is_stale or (self.is_xlsx and any(_is_inexact(rows[i][j]) for i, j in dates)):
            rows = self._as_the_engine_has_them(name, rows)
        with date_system(is_1904=self.is_1904):
            block = Block.of_rows(rows, _cell, self.locale)
        is_date = np.zeros(block.shape, dtype=bool)
        for place in dates:
            is_date[place] = True
        return Sheet(name, block, is_date, self.is_1904, self.locale)

    def _as_the_engine_has_them(self, name: str, saved: list[list[Any]]) -> list[list[Any]]:
        workbook, height, width = self.engine.workbook, len(saved), len(saved[0])
        if self.is_stale:
            # A formula with no saved value may lie beyond all that calamine saw.
            quoted_name = "'" + name.replace("'", "''") + "'"
            height = max(
                height, workbook.range_page(f"{quoted_name}!A:XFD", limit=1).total // 16_384
            )
            width = max(
                width, workbook.range_page(f"{quoted_name}!1:{height}", limit=1).total // height
            )
        area = formualizer.RangeAddress(name, 1, 1, height, width)
        rows: list[list[Any]] = self.engine.to_result(workbook.sheet(name).get_values(area))
        for row, saved_row in zip(rows, saved, strict=False):
            for j, value in enumerate(saved_row):
                if row[j] is None:
                    row[j] = value
        return rows


def _settings(path: Path) -> bytes:
    """An .xlsx package's main part, or nothing for any other kind of workbook."""
    if not zipfile.is_zipfile(path):
        return b""
    with zipfile.ZipFile(path) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(f"{path.name} unpacks to more than the limit of 1 GiB.")
        return package.read("xl/workbook.xml") if "xl/workbook.xml" in package.namelist() else b""


def _is_inexact(moment: object) -> bool:
    return type(moment) is not dt.date or moment.year <= 1900


def _cell(value: Any) -> Cell:
    return CellError(value.value) if isinstance(value, calamine.CellError) else python_cell(value)
