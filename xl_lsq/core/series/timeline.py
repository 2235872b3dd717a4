"""How a series steps through time: evenly, by the month, or by the business day."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import Floats
from . import calendar
from .calendar import MONTHS_IN, UNITS_PER_YEAR, Days, Integers

_MONDAY = np.datetime64("1970-01-05")
_HOLIDAY_SHIFT = 3  # days by which holidays can move a last or first trading day
_WEEKS_TO_SHOW_DAYS_OFF = 4
_STEPS_PER_YEAR = UNITS_PER_YEAR | {"hour": 365.25 * 24, "minute": 365.25 * 24 * 60}


class Timeline(NamedTuple):
    periods: Integers | None  # each x's number, from 0. None where the steps are uneven
    trend: Floats  # what a trend runs on: x, or a count from 1 where the calendar sets the steps
    step: str  # "month", "business day" and so on, or "period" where the step has no name
    per_year: float | None  # steps in a year, if x says
    ahead: Callable[
        [Integers], tuple[Floats, Floats]
    ]  # x and the trend, so many steps past the end
    steps_to: Callable[[Floats], Floats]  # how many steps past the end each x lies


def _step_name(per_year: float | None) -> str:
    names = (
        name for name, count in _STEPS_PER_YEAR.items() if abs(count / (per_year or -1) - 1) < 1e-3
    )
    return next(names, "period")


def of_numbers(x: Floats, units_per_year: float | None) -> Timeline:
    """For at least two x, in ascending order with none twice, as for the other timelines."""
    gaps = np.diff(x)
    periods = np.rint((x - x[0]) / gaps.min())
    step = (x[-1] - x[0]) / periods[-1]
    is_even = periods[-1] < 10 * len(x) and np.abs(x[0] + periods * step - x).max() <= 1e-4 * step
    step = step if is_even else np.median(gaps)
    per_year = units_per_year and float(units_per_year / step)
    return Timeline(
        periods.astype(np.int64) if is_even else None,
        x,
        _step_name(per_year),
        per_year,
        lambda steps: (x[-1] + step * steps, x[-1] + step * steps),
        lambda later: (later - x[-1]) / step,
    )


def counted_timeline(
    periods: Integers,
    step: str,
    per_year: float | None,
    x_ahead: Callable[[Integers], Floats],
    steps_to: Callable[[Floats], Floats],
) -> Timeline:
    trend = periods.astype(float) + 1
    return Timeline(
        periods, trend, step, per_year, lambda steps: (x_ahead(steps), trend[-1] + steps), steps_to
    )


def of_periods(x: Floats, units_per_year: float) -> Timeline:
    """x counts whole months, quarters or the like. Every third month is a quarterly series."""
    numbers = (x - x[0]).astype(np.int64)
    step = int(np.gcd.reduce(numbers))
    return counted_timeline(
        numbers // step,
        _step_name(units_per_year / step),
        units_per_year / step,
        lambda steps: x[-1] + step * steps,
        lambda later: (later - x[-1]) / step,
    )


def of_months(x: Floats, last_month: int, day: int = 1) -> Timeline:
    """x counts months. The last is dated on this day of the calendar's month with this number."""
    line = of_periods(x, MONTHS_IN["year"])
    if line.step not in ("quarter", "half-year"):
        return line
    # Such a period is dated by its last month or its first, or in the middle of a quarter.
    length, within = MONTHS_IN[line.step], last_month % 3
    before = length - 1 if within == 2 or day > 20 else int(within == 1 and day > 10)
    return line._replace(steps_to=lambda later: (later - x[-1] + before) // length)


def on_the_calendar(serials: Floats, is_strict: bool = False) -> Timeline | None:
    """The timeline, if the dates step by the month or by the business day.

    Unless it is strict, the odd row may be on another day of its month, and any days may be off.
    """
    days = calendar.to_days(serials)
    if calendar.first_repeat(days) is not None:
        return None
    return _by_the_month(days, is_strict) or _by_the_business_day(days, is_strict)


def _by_the_month(days: Days, is_strict: bool) -> Timeline | None:
    months = days.astype("M8[M]")
    if calendar.first_repeat(months) is not None:
        return None
    in_month = np.sort(days - months.astype("M8[D]"))
    latest = in_month[-1]
    if not is_strict and np.mean(in_month == (usual := in_month[len(days) // 2])) > 0.75:
        latest = usual
    rules: list[Callable[[Days], Days]] = [
        calendar.month_ends,
        lambda m: np.minimum(m.astype("M8[D]") + latest, calendar.month_ends(m)),
        lambda m: np.busday_offset(calendar.month_ends(m), 0, "backward"),
        lambda m: np.busday_offset(m.astype("M8[D]"), 0, "forward"),
    ]
    misses = [np.abs(rule(months) - days).astype(np.int64) for rule in rules]
    best = int(np.argmin([miss.sum() for miss in misses]))
    # Evenly spaced days are not months.
    is_off = misses[best] > (_HOLIDAY_SHIFT if np.ptp(np.diff(days).astype(int)) else 0)
    if is_off.any() and (is_strict or np.mean(misses[best] == 0) <= 0.75):
        return None
    numbers = months.astype(np.int64)
    line = of_months(numbers.astype(float), int(numbers[-1]), days[-1].item().day)

    def ahead(steps: Integers) -> tuple[Floats, Floats]:
        future, trend = line.ahead(steps)
        return calendar.to_serials(rules[best](future.astype(np.int64).astype("M8[M]"))), trend

    def steps_to(later: Floats) -> Floats:
        return line.steps_to(
            calendar.period_numbers(calendar.to_days(later), "month").astype(float)
        )

    return line._replace(ahead=ahead, steps_to=steps_to)


def _by_the_business_day(days: Days, is_strict: bool) -> Timeline | None:
    """Monday to Friday, or any other week of five or six days that the dates keep to."""
    week = np.bincount((days - _MONDAY).astype(np.int64) % 7, minlength=7) > 0
    if not week[5:].any():
        week[:5] = True
    elif is_strict or week.sum() not in (5, 6) or len(days) < _WEEKS_TO_SHOW_DAYS_OFF * week.sum():
        return None
    working_week = np.busdaycalendar(week)
    count = partial(np.busday_count, busdaycal=working_week)
    periods = np.asarray(count(days[0], days), np.int64)
    skips_days_off = periods[-1] < (days[-1] - days[0]).astype(int)
    if not (skips_days_off and np.median(np.diff(periods)) == 1):
        return None
    return counted_timeline(
        periods,
        "business day",
        UNITS_PER_YEAR["day"] * int(week.sum()) / 7,
        lambda steps: calendar.to_serials(
            np.busday_offset(days[-1], steps, busdaycal=working_week)
        ),
        lambda later: count(days[-1], calendar.to_days(later)).astype(float),
    )
