"""CSV and its kin, typed as a spreadsheet would type them on opening."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import charset_normalizer

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.numbers import COMMA, POINT
from ..cells.parsing.text import Kind, Locale
from ..cells.values import ERROR_NUMBERS, Cell, CellError
from ..core.errors import Refusal
from .sheet import Sheet, padded

MAX_BYTES = 2**28
# The comma is last because it also turns up inside numbers.
_DELIMITERS = "\t;|,"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SPECIAL_FIELDS: dict[str, Cell] = {code: CellError(code) for code in ERROR_NUMBERS}
_SPECIAL_FIELDS |= dict.fromkeys(("", "NaN", "nan"))
_SPLIT_NUMBER = re.compile(r".*[0-9],[0-9]+(\.[0-9]+)?\W?")


def read_delimited(path: Path, locale: Locale) -> Sheet:
    refuse_past(MAX_BYTES, path.stat().st_size, path.name, "bytes")
    content = path.read_bytes()
    refuse_past(LAST_ROW, max(map(content.count, (b"\n", b"\r"))), path.name, "lines")
    text = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise Refusal(f"{path.name} is neither a workbook nor text in a known encoding.")
    delimiter, rows = _split(str(text), path.name)
    if delimiter == ",":
        _refuse_split_numbers(rows, path.name)
    # Semicolons come from countries where 1.234 is over a thousand, but not only from there.
    locale = locale._replace(
        usual_decimal=None if delimiter == ";" else POINT,
        usual_grouping=COMMA if delimiter == "," else None,
    )
    refuse_past(MAX_CELLS, len(rows) * max(map(len, rows), default=0), path.name, "cells")
    block = Block.of_rows(padded(rows), lambda field: _SPECIAL_FIELDS.get(field, field), locale)
    return Sheet(path.stem, block, block.kinds() == Kind.DATE_TEXT, False, locale, True)


def _split(text: str, name: str) -> tuple[str, list[list[str]]]:
    text = text.rstrip("\x1a")
    if declared := re.match(r'"?sep=(.)"?[,;]*(\r\n|\r|\n)', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:20_000])
    refuse_past(MAX_CELLS, text.count(delimiter), name, "fields")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} of {name} cannot be read: {error}.") from None
    # An open quote takes in the rest of the file, which would quietly lose those rows.
    if text.count('"') % 2 and rows and len(rows[-1][-1].splitlines() if rows[-1] else "") > 1:
        raise Refusal(f"A quote in row {len(rows)} of {name} is never closed.")
    return delimiter, rows


def _delimiter(opening: str) -> str:
    """The first that splits most lines of figures, going by what is outside quotes."""
    lines = re.sub(r'"[^"]*"', "0", opening).splitlines()
    lines = [line.strip("\t") or line for line in lines if re.search("[0-9]", line)]
    counts = Counter(mark for line in lines for mark in _DELIMITERS if mark in line)
    return next((mark for mark in _DELIMITERS if 2 * counts[mark] > len(lines)), ",")


def _refuse_split_numbers(rows: list[list[str]], name: str) -> None:
    """An unquoted 1,234 or 1,5 makes a row longer than those above, and shifts its figures."""
    widest = 0
    for number, row in enumerate(rows, start=1):
        if 0 < widest < len(row) and _SPLIT_NUMBER.fullmatch(",".join(row)):
            raise Refusal(
                f"Row {number} of {name} has more fields than those above it. If a number "
                "there has a comma in it, put it in quotes or save the file with semicolons."
            )
        widest = max(widest, len(row)) if row else 0
