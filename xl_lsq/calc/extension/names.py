"""Names that the extension's code and its configuration share."""

import struct

IDENTIFIER = "org.xllsq"
FUNCTIONS, MENU, INTERFACE = (f"{IDENTIFIER}.{name}" for name in ("Functions", "Menu", "XLsq"))
SETTINGS_FILE = "settings.json"
TITLE = "Least Squares"

ERROR_NUMBERS = {
    "#NUM!": 503,
    "#VALUE!": 519,
    "#NULL!": 521,
    "#REF!": 524,
    "#NAME?": 525,
    "#DIV/0!": 532,
    "#N/A": 32767,
}


def method_name(function: str) -> str:
    """IDL allows no underscore in a method's name."""
    return function.replace("_", "").lower()


def error_value(number: int) -> float:
    """Calc carries an error as a quiet NaN with its number in the low bits."""
    value: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8 << 48 | number))[0]
    return value
