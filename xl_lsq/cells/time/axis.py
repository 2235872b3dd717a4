"""The unit and origin of a column of time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.series import calendar, timeline
from ...core.series.calendar import UNITS_PER_YEAR, Days
from ...core.series.uneven_calendars import on_an_uneven_calendar
from ..block import Block

_FEWEST_EARLY_DATES = 6


def is_no_serial(values: Floats) -> NDArray[np.bool_]:
    """Beside dates, 2024 is no day in 1905, and 202403 is none in 2454."""
    return np.asarray(calendar.is_year(values) | (values >= 100 * calendar.FIRST_YEAR))


@dataclass(frozen=True)
class TimeAxis:
    """For dates, years or a count, where x is the cell's own number. Others subclass it."""

    unit: str  # what one of x is: "day", "week", "month", "quarter", "half-year", "year", "period"
    # x plus this is a serial number, or the calendar's number for the period. None with no year.
    origin: int | None = None
    is_fiscal: bool = False  # if so, its years may not start in January

    @property
    def per_year(self) -> float | None:
        return UNITS_PER_YEAR.get(self.unit)

    @property
    def is_dates(self) -> bool:
        return self.unit == "day" and self.origin is not None

    def read(self, column: Block, after: float | None = None) -> Floats:
        """Other cells as x, or NaN. A label with no year is taken to follow `after`, if given."""
        values = column.numbers[:, 0]
        return np.where(is_no_serial(values), np.nan, values) if self.is_dates else values

    def write(self, x: Floats) -> list[float | str]:
        """Each x as the input would have written it."""
        cells: list[float | str] = x.tolist()
        return cells

    def last_days(self, x: Floats) -> Days:
        """The day that each x ends on. For an axis with an origin."""
        numbers = x + (self.origin or 0)
        if self.unit == "day":
            return calendar.to_days(numbers)
        return calendar.period_ends(np.floor(numbers).astype(np.int64), self.unit)

    def name(self, x: float) -> str:
        """One x, for a message."""
        if self.is_dates:
            return str(self.last_days(np.array([x]))[0])
        [cell] = self.write(np.array([x]))
        return cell if isinstance(cell, str) else f"{cell:.15g}"

    def timeline(self, x: Floats, is_strict: bool = False) -> timeline.Timeline:
        """For at least two x, in ascending order with none twice."""
        if not self.is_dates:
            if self.origin is None or self.unit == "year":
                return timeline.of_numbers(x, self.per_year)
            if self.unit == "month":
                return timeline.of_months(x, int(x[-1]) + self.origin)
            return timeline.of_periods(x, UNITS_PER_YEAR[self.unit])
        origin = self.origin or 0
        serials = x + origin
        line = (
            timeline.on_the_calendar(serials, is_strict)
            or (None if is_strict else on_an_uneven_calendar(serials))
            or timeline.of_numbers(serials, UNITS_PER_YEAR["day"])
        )

        def ahead(steps: calendar.Integers) -> tuple[Floats, Floats]:
            serials, trend = line.ahead(steps)
            return serials - origin, trend

        return line._replace(ahead=ahead, steps_to=lambda later: line.steps_to(later + origin))


DATES, YEARS, COUNT = TimeAxis("day", 0), TimeAxis("year", -1970), TimeAxis("period")


class TimeColumn(NamedTuple):
    axis: TimeAxis
    x: Floats  # NaN for a gap or a subtotal
    subtotals: NDArray[np.intp]
    repeats: bool = False  # whether a label with no year, such as Jan, appears twice


def plain_axis(values: Floats) -> TimeAxis:
    """Whether plain numbers, in ascending order, are years, dates or a count of periods."""
    if not len(values):
        return COUNT
    if values[0] >= calendar.FIRST_YEAR and values[-1] <= calendar.LAST_YEAR:
        return YEARS
    first, last = calendar.to_serials(np.array(["1800", "2201"], "M8[D]"))
    if not first <= values[0] <= values[-1] < last:
        return COUNT
    # Dates before 1906 are small numbers, and show themselves only by following the calendar.
    is_long = len(values) >= _FEWEST_EARLY_DATES and values[-1] - values[0] > 150
    if values[0] > calendar.LAST_YEAR or (
        is_long and not (values % 1).any() and timeline.on_the_calendar(values)
    ):
        return DATES
    return COUNT
