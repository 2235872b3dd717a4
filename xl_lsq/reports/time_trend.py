"""An x that is time, and its trend as people say it: 119,000 in Jan 2023, rising 2,630 a month."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cells.parsing.text import Kind
from ..cells.time.axis import DATES, YEARS, TimeAxis, plain_axis
from ..cells.time.period_numbers import PeriodNumbers
from ..cells.time.series import TimeSeries
from ..cells.time.stamps import is_stamp, read_stamps
from ..cells.time.wraps import wrap_in
from ..core.arithmetic.decimals import Floats
from ..core.models.fit import Fit
from ..core.series import calendar, timeline
from ..core.series.calendar import MONTHS_IN, UNITS_PER_YEAR
from ..core.solver.sample import WITHIN_THE_DATA
from ..tables.selection import Selection, SourceRange
from .clock import shows
from .source_formulas import text_literal
from .styles import is_elapsed, rounded, rounding_place

_SIGNIFICANT, _MOST_DECIMALS = 3, 30
_ROUNDED_UP = 1.0005  # so that 9.999 is written as 10.0, and not 10.00
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_PER_YEAR = UNITS_PER_YEAR | {"hour": 8766.0, "minute": 525_960.0, "second": 31_557_600.0}
# For dates with no step of their own, a rate is per the longest of these that they span twice.
_CALENDAR_UNITS, _CLOCK_UNITS = ("year", "month", "day"), ("hour", "minute")
_COUNTED = re.compile(r"(?:fiscal )?(day|week|month|quarter|year|period)(?: ?(?:no\.?|number|#))?")
_NOT_MONTHS = re.compile("(?P<week>week|wk|ww)|quarter|qtr", re.IGNORECASE)
_FEWEST_MONTHS = 4
_LAST_WRONG_SERIAL = 60  # Excel's calendar is right from March 1900


@dataclass(frozen=True)
class Time:
    """One x of a fit."""

    column: int  # which of the x columns it is
    variable: int  # its row of the sample's x
    series: TimeSeries  # with each time once
    is_clock: bool = False  # whether x is times of day or durations, which have no date

    @property
    def axis(self) -> TimeAxis:
        return self.series.axis

    @property
    def x(self) -> Floats:
        return np.asarray(self.series.sample.x[0])

    @property
    def is_serial(self) -> bool:
        """Whether x is the spreadsheet's own number for a date."""
        return self.axis.is_dates and not self.axis.origin and not self.is_clock

    @cached_property
    def unit(self) -> str:
        """What a rate is per."""
        if not self.is_clock and (step := self.series.timeline.step) in (*MONTHS_IN, "week"):
            return step
        if not self.axis.is_dates:
            return self.axis.unit
        years = np.ptp(self.x) / _PER_YEAR["day"]
        units = _CLOCK_UNITS if self.is_clock else (*_CALENDAR_UNITS, *_CLOCK_UNITS)
        return next((unit for unit in units if years * _PER_YEAR[unit] >= 2), "second")

    @property
    def x_per_unit(self) -> float:
        if self.unit == self.axis.unit:
            return 1.0
        return _PER_YEAR[self.axis.unit] / _PER_YEAR[self.unit]

    @property
    def per_unit(self) -> str:
        return f"{'an' if self.unit == 'hour' else 'a'} {self.unit}"

    @property
    def is_within_days(self) -> bool:
        return self.unit not in (*UNITS_PER_YEAR, "period")

    def when(self, x: float) -> str:
        """Such as "in Jan 2023" or "on 3 Jan 2023"."""
        if self.is_within_days:
            return "at the start" if x == self.x[0] else "at the end"
        words = self.series.in_words(x)
        if self.axis.origin is None and words[-1].isdigit() and words[0] in "-0123456789":
            return f"in {self.axis.unit} {words}"
        return f"{'on' if self.axis.is_dates and words[0].isdigit() else 'in'} {words}"

    @np.errstate(all="ignore")
    def trend(self, fit: Fit) -> str | None:
        """By the shape of the curve, whatever model made it. Other x stand at their means."""
        x = np.repeat(fit.sample.x.mean(axis=1)[:, None], 7, axis=1)
        x[self.variable] = np.linspace(self.x[0], self.x[-1], 7)
        if not np.isfinite(y := fit.predict(x)).all():
            return None
        first, last, units = float(y[0]), float(y[-1]), np.ptp(self.x) / self.x_per_unit
        rate, shares = (last - first) / units, (x[self.variable] - self.x[0]) / np.ptp(self.x)
        start, tolerance = f"{_level_text(first, rate)} {self.when(self.x[0])}", 1e-7 * np.ptp(y)
        if np.allclose(y, first + (last - first) * shares, 1e-14, tolerance):
            words = f"{start}, {_change_text(rate)} {self.per_unit}"
        elif first * last > 0 and np.allclose(
            y, first * (last / first) ** shares, 1e-14, tolerance
        ):
            percent = 100 * ((last / first) ** (1 / units) - 1)
            words = f"{start}, {_change_text(percent * np.sign(first))}% {self.per_unit}"
        else:
            words = f"{start}, curving to {_level_text(last, rate)} {self.when(self.x[-1])}"
        return f"Trend: {words}" + (", with the other x at their means" if len(x) > 1 else "")

    def formula(self, first_x: str, level: str, slope: str, *, compounds: bool = False) -> str:
        """A line's or an exponential's trend, live, from those cells.

        It does without TEXT, whose codes vary with the locale.
        """
        when, rate = self.when(self.x[0]), f"{slope}*{self.x_per_unit:.15G}"
        if self.is_within_days:
            start = text_literal(when)
        elif self.is_serial and self.x[0] > _LAST_WRONG_SERIAL:
            day = f'"on "&DAY({first_x})&" "' if when.startswith("on") else '"in "'
            start = f'{day}&MID("{_MONTHS}",3*MONTH({first_x})-2,3)&" "&YEAR({first_x})'
        else:
            start = f'IF({first_x}={self.x[0]:.15G},{text_literal(when)},"at x = "&{first_x})'

        def place(value: str, significant: int) -> str:
            return f"{significant - 1}-INT(LOG10(ABS({value})*{_ROUNDED_UP}+({value}=0)))"

        unit = "%" * compounds + f" {self.per_unit}"
        amount, rate = (f"{level}*{rate}", f"100*(EXP({rate})-1)") if compounds else (rate, rate)
        places = f"MAX({place(level, _SIGNIFICANT)},{place(amount, 1)})", place(rate, _SIGNIFICANT)
        return (
            f'="Trend: "&FIXED({level},MIN({places[0]},{_MOST_DECIMALS}))&" "&{start}'
            f'&IF({slope}<0,", falling ",", rising ")'
            f'&FIXED(ABS({rate}),MIN({places[1]},{_MOST_DECIMALS}))&"{unit}"'
        )


def _place(value: float, significant: int) -> int:
    return rounding_place(value * _ROUNDED_UP, significant)


def _figure(value: float, place: int) -> str:
    """As FIXED writes it."""
    place = min(place, _MOST_DECIMALS)
    return f"{rounded(value, place) + 0:,.{max(place, 0)}f}"


def _level_text(level: float, rate: float) -> str:
    """With enough digits to set the rate against."""
    return _figure(level, max(_place(level, _SIGNIFICANT), _place(rate, 1)))


def _change_text(rate: float) -> str:
    size = _figure(abs(rate), _place(rate, _SIGNIFICANT))
    return f"{'falling' if rate < 0 else 'rising'} {size}"


def time_in(selection: Selection) -> Time | None:
    """The first x that is plainly time. A number that could be a date is not enough."""
    sample = selection.data.sample
    columns = zip(selection.xs, selection.data.predictors, sample.columns(), strict=False)
    for column, (source, predictor, (variable, *_)) in enumerate(columns):
        values, has_dates = sample.x[variable], _has_dates(source)
        # Sorting a long column takes longer than fitting it, so most are ruled out first.
        if predictor.levels is not None or not (has_dates or _are_whole(values)):
            continue
        if not predictor.axis and wrap_in(predictor.name, values):
            continue
        x, rows = np.unique(values, return_index=True)
        if is_clock := has_dates and not predictor.axis and _is_a_clock(source, x):
            axis: TimeAxis | None = DATES
        else:
            axis = predictor.axis or (_dates(x) if has_dates else _whole_numbers(predictor.name, x))
        if axis and len(x) > 1:
            series = TimeSeries(sample.keeping(rows).with_x(x[None]), axis)
            return Time(column, variable, series, is_clock)
    return None


def _are_whole(values: Floats) -> bool:
    return all((some == some.round()).all() for some in (values[:16], values))


def time_in_periods(periods: PeriodNumbers) -> Time:
    sample, step = periods.sample, periods.series.timeline.step
    x, rows = np.unique(sample.x[0], return_index=True)
    axis = TimeAxis(step if step in UNITS_PER_YEAR else "period")
    return Time(0, 0, TimeSeries(sample.keeping(rows).with_x(x[None]), axis))


def _has_dates(source: SourceRange) -> bool:
    if is_elapsed(source.number_format) or shows(source.number_format, "dmyhs"):
        return True
    return source.cells.marks is not None and bool((source.cells.kinds() == Kind.DATE_TEXT).any())


def _is_a_clock(source: SourceRange, x: Floats) -> bool:
    """x ascends. A timestamp may be formatted as a time alone, but is then a large number."""
    if is_elapsed(source.number_format):
        return True
    has_days = shows(source.number_format, "dy")
    return bool(0 <= x[0] <= x[-1] < calendar.FIRST_YEAR and (x[0] < 1 or not has_days))


def _dates(x: Floats) -> TimeAxis | None:
    """x ascends."""
    return DATES if plain_axis(x) == DATES or 0 <= x[0] <= x[-1] < calendar.FIRST_YEAR else None


def _whole_numbers(header: str, x: Floats) -> TimeAxis | None:
    """x ascends, and its cells have no date format. Its steps or its header must tell."""
    if (axis := plain_axis(x)) == DATES:
        found = timeline.on_the_calendar(x) if len(x) >= _FEWEST_MONTHS else None
        return DATES if found and found.step in MONTHS_IN else None
    if axis == YEARS:
        is_named = re.search(r"\b(year|yr|fy|date|period)\b", header, re.IGNORECASE)
        return YEARS if is_named or (len(x) > 2 and (np.diff(x) == 1).all()) else None
    # Within one year, 202401 and the periods after it are fitted as they stand.
    if (named := _NOT_MONTHS.search(header)) and calendar.is_year(x // 100).all():
        is_one_year = x[0] // 100 == x[-1] // 100
        return TimeAxis("week" if named["week"] else "quarter") if is_one_year else None
    if len(x) > 2 and (np.diff(x) == 1).all() and is_stamp(x).all():
        stamps = read_stamps(x, WITHIN_THE_DATA, needs_time=True)
        return stamps.axis if stamps else None
    counted = _COUNTED.fullmatch(header.strip().lower())
    return TimeAxis(counted[1]) if counted and x[-1] < calendar.FIRST_YEAR else None
