"""Dates and times as people type them, read as Excel's serial numbers."""

import datetime as dt
import re

from ...core.series.calendar import epoch

DAY_FIRST, MONTH_FIRST = "day first", "month first"
EXCELS_PIVOT = 30  # a two-digit year below this is in the 2000s

_DAY = dt.timedelta(days=1)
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
    r"(?:^|,? |t)(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d))?$",
    re.ASCII,
)
_YEAR, _ANY_YEAR, _ORDINAL = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)", "(?:st|nd|rd|th)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/])(\d\d?)\2{_ANY_YEAR}", re.ASCII)
_DATE_SHAPE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}\b|\d\d?:\d\d|\d{4}-\d\d$")
_PREAMBLE = re.compile(r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?|w/[ec]|week ending) +")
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


def date_readings(text: str, pivot: int = EXCELS_PIVOT) -> dict[str, float]:
    """What the text means under each order of day and month that it makes sense with."""
    text, time_of_day = _PREAMBLE.sub("", text.lower()), dt.timedelta()
    if clock := _TIME.search(text):
        if not _is_on_the_clock(clock):
            return {}
        text, time_of_day = text[: clock.start()], _time_of_day(clock)
    days: dict[str, dt.datetime | None] = {}
    if clock and not text:
        days = dict.fromkeys((DAY_FIRST, MONTH_FIRST), epoch())
    elif match := _EITHER_ORDER.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        days[DAY_FIRST] = _day(match["year"], second, first, pivot)
        days[MONTH_FIRST] = _day(match["year"], first, second, pivot)
    else:
        days = dict.fromkeys((DAY_FIRST, MONTH_FIRST), _day_in_one_order(text, pivot))
    return {order: (day - epoch() + time_of_day) / _DAY for order, day in days.items() if day}


def has_the_shape_of_a_date(text: str) -> bool:
    return bool(_DATE_SHAPE.match(text.strip()))


def _is_on_the_clock(clock: re.Match[str]) -> bool:
    """With no date before it, 36:30 is a duration, as it is in Excel."""
    hour, is_alone = int(clock["hour"]), clock.start() == 0
    if clock["sign"] and (int(clock["zone_hours"]) > 14 or int(clock["zone_minutes"]) > 59):
        return False
    if clock["half"]:
        return hour <= 12
    is_midnight = hour == 24 and not int(clock["minute"]) and not float(clock["second"] or 0)
    return hour < 24 or is_midnight or is_alone


def _time_of_day(clock: re.Match[str]) -> dt.timedelta:
    hours, minutes = int(clock["hour"]), int(clock["minute"])
    if clock["half"]:
        hours = hours % 12 + (12 if clock["half"] == "pm" else 0)
    if sign := clock["sign"]:
        hours -= int(sign + clock["zone_hours"])
        minutes -= int(sign + clock["zone_minutes"])
    return dt.timedelta(hours=hours, minutes=minutes, seconds=float(clock["second"] or 0))


def _day_in_one_order(text: str, pivot: int) -> dt.datetime | None:
    for pattern in _ONE_ORDER:
        if match := pattern.fullmatch(text):
            parts = match.groupdict()
            month = MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"])
            return _day(parts["year"], month, int(parts.get("day", 1)), pivot)
    return None


def _day(year_text: str, month: int, day: int, pivot: int) -> dt.datetime | None:
    year = int(year_text)
    if len(year_text) == 2:
        year += 2000 if year < pivot else 1900
    try:
        return dt.datetime(year, month, day)
    except ValueError:
        return None
