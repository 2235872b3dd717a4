"""A year's total among dates, which is labelled 2024 and is no day in 1905."""

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.series import calendar
from ...core.series.calendar import is_modern_date, is_year

_FEWEST_DATES = 3  # for each year that is named
_NO_ROWS = np.empty(0, np.intp)


def may_have_year_rows(values: Floats) -> bool:
    """Going by one value and the least, so that other numbers cost little."""
    if len(values) <= _FEWEST_DATES:
        return False
    middle = max(values.item(len(values) // 2), values.item(len(values) // 2 + 1))
    is_like_dates = is_modern_date(middle) or middle != middle
    return bool(is_like_dates and not values.item(values.argmin()) > calendar.LAST_YEAR)


def year_rows(values: Floats) -> NDArray[np.intp]:
    """Those that hold a year, if all the others hold dates and some are in or beside that year."""
    if not may_have_year_rows(values) or not len(rows := np.flatnonzero(is_year(values))):
        return _NO_ROWS
    dates = np.delete(values, rows)
    dates = dates[~np.isnan(dates)]
    if _FEWEST_DATES * len(rows) > len(dates) or not is_modern_date(dates).all():
        return _NO_ROWS
    years = 1970 + calendar.period_numbers(calendar.to_days(dates), "year")
    # A fiscal year is named for the year that it ends in, or starts in.
    are_among = years.min() - 1 <= values[rows].min() and values[rows].max() <= years.max() + 1
    return rows if are_among and np.ptp(years) <= len(rows) + 1 + len(dates) // 12 else _NO_ROWS
