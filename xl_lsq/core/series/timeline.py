"""How a series steps through time: evenly, by the month, or by the business day."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import Floats
from ..errors import VALUE, LsqError
from . import calendar
from .calendar import Days, Integers

_EARLIEST_DATE = 3000  # smaller numbers are counts or years


class Timeline(NamedTuple):
    """Periods are numbered from 0. They are None where the steps are uneven."""

    periods: Integers | None
    trend: Floats  # what the trend runs on
    ahead: Callable[[Integers], tuple[Floats, Floats]]  # x and the trend, steps past the end


def refuse_repeats(ordered: Floats) -> None:
    if (index := calendar.first_repeat(ordered)) is not None:
        value = ordered[index : index + 1]
        is_date = _EARLIEST_DATE < value[0] < 100_000
        shown = calendar.to_days(value)[0] if is_date else f"{value[0]:.15g}"
        raise LsqError(VALUE, f"The date {shown} is there twice.")


def timeline(x: Floats) -> Timeline:
    """For at least two x, in ascending order."""
    refuse_repeats(x)
    if calendar.are_months(x):
        return _monthly(calendar.to_days(x).astype("M8[M]"), calendar.month_stamps)
    if x[0] > _EARLIEST_DATE and x[-1] < 100_000:
        days = calendar.to_days(x)
        if calendar.first_repeat(days) is None and (
            found := _by_the_month(days) or _by_the_business_day(days)
        ):
            return found
    gaps = np.diff(x)
    periods = np.rint((x - x[0]) / gaps.min())
    step = (x[-1] - x[0]) / periods[-1]
    is_even = periods[-1] < 10 * len(x) and np.abs(x[0] + periods * step - x).max() <= 1e-4 * step
    step = step if is_even else np.median(gaps)

    def ahead(steps: Integers) -> tuple[Floats, Floats]:
        return x[-1] + step * steps, x[-1] + step * steps

    return Timeline(periods.astype(np.int64) if is_even else None, x, ahead)


def _counted(periods: Integers, dates: Callable[[Integers], Floats]) -> Timeline:
    trend = periods.astype(float) + 1
    return Timeline(periods, trend, lambda steps: (dates(steps), trend[-1] + steps))


def _monthly(months: Days, stamps: Callable[[Days], Floats]) -> Timeline:
    numbers = (months - months[0]).astype(np.int64)
    step = int(np.gcd.reduce(numbers))
    return _counted(
        numbers // step, lambda steps: stamps(months[-1] + calendar.MONTH * step * steps)
    )


def _by_the_month(days: Days) -> Timeline | None:
    months = days.astype("M8[M]")
    if calendar.first_repeat(months) is not None:
        return None
    latest = (days - months.astype("M8[D]")).max()
    rules: list[Callable[[Days], Days]] = [
        calendar.month_ends,
        lambda m: np.minimum(m.astype("M8[D]") + latest, calendar.month_ends(m)),
        lambda m: np.busday_offset(calendar.month_ends(m), 0, "backward"),
        lambda m: np.busday_offset(m.astype("M8[D]"), 0, "forward"),
    ]
    # Holidays move a last or first trading day by a little. Evenly spaced days are not months.
    misses = [np.abs(rule(months) - days).astype(np.int64) for rule in rules]
    best = int(np.argmin([miss.sum() for miss in misses]))
    if misses[best].max() > (3 if np.ptp(np.diff(days).astype(int)) else 0):
        return None
    return _monthly(months, lambda future: calendar.to_serials(rules[best](future)))


def _by_the_business_day(days: Days) -> Timeline | None:
    periods = np.busday_count(days[0], days).astype(np.int64)
    skips_weekends = np.is_busday(days).all() and periods[-1] < (days[-1] - days[0]).astype(int)
    if not (skips_weekends and np.median(np.diff(periods)) == 1):
        return None
    return _counted(periods, lambda steps: calendar.to_serials(np.busday_offset(days[-1], steps)))
