"""CSV and its kin, typed as a spreadsheet would type them on opening."""

from pathlib import Path

import charset_normalizer

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.numbers import COMMA, POINT
from ..cells.parsing.text import Kind, Locale
from ..cells.values import ERROR_NUMBERS, Cell, CellError
from ..core.errors import Refusal
from .dialect import split
from .sheet import Sheet, padded, with_short_gaps

MAX_BYTES = 2**28
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SPECIAL_FIELDS: dict[str, Cell] = {code: CellError(code) for code in ERROR_NUMBERS}
_SPECIAL_FIELDS |= dict.fromkeys(("", "NaN", "nan"))


def read_delimited(path: Path, locale: Locale) -> Sheet:
    refuse_past(MAX_BYTES, path.stat().st_size, path.name, "bytes")
    content = path.read_bytes()
    refuse_past(LAST_ROW, max(map(content.count, (b"\n", b"\r"))), path.name, "lines")
    text = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise Refusal(f"{path.name} is neither a workbook nor text in a known encoding.")
    delimiter, rows = split(str(text), path.name)
    # Semicolons come from countries where 1.234 is over a thousand, but not only from there.
    locale = locale._replace(
        usual_decimal=None if delimiter == ";" else POINT,
        usual_grouping=COMMA if delimiter == "," else None,
    )
    sheet_rows = with_short_gaps(row for row, fields in enumerate(rows, start=1) if fields)
    refuse_past(MAX_CELLS, len(sheet_rows) * max(map(len, rows), default=0), path.name, "cells")
    if len(sheet_rows) < len(rows):
        rows = [rows[row - 1] for row in sheet_rows]
    block = Block.of_rows(padded(rows), lambda field: _SPECIAL_FIELDS.get(field, field), locale)
    is_date = block.kinds() == Kind.DATE_TEXT
    return Sheet(
        path.stem,
        block,
        is_date,
        sheet_rows,
        range(1, block.shape[1] + 1),
        locale,
        is_text_file=True,
    )
