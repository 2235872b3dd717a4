"""A report's lines of text, as cells."""

import textwrap
from collections.abc import Iterable
from typing import TypeAlias

from ..cells.values import Cell
from .layout import Entry, Style

Line: TypeAlias = list[tuple[Cell, Style]]

_LINE_LENGTH = 118


def wrapped(text: str, bullet: str = "") -> list[str]:
    return textwrap.wrap(text, _LINE_LENGTH, initial_indent=bullet, subsequent_indent="    ")


def band(text: str, style: Style, width: int) -> Line:
    return [(text, style), *[(None, style)] * (width - 1)]


def entries_of(lines: Iterable[Line], top: int = 1, left: int = 1) -> list[Entry]:
    return [
        Entry(row, column, cell, style)
        for row, line in enumerate(lines, start=top)
        for column, (cell, style) in enumerate(line, start=left)
    ]
