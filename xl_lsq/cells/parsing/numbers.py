"""Numbers as people type them: $1,234.50, (12.5), 3.2%, 1 234,5."""

import math
import re
from typing import Any

from .shapes import Alike

POINT, COMMA = ".", ","

_SIGNS_AND_SPACES = str.maketrans("−–\xa0\u202f\u2009’", "--   '") | {
    code + 0xFEE0: code
    for code in range(ord("!"), ord("~"))  # the full-width forms
}
_DRESSED = re.compile(
    r"(?P<sign>[-+]?) ?(?P<currency>[$€£¥₹]?) ?(?P<inner_sign>-?)"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)"
    r"(?:e(?P<exponent_sign>[-+]?)(?P<exponent>[0-9]{1,3}))?"
    r" ?(?:(?P<percent>%)|[$€£¥₹])?(?P<last_sign>-?)",
    re.IGNORECASE,
)


def _digits_pattern(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<mark>[{group}' ])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*"
    lakhs = rf"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return re.compile(
        rf"(?=.*[0-9])(?P<whole>[0-9]*|{thousands}|{lakhs})(?:[{decimal}](?P<fraction>[0-9]*))?"
    )


_DIGITS = {POINT: _digits_pattern(POINT, COMMA), COMMA: _digits_pattern(COMMA, POINT)}
_THOUSANDS = re.compile(r"000([,.' ]000)*")  # £000 names a column's unit
_FIGURE = re.compile(
    r"[-+−(<>≤≥~≈]? ?([A-Z]{0,2}[$€£¥₹]|[A-Z]{3} )? ?[-−]?[.,]?[0-9][0-9.,' ]*"
    r"(?!st\b|nd\b|rd\b|th\b)[^\s0-9:–+.,'-][^\s0-9–-]{0,11}[23]?\)?"
    r"|([<>≤≥~≈] ?|[A-Z]{1,2}\$ ?|(USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY) ?)[-−]?[0-9][0-9.,' ]*"
)
_HEADING = re.compile(r"\D*000\D*|(19|20)\d\d \w{4,}")  # £000s, or 2024 Sales
_GROUP_MARKS = str.maketrans("", "", ".,' ")


def number_readings(text: str) -> dict[str, float]:
    """What the text means under each decimal mark that it makes sense with."""
    values = number_values(Alike(0, text))
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def number_values(alike: Alike) -> dict[str, Any]:
    """The same for texts of one shape. A value that is too large is infinite."""
    text = alike.text if alike.text.isascii() else alike.text.translate(_SIGNS_AND_SPACES)
    inside = re.fullmatch(r"([$€£¥₹]?) *\( *(.*?) *\)( ?[%€]?)", text) if "(" in text else None
    match = _DRESSED.fullmatch("".join(inside.groups()) if inside else text)
    if not match or (match["currency"] and _THOUSANDS.fullmatch(match["digits"])):
        return {}
    signs = match["sign"] + match["inner_sign"] + match["last_sign"] + ("-" if inside else "")
    if len(signs) > 1:
        return {}
    power = -2 if match["percent"] else 0
    if match["exponent"]:
        power += int(match["exponent_sign"] + "1") * alike.whole_number(match, "exponent")
    readings = {}
    for mark, pattern in _DIGITS.items():
        if digits := pattern.fullmatch(match["digits"]):
            whole, fraction = digits["whole"].translate(_GROUP_MARKS), digits["fraction"] or ""
            size = alike.scaled(whole + fraction, power - len(fraction))
            readings[mark] = -size if signs == "-" else size
    if POINT in readings and COMMA in match["digits"] and match["currency"] in ("$", "£"):
        return {POINT: readings[POINT]}
    return readings


def looks_like_a_figure(text: str) -> bool:
    """Such as 1.2M, 5 kg or <0.01, which are not numbers, but are not names either."""
    return bool(_FIGURE.fullmatch(text := text.strip())) and not _HEADING.fullmatch(text)
