"""Dates and times as people type them, read as Excel's serial numbers."""

import datetime as dt
import re

from ...core.series.calendar import epoch

DAY_FIRST, MONTH_FIRST = "day first", "month first"

_DAY = dt.timedelta(days=1)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3])
}
_TIME = re.compile(
    r"(?:^|,? |t)(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d))?$",
    re.ASCII,
)
_YEAR, _ANY_YEAR, _ORDINAL = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)", "(?:st|nd|rd|th)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/])(\d\d?)\2{_ANY_YEAR}", re.ASCII)
_ONE_ORDER = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_YEAR}[-/m](?P<month>\d\d)",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_ANY_YEAR}",
        rf"(?P<day>\d\d?){_ORDINAL}[- ]?(?P<name>[a-z]+)[.,]?[- ]?{_ANY_YEAR}",
        rf"(?P<name>[a-z]+)\.? (?P<day>\d\d?){_ORDINAL},? {_YEAR}",
        rf"(?P<name>[a-z]+)\.?[- ]{_YEAR}",
        r"(?P<name>[a-z]{3})-(?P<year>\d\d)",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[- ]{_YEAR}",
    )
]


def serial(moment: dt.date) -> float:
    if not isinstance(moment, dt.datetime):
        return float((moment - epoch().date()).days)
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or 0 * _DAY) - epoch()) / _DAY


def date_readings(text: str) -> dict[str, float]:
    """What the text means under each order of day and month that it makes sense with."""
    text, time_of_day = text.lower(), dt.timedelta()
    if clock := _TIME.search(text):
        text, time_of_day = text[: clock.start()], _time_of_day(clock)
    days: dict[str, dt.datetime | None] = {}
    if clock and not text:
        days = dict.fromkeys((DAY_FIRST, MONTH_FIRST), epoch())
    elif match := _EITHER_ORDER.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        days[DAY_FIRST] = _day(match["year"], second, first)
        days[MONTH_FIRST] = _day(match["year"], first, second)
    else:
        days = dict.fromkeys((DAY_FIRST, MONTH_FIRST), _day_in_one_order(text))
    return {order: (day - epoch() + time_of_day) / _DAY for order, day in days.items() if day}


def _time_of_day(clock: re.Match[str]) -> dt.timedelta:
    hours, minutes = int(clock["hour"]), int(clock["minute"])
    if clock["half"]:
        hours = hours % 12 + (12 if clock["half"] == "pm" else 0)
    if sign := clock["sign"]:
        hours -= int(sign + clock["zone_hours"])
        minutes -= int(sign + clock["zone_minutes"])
    return dt.timedelta(hours=hours, minutes=minutes, seconds=float(clock["second"] or 0))


def _day_in_one_order(text: str) -> dt.datetime | None:
    for pattern in _ONE_ORDER:
        if match := pattern.fullmatch(text):
            parts = match.groupdict()
            if "quarter" in parts:
                month = 3 * int(parts["quarter"]) - 2
            else:
                month = _MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"])
            return _day(parts["year"], month, int(parts.get("day", 1)))
    return None


def _day(year_text: str, month: int, day: int) -> dt.datetime | None:
    year = int(year_text)
    if len(year_text) == 2:
        year += 2000 if year < 30 else 1900  # Excel's rule
    try:
        return dt.datetime(year, month, day)
    except ValueError:
        return None
