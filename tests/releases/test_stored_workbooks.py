"""Workbooks as an earlier release wrote them still calculate to the figures that they saved."""

from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.datetime import to_excel

from xl_lsq import evaluate
from xl_lsq.cells.parsing.text import Locale
from xl_lsq.files.workbooks import Workbook

STORED = sorted(Path(__file__).parent.glob("*/*.xlsx"))
# This figure took part of a season for growth. The changelog's upgrade step gives it back.
GROWTH = ("0.1.0", "revenue-forecast", "E10")


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_saved_figure(path):
    saved, book = (
        openpyxl.load_workbook(path, data_only=True).worksheets[0],
        Workbook(path, Locale()),
    )
    assert book.package.has_placeholders, "its formulas must be calculated, and not just read"
    cells, figures = book.sheet(saved.title).block, 0
    for cell in (cell for row in saved.iter_rows() for cell in row if cell.value not in (None, "")):
        found = cells.cell(cell.row - 1, cell.column - 1)
        if (path.parent.name, path.stem, cell.coordinate) == GROWTH:
            history = [
                [to_excel(day), revenue]
                for day, revenue in saved.iter_rows(2, None, 1, 2, True)
                if day
            ]
            found = evaluate("LSQ_CAGR", history, None, None, 0)
        if cell.data_type in "nd":
            number = to_excel(cell.value) if cell.is_date else cell.value
            assert found == pytest.approx(number, rel=1e-11, abs=1e-11), cell.coordinate
            figures += 1
        else:
            assert str(found) == cell.value, cell.coordinate
    assert figures > 50
