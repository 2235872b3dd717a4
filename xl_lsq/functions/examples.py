"""The small sheet that every function's example refers to."""

from typing import Any, NamedTuple

from ..cells.addresses import Area
from ..cells.values import Grid

SHEET: Grid = [
    ["Ads", "Sales"],
    [1.0, 12.0],
    [2.0, 15.0],
    [3.0, 21.0],
    [4.0, 22.0],
    [5.0, 30.0],
]


class Ref(NamedTuple):
    address: str

    def rows(self) -> Grid:
        area = Area.parse(self.address)
        return [row[area.left - 1 : area.right] for row in SHEET[area.top - 1 : area.bottom]]


BLOCK, X, Y = Ref("A1:B6"), Ref("A2:A6"), Ref("B2:B6")


def example_values(example: tuple[Any, ...]) -> list[Any]:
    return [item.rows() if isinstance(item, Ref) else item for item in example]


def example_formula(name: str, example: tuple[Any, ...]) -> str:
    def typed(item: Any) -> str:
        if isinstance(item, Ref):
            return item.address
        return f'"{item}"' if isinstance(item, str) else f"{item:g}"

    return f"={name}({', '.join(map(typed, example))})"
