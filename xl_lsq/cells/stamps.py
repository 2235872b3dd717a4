"""An x column of 202401 or 20240131, which as plain numbers would jump at each year's end."""

import re
from enum import Enum

import numpy as np

from ..core.arithmetic.decimals import Floats
from ..core.series import calendar

_DATED_LABEL = re.compile(r"\b(date|day|month|period|yyyymm(dd)?)\b", re.IGNORECASE)
_EARLIEST = 190401  # which both date systems have


class Stamp(Enum):
    MONTH = "months"
    DAY = "days"

    def serials(self, values: Floats) -> Floats:
        """With gaps left as they are. A month is its first day, as when it is typed as text."""
        found, present = values.copy(), ~np.isnan(values)
        stamps = values[present] * 100 + 1 if self is Stamp.MONTH else values[present]
        found[present] = calendar.to_serials(calendar.to_days(stamps))
        return found

    def formula(self, number: str) -> str:
        """The same, natively."""
        if self is Stamp.MONTH:
            return f"DATE(INT(({number})/100),MOD({number},100),1)"
        return f"DATE(INT(({number})/10000),MOD(INT(({number})/100),100),MOD({number},100))"


def stamp_of(values: Floats, label: str) -> Stamp | None:
    """Numbers that could be a plain count, such as 200001 to 200009, need a header to say so."""
    if not _EARLIEST <= np.fmin.reduce(values[:1000], initial=np.inf) < 1e8:
        return None
    values = values[~np.isnan(values)]
    for stamp, months in ((Stamp.MONTH, values), (Stamp.DAY, values // 100)):
        fits = calendar.are_months(values) if stamp is Stamp.MONTH else calendar.are_days(values)
        carries = fits and np.ptp(values // 100) > 0 and len(np.unique(values % 100)) > 2
        if fits and months.min() >= _EARLIEST and (carries or _DATED_LABEL.search(label)):
            return stamp
    return None
