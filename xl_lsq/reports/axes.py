"""Chart axes that span their data, with few enough labels that none overlap."""

import math

import numpy as np

from ..core.arithmetic.decimals import Floats
from ..core.series import calendar
from .layout import Axis
from .styles import axis_format
from .time_trend import Time

_MOST_LABELS = 8
_DAYS_IN = {"days": 1.0, "months": 365.25 / 12, "years": 365.25}
_DATE_STEPS = (
    *(Axis("", "d mmm yyyy", "dates", step=step) for step in (1, 2, 7, 14)),
    *(Axis("", "mmm yyyy", "dates", step=step, step_unit="months") for step in (1, 2, 3, 6)),
    *(
        Axis("", "yyyy", "dates", step=step, step_unit="years")
        for step in (1, 2, 5, 10, 20, 50, 100, 1000)
    ),
)
_CLOCK_STEPS = (  # in days
    *(count * unit / 86_400 for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(hours / 24 for hours in (1, 2, 3, 6, 12, 24)),
)
_SHORTEST = 0.9  # February, over the mean month
_LEAST_LOG_RATIO = 100


def date_axis(title: str, serials: Floats, *, is_live: bool = False) -> Axis:
    """For whole days. A live axis has no fixed end, which would hide a date typed in later."""
    days = np.unique(serials)
    # No step is shorter than the data's own.
    least = max(float(np.ptp(days)) / _MOST_LABELS, _SHORTEST * np.diff(days).min(initial=np.inf))
    long_enough = (a for a in _DATE_STEPS if (a.step or 0) * _DAYS_IN[a.step_unit] >= least)
    axis = next(long_enough, _DATE_STEPS[0])._replace(title=title)
    if is_live or axis.step_unit == "days":
        return axis
    start = calendar.to_days(days[:1]).astype("M8[M]" if axis.step_unit == "months" else "M8[Y]")
    return axis._replace(minimum=max(float(calendar.to_serials(start.astype("M8[D]"))[0]), 1.0))


def fits_a_date_axis(serials: Floats) -> bool:
    """It has no times of day, and Excel has no dates before its first."""
    return bool(serials.min() >= 1 and not (serials % 1).any())


def number_axis(
    title: str, values: Floats, cell_format: str = "General", most_labels: int = _MOST_LABELS
) -> Axis:
    """From a round number just below the values to one just above."""
    axis, low, high = Axis(title, axis_format(values, cell_format)), values.min(), values.max()
    least = float(high / most_labels - low / most_labels)
    if ":" in axis.number_format and least:
        least = max(least, _CLOCK_STEPS[0])
    elif not 1e-9 * max(abs(low), abs(high), 1e-290) < least < 1e300:
        return axis
    if least < 1 and (values == values.round()).all():
        least = max(least, 1)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    if ":" in axis.number_format and least < 1:
        step = next(step for step in _CLOCK_STEPS if step >= least)
    ends = math.floor(low / step) * step, math.ceil(high / step) * step
    return axis._replace(minimum=ends[0], maximum=ends[1], step=step)


def live_axis(title: str, values: Floats, cell_format: str) -> Axis:
    """It has no fixed ends, which would hide a value typed in later. Times tick on round ones."""
    axis = Axis(title, axis_format(values, cell_format))
    if ":" not in axis.number_format:
        return axis
    # Excel starts an axis at zero unless the values lie within a sixth of the greatest.
    spanned = np.append(values, 0) if values.min() < values.max() * 5 / 6 else values
    return axis._replace(step=number_axis(title, spanned, cell_format, _MOST_LABELS + 2).step)


def spans_decades(values: Floats) -> bool:
    """With most of them at the low end, where a linear axis would crowd them together."""
    low, high = float(values.min()), float(values.max())
    return low > 0 and high >= _LEAST_LOG_RATIO * low and float(np.median(values)) < 0.1 * high


def log_axis(title: str, values: Floats) -> Axis:
    low, high = np.log10([values.min(), values.max()])
    return Axis(title, "General", "log", 10.0 ** math.floor(low), 10.0 ** min(math.ceil(high), 308))


def count_axis(title: str, time: Time) -> Axis:
    """For live years or periods, which are ticked in whole numbers."""
    first, name = time.x[0], time.series.in_words(time.x[0])
    title += "" if name == f"{first:.0f}" else f" ({first:.0f} is {name})"
    return Axis(title, "0", step=1 if np.ptp(time.x) <= _MOST_LABELS else None)


def label_axis(title: str, count: int) -> Axis:
    """These steps keep to the same months and quarters each year."""
    least = count / _MOST_LABELS
    step = next((s for s in (1, 2, 4, 6) if s >= least), 12 * math.ceil(least / 12))
    return Axis(title, scale="labels", step=step)
