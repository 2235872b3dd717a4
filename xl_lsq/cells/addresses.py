"""A1 addresses. Rows and columns count from 1, as on a sheet."""

import re
from typing import NamedTuple

from ..core.errors import VALUE, LsqError, quoted

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
_CORNER = r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})?"


def column_letters(column: int) -> str:
    letters = ""
    while column:
        column, last = divmod(column - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def sheet_prefix(name: str) -> str:
    return "'" + name.replace("'", "''") + "'!"


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, address: str) -> "Area":
        """Such as B2, A1:C50 or A:B."""
        match = re.fullmatch(f"{_CORNER}(?::{_CORNER})?", address.strip().upper())
        if not match or (match[3] and bool(match[2]) != bool(match[4])):
            raise LsqError(VALUE, f"{quoted(address)} is not a range such as A1:B50 or A:B.")
        left, right = sorted((column_number(match[1]), column_number(match[3] or match[1])))
        top, bottom = sorted((int(match[2] or 1), int(match[4] or match[2] or LAST_ROW)))
        return cls(top, left, bottom, right)

    @classmethod
    def cell(cls, row: int, column: int) -> "Area":
        return cls(row, column, row, column)

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def address(self, *, fixed: bool = False) -> str:
        mark = "$" if fixed else ""
        corners = dict.fromkeys([(self.top, self.left), (self.bottom, self.right)])
        return ":".join(f"{mark}{column_letters(column)}{mark}{row}" for row, column in corners)
