"""Serial numbers as days of the calendar, in whichever date system the workbook uses."""

import contextlib
import datetime as dt
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NUM, LsqError

Days: TypeAlias = NDArray[np.datetime64]
Integers: TypeAlias = NDArray[np.int64]

PERIODS_PER_YEAR = {"daily": 252, "weekly": 52, "monthly": 12, "quarterly": 4, "yearly": 1}
DAY, MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
_LAST_SERIAL = 2_958_465  # 9999-12-31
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


def _are_whole(values: Floats, least: float, most: float) -> bool:
    return bool(len(values) and ((values >= least) & (values <= most) & (values % 1 == 0)).all())


def are_years(values: Floats) -> bool:
    return _are_whole(values, 1900, 2200)


def are_months(values: Floats) -> bool:
    """Such as 202401, which as a serial number would be in the year 2454."""
    return _are_whole(values, 180001, 220012) and _are_whole(values % 100, 1, 12)


def are_days(values: Floats) -> bool:
    return are_months(values // 100) and _are_whole(values % 100, 1, 31)


def _months_of(stamps: Floats) -> Days:
    return ((stamps // 100 - 1970) * 12 + stamps % 100 - 1).astype(np.int64).astype("M8[M]")


def month_stamps(months: Days) -> Floats:
    years, within = np.divmod(months.astype(np.int64), 12)
    return np.asarray((years + 1970) * 100.0 + within + 1)


def month_ends(months: Days) -> Days:
    return np.asarray((months + MONTH).astype("M8[D]") - DAY)


def to_days(stamps: Floats) -> Days:
    """Serial numbers without their time of day, YYYYMM as the month's last day, or YYYYMMDD."""
    if are_months(stamps):
        return month_ends(_months_of(stamps))
    if are_days(stamps):
        firsts = _months_of(stamps // 100).astype("M8[D]")
        return np.asarray(firsts + DAY * (stamps % 100 - 1).astype(np.int64))
    if (outside := stamps[(stamps < 0) | (stamps > _LAST_SERIAL)]).size:
        raise LsqError(NUM, f"{outside[0]:.15g} is not a date.")
    # A midnight that rounding has left just short still belongs to its day.
    return np.asarray(np.datetime64(epoch(), "D") + np.floor(stamps + 1e-8).astype("m8[D]"))


def to_serials(days: Days) -> Floats:
    return (days - np.datetime64(epoch(), "D")).astype(float)


def period_numbers(days: Days, frequency: str) -> Integers:
    """Weeks run from Monday to Sunday."""
    if frequency in ("daily", "weekly"):
        numbers = days.astype(np.int64)
        return numbers if frequency == "daily" else (numbers + 3) // 7
    return days.astype("M8[M]").astype(np.int64) // (12 // PERIODS_PER_YEAR[frequency])


def usual_periods_per_year(days: Days) -> int:
    gap = np.median(np.diff(days).astype(float))
    limits = zip((4, 15, 45, 135, np.inf), PERIODS_PER_YEAR.values(), strict=True)
    return next(periods for longest, periods in limits if gap <= longest)


def first_repeat(ordered: NDArray[Any]) -> int | None:
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1])
    return int(repeats[0]) if len(repeats) else None
