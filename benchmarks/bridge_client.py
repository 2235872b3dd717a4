"""Excel's part in the bridge benchmark. It runs on Windows Python, and times no VBA."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from ctypes import byref
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tests.support.com_client import (
    NOTHING,
    VT,
    Windows,
    automation,
    decode,
    encode,
    invoke,
    safe_array,
)
from tests.support.variants import array
from xl_lsq.excel.environment import Environment
from xl_lsq.excel.launch import PACKED_RANGE, SERVER_COMMAND
from xl_lsq.excel.wire import JOINED_TEXT, TEXT_SEPARATOR

from .calls import print_every_call
from .fake_range import FakeRange
from .timing import RACE_HEADINGS, medians, milliseconds, print_table, race_row, seconds

# As xlwings' own VBA does it, less the cmd.exe in front.
_STOCK_COMMAND = (
    rf""".\python.exe -B -c "import sys; sys.path.append(r'{Path(__file__).parent}'); """
    """import xlwings; xlwings.serve('$(CLSID)')" """
)


class _Bridge:
    def __init__(self, command: str) -> None:
        self.command, self.starts, self.windows = command, 0, Windows()
        self.windows.load_library(str(Environment.at_hand().dll(64)))
        self.windows.enter_folder(str(Path(sys.executable).parent))

    def start(self) -> None:
        self.windows.activate(f"{self.command} {self.starts}", -1)
        self.starts += 1
        if failure := self.windows.activate(f"{self.command} {self.starts}", 1):
            raise RuntimeError(failure)

    def call(self, module: str, name: str, arguments: Any, caller: Any = NOTHING) -> Any:
        return invoke(self.windows.server, "CallUDF", module, name, arguments, NOTHING, caller)


def _inputs(rows: int) -> tuple[FakeRange, Any]:
    """The same points as a Range, and as LsqValues.bas packs them."""
    random = np.random.default_rng(rows)
    x = random.uniform(0, 100, rows)
    points = np.column_stack([x, 3 + 2 * x + random.normal(size=rows)])
    variants = np.zeros((points.size, 3), dtype=np.uint64)
    variants[:, 0], variants[:, 1] = 5, points.ravel("F").view(np.uint64)
    cells = safe_array("Variant", [[1, rows], [1, 2]], variants.tobytes())
    return FakeRange(cells, rows, 2), encode(array([_packed(points.tolist()), None]))


def _packed(rows: list[list[Any]]) -> Any:
    """As LsqValues.bas packs a range of numbers, blanks and short texts."""
    cells = [float(cell) if isinstance(cell, int) else cell for row in rows for cell in row]
    places = [place for place, cell in enumerate(cells) if not isinstance(cell, float)]
    kinds = [c if isinstance(c, float) else JOINED_TEXT * (c is not None) for c in cells]
    packed = (np.array(numbers, float).tobytes() for numbers in (kinds, [0, *places]))
    parts = [
        PACKED_RANGE,
        {"long": len(rows[0])},
        *(safe_array("Byte", [[0, len(content) - 1]], content) for content in packed),
        TEXT_SEPARATOR.join(["", *(cell for cell in cells if isinstance(cell, str))]),
        array([None]),
    ]
    return encode(array(parts))


def _rows(stock: _Bridge, ours: _Bridge) -> Iterator[list[str]]:
    for rows, target in ((10, 15), (1_000, None), (100_000, 5), (1_000_000, 5)):
        cells, packed = _inputs(rows)
        calls = (
            partial(
                stock.call, "stock_udf", "slope", encode(array([cells.variant])), cells.variant
            ),
            partial(ours.call, "xl_lsq.excel.udfs", "LSQ_SLOPE", packed),
        )
        if rows == 10:
            starts = [
                statistics.median(seconds(bridge.start) + seconds(call) for _ in range(5))
                for bridge, call in zip((stock, ours), calls, strict=True)
            ]
            yield race_row("The first result", "stock UDF", starts, 2)
        if not math.isclose(*(decode(call()) for call in calls)):
            raise RuntimeError("The two slopes differ.")
        yield race_row(f"A slope, {rows:,} rows", "stock UDF", medians(*calls), target)
    cells, packed = _inputs(100_000)
    spills = (
        partial(stock.call, "stock_udf", "table", encode(array([cells.variant])), cells.variant),
        partial(ours.call, "xl_lsq.excel.udfs", "LSQ_TABLE", packed),
    )
    times = medians(*(partial(_and_free, spill) for spill in spills))
    yield race_row("A spill of 100,000 rows by 5", "stock UDF", times, 3)


def _and_free(call: Callable[[], Any]) -> None:
    automation.VariantClear(byref(call()))


def main() -> None:
    stock, ours = _Bridge(_STOCK_COMMAND), _Bridge(SERVER_COMMAND)
    print_table(RACE_HEADINGS, _rows(stock, ours))
    cells, _ = _inputs(10)
    FakeRange.calls = 0
    stock.call("stock_udf", "slope", array([cells.variant]), cells.variant)
    print(
        f"\nThe stock UDF calls back into Excel {FakeRange.calls} times. Ours is given no object."
    )
    broken = _Bridge(
        SERVER_COMMAND.replace("import serve;", "import serve; import xl_lsq.excel.udfs, absent;")
    )
    taken = seconds(lambda: broken.windows.activate(broken.command, 1))
    print(f"A Python that fails on an import is reported after {milliseconds(taken)} ms.")


def every_function() -> None:
    ours = _Bridge(SERVER_COMMAND)
    ours.start()

    def load(ranges: dict[str, Any]) -> dict[str, Any]:
        packed = {id(rows): rows for rows in ranges.values()}
        packed = {key: _packed(rows) for key, rows in packed.items()}
        return {name: packed[id(rows)] for name, rows in ranges.items()}

    def timed(name: str, arguments: list[Any]) -> tuple[float, bool]:
        packed = encode(array([float(a) if isinstance(a, int) else a for a in arguments]))
        start = time.perf_counter()
        result = ours.call("xl_lsq.excel.udfs", name, packed)
        taken, is_refused = time.perf_counter() - start, result.vt == VT["Long"]
        automation.VariantClear(byref(result))
        return taken, is_refused

    print_every_call("Through xlwings", load, timed)
