"""What a cell's text stands for: a gap, a number, a date, or just a word."""

import math
import re
from collections.abc import Iterable
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from ...core.series.calendar import epoch
from .dates import DAY_FIRST, MONTH_FIRST, date_readings
from .numbers import COMMA, POINT, number_readings

GAP_MARKERS = ("", "n/a", "na", "-", ".", "null")
_TRUTHS = {"true": 1.0, "false": 0.0}
_LONGEST_NUMBER = 64
# Most text is a plain number that leaves no doubt, unlike 1.234, which may mean 1234.
_PLAIN = re.compile(r"-?(?![1-9]\d{0,2}\.\d{3}$)\d{1,30}(\.\d{1,30})?", re.ASCII)
# Most dates are like this too: a day that every such month has.
_ISO_DAY = re.compile(r"[1-9]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])", re.ASCII)


class Kind(IntEnum):
    BLANK = 0
    NUMBER = 1
    ERROR = 2
    # The rest are text.
    GAP = 3
    NUMBER_TEXT = 4
    DATE_TEXT = 5
    WORD = 6
    UNCLEAR = 7  # a number or a date that can be read in two ways


class Habits(NamedTuple):
    """How the author writes, to settle text that the rest of the data does not."""

    decimal_mark: str | None = None
    date_order: str | None = None
    trusts_a_point: bool = True  # 1.234 is a little over one, unless other cells say otherwise


def read_texts(texts: Iterable[str], habits: Habits) -> dict[str, tuple[Kind, float]]:
    """The kind and value of each text. 31/01/2024 shows how to read 01/02/2024 beside it."""
    read: dict[str, tuple[Kind, float]] = {}
    doubtful: dict[str, dict[str, float]] = {}
    shown: set[str] = set()
    first_day = epoch().toordinal()
    for text in texts:
        if _PLAIN.fullmatch(text):
            read[text] = Kind.NUMBER_TEXT, float(text)
            if POINT in text:
                shown.add(POINT)
            continue
        if _ISO_DAY.fullmatch(text):
            read[text] = Kind.DATE_TEXT, float(date.fromisoformat(text).toordinal() - first_day)
            continue
        kind, readings = _readings(text.strip())
        if len(readings) == 1:
            shown.update(readings)
        if len(set(readings.values())) > 1:
            doubtful[text] = readings
        else:
            read[text] = kind, next(iter(readings.values()), math.nan)

    mark = _the_one_shown(shown, POINT, COMMA) or habits.decimal_mark
    order = habits.date_order or _the_one_shown(shown, DAY_FIRST, MONTH_FIRST)
    for text, readings in doubtful.items():
        if order in readings:
            read[text] = Kind.DATE_TEXT, readings[order]
        elif mark in readings:
            read[text] = Kind.NUMBER_TEXT, readings[mark]
        elif POINT in readings and POINT in text and habits.trusts_a_point:
            read[text] = Kind.NUMBER_TEXT, readings[POINT]
        else:
            read[text] = Kind.UNCLEAR, math.nan
    return read


def describe_doubt(text: str) -> str:
    if number_readings(text.strip()):
        return "could have a decimal mark or a thousands separator"
    return "could have the day or the month first"


def _readings(text: str) -> tuple[Kind, dict[str, float]]:
    if len(text) > _LONGEST_NUMBER:
        return Kind.WORD, {}
    if (word := text.lower()) in GAP_MARKERS:
        return Kind.GAP, {}
    if word in _TRUTHS:
        return Kind.NUMBER_TEXT, dict.fromkeys((POINT, COMMA), _TRUTHS[word])
    if readings := number_readings(text):
        return Kind.NUMBER_TEXT, readings
    if readings := date_readings(text):
        return Kind.DATE_TEXT, readings
    return Kind.WORD, {}


def _the_one_shown(shown: set[str], *rivals: str) -> str | None:
    found = shown.intersection(rivals)
    return found.pop() if len(found) == 1 else None
