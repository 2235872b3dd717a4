"""What a report is made of. Positions are sheet rows and columns, counted from 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..cells.addresses import Area
from ..cells.values import Cell

_MOST_ROWS_ON_A_PAGE = 100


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
    is_in_legend: bool = True  # a band is named by just one of its edges

    @property
    def marker_size(self) -> int:
        return self.size or (6 if self.x.height * self.x.width <= 200 else 3)


class Axis(NamedTuple):
    title: str
    number_format: str = "General"
    # Only x can be "dates", which are whole days, or "labels", which are evenly spaced.
    scale: Literal["linear", "log", "dates", "labels"] = "linear"
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None  # from one label to the next
    step_unit: Literal["days", "months", "years"] = "days"

    @property
    def is_numeric(self) -> bool:
        return self.scale in ("linear", "log")


class Chart(NamedTuple):
    """It covers `area`. On dates or labels it is a line chart, whose series must share one x."""

    area: Area
    title: str
    x: Axis
    y: Axis
    series: list[Series]

    @property
    def is_scatter(self) -> bool:
        return self.x.is_numeric

    @property
    def has_legend(self) -> bool:
        return len(self.series) > 1


class Page(NamedTuple):
    """How a report prints. It is always one page wide."""

    area: Area
    is_landscape: bool
    is_one_page: bool


class Report(NamedTuple):
    area: Area  # all that it covers, which must be free
    entries: list[Entry]
    columns: list[Column]
    widths: dict[int, float]  # the least width of a column, in characters
    charts: list[Chart]
    printed: Area | None = None  # if it is not the whole sheet

    @property
    def page(self) -> Page:
        if self.printed is None:
            return Page(self.area, is_landscape=True, is_one_page=False)
        return Page(self.printed, False, is_one_page=self.printed.height <= _MOST_ROWS_ON_A_PAGE)
