"""Text such as 22/04/01 or Mar-05, whose two last digits may be a day and not a year."""

import re

import numpy as np

from ...core.errors import VALUE, LsqError, quoted
from ..block import Block
from ..parsing.dates import date_readings
from ..parsing.text import Kind

_GLIMPSE, _FEWEST = 400, 4
_YEAR_FIRST = re.compile(r"(\d\d)([-/.])(\d\d)\2(\d\d)")
_MONTH_AND_DAY = re.compile(r"([A-Za-z]{3,9})-(\d\d)")
_DAYS_OFF = 4  # by which weekends, holidays and short months make steps differ


def refuse_misread_dates(column: Block, name: str) -> None:
    """Refuse dates that are out of order as read, but evenly spaced if they end in the day."""
    if column.marks is None:
        return
    is_date = column.marks[0][:_GLIMPSE, 0] == Kind.DATE_TEXT
    texts = column.marks[1][:_GLIMPSE, 0][is_date].tolist()
    if len(texts) < _FEWEST or not _the_other_way(texts[0]):
        return
    steps = np.diff(column.numbers[:_GLIMPSE, 0][is_date])
    if (steps >= 0).all() or (steps <= 0).all():
        return
    others = [next(iter(date_readings(_the_other_way(text)).values()), np.nan) for text in texts]
    if not np.isfinite(others).all():
        return
    moves = np.diff(others)
    moves = moves[moves != 0] * np.sign(np.median(moves[moves != 0]))
    # With no year, December runs on into January.
    moves = moves % 366 if _MONTH_AND_DAY.fullmatch(texts[0].strip()) else moves
    is_on_one_day = len({text.strip()[-2:] for text in texts}) == 1
    if moves.min() > 0 and (np.ptp(moves) <= _DAYS_OFF or is_on_one_day):
        raise LsqError(
            VALUE,
            f"{name} holds dates such as {quoted(texts[0])}, which could end in a day or a year. "
            "Write the year in full.",
        )


def _the_other_way(text: str) -> str:
    if match := _YEAR_FIRST.fullmatch(text := text.strip()):
        return f"20{match[1]}-{match[3]}-{match[4]}"
    return f"{match[2]} {match[1]} 2000" if (match := _MONTH_AND_DAY.fullmatch(text)) else ""
