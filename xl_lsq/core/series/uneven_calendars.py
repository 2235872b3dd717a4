"""Calendars whose periods differ in length by design: twice a month, and months of whole weeks."""

from collections.abc import Callable

import numpy as np

from ..arithmetic.decimals import Floats
from . import calendar
from .calendar import UNITS_PER_YEAR, Days, Integers
from .timeline import Timeline, counted_timeline, on_the_calendar

_FEWEST_DATES = 7
_DAYS_IN_A_MONTH = UNITS_PER_YEAR["day"] / 12


def on_an_uneven_calendar(serials: Floats) -> Timeline | None:
    """For dates in ascending order."""
    if len(serials) < _FEWEST_DATES or serials[-1] - serials[0] < 13 * len(serials):
        return None
    days = calendar.to_days(serials)
    return _twice_a_month(days) or _in_whole_weeks(days)


def _twice_a_month(days: Days) -> Timeline | None:
    """Such as the 15th and the last day, or the 1st and the 16th."""
    months = days.astype("M8[M]")
    in_month = (days - months.astype("M8[D]")).astype(np.int64)
    is_second = 2 * in_month > in_month.min() + in_month.max()
    numbers = 2 * months.astype(np.int64) + is_second
    steps = np.diff(numbers)
    if steps.min() < 1 or np.median(steps) > 1 or not np.ptp(np.diff(days).astype(int)):
        return None
    halves = [calendar.to_serials(days[is_second == half]) for half in (0, 1)]
    lines = [line for own in halves if len(own) > 1 and (line := on_the_calendar(own))]
    if [line.step for line in lines] != ["month", "month"]:
        return None
    latest = [numbers[is_second == half][-1] for half in (0, 1)]

    def ahead(steps: Integers) -> Floats:
        later = numbers[-1] + steps
        pairs = zip(lines, latest, strict=True)
        first, second = (line.ahead((later - last) // 2)[0] for line, last in pairs)
        return np.where(later % 2, second, first)

    return _timeline(numbers - numbers[0], "half-month", 24, ahead)


def _in_whole_weeks(days: Days) -> Timeline | None:
    """Months of 4, 4 and 5 weeks in any order, or such as the third Friday of each month."""
    gaps = np.diff(days).astype(np.int64)
    steps = np.rint(gaps / _DAYS_IN_A_MONTH).astype(np.int64)
    lengths, periods = gaps[steps == 1], np.append(0, np.cumsum(steps))
    if (gaps % 7).any() or steps.min() < 1 or 4 * len(lengths) < 3 * len(gaps):
        return None
    if lengths.min() < 28 or not 0.2 <= np.mean(lengths > 28) <= 0.5:
        return None
    ahead = _same_week_of_the_month(days) or _same_weeks_each_quarter(days, periods)
    return ahead and _timeline(periods, "fiscal month", 12, ahead)


def _same_week_of_the_month(days: Days) -> Callable[[Integers], Floats] | None:
    months, weekday = days.astype("M8[M]"), np.roll([1, 0, 0, 0, 0, 0, 0], days[0].item().weekday())

    def nth(months: Days, week: int) -> Days:
        """The last such day of a month is the one before the next month's first."""
        starts = (months + (week < 0) * calendar.MONTH).astype("M8[D]")
        return np.asarray(np.busday_offset(starts, week, "forward", weekday.tolist()))

    week = next((k for k in (-1, 0, 1, 2, 3) if (nth(months, k) == days).all()), None)
    if week is None:
        return None
    return lambda steps: calendar.to_serials(nth(months[-1] + steps * calendar.MONTH, week))


def _same_weeks_each_quarter(days: Days, periods: Integers) -> Callable[[Integers], Floats] | None:
    """A 53rd week in the past is passed over, and none is foreseen."""
    gaps, is_single = np.diff(days).astype(float), np.diff(periods) == 1
    phases = (periods[1:] - periods[-1] - 1) % 3
    by_phase = [np.sort(gaps[is_single & (phases == phase)]) for phase in range(3)]
    usual = [own[(len(own) - 1) // 2] for own in by_phase if len(own)]
    if sorted(usual) != [28, 28, 35]:
        return None
    last, within = calendar.to_serials(days[-1:])[0], np.cumsum([0, *usual])
    return lambda steps: last + within[3] * (steps // 3) + within[steps % 3]


def _timeline(
    periods: Integers, step: str, per_year: int, ahead: Callable[[Integers], Floats]
) -> Timeline:
    length, [last] = UNITS_PER_YEAR["day"] / per_year, ahead(np.zeros(1, np.int64))

    def steps_to(later: Floats) -> Floats:
        calendar.to_days(later)  # which refuses what is no date
        nearest = np.rint((later - last) / length).astype(np.int64)
        nearest += np.rint((later - ahead(nearest)) / length).astype(np.int64)
        return np.asarray(nearest + (later - ahead(nearest)) / length)

    return counted_timeline(periods, step, per_year, ahead, steps_to)
