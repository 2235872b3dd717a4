"""What a report is made of. Positions are sheet rows and columns, counted from 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..cells.addresses import Area
from ..cells.values import Cell


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    align: Literal["left", "right"] = "right"
    bold: bool = False
    colour: str = "#000000"
    fill: str | None = None
    rule_above: bool = False


class Formula(NamedTuple):
    """In English, with commas, as files and `Range.Formula` hold it in every locale."""

    text: str
    value: Cell  # what it comes to, for viewers that do not calculate
    is_array: bool = False


class Entry(NamedTuple):
    """One cell. A string is always text, whatever it starts with."""

    row: int
    column: int
    content: Cell | Formula
    style: Style


class Column(NamedTuple):
    area: Area
    formula: Callable[[int], str] | None  # by index from the top; None for plain values
    values: Sequence[Cell]
    style: Style
    fills_down: bool = True  # whether copying the first formula down gives the rest


class Series(NamedTuple):
    name: str
    x: Area
    y: Area
    colour: str
    is_line: bool = False
    size: int | None = None  # of a marker, if it should not depend on how many there are

    @property
    def marker_size(self) -> int:
        return self.size or (6 if self.x.height * self.x.width <= 200 else 3)


class Chart(NamedTuple):
    """A scatter chart that covers `area`."""

    area: Area
    title: str
    x_title: str
    y_title: str
    series: list[Series]
    # Excel follows the first series' cells by itself, but LibreOffice does not.
    x_format: str = "General"
    y_format: str = "General"


class Report(NamedTuple):
    area: Area  # all that it covers, which must be free
    entries: list[Entry]
    columns: list[Column]
    widths: dict[int, float]  # the least width of a column, in characters
    charts: list[Chart]
    printed: Area | None = None  # if it is not the whole sheet
