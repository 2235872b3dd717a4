"""Every function in real Calc, from 10 rows to a million."""

import json
import time
from typing import Any

from xl_lsq import CellError
from xl_lsq.cells.addresses import Area

from .calc import with_calc
from .calls import print_every_call


def _every_function(calc: Any) -> None:
    def load(ranges: dict[str, Any]) -> dict[str, Any]:
        calc.open()
        areas, left = {}, 3
        for key, rows in {id(rows): rows for rows in ranges.values()}.items():
            areas[key] = Area(1, left, len(rows), left + len(rows[0]) - 1)
            calc.put(Area.cell(1, left).address(), rows)
            left += len(rows[0])
        return {name: areas[id(rows)] for name, rows in ranges.items()}

    def timed(name: str, arguments: list[Any]) -> tuple[float, bool]:
        """One cell shows the result's corner, though all of it is calculated and sent."""
        texts = (
            a.address() if isinstance(a, Area) else "" if a is None else json.dumps(a)
            for a in arguments
        )
        start = time.perf_counter()
        [[corner]] = calc.array("A1", f"={name}({';'.join(texts)})")
        taken = time.perf_counter() - start
        calc.run("sheet['A1'].ArrayFormula = ''")
        return taken, isinstance(corner, CellError)

    print_every_call("In Calc", load, timed)


def main() -> None:
    with_calc(_every_function)
