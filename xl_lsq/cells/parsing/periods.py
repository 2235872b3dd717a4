"""Labels for periods that Excel would not turn into dates: FY24, Q1 2024, Jan, Week 3."""

import functools
import re
from typing import NamedTuple

from ...core.series.calendar import FIRST_YEAR, LAST_YEAR
from .dates import MONTH_NAMES, MONTHS

_UNITS = {
    "year": ("y", "yr", "year"),
    "half-year": ("h", "half"),
    "quarter": ("q", "qtr", "quarter"),
    "period": ("p", "period"),
    "month": ("m", "mth", "month"),
    "week": ("w", "wk", "cw", "week"),
    "day": ("d", "day"),
}
COARSE_TO_FINE = tuple(_UNITS)
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words}

_DIGITS = r"(?:\d{4}|\d\d)"
_PREFIX = r"(?:fye?|cy|ye)[ -]?"
_YEAR = rf"['’]?(?:(?P<start>{_DIGITS})[-/–])?(?P<year>{_DIGITS})"
_ANY_YEAR = rf"(?:{_PREFIX})?{_YEAR}"
_STATUS = (
    r"(?: ?\(?(?P<status>[aefpb]|act|actuals?|est|estimate|fc|fcst|forecast|bud|budget|plan|proj)"
    r"\.?\)?)"
)
_END = rf"{_STATUS}?\*?"
_JOIN = r"(?:[-/_ ]|, | - )"
_SHORT = r"(?P<word>[qh])(?P<number>[1-4])"
_BACKWARDS = r"(?P<number>[1-4]) ?(?P<word>[qh])"
_NUMBERED = rf"(?P<word>{'|'.join(_UNIT_OF)})(?:\. ?|[ -])?(?P<number>\d{{1,6}})"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})\.?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        _PREFIX + _YEAR + _END,
        rf"(?=\d{{4}}){_YEAR}{_STATUS}\*?",
        r"(?P<start>\d{4})[-/–](?P<year>\d{4}|\d\d)",
        r"(?P<year>\d{4})\*",
        *(f"{part}{_JOIN}?{_ANY_YEAR}{_END}" for part in (_SHORT, _BACKWARDS)),
        f"{_MONTH}{_JOIN}?{_ANY_YEAR}{_END}",
        f"{_NUMBERED}(?:{_JOIN}|(?=['’f])){_ANY_YEAR}{_END}",
        *(f"{_ANY_YEAR}{_JOIN}?{part}{_END}" for part in (_SHORT, _BACKWARDS)),
        rf"(?=[fc]|\d{{4}}){_ANY_YEAR}{_JOIN}?{_NUMBERED}{_END}",
        rf"(?=[fc]|\d{{4}}){_ANY_YEAR}{_JOIN}?{_MONTH}{_END}",
        *(part + _END for part in (_NUMBERED, _BACKWARDS, _MONTH)),
    )
]
_LIKE_TIME = re.compile(
    rf"\d.*\b(?:{'|'.join(MONTHS)})\b|\b(?:{'|'.join(MONTHS)})\b.*\d|\b\d\d?/\d\d\b"
    r"|^(?:year|month|week|day|[ymt]) ?[-+−]\d+$",
    re.IGNORECASE,
)
_LONGEST_LABEL = 32


class Period(NamedTuple):
    unit: str
    year: int | None  # as it was written, so perhaps without its century
    number: int | None  # within the year, or in a plain count
    is_named: bool  # true of Jan and Q3, which repeat yearly. Week 3 may be a plain count
    template: str  # the label, with a field for each part that changes from one period to the next

    @property
    def has_a_fiscal_year(self) -> bool:
        return any(mark in self.template.lower() for mark in ("fy", "start"))

    def label(self, year: int, number: int) -> str:
        """Another period, written the same way."""
        name = MONTH_NAMES[(number - 1) % 12]
        years = {"year": year, "start": year - 1}
        return self.template.format(
            **years,
            **{f"short_{key}": value % 100 for key, value in years.items()},
            **_spellings("month", name),
            **_spellings("mon", name[:3]),
            number=number,
        )


def _spellings(field: str, word: str) -> dict[str, str]:
    return {field: word, field.upper(): word.upper(), field.capitalize(): word.capitalize()}


@functools.lru_cache(maxsize=4096)
def parse_period(text: str) -> Period | None:
    if len(text := " ".join(text.split(maxsplit=_LONGEST_LABEL))) > _LONGEST_LABEL:
        return None
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
    if match is None or not text.replace("’", "").replace("–", "").isascii():
        return None
    parts = {name: part for name, part in match.groupdict().items() if part}
    year = int(parts["year"]) if "year" in parts else None
    if year is not None and not _is_a_year(parts):
        return None
    if "month" in parts:
        return Period("month", year, MONTHS[parts["month"].lower()], True, _template(match))
    if "word" not in parts:
        return Period("year", year, None, False, _template(match))
    unit, number = _UNIT_OF[parts["word"].lower()], int(parts["number"])
    if year is not None and unit in ("year", "day"):
        return None
    is_named = 1 <= number <= {"quarter": 4, "half-year": 2}.get(unit, 0)
    return Period(unit, year, number, is_named, _template(match))


def looks_like_time(text: str) -> bool:
    """Such as 15-Mar or Oct-Dec 2024, which are not read, but are not names either."""
    return len(text) <= _LONGEST_LABEL and bool(_LIKE_TIME.search(text))


def is_split_year(text: str) -> bool:
    """Such as 2008-09, which by itself is a month."""
    return bool((period := parse_period(text)) and period.unit == "year")


def _is_a_year(parts: dict[str, str]) -> bool:
    years = [parts[key] for key in ("start", "year") if key in parts]
    if any(len(year) == 4 and not FIRST_YEAR <= int(year) <= LAST_YEAR for year in years):
        return False
    return len(years) == 1 or (int(years[1]) - int(years[0])) % 100 == 1


def _template(match: re.Match[str]) -> str:
    text, parts = match.string, match.groupdict()
    fields = {
        key: "{" + (key if len(parts[key]) == 4 else f"short_{key}:02") + "}"
        for key in ("start", "year")
        if parts.get(key)
    }
    if number := parts.get("number"):
        is_padded = number.startswith("0") or (parts.get("year") and len(parts["word"]) == 1)
        fields["number"] = f"{{number:0{len(number) if is_padded else 1}}}"
    if month := parts.get("month"):
        field = "month" if month.lower() in MONTH_NAMES and len(month) > 3 else "mon"
        case = str.upper if month.isupper() else str.lower if month.islower() else str.capitalize
        fields["month"] = "{" + case(field) + "}"
    # A period that is still to come is an estimate, and not an actual.
    if (status := parts.get("status")) and status[0] in "aA":
        estimate = "E" if len(status) == 1 else "Est"
        fields["status"] = estimate.lower() if status.islower() else estimate
    for key in sorted(fields, key=match.start, reverse=True):
        text = text[: match.start(key)] + fields[key] + text[match.end(key) :]
    return text
