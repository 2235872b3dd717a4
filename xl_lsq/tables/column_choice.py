"""Which of a table's columns are x and y."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..cells.block import Block
from ..cells.parsing.text import Kind
from ..core.errors import DIV0, VALUE, LsqError, quoted

_MOST_LISTED, _MOST_LEVELS = 12, 12


class Wishes(NamedTuple):
    """A name is a header, in any case, or a column's letter."""

    how_to_choose: str  # what to tell a user who has to
    x_names: Sequence[str] = ()
    y_name: str | None = None
    takes_many_x: bool = False
    last_is_y: bool = False


class Candidates(NamedTuple):
    body: Block  # the table's rows
    labels: list[str]
    letters: list[str]
    numeric: list[int]
    sublabels: list[str]  # the last row of a header that has several

    def choose(self, wishes: Wishes) -> tuple[list[int], int]:
        """No x at all means 1, 2, 3…"""
        xs = [column for name in wishes.x_names for column in self._all_named(name)]
        y = None if wishes.y_name is None else self._named(wishes.y_name)
        others = [j for j in self.numeric if j not in (*xs, y)]
        if y is None and (wishes.last_is_y or len(others) <= 1 + (not xs)):
            if not others:
                raise LsqError(VALUE, "There is no column of numbers left for y.")
            y = others.pop()
        if y is None or (not xs and len(others) > 1 and not wishes.takes_many_x):
            listed = self._listed(self.numeric)
            raise LsqError(
                VALUE, f"There are several columns of numbers: {listed}. {wishes.how_to_choose}"
            )
        if xs:
            return xs, y
        if wishes.takes_many_x and others:
            groups = [j for j in range(len(self.labels)) if j not in self.numeric and j != y]
            return sorted([*others, *(j for j in groups if self._is_category(j, _MOST_LEVELS))]), y
        if others:
            return others, y
        # Words beside a lone column are x if they make groups, as in a formula. Else they label.
        if y and self._is_category(y - 1, _MOST_LEVELS if wishes.takes_many_x else 2):
            return [y - 1], y
        if wishes.y_name is None:
            self._refuse_empty_neighbour(y)
        return [], y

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
            fault = "names several columns" if found else "is not a column. There are"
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
        levels = {word.strip().casefold() for word in set(words)}
        return 2 <= len(levels) <= min(most_levels, max(len(words) // 2, 2 * (len(words) > 2)))

    def _refuse_empty_neighbour(self, lone: int) -> None:
        """Counting x as 1, 2, 3… would be wrong if the other column was meant to hold numbers."""
        for j, label in enumerate(self.labels):
            if (
                label
                and abs(j - lone) == 1
                and np.isin(self.body[:, j].kinds(), (Kind.BLANK, Kind.GAP)).all()
            ):
                raise LsqError(DIV0, f"The column {quoted(label)} has no numbers.")
