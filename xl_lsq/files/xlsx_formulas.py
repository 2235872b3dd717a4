"""An .xlsx file's formulas, made ready for the engine."""

import html
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import formualizer

from ..cells.addresses import Area, column_letters
from ..package import read_parts, zipped
from .cell_by_cell import is_known, lifted

STAND_IN = "XL_LSQ_STAND_IN"  # the function that takes the place of a formula that cannot be done
_FUNCTION_NAME = re.compile(r'"[^"]*"|\'[^\']*\'|(?:_xl\w\w\.)*([A-Za-z_][\w.]*)\(')
_FORMULA = re.compile(rb"<f(?: [^>]*)?(?:/>|(?<!/)>([^<]*)</f>)")
_LINK = re.compile(r"\[[^\]\[]+\](?:[\w.]*|[^'\[\]]*')!")
_MAY_HOLD_A_RANGE = re.compile(r"[:\[{#]|\(.*[A-Za-z_]{4}|\(.*\b[A-Za-z_]+\b[^($]")
_ARRAY_AREA = re.compile(rb'<f (?=[^>]*t="array")[^>]*ref="([A-Z]+\d+:[A-Z]+\d+)"')
_PLAIN_CELL = re.compile(rb'<c r="([A-Z]+\d+)"[^>/]*>(?:<v>[^<]*</v>|<is>.*?</is>)</c>')


class Prepared(NamedTuple):
    content: bytes
    has_stand_ins: bool


def _is_sheet(name: str) -> bool:
    return name.startswith("xl/worksheets/") and name.endswith(".xml")


def with_saved_values(path: Path) -> Prepared:
    """What Excel saved is what the user sees, and the engine does not know every function."""
    parts = {n: _FORMULA.sub(b"", p) if _is_sheet(n) else p for n, p in read_parts(path).items()}
    return Prepared(zipped(parts, zipfile.ZIP_STORED), False)


def to_calculate(path: Path) -> Prepared:
    parts = read_parts(path)
    linked = {
        name.decode().lower()
        for name, text in re.findall(
            rb'<definedName name="([^"]+)"[^>]*>([^<]*)', parts["xl/workbook.xml"]
        )
        if _LINK.search(html.unescape(text.decode()))
    }

    def prepared(formula: re.Match[bytes]) -> bytes:
        if not formula[1]:
            return formula[0]
        text = "=" + html.unescape(formula[1].decode())
        if not _is_possible(text, linked):
            text = f"={STAND_IN}()"
        elif "(" in text and _MAY_HOLD_A_RANGE.search(text):
            text = lifted(text)
        tag = formula[0][: formula.start(1) - formula.start()]
        return tag + html.escape(text[1:], quote=False).encode() + b"</f>"

    for name in filter(_is_sheet, parts):
        parts[name] = _FORMULA.sub(prepared, _with_room_to_spill(parts[name]))
    has_stand_ins = any(STAND_IN.encode() in part for part in parts.values())
    return Prepared(zipped(parts, zipfile.ZIP_STORED), has_stand_ins)


def _is_possible(formula: str, linked_names: set[str]) -> bool:
    unquoted = re.sub(r'"[^"]*"', "", formula).lower()
    if _LINK.search(unquoted) or linked_names.intersection(re.findall(r"[\w.]+", unquoted)):
        return False
    try:
        formualizer.parse(formula)
    except (formualizer.ParserError, formualizer.TokenizerError):
        return False
    names = {name.upper() for name in _FUNCTION_NAME.findall(formula) if name}
    return all(name.startswith(("LSQ_", "_XLPM.")) or is_known(name) for name in names)


def _with_room_to_spill(part: bytes) -> bytes:
    """The engine spills every array formula, and its own saved values would be in the way."""
    filled = {
        f"{column_letters(column)}{row}".encode()
        for top, left, bottom, right in (Area.parse(a.decode()) for a in _ARRAY_AREA.findall(part))
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }
    return (
        _PLAIN_CELL.sub(lambda cell: b"" if cell[1] in filled else cell[0], part)
        if filled
        else part
    )
