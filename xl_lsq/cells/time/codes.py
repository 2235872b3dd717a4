"""Numbers that are codes for periods in ways that are not read, and would fit as nonsense."""

import numpy as np

from ...core.arithmetic.decimals import Floats
from ...core.errors import VALUE, LsqError
from ...core.series.calendar import is_year

_CLOSE, _FEWEST = 1e-7, 3


def may_be_codes(values: Floats) -> bool:
    """Going by one value, so that other numbers cost nothing."""
    value = values.item(len(values) // 2) if len(values) else 0.0
    if 1.19 <= value < 12.21:
        return 0.19 <= value % 1 < 0.21 and abs(value * 1e4 - round(value * 1e4)) < _CLOSE
    if 1000 < value < 4000 and value.is_integer():
        first, last = values.item(0), values.item(-1)
        return 1 <= value % 100 <= 12 and not (first // 100 == last // 100 or last % 100 > 12)
    if 1800 < value < 2201:
        return 0 < value % 1 < 0.125
    if 1_900_000 < value < 2_100_367:
        return value.is_integer() and 1 <= value % 1000 <= 366
    if 190_000 < value < 210_005:
        return value % 100 in (1, 2, 3, 4)
    return 19_000 < value < 21_005 and value % 10 in (1, 2, 3, 4)


def refuse_codes(values: Floats, name: str) -> None:
    """Such as 20241 for a quarter, and 2401, 2024001 or 2024.01 for a month, over a year's end."""
    if not may_be_codes(values) or len(values := np.unique(values[~np.isnan(values)])) < _FEWEST:
        return
    whole = np.floor(values)
    forms: tuple[tuple[Floats, Floats, int, str], ...] = (
        (values // 10, values % 10, 4, "2024-Q1"),
        (values // 100, values % 100, 4, "2024-Q1"),
        (values // 1000, values % 1000, 12, "202401"),
        (values // 1000, values % 1000, 366, "20240131"),
        (whole, (values - whole) * 100, 12, "202401"),
        ((values - whole) * 10_000, whole, 12, "202401"),
    )
    # With two digits of the year, only a run from December into January shows it.
    if (np.diff(values) == 89).any() and values[-1] < 4000:
        forms += ((2000 + values // 100, values % 100, 12, "202401"),)
    for years, parts, cycle, example in forms:
        if np.abs(np.r_[years, parts] - np.rint(np.r_[years, parts])).max() > _CLOSE:
            continue
        years, parts = np.rint(years), np.rint(parts)
        is_real = is_year(years).all() and parts.min() >= 1 and parts.max() <= cycle
        if is_real and np.ptp(years) and np.median(np.diff(np.sort(years * cycle + parts))) == 1:
            raise LsqError(
                VALUE,
                f"{name} holds codes for periods, such as {values[0]:.15g}, which do not step "
                f"evenly as numbers. Write them as {example}, or as dates.",
            )
