"""The same work through `evaluate`, the ribbon's Python, and the command line."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import xl_lsq
from xl_lsq.excel import actions
from xl_lsq.reports.buttons import MOST_TABLE_ROWS

from .timing import RACE_HEADINGS, medians, milliseconds, print_table, race_row

_PANDAS_TABLE = """
import sys, numpy, pandas
frame = pandas.read_csv(sys.argv[1])
x, y = frame.x, frame.y
b, a = numpy.polyfit(x, y, 1)
frame = frame.assign(x1=x, y1=y, xy=x * y, x2=x * x, r2=(y - a - b * x) ** 2)
frame.to_excel(sys.argv[2], index=False)
"""


def _points(count: int) -> Any:
    random = np.random.default_rng(count)
    x = random.uniform(0, 100, count)
    return np.column_stack([x, 3 + 2 * x + random.normal(size=count)]).round(4)


def _polyfit(rows: list[list[float]]) -> None:
    array = np.array(rows)
    np.polyfit(array[:, 0], array[:, 1], 1)


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def _races(folder: Path) -> Iterator[list[str]]:
    for count in (10, 1_000, 1_000_000):
        rows = _points(count).tolist()
        ours = partial(xl_lsq.evaluate, "LSQ_SLOPE", [["x", "y"], *rows])
        times = medians(partial(_polyfit, rows), ours)
        yield race_row(f"`evaluate`, {count:,} rows", "`array`, `polyfit`", times, None)
    source, output = folder / "data.csv", folder / "out.xlsx"
    for count in (10, 100_000):
        np.savetxt(source, _points(count), "%.4f", ",", header="x,y", comments="")
        times = medians(
            partial(_python, "-c", _PANDAS_TABLE, source, output),
            partial(_python, "-m", "xl_lsq", "table", source, "-o", output, "--force"),
        )
        yield race_row(f"`xl-lsq table -o`, {count:,} rows", "pandas `to_excel`", times, 2)


# An empty sheet, as LsqSheet.bas describes it.
EMPTY_SHEET = (
    *("name", "Data", "sheet_names", ("Data",), "rows", 2**20, "is_filtered", False),
    *("is_protected", False, "is_structure_protected", False, "filled", None, "merged", None),
    *("shown", (1, 1, 1, 2**14)),
)


def _alone() -> Iterator[list[str]]:
    for count in (10, 1_000, 100_000, 1_000_000):
        selected = [(1, 1, [["x", "y"], *_points(count).tolist()], ("General", "General"), None)]
        presses: dict[str, Any] = {
            "Regression Report": partial(actions.press, "Report", selected, EMPTY_SHEET, None)
        }
        if count <= MOST_TABLE_ROWS:
            presses["Worked Table"] = partial(
                actions.press, "WorkedTable", selected, EMPTY_SHEET, None
            )
        series = [(1, 1, [["y"], *_points(count)[:, 1:].tolist()], ("General",), None)]
        presses["Forecast"] = partial(actions.press, "Forecast", series, EMPTY_SHEET, None)
        for name, press in presses.items():
            yield [f"{name}, Python's part, {count:,} rows", milliseconds(medians(press)[0])]
    command = partial(_python, "-m", "xl_lsq")
    yield ["`xl-lsq --help`", milliseconds(medians(partial(command, "--help"))[0])]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(RACE_HEADINGS, _races(Path(folder)))
        print()
        print_table(("Work with no peer", "ms"), _alone())
