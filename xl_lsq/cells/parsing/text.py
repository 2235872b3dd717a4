"""What a cell's text stands for: a gap, a number, a date, or just a word."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from .dates import (
    DATE_WORDS,
    DAY_FIRST,
    EXCELS_PIVOT,
    MONTH_FIRST,
    date_readings,
    date_values,
    has_the_shape_of_a_date,
    serial,
)
from .numbers import COMMA, POINT, looks_like_a_figure, number_readings, number_values
from .shapes import DIGIT, Alike, by_shape, split_by

GAP_MARKERS = ("", "n/a", "na", "-", ".", "null")
_GAPS = {*GAP_MARKERS, "–", "—", "n.a.", "..", "...", "…", "--"}
_TRUTHS = {"true": 1.0, "false": 0.0}
_LONGEST_NUMBER = 64
_OTHER_WORDS = "|".join(map(re.escape, sorted({*_GAPS, *_TRUTHS} - {""}, reverse=True)))
# One quick match spares names and codes the patterns of every number and date.
_MAY_BE_READ = re.compile(rf"(?:[^a-z]++|{_OTHER_WORDS}|{DATE_WORDS}|e)*+", re.IGNORECASE)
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


class Reading(NamedTuple):
    """Of one text, or of many of one shape that make sense under the same conventions."""

    places: Any
    text: str
    kind: Kind
    values: dict[str, Any]  # under each convention that it makes sense with
    is_two_ways: bool = False  # whether those differ


def read_texts(texts: Sequence[str], locale: Locale) -> tuple[NDArray[np.uint8], Floats]:
    """The kind and value of each text. 31/01/2024 shows how to read 01/02/2024 beside it."""
    kinds, values = np.empty(len(texts), np.uint8), np.empty(len(texts))
    kinds[:], values[:] = Kind.WORD, math.nan
    shown: set[str] = set()  # the conventions that some text makes sense under alone
    stated, doubtful, has_dates = {locale.decimal_mark, locale.date_order}, [], False
    barred = {rival for pair in _RIVALS if stated & pair for rival in pair - stated}
    for reading in _readings(texts):
        places, _, kind, found, is_two_ways = reading
        kinds[places], values[places] = kind, next(iter(found.values()), math.nan)
        has_dates |= kind == Kind.DATE_TEXT
        if len(found) == 1:
            shown.update(found)
        if is_two_ways or (found and found.keys() <= barred):
            doubtful.append(reading)
    mark = locale.decimal_mark or _the_one_shown(shown, POINT, COMMA)
    order = locale.date_order or _the_one_shown(shown, DAY_FIRST, MONTH_FIRST)
    is_unshown = not shown & {POINT, COMMA}
    for places, text, _, found, _ in doubtful:
        if order in found:
            values[places] = found[order]
        elif mark in found:
            values[places] = found[mark]
        elif is_unshown and not mark and POINT in found and _is_usual(text, locale):
            values[places] = found[POINT]
        else:
            kinds[places], values[places] = Kind.AMBIGUOUS, math.nan
    if has_dates:
        _carry_past_2029(texts, np.flatnonzero(kinds == Kind.DATE_TEXT), values, order or DAY_FIRST)
    return kinds, values


def _readings(texts: Sequence[str], pivot: int = EXCELS_PIVOT) -> Iterator[Reading]:
    """Of those that are not just words."""
    for places, text, digits in by_shape([*map(str.strip, texts)], _MAY_BE_READ.fullmatch):
        if len(text) > _LONGEST_NUMBER:
            continue
        if (word := text.lower()) in _GAPS:
            yield Reading(places, text, Kind.GAP, {})
        elif word in _TRUTHS:
            yield Reading(places, text, Kind.NUMBER_TEXT, dict.fromkeys(_RIVALS[0], _TRUTHS[word]))
        elif DIGIT.search(word):
            alike = Alike(places, text, digits)
            if values := number_values(alike):
                yield from _that_exist(alike, Kind.NUMBER_TEXT, values)
            elif values := date_values(alike, pivot):
                yield from _that_exist(alike, Kind.DATE_TEXT, values)


def _that_exist(alike: Alike, kind: Kind, values: dict[str, Any]) -> Iterator[Reading]:
    places, text, digits = alike
    if digits is None:
        if found := {name: value for name, value in values.items() if math.isfinite(value)}:
            yield Reading(places, text, kind, found, len(set(found.values())) > 1)
        return
    each = np.array([np.broadcast_to(value, len(places)) for value in values.values()])
    exists = np.isfinite(each)
    differ = exists.all(axis=0) & (each[0] != each[-1])
    for part in split_by(exists[0] + 2 * exists[-1] + 4 * differ):
        if found := {name: each[k, part] for k, name in enumerate(values) if exists[k, part[0]]}:
            yield Reading(places[part], text, kind, found, differ[part[0]])


def _is_usual(text: str, locale: Locale) -> bool:
    if POINT not in text:
        return locale.usual_grouping == COMMA
    # Those who put the euro sign last use the point for thousands.
    return locale.usual_decimal == POINT and not text.rstrip().endswith("€")


def _carry_past_2029(
    texts: Sequence[str], dates: NDArray[np.intp], values: Floats, order: str
) -> None:
    """Excel reads the year 30 as 1930. In a column that runs up to 2029, it is 2030."""
    serials = values[dates]
    start, end, late = (serial(date(year, 1, 1)) for year in (1930, 1900 + _LATER_PIVOT, 2020))
    if not (len(dates) and start <= serials.min() < end and serials.max() >= late):
        return
    if ((end <= serials) & (serials < serial(date(2000, 1, 1)))).any():
        return
    early = dates[serials < end]
    for places, _, _, found, _ in _readings([texts[k] for k in early.tolist()], _LATER_PIVOT):
        values[early[places]] = found.get(order, next(iter(found.values())))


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


def _the_one_shown(shown: set[str], *rivals: str) -> str | None:
    found = shown.intersection(rivals)
    return found.pop() if len(found) == 1 else None
