"""The small sheet that every function's example refers to."""

from typing import Any, NamedTuple

from ..cells.addresses import Area
from ..cells.values import Cell, Grid

_ROWS: list[list[Cell]] = [
    ["Ads", "Sales", "Price", "Staff", "Region", None, "a", 10.0, None, 2.0, 1.0, 0.0],
    [1.0, 12.0, 9.0, 2.0, "East", None, "b", 0.5, None, 1.0, 2.0, 1.0],
    [2.0, 15.0, 10.0, 3.0, "West", None, None, None, None, 0.0, 1.0, 2.0],
    [3.0, 21.0, 7.0, 3.0, "East"],
    [4.0, 22.0, 11.0, 5.0, "West"],
    [5.0, 30.0, 8.0, 5.0, "East"],
    [6.0, 31.0, 10.0, 6.0, "West"],
]
_PRICES: list[list[Cell]] = [
    [],
    ["Date", "Stock", "Date", "Index"],
    [45665.0, 53.0, 45659.0, 500.0],
    [45664.0, 51.0, 45660.0, 506.0],
    [45660.0, 51.5, 45663.0, 509.0],
    [45659.0, 50.0, 45664.0, 504.0],
    [None, None, 45665.0, 513.0],
]
_SALES = (70.0, 92.0, 81.0, 160.0, 76.0, 95.0, 88.0, 171.0, 79.0, 104.0, 91.0, 183.0)
_COSTS = (40.0, 42.0, 43.0, 46.0, 47.0, 50.0, 31.0, 32.0, 32.0, 34.0, 34.0, 35.0)
_LABELS = [f"Q{quarter} {year}" for year in (2022, 2023, 2024) for quarter in (1, 2, 3, 4)]
_QUARTERS: list[list[Cell]] = [[], ["Quarter", "Sales", "Quarter", "Costs"]]
_QUARTERS += map(list, zip(_LABELS, _SALES, _LABELS, _COSTS, strict=True))
SHEET: Grid = [row + [None] * (len(_ROWS[0]) - len(row)) for row in [*_ROWS, *_PRICES, *_QUARTERS]]


class Ref(NamedTuple):
    address: str

    def rows(self) -> Grid:
        area = Area.parse(self.address)
        return [row[area.left - 1 : area.right] for row in SHEET[area.top - 1 : area.bottom]]


BLOCK, X, Y = Ref("A1:B7"), Ref("A2:A7"), Ref("B2:B7")
STOCK, MARKET = Ref("A9:B13"), Ref("C9:D14")
QUARTERS, COSTS = Ref("A16:B28"), Ref("C16:D28")


def example_values(example: tuple[Any, ...]) -> list[Any]:
    return [item.rows() if isinstance(item, Ref) else item for item in example]


def example_formula(name: str, example: tuple[Any, ...]) -> str:
    def typed(item: Any) -> str:
        if isinstance(item, Ref):
            return item.address
        if item is None:
            return ""
        return f'"{item}"' if isinstance(item, str) else f"{item:g}"

    return f"={name}({', '.join(map(typed, example)).replace(', ,', ',,')})"
