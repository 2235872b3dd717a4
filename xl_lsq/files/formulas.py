"""Evaluating one formula against a file."""

import re
from pathlib import Path
from typing import Any

import formualizer
import numpy as np

from ..cells.addresses import LAST_COLUMN, LAST_ROW, Area, column_letters, sheet_prefix
from ..cells.block import Block
from ..cells.parsing.text import Kind, Locale
from ..cells.time.labels import has_split_years
from ..cells.values import Result
from ..core.errors import VALUE, LsqError
from .cell_by_cell import lifted
from .engine import Engine, to_engine
from .reading import open_file, reading
from .sheet import Sheet, runs
from .workbooks import CANNOT_CALCULATE

_RECEIVER = "XL_LSQ_RESULT"
_WHOLE_COLUMNS = re.compile(r"(.*!)?(\$?[A-Za-z]{1,3}):(\$?[A-Za-z]{1,3})")
_WHOLE_ROWS = re.compile(r"(.*!)?(\$?[0-9]+):(\$?[0-9]+)")
_AREA = re.compile(r"(?:.*!)?(\$?[A-Za-z]{1,3}\$?[0-9]*(?::\$?[A-Za-z]{1,3}\$?[0-9]*)?)")


def evaluate_formula(path: Path, formula: str, sheet_name: str | None, locale: Locale) -> Result:
    """The result of the formula, as if it were typed into a free cell of the sheet."""
    formula = "=" + formula.strip().removeprefix("=")
    try:
        formualizer.parse(formula)
    except (formualizer.ParserError, formualizer.TokenizerError) as error:
        raise LsqError(VALUE, f"The formula cannot be read: {error}.") from None
    with reading(path):
        source = open_file(path, sheet_name, locale)
        if isinstance(source, Sheet):
            name, engines = source.name, [_loaded([_as_opened(source, formula)], locale)]
        else:
            names = source.names_matching(sheet_name)
            name = names[0] if len(names) == 1 else source.first_sheet(None).name
            if source.package:
                engines = source.engines
            else:
                engines = [_loaded([*map(source.sheet, source.sheet_names)], locale)]
    result, *again = (_evaluated(engine, name, formula) for engine in engines)
    return result if again in ([], [result]) else CANNOT_CALCULATE


def _evaluated(engine: Engine, sheet: str, formula: str) -> Result:
    # A function receives the result, because the engine spills only 10,000 cells.
    received: list[Any] = []
    engine.workbook.register_function(_RECEIVER, received.append)
    engine.forget_reasons()
    try:
        text = lifted("=" + _bounded(formula, engine, sheet))[1:]
        # On the sheet, for its plain references, and where it overwrites nothing that is read.
        place = sheet, min(engine.height(sheet) + 1, LAST_ROW - 1), LAST_COLUMN - 1
        engine.workbook.set_formula(*place, f"={_RECEIVER}({text})")
        failure = engine.workbook.evaluate_cell(*place)
    except (RuntimeError, formualizer.FormualizerHostError) as error:
        raise LsqError(VALUE, f"The formula cannot be calculated: {error}.") from None
    result: Result = engine.to_result(received[0] if received else failure)
    return result


def _references(formula: str) -> list[str]:
    tokens = formualizer.tokenize(formula).tokens()
    return [token.value for token in tokens if token.subtype == formualizer.TokenSubType.Range]


def _as_opened(sheet: Sheet, formula: str) -> Sheet:
    """A text file with its numbers and dates typed. The cells in use settle those in doubt."""
    block = sheet.block
    if block.marks is None:
        return sheet
    is_used = np.zeros(block.shape, bool)
    for match in map(_AREA.fullmatch, _references(formula)):
        is_used[sheet.within(Area.parse(match[1])) if match else np.s_[:]] = True
    used = block.blanked(~is_used).read_again(sheet.locale)
    assert used.marks
    kinds = np.where(is_used, used.marks[0], block.marks[0])
    numbers = np.where(is_used, used.numbers, block.numbers)
    read = Block(numbers, (kinds, block.marks[1]))
    # The functions can read these only as text: 2008-09 as a year, and a lone date as a header.
    is_date = kinds == Kind.DATE_TEXT
    stays = is_date & (is_date.sum(axis=0) == 1) & (is_date.sum(axis=1) == 1)[:, None]
    for is_across in (False, True):
        lines, keep = (read.transposed(), stays.T) if is_across else (read, stays)
        for j in np.flatnonzero((is_date.T if is_across else is_date).sum(axis=0) > 1)[:100]:
            keep[:, j] |= has_split_years(lines[:, j : j + 1])
    return sheet._replace(block=read.typed(stays))


def _loaded(sheets: list[Sheet], locale: Locale) -> Engine:
    engine = Engine(locale=locale)
    for sheet in sheets:
        engine.workbook.add_sheet(sheet.name)
        for down in runs(sheet.rows):
            values = to_engine(sheet.block[down].rows())
            engine.workbook.set_values_batch(sheet.name, sheet.rows[down][0], 1, values)
    return engine


def _bounded(formula: str, engine: Engine, sheet: str) -> str:
    """A:A as A1:A50. The engine would trim each whole column to a length of its own."""
    own, height, width = sheet_prefix(sheet), 1, 1
    for text in _references(formula):
        address = text if "!" in text else own + text
        if match := _WHOLE_COLUMNS.fullmatch(text):
            height = max(
                height, engine.extent(address) // Area.parse(f"{match[2]}:{match[3]}").width
            )
        elif match := _WHOLE_ROWS.fullmatch(text):
            rows = abs(int(match[2].lstrip("$")) - int(match[3].lstrip("$"))) + 1
            width = max(width, engine.extent(address) // rows)
    parts = []
    for token in formualizer.tokenize(formula).tokens():
        text = token.value
        if token.subtype == formualizer.TokenSubType.Range:
            if match := _WHOLE_COLUMNS.fullmatch(text):
                text = match.expand(rf"\1\g<2>1:\g<3>{height}")
            elif match := _WHOLE_ROWS.fullmatch(text):
                text = match.expand(rf"\1A\2:{column_letters(width)}\3")
        parts.append(text)
    return "".join(parts)
