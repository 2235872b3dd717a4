"""What a cell's text stands for: a gap, a number, a date, or just a word."""

import math
import re
from collections.abc import Iterable
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from ...core.series.calendar import epoch
from .dates import DAY_FIRST, MONTH_FIRST, date_readings, has_the_shape_of_a_date, serial
from .numbers import COMMA, POINT, looks_like_a_figure, number_readings

GAP_MARKERS = ("", "n/a", "na", "-", ".", "null")
_OTHER_GAPS = ("–", "—", "n.a.", "..", "...", "…", "--")
_TRUTHS = {"true": 1.0, "false": 0.0}
_LONGEST_NUMBER = 64
# Most text is a plain number. Its one group is a point that could separate thousands.
_PLAIN = re.compile(r"-?(?:[1-9]\d{0,2}(\.)\d{3}|\d{1,30}(?:\.\d{1,30})?)", re.ASCII)
# A quick pattern for most dates too. It takes days 1 to 28, which every month has.
_ISO_DAY = re.compile(r"[1-9]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])", re.ASCII)
_TWO_WAYS = re.compile(r"[.,，．]\d{3}(?!\d)|^\s*\d\d?[-/]\d\d?[-/]", re.MULTILINE)
_LATER_PIVOT = 60
_RIVALS = ({POINT, COMMA}, {DAY_FIRST, MONTH_FIRST})


class Kind(IntEnum):
    BLANK = 0
    NUMBER = 1
    ERROR = 2
    # The rest are text.
    GAP = 3
    NUMBER_TEXT = 4
    DATE_TEXT = 5
    WORD = 6
    AMBIGUOUS = 7  # a number or a date that can be read in two ways, or not in the stated way


VALUE_KINDS = (Kind.NUMBER, Kind.NUMBER_TEXT, Kind.DATE_TEXT, Kind.AMBIGUOUS, Kind.ERROR)


class Locale(NamedTuple):
    """How numbers and dates are written. What the user states wins over what the text shows."""

    decimal_mark: str | None = None
    date_order: str | None = None
    # Where the text shows nothing, the marks that can be taken for decimal and for grouping.
    usual_decimal: str | None = POINT
    usual_grouping: str | None = None


class Readings(NamedTuple):
    """A set of texts: those that mean one thing, and what the others mean under each convention."""

    settled: dict[str, tuple[Kind, float]]
    open: dict[str, dict[str, float]]
    shown: set[str]  # the conventions that some text makes sense under alone


def read_texts(texts: Iterable[str], locale: Locale) -> dict[str, tuple[Kind, float]]:
    """The kind and value of each text. 31/01/2024 shows how to read 01/02/2024 beside it."""
    read, doubtful, shown = _first_readings(texts, locale)
    mark = locale.decimal_mark or _the_one_shown(shown, POINT, COMMA)
    order = locale.date_order or _the_one_shown(shown, DAY_FIRST, MONTH_FIRST)
    is_unshown = not shown & {POINT, COMMA}
    for text, readings in doubtful.items():
        if order in readings:
            read[text] = Kind.DATE_TEXT, readings[order]
        elif mark in readings:
            read[text] = Kind.NUMBER_TEXT, readings[mark]
        elif is_unshown and not mark and POINT in readings and _is_usual(text, locale):
            read[text] = Kind.NUMBER_TEXT, readings[POINT]
        else:
            read[text] = Kind.AMBIGUOUS, math.nan
    _carry_past_2029(read, order or DAY_FIRST)
    return read


def _first_readings(texts: Iterable[str], locale: Locale) -> Readings:
    found = settled, doubtful, shown = Readings({}, {}, set())
    first_day, stated = epoch().toordinal(), {locale.decimal_mark, locale.date_order}
    barred = {rival for pair in _RIVALS if stated & pair for rival in pair - stated}
    for text in texts:
        if (plain := _PLAIN.fullmatch(text)) and POINT not in barred:
            if plain[1]:
                doubtful[text] = {POINT: float(text), COMMA: float(text.replace(POINT, ""))}
            else:
                settled[text] = Kind.NUMBER_TEXT, float(text)
                if POINT in text:
                    shown.add(POINT)
        elif _ISO_DAY.fullmatch(text):
            settled[text] = Kind.DATE_TEXT, float(date.fromisoformat(text).toordinal() - first_day)
        else:
            kind, readings = _readings(text.strip())
            if len(readings) == 1:
                shown.update(readings)
            if len(set(readings.values())) > 1 or (readings and readings.keys() <= barred):
                doubtful[text] = readings
            else:
                settled[text] = kind, next(iter(readings.values()), math.nan)
    return found


def _is_usual(text: str, locale: Locale) -> bool:
    if POINT not in text:
        return locale.usual_grouping == COMMA
    # Those who put the euro sign last use the point for thousands.
    return locale.usual_decimal == POINT and not text.rstrip().endswith("€")


def _carry_past_2029(read: dict[str, tuple[Kind, float]], order: str) -> None:
    """Excel reads the year 30 as 1930. In a column that runs up to 2029, it is 2030."""
    serials = [value for kind, value in read.values() if kind == Kind.DATE_TEXT]
    start, end, late = (serial(date(year, 1, 1)) for year in (1930, 1900 + _LATER_PIVOT, 2020))
    if not (serials and start <= min(serials) < end and max(serials) >= late):
        return
    if any(end <= value < serial(date(2000, 1, 1)) for value in serials):
        return
    for text, (kind, value) in read.items():
        if kind == Kind.DATE_TEXT and value < end:
            readings = date_readings(text.strip(), _LATER_PIVOT)
            read[text] = kind, readings.get(order, next(iter(readings.values())))


def may_be_read_two_ways(texts: list[str]) -> bool:
    return bool(_TWO_WAYS.search("\n".join(texts)))


def has_points_beside_hundreds(texts: list[str]) -> bool:
    """Whether 1.100 stands among the likes of 950, and so may be eleven hundred."""
    lines = "\n".join(texts)
    return all(re.search(rf"^\D*{digits}\D*$", lines, re.M) for digits in (r"\d{3}", r"\d+\.\d{3}"))


def describe_fault(text: str) -> str:
    """Why a text that should be a number is not one."""
    for readings, doubt, clash in (
        (number_readings, "could have a decimal mark or a thousands separator", "decimal mark"),
        (date_readings, "could have the day or the month first", "order of day and month"),
    ):
        if found := readings(text.strip()):
            return doubt if len(found) > 1 else f"does not have the stated {clash}"
    if has_the_shape_of_a_date(text):
        return "is not a date or a time that exists"
    if looks_like_a_figure(text):
        return "is not a plain number. Write it in full, with any unit in the header"
    return "is not a number"


def _readings(text: str) -> tuple[Kind, dict[str, float]]:
    if len(text) > _LONGEST_NUMBER:
        return Kind.WORD, {}
    if (word := text.lower()) in GAP_MARKERS or word in _OTHER_GAPS:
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
