"""Stamps: months and dates written as 202401 or 20240131, which jump at each year's end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.errors import VALUE, LsqError
from ...core.series import calendar
from ...core.series.calendar import FIRST_YEAR, LAST_YEAR, is_year
from ...core.solver.sample import Numbering
from ..block import Block
from .axis import TimeAxis, TimeColumn

_DIGITS_AFTER_THE_YEAR = {"month": 100, "day": 10_000}
_MOST_WEEKS = 53


@dataclass(frozen=True)
class StampAxis(TimeAxis):
    def read(self, column: Block, after: float | None = None) -> Floats:
        values, origin = column.numbers[:, 0], self.origin or 0
        x, is_date = _ordinals(values, self.unit) - origin, calendar.is_modern_date(values)
        days = calendar.to_days(values[is_date])
        x[is_date] = (
            values[is_date] if self.unit == "day" else calendar.period_numbers(days, "month")
        ) - origin
        if origin < -FIRST_YEAR * 10:
            # Stamps that all lie in one year or month serve as x unchanged, and may be no dates.
            return np.where(np.isnan(x) & (self.unit == "month"), values, x)
        return np.where((np.abs(values) < FIRST_YEAR) & (self.unit == "month"), values, x)

    def write(self, x: Floats) -> list[float | str]:
        days = self.last_days(x)
        months = days.astype("M8[M]")
        years, within = np.divmod(months.astype(np.int64), 12)
        stamps = (years + 1970) * 100.0 + within + 1
        if self.unit == "day":
            stamps = stamps * 100 + (days - months.astype("M8[D]")).astype(float) + 1
        cells: list[float | str] = stamps.tolist()
        return cells

    def formula(self, stamp: str) -> str:
        """A native formula for a stamp's x."""
        if self.unit == "day":
            parts = f"INT(({stamp})/10000),MOD(INT(({stamp})/100),100),MOD({stamp},100)"
            return stamp if self.origin else f"DATE({parts})"
        return f"12*INT(({stamp})/100)+MOD({stamp},100)-{1970 * 12 + 1 + (self.origin or 0)}"


def may_be_stamps(values: Floats) -> bool:
    """A quick screen, so that ordinary numbers are not slowed by the full test."""
    if not len(values):
        return False
    middle = values.item(len(values) // 2)
    is_like_a_stamp = FIRST_YEAR * 100 <= middle < 1e8 or middle != middle
    if not (is_like_a_stamp or (FIRST_YEAR <= middle <= LAST_YEAR and middle.is_integer())):
        return False
    return _unit_of(np.fmax.reduce(values)) is not None


def is_stamp(values: Floats) -> NDArray[np.bool_]:
    """Whether each is a month or a day, as a stamp."""
    flat = values.ravel()
    if not (flat >= FIRST_YEAR * 100).any():
        return np.zeros(values.shape, bool)
    found = ~(np.isnan(_ordinals(flat, "month")) & np.isnan(_ordinals(flat, "day")))
    return found.reshape(values.shape)


def _unit_of(stamp: float) -> str | None:
    units = _DIGITS_AFTER_THE_YEAR.items()
    return next((u for u, size in units if FIRST_YEAR <= stamp / size < LAST_YEAR + 1), None)


def read_stamps(
    values: Floats, numbering: Numbering, *, needs_time: bool = False
) -> TimeColumn | None:
    """None if they are not stamps or, unless time is needed, if they step evenly as numbers."""
    if not may_be_stamps(values) or not (unit := _unit_of(np.fmax.reduce(values))):
        return None
    is_long = values >= FIRST_YEAR * _DIGITS_AFTER_THE_YEAR[unit]
    is_subtotal, stamps = is_year(values), np.unique(values[is_long])
    if (~np.isnan(values) & ~is_long & ~is_subtotal).any() or (stamps % 1).any():
        return None
    ordinals, carries = _ordinals(stamps, unit), stamps[0] // 100 < stamps[-1] // 100
    if np.isnan(ordinals).any():
        _refuse_impossible(values, stamps, ordinals, unit, numbering)
        return None
    # Round prices can be valid months by chance, but seldom within a year of each other.
    is_sparse = unit == "month" and carries and np.median(np.diff(ordinals)) > 12
    if not needs_time and (is_sparse or not (carries or is_subtotal.any())):
        return None
    origin = ordinals[0] - stamps[0] if not carries else 0 if unit == "day" else ordinals[0] - 1
    x = _ordinals(values, unit) - origin
    return TimeColumn(StampAxis(unit, int(origin)), x, np.flatnonzero(is_subtotal))


def _ordinals(values: Floats, unit: str) -> Floats:
    """The calendar's number for each month, or each day's serial. NaN where there is none."""
    with np.errstate(invalid="ignore"):
        months, days = np.divmod(values, 100) if unit == "day" else (values, np.ones(len(values)))
        years, within = np.divmod(months, 100)
        is_real: NDArray[np.bool_] = is_year(years) & (within >= 1) & (within <= 12)
        is_real &= values % 1 == 0
    numbers = np.where(is_real, (years - 1970) * 12 + within - 1, 0)
    if unit == "day":
        month = numbers.astype(np.int64).astype("M8[M]")
        numbers = calendar.to_serials(month.astype("M8[D]")) + days - 1
        is_real &= (days >= 1) & (numbers <= calendar.to_serials(calendar.month_ends(month)))
    return np.where(is_real, numbers, np.nan)


def _refuse_impossible(
    values: Floats, stamps: Floats, ordinals: Floats, unit: str, numbering: Numbering
) -> None:
    """Refuse an impossible stamp, such as 20240231, among numbers that are plainly stamps."""
    is_real, last_part = ~np.isnan(ordinals), stamps % 100
    carries = is_real.any() and np.ptp(stamps[is_real] // 100) > 0
    if unit == "day":
        is_near = (
            ~np.isnan(_ordinals(stamps // 100, "month")) & (last_part >= 1) & (last_part <= 31)
        )
        is_time = (is_near.all() and is_real.any()) or (carries and is_real.mean() >= 0.75)
        advice = "is not a date that exists"
    else:
        is_count = len(stamps) > 2 and np.quantile(np.diff(stamps), 0.5, method="lower") <= 3
        is_time = is_count and np.ptp(stamps // 100) > 0 and last_part.max() <= _MOST_WEEKS
        advice = "is not a month. Write a week as 2024-W13, or a period as P13 2024"
    if is_time:
        row = int(np.argmax(np.isin(values, stamps[~is_real])))
        raise LsqError(VALUE, f"{values[row]:.0f} in {numbering.place(row)} {advice}.")
