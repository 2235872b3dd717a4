"""Where a button's report goes. A host states the facts of its sheet, and holds no rule."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..cells.addresses import LAST_COLUMN, Area
from ..core.errors import Refusal


class HostSheet(NamedTuple):
    """The sheet that holds the selection."""

    name: str
    sheet_names: Sequence[str]  # all the workbook's
    rows: int  # an .xls sheet has fewer
    is_filtered: bool
    is_protected: bool
    is_structure_protected: bool
    filled: Sequence[Area]  # these cover every cell with content, every table and every drawing
    merged: Sequence[Area]
    shown: Sequence[Area]  # these lie in the columns that are not hidden
    protection_menu: str  # such as "Review tab"

    def free_name(self, title: str) -> str:
        """For a new sheet."""
        if self.is_structure_protected:
            raise self._protected("This workbook's structure")
        taken = {name.casefold() for name in self.sheet_names}
        names = (f"{title} {number}" if number > 1 else title for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def free_column(self, data: Sequence[Area], top: int, bottom: int, width: int) -> int:
        """The first of `width` columns to the right of the data that are free in those rows."""
        if self.is_protected:
            raise self._protected("This sheet")
        if any(_overlap(area, merged) for area in data for merged in self.merged):
            raise Refusal(
                "The data has merged cells: unmerge them, so that each row has its own x and y."
            )
        if bottom > self.rows:
            raise Refusal("The sheet has no room below this data for the sums.")
        is_free = np.zeros(LAST_COLUMN + 2, dtype=bool)
        for area in self.shown:
            is_free[area.left : area.right + 1] = True
        is_free[: max(area.right for area in data) + 1] = False
        # A spare row and column on each side keep blocks apart, and an Excel table from growing.
        for area in (*self.filled, *self.merged):
            if area.top <= bottom + 1 and area.bottom >= top - 1:
                is_free[area.left : area.right + 1] = False
        taken = np.flatnonzero(~is_free)
        if not len(before_gaps := taken[:-1][np.diff(taken) > width + 2]):
            raise Refusal("The sheet has no free columns to the right of this data.")
        return int(before_gaps[0]) + 2

    def _protected(self, what: str) -> Refusal:
        return Refusal(f"{what} is protected: unprotect it on the {self.protection_menu} first.")


def _overlap(one: Area, other: Area) -> bool:
    share_rows = one.top <= other.bottom and other.top <= one.bottom
    return share_rows and one.left <= other.right and other.left <= one.right
