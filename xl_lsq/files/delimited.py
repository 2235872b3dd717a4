"""CSV and its kin, typed as a spreadsheet would type them on opening."""

import contextlib
import itertools
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from ..cells.addresses import LAST_ROW
from ..cells.block import Block
from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.numbers import COMMA, POINT
from ..cells.parsing.text import Kind, Locale
from ..cells.values import ERROR_NUMBERS, Cell, CellError
from ..core.errors import Refusal
from .dialect import split
from .sheet import Sheet, padded, with_short_gaps

_OPENING_ROWS, _STRETCH = 100, 1000
_NUMERALS, _PLAIN_NUMBER = re.compile(r"[-+.0-9eE]*"), re.compile(r"-?[0-9]++(?:\.[0-9]++)?")
MAX_BYTES = 2**28
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SPECIAL_FIELDS: dict[str, Cell] = {code: CellError(code) for code in ERROR_NUMBERS}
_SPECIAL_FIELDS |= dict.fromkeys(("", "NaN", "nan"))


def read_delimited(path: Path, locale: Locale) -> Sheet:
    refuse_past(MAX_BYTES, path.stat().st_size, path.name, "bytes")
    content = path.read_bytes()
    refuse_past(LAST_ROW, max(map(content.count, (b"\n", b"\r"))), path.name, "lines")
    readings = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=_ENCODINGS)
    # A file of figures has too few words to rank them by, and bytes are seldom UTF-8 by chance.
    text = min(readings, key=lambda r: r.encoding != "utf_8" or "\0" in str(r), default=None)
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
    # With no comma inside any field, nothing could show a point to be other than decimal.
    is_plain = delimiter == "," and locale.decimal_mark != COMMA and b'"' not in content
    block = _block(padded(rows), locale, _OPENING_ROWS if is_plain else len(rows) + 1)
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


def _block(rows: list[list[Any]], locale: Locale, first_quick_row: int) -> Block:
    """From that row on, runs of plain numbers are converted at once, and not field by field."""
    values = np.full((len(rows), len(rows[0])), np.nan)
    for start in range(first_quick_row, len(rows), _STRETCH):
        for j, fields in enumerate(zip(*rows[start : start + _STRETCH], strict=True)):
            values[start : start + _STRETCH, j] = _plain_numbers(fields)
    is_other = ~np.isfinite(values).ravel()
    others = [*itertools.compress(itertools.chain.from_iterable(rows), is_other.tobytes())]
    places = np.flatnonzero(is_other)
    return Block.of_parts(values, places, others, lambda f: _SPECIAL_FIELDS.get(f, f), locale)


def _plain_numbers(fields: Sequence[str | None]) -> list[float]:
    """NaN for any other field."""
    with contextlib.suppress(TypeError, ValueError):
        if _NUMERALS.fullmatch("".join(fields)):  # type: ignore[arg-type]
            return [*map(float, fields)]  # type: ignore[arg-type]
    return [float(f) if f and _PLAIN_NUMBER.fullmatch(f) else math.nan for f in fields]
