"""Dates and times as people type them, read as Excel's serial numbers."""

import datetime as dt
import math
import re
from typing import Any

import numpy as np

from ...core.series.calendar import epoch
from .shapes import Alike

DAY_FIRST, MONTH_FIRST = "day first", "month first"
EXCELS_PIVOT = 30  # a two-digit year below this is in the 2000s

_DAY = dt.timedelta(days=1)
_MICROSECONDS_A_DAY = 86_400_000_000
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(MONTH_NAMES, start=1)
    for spelling in (name, name[:3])
}
_TIME = re.compile(
    r"(?:^|,? |t)(?P<hour>\d{1,2}):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,9})\d*)?)?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d))?$",
    re.ASCII,
)
_YEAR, _ANY_YEAR, _ORDINAL = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)", "(?:st|nd|rd|th)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/])(\d\d?)\2{_ANY_YEAR}", re.ASCII)
_DATE_SHAPE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}\b|\d\d?:\d\d|\d{4}-\d\d$")
_WEEKDAY, _WEEK = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", "w/[ec]|week ending"
_PREAMBLE = re.compile(rf"^(?:{_WEEKDAY}\.?,?|{_WEEK}) +")
# Every run of letters in a date is made of these. The longer come first.
DATE_WORDS = "|".join(
    [_WEEKDAY, _WEEK, *sorted(MONTHS, key=len, reverse=True), "st|nd|rd|th|[ap]m|utc|[tz]"]
)
_ONE_ORDER = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_YEAR}[-/](?P<month>\d\d)",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_ANY_YEAR}",
        rf"(?P<day>\d\d?){_ORDINAL}[- ]?(?P<name>[a-z]+)[.,]?[- ]?{_ANY_YEAR}",
        rf"(?P<name>[a-z]+)\.? (?P<day>\d\d?){_ORDINAL},? {_YEAR}",
        rf"(?P<name>[a-z]+)\.?[- ]{_YEAR}",
        r"(?P<name>[a-z]+)-(?P<year>\d\d)",
    )
]


def serial(moment: dt.date) -> float:
    if not isinstance(moment, dt.datetime):
        return float((moment - epoch().date()).days)
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or 0 * _DAY) - epoch()) / _DAY


def date_readings(text: str) -> dict[str, float]:
    """What the text means under each order of day and month that it makes sense with."""
    values = date_values(Alike(0, text))
    return {order: value for order, value in values.items() if math.isfinite(value)}


def date_values(alike: Alike, pivot: int = EXCELS_PIVOT) -> dict[str, Any]:
    """The same for texts of one shape, with NaN where there is no such day or time."""
    text, time_of_day = _PREAMBLE.sub("", alike.text.lower()), 0
    if clock := ":" in text and _TIME.search(text):
        text, time_of_day = text[: clock.start()], _time_of_day(alike, clock)
    if clock and not text:
        days = [0.0, 0.0]
    elif match := _EITHER_ORDER.fullmatch(text):
        first, second = alike.whole_number(match, 1), alike.whole_number(match, 3)
        year = _year(alike, match, pivot)
        days = [_day(year, second, first), _day(year, first, second)]
    elif match := next(filter(None, (pattern.fullmatch(text) for pattern in _ONE_ORDER)), None):
        parts = match.re.groupindex
        day = alike.whole_number(match, "day") if "day" in parts else 1
        month = (
            MONTHS.get(match["name"], 0) if "name" in parts else alike.whole_number(match, "month")
        )
        days = [_day(_year(alike, match, pivot), month, day)] * 2
    else:
        return {}
    serials = [(day * _MICROSECONDS_A_DAY + time_of_day) / _MICROSECONDS_A_DAY for day in days]
    return {DAY_FIRST: serials[0], MONTH_FIRST: serials[1]}


def has_the_shape_of_a_date(text: str) -> bool:
    return bool(_DATE_SHAPE.match(text.strip()))


# The rest take whole numbers, or arrays of them.


def _time_of_day(alike: Alike, clock: re.Match[str]) -> Any:
    """In microseconds. With no date before it, 36:30 is a duration, as it is in Excel."""
    hours, minutes, seconds, fraction, zone_hours, zone_minutes = (
        alike.whole_number(clock, part) if clock[part] else 0
        for part in ("hour", "minute", "second", "fraction", "zone_hours", "zone_minutes")
    )
    exists = (minutes < 60) & (seconds < 60) & (zone_hours <= 14) & (zone_minutes < 60)
    if clock["half"]:
        exists &= hours <= 12
        hours = hours % 12 + (12 if clock["half"] == "pm" else 0)
    elif clock.start():
        exists &= (hours < 24) | ((hours == 24) & (minutes + seconds + fraction == 0))
    offset = (60 * zone_hours + zone_minutes) * (-1 if clock["sign"] == "-" else 1)
    nanoseconds = fraction * 10 ** (9 - len(clock["fraction"] or ""))
    seconds = seconds + 60 * (60 * hours + minutes - offset)
    return _or_nan(1_000_000 * seconds + (nanoseconds + 500) // 1000, exists)


def _year(alike: Alike, match: re.Match[str], pivot: int) -> Any:
    year = alike.whole_number(match, "year")
    return year + 1900 + 100 * (year < pivot) if len(match["year"]) == 2 else year


def _day(year: Any, month: Any, day: Any) -> Any:
    ordinal = _days_before(year, month) + day
    exists = (year > 0) & (month > 0) & (month <= 12) & (day > 0)
    exists &= ordinal <= _days_before(year, month + 1)
    return _or_nan(ordinal - epoch().toordinal(), exists)


def _days_before(year: Any, month: Any) -> Any:
    """From the start of the year 1. Years are counted from March, so that a leap day comes last."""
    years, months = divmod(12 * year + month - 3, 12)
    return 365 * years + years // 4 - years // 100 + years // 400 + (153 * months + 2) // 5 - 306


def _or_nan(value: Any, exists: Any) -> Any:
    if isinstance(exists, bool):
        return float(value) if exists else math.nan
    return np.where(exists, value, np.nan)
