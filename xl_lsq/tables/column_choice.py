"""Which of a table's columns are x and y."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..cells.block import Block
from ..cells.parsing.summaries import Summary, summary_in
from ..cells.parsing.text import Kind
from ..core.errors import DIV0, VALUE, LsqError, quoted
from ..core.series.calendar import is_year
from .outline import is_mostly_time
from .time_finder import TimeFinder, is_ordered, known
from .unread_time import refuse_unread_time

_MOST_LISTED, _MOST_LEVELS, _MOST_TOTALS, _GLIMPSE = 12, 12, 5, 1000


class ColumnRequest(NamedTuple):
    """The columns that the user or the button asks for, each by its header or its letter."""

    how_to_choose: str  # advice for the error message, if the choice is ambiguous
    x_names: Sequence[str] = ()
    y_name: str | None = None
    takes_many_x: bool = False
    last_is_y: bool = False
    weights_name: str | None = None
    needs_time: bool = False  # if so, a column of figures is never taken for x


class Candidates(NamedTuple):
    body: Block  # the table's rows
    labels: list[str]
    letters: list[str]
    numeric: list[int]
    periods: list[int]  # the columns of labels for time
    sublabels: list[str]  # the last row of a header that has several
    noun: str = "column"  # or "row", where the data runs across

    @property
    def time_finder(self) -> TimeFinder:
        return TimeFinder(self.body, self.labels, self.numeric)

    def has_names(self, asked: ColumnRequest) -> bool:
        """Whether every name that was asked for is one of these."""
        names = [n for x in asked.x_names for n in ([x] if self._matching(x) else x.split(","))]
        return all(map(self._matching, names if asked.y_name is None else [*names, asked.y_name]))

    def without(self, name: str | None) -> tuple["Candidates", int | None]:
        """The candidates less the named column, and that column's index."""
        if name is None:
            return self, None
        column = self._named(name)
        if not (others := [j for j in self.numeric if j != column]):
            raise LsqError(VALUE, f"There is no {self.noun} of numbers left for y.")
        return self._replace(numeric=others), column

    def choose(self, asked: ColumnRequest) -> tuple[list[int], int]:
        """The indexes of the x columns and of y. With no x column, x is 1, 2, 3…"""
        xs = [column for name in asked.x_names for column in self._all_named(name)]
        y = None if asked.y_name is None else self._named(asked.y_name)
        if asked.needs_time and not xs:
            return self._series(y, asked)
        others = [j for j in self._variables(asked) if j not in (*xs, y)]
        time, is_across = self._time_column(), self.noun == "row"
        is_among_many = len(others) > 1 and not asked.takes_many_x
        if y is not None and not xs and time not in (None, y) and (is_across or is_among_many):
            return [time or 0], y
        # In a financial statement with time across, the last row is no likelier to be y.
        last_is_y = asked.last_is_y and not (is_across and time is not None and len(others) > 2)
        if y is None and (last_is_y or len(others) <= 1 + (not xs)):
            if not others:
                raise LsqError(VALUE, f"There is no {self.noun} of numbers left for y.")
            y = others.pop(self._last_figures(others))
        if y is None or (not xs and len(others) > 1 and not asked.takes_many_x):
            raise self._several(self.numeric, asked)
        if xs:
            return xs, y
        if asked.takes_many_x and others:
            groups = set(range(len(self.labels))) - {*self.numeric, y}
            return sorted([*others, *(j for j in groups if self._is_category(j, _MOST_LEVELS))]), y
        if others:
            return others, y
        if times := [j for j in self.periods if j != y]:
            return times[-1:], y
        # Words beside a lone column are x if they form a category, and otherwise row labels.
        if y and self._is_category(y - 1, _MOST_LEVELS if asked.takes_many_x else 2):
            return [y - 1], y
        return self._counted(y, asked)

    def _last_figures(self, columns: list[int]) -> int:
        """The place of the last column, or of the one before if only the last holds dates."""
        holds_dates = self.time_finder.holds_only_dates
        *earlier, last = columns
        return -2 if earlier and holds_dates(last) and not any(map(holds_dates, earlier)) else -1

    def _series(self, y: int | None, asked: ColumnRequest) -> tuple[list[int], int]:
        """Time, wherever it stands, and the one column of figures beside it."""
        numeric = [j for j in self._variables(asked) if j != y]
        roles = self.time_finder.roles(numeric, self.periods, is_y_among_them=y is None)
        if y is None and len(roles.figures) != 1:
            raise self._several(roles.figures or self.numeric, asked)
        y = roles.figures[0] if y is None else y
        if roles.time is not None:
            return [roles.time], y
        if unplaced := [j for j in roles.like_dates if j != y]:
            raise self._several(sorted([y, *unplaced]), asked)
        return self._counted(y, asked)

    def _counted(self, y: int, asked: ColumnRequest) -> tuple[list[int], int]:
        """x as 1, 2, 3…, unless another column was meant to be x."""
        words = [j for j in range(len(self.labels)) if j not in self.numeric and j != y]
        headers = [self.labels[j] for j in words]
        refuse_unread_time(self.body[:, words], headers, needs_time=asked.needs_time)
        if asked.y_name is None:
            self._refuse_empty_neighbour(y)
        return [], y

    def _several(self, columns: Sequence[int], asked: ColumnRequest) -> LsqError:
        listed = self._listed(columns)
        return LsqError(
            VALUE, f"There are several {self.noun}s of numbers: {listed}. {asked.how_to_choose}"
        )

    def _variables(self, asked: ColumnRequest) -> list[int]:
        """The columns of numbers, but for a first one that only labels the rows."""
        first, *rest = numeric = sorted(set(self.numeric) - self._side_notes())
        values = self.body.numbers[:, first]
        is_index = not self.labels[first] and any(self.labels) and (np.diff(values) == 1).all()
        if is_index and values[0] in (0, 1) and len(rest) > 1:
            return rest
        if self.noun == "row" and first == self._time_column() and len(rest) == 2:
            return rest
        years = known(values)
        if not (self.periods and rest and is_year(years).all()):
            return numeric
        # The year of each month or quarter, written beside the first of them or beside them all.
        is_written_once, repeats = 2 * len(years) <= len(values), 0 in np.diff(years)
        return rest if is_written_once or (repeats and not asked.takes_many_x) else numeric

    def _side_notes(self) -> set[int]:
        """A few figures beyond an empty column, with a caption or with no header."""
        first, counts = self.numeric[0], np.count_nonzero(self.body[:_GLIMPSE].kinds(), axis=0)
        beyond = first + int(np.argmin(np.append(counts[first:], 0) > 0))
        return {
            j
            for j in self.numeric
            if j > beyond and counts[j] < counts[first] and self.labels[first]
            if not self.labels[j] or (j - 1 not in self.numeric and counts[j - 1])
        }

    def _time_column(self) -> int | None:
        if self.periods:
            return self.periods[-1]
        values = known(self.body.numbers[:, self.numeric[0]])
        return self.numeric[0] if is_ordered(values) and is_mostly_time(values) else None

    def _listed(self, columns: Sequence[int]) -> str:
        shown = [f"{self.letters[j]} {quoted(self.labels[j])}".removesuffix(' ""') for j in columns]
        return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")

    def _matching(self, name: str) -> list[int]:
        wanted = " ".join(name.split()).casefold()
        found = (
            [j for j, text in enumerate(texts) if text.casefold() == wanted]
            for texts in (self.labels, self.sublabels, self.letters)
        )
        return next(filter(None, found), [])

    def _named(self, name: str) -> int:
        if len(found := self._matching(name)) != 1:
            fault = f"names several {self.noun}s" if found else f"is not a {self.noun}. There are"
            listed = self._listed(found or range(len(self.labels)))
            raise LsqError(VALUE, f"{quoted(name)} {fault}: {listed}.")
        return found[0]

    def _all_named(self, names: str) -> list[int]:
        return [*map(self._named, [names] if self._matching(names) else names.split(","))]

    def _is_category(self, column: int, most_levels: int) -> bool:
        cells = self.body[:, column]
        if cells.marks is None:
            return False
        words = cells.marks[1][cells.marks[0] == Kind.WORD]
        if len(distinct := set(words)) > _MOST_TOTALS * most_levels:
            return False
        levels = {w.strip().casefold() for w in distinct if summary_in(w) is not Summary.TOTAL}
        return 2 <= len(levels) <= min(most_levels, max(len(words) // 2, 2 * (len(words) > 2)))

    def _refuse_empty_neighbour(self, lone: int) -> None:
        """Counting x as 1, 2, 3… would be wrong if the other column was meant to hold numbers."""
        for j, label in enumerate(self.labels):
            if (
                label
                and abs(j - lone) == 1
                and np.isin(self.body[:, j].kinds(), (Kind.BLANK, Kind.GAP)).all()
            ):
                raise LsqError(DIV0, f"The {self.noun} {quoted(label)} has no numbers.")
