"""Serial numbers as days of the calendar, in whichever date system the workbook uses."""

import contextlib
import datetime as dt
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.sizes import median
from ..errors import NUM, LsqError

Days: TypeAlias = NDArray[np.datetime64]
Integers: TypeAlias = NDArray[np.int64]

UNITS_PER_YEAR = {
    "day": 365.25,
    "week": 365.25 / 7,
    "month": 12.0,
    "quarter": 4.0,
    "half-year": 2.0,
    "year": 1.0,
}
MONTHS_IN = {"month": 1, "quarter": 3, "half-year": 6, "year": 12}
FIRST_YEAR, LAST_YEAR = 1800, 2200
DAY, MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
_FIRST_SERIAL, _LAST_SERIAL = -693_593, 2_958_465  # the years 1 and 9999
# Serial 0 in the 1900 system, which is right for any date from March 1900.
_epoch = ContextVar("epoch", default=dt.datetime(1899, 12, 30))


def epoch() -> dt.datetime:
    return _epoch.get()


@contextlib.contextmanager
def date_system(*, is_1904: bool) -> Iterator[None]:
    """A host sets this around all that it asks for one workbook."""
    token = _epoch.set(dt.datetime(1904, 1, 1) if is_1904 else dt.datetime(1899, 12, 30))
    try:
        yield
    finally:
        _epoch.reset(token)


def is_year(values: Any) -> Any:
    return (values >= FIRST_YEAR) & (values <= LAST_YEAR) & (values == np.floor(values))


def is_modern_date(values: Any) -> Any:
    """Serial numbers from 1950 to 2100, which is where a lone number may be taken for a date."""
    return (values >= 18_264) & (values <= 73_051)


def month_ends(months: Days) -> Days:
    return np.asarray((months + MONTH).astype("M8[D]") - DAY)


def to_days(serials: Floats) -> Days:
    """Serial numbers as days, without their time of day."""
    if (outside := serials[(serials < _FIRST_SERIAL) | (serials > _LAST_SERIAL)]).size:
        raise LsqError(NUM, f"{outside[0]:.15g} is not a date.")
    # A midnight that rounding has left just short still belongs to its day.
    return np.asarray(np.datetime64(epoch(), "D") + np.floor(serials + 1e-8).astype("m8[D]"))


def to_serials(days: Days) -> Floats:
    return (days - np.datetime64(epoch(), "D")).astype(float)


def period_numbers(days: Days, unit: str) -> Integers:
    """Each day's period, counted from 0 in January 1970. Weeks run from Monday to Sunday."""
    if unit in MONTHS_IN:
        return days.astype("M8[M]").astype(np.int64) // MONTHS_IN[unit]
    numbers = days.astype(np.int64)
    return (numbers + 3) // 7 if unit == "week" else numbers


def period_ends(numbers: Integers, unit: str) -> Days:
    """The last day of each of `period_numbers`' periods."""
    if unit in MONTHS_IN:
        return month_ends(((numbers + 1) * MONTHS_IN[unit] - 1).astype("M8[M]"))
    return (numbers * 7 + 3 if unit == "week" else numbers).astype("M8[D]")


def usual_unit(days: Days) -> str:
    """The unit nearest to the median step. For two or more days, in ascending order."""
    step = median((days[1:] - days[:-1]).astype(float))
    limits = zip((4, 15, 45, 135, 270, np.inf), UNITS_PER_YEAR, strict=True)
    return next(unit for longest, unit in limits if step <= longest)


def first_repeat(ordered: NDArray[Any]) -> int | None:
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1])
    return int(repeats[0]) if len(repeats) else None
