"""Evaluating one formula against a file."""

import re
from pathlib import Path
from typing import Any

import formualizer

from ..cells.addresses import LAST_COLUMN, column_letters
from ..cells.parsing.text import Locale
from ..cells.values import Result
from ..core.errors import VALUE, LsqError
from .engine import Engine, to_engine
from .reading import open_sheet, reading
from .sheet import Sheet
from .workbooks import Workbook

_RECEIVER = "XL_LSQ_RESULT"
_WHOLE_COLUMNS = re.compile(r"(.*!)?(\$?[A-Za-z]{1,3}):(\$?[A-Za-z]{1,3})")
_WHOLE_ROWS = re.compile(r"(.*!)?(\$?[0-9]+):(\$?[0-9]+)")


def evaluate_formula(path: Path, formula: str, sheet_name: str | None, locale: Locale) -> Result:
    """The result of the formula, as if it were typed into a free cell of the sheet."""
    formula = "=" + formula.strip().removeprefix("=")
    try:
        formualizer.parse(formula)
    except (formualizer.ParserError, formualizer.TokenizerError) as error:
        raise LsqError(VALUE, f"The formula cannot be read: {error}.") from None
    sheet, workbook = open_sheet(path, sheet_name, locale)
    with reading(path):
        names = workbook.sheet_names if workbook else []
        sheets = [sheet, *(workbook.sheet(n) for n in names if workbook and n != sheet.name)]
        engine = _loaded(sheets, workbook)

    # A function receives the result, because the engine spills only 10,000 cells.
    received: list[Any] = []
    engine.workbook.register_function(_RECEIVER, received.append)
    engine.forget_reasons()
    height, width = map(max, zip(*(sheet.block.shape for sheet in sheets), strict=True))
    place = sheet.name, height + 1, LAST_COLUMN
    engine.workbook.set_formula(*place, f"={_RECEIVER}({_bounded(formula, height, width)})")
    failure = engine.workbook.evaluate_cell(*place)
    result: Result = engine.to_result(received[0] if received else failure)
    return result


def _loaded(sheets: list[Sheet], workbook: Workbook | None) -> Engine:
    if workbook and workbook.is_xlsx:
        if not workbook.is_stale:
            for sheet in sheets:
                _keep_saved_values(workbook.engine, sheet)
        return workbook.engine
    engine = Engine()
    for sheet in sheets:
        engine.workbook.add_sheet(sheet.name)
        engine.workbook.set_values_batch(
            sheet.name,
            1,
            1,
            to_engine((sheet.block.typed() if sheet.is_text_file else sheet.block).rows()),
        )
    return engine


def _keep_saved_values(engine: Engine, sheet: Sheet) -> None:
    """What Excel saved is what the user sees, and the engine does not know every function."""
    area = formualizer.RangeAddress(sheet.name, 1, 1, *sheet.block.shape)
    cells = engine.workbook.sheet(sheet.name)
    for i, (formulas, values) in enumerate(
        zip(cells.get_formulas(area), cells.get_values(area), strict=True)
    ):
        for j, (formula, value) in enumerate(zip(formulas, values, strict=True)):
            # The rest of an array formula's cells were emptied for it.
            if formula or (value is None and sheet.block.cell(i, j) is not None):
                cells.set_value(i + 1, j + 1, to_engine(sheet.block.cell(i, j)))


def _bounded(formula: str, height: int, width: int) -> str:
    """A:A as A1:A50. The engine would trim each whole column to a length of its own."""
    last_column = column_letters(width)
    parts = []
    for token in formualizer.tokenize(formula).tokens():
        text = token.value
        if token.subtype == formualizer.TokenSubType.Range:
            if match := _WHOLE_COLUMNS.fullmatch(text):
                text = match.expand(rf"\1\g<2>1:\g<3>{height}")
            elif match := _WHOLE_ROWS.fullmatch(text):
                text = match.expand(rf"\1A\2:{last_column}\3")
        parts.append(text)
    return "".join(parts)
