"""Every function and command from 10 rows to a million, and the memory that they take."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import xl_lsq
from xl_lsq.core.series.forecasting.history import LONGEST_SPAN
from xl_lsq.functions import FUNCTIONS

from .timing import milliseconds, print_table, seconds

_SIZES = (10, 1_000, 100_000, 1_000_000)
_MODELS = ("cubic", "exp", "exp direct", "orthogonal", "absolute", "minimax", "fourier 2 7")


def _ranges(n: int) -> dict[str, Any]:
    """Rows of cells with headers, a gap in each hundred, dates, weights and a column of words."""
    random = np.random.default_rng(n)
    days, (u, v, noise) = 36526.0 + np.arange(n), random.normal(size=(3, n))
    y = (50 * np.exp(np.arange(n) / n + (u + noise) / 50)).astype(object)
    y[99::100] = None
    words = np.array(["East", "West", "North"], object)[np.arange(n) % 3]

    def rows(**columns: Any) -> list[list[Any]]:
        return [[*columns], *np.column_stack([*columns.values()]).tolist()]

    line, market = rows(Date=days, Price=y), rows(Date=days, Index=100 + u)
    return {
        **dict.fromkeys(("data", "table1", "prices", "asset"), line),
        **dict.fromkeys(("table2", "market"), market),
        **dict.fromkeys(("input", "b"), u[:, None].tolist()),
        "y": rows(Price=y),
        "several": rows(u=u, v=v, Region=words),
        "weights": rows(Weight=1 + np.abs(v)),
        "groups": rows(Region=words),
        "points": np.column_stack([np.cos(u) + v / 99, 2 * np.sin(u)]).tolist(),
        "A": np.column_stack([v, noise]).tolist(),
        "desired": noise[:, None].tolist(),
        "new_x": days[:, None].tolist(),
        "when": (36526.0 + n + np.arange(12))[:, None].tolist(),
        "new_y": (60 + u)[:, None].tolist(),
    }


_CHOICES = {
    **{
        "name": "se",
        "degree": 3,
        "window": 5,
        "horizon": 6,
        "taps": 4,
        "slope": 1,
        "intercept": 0,
    },
    **{"formula": "a+b*LN(x/36000)", "start": [["a", 50], ["b", 1]]},
}


def _calls() -> Iterator[tuple[str, str, list[Any]]]:
    """A label, a function, and its arguments' names or values. GLS and the sums take no range."""
    for name, function in FUNCTIONS.items():
        if name not in ("LSQ_GLS", "LSQ_FROM_SUMS", "LSQ_FROM_STATS", "LSQ_SELECT", "LSQ_CAGR"):
            yield f"`{name}`", name, [a.name for a in function.arguments if not a.is_optional]
    yield "`LSQ_CAGR`", "LSQ_CAGR", ["data", "dates"]  # a million days run past any plain date
    yield "`LSQ_SELECT`", "LSQ_SELECT", ["y", "several"]
    yield "`LSQ_COEF`, words and weights", "LSQ_COEF", ["y", "several", None, "weights"]
    for model in _MODELS:
        yield f"`LSQ_FIT`, {model}", "LSQ_FIT", ["data", model]


def _evaluate(name: str, arguments: list[Any]) -> None:
    if isinstance(result := xl_lsq.evaluate(name, *arguments), xl_lsq.CellError):
        raise RuntimeError(f"{name}: {result.reason}")


def _functions() -> Iterator[list[str]]:
    table = {label: [label] for label, _, _ in _calls()}
    for n in _SIZES:
        given = _ranges(n) | _CHOICES
        for label, name, wanted in _calls():
            if name == "LSQ_DECOMPOSE" and n > LONGEST_SPAN:
                table[label].append("Past its limit")
                continue
            call = partial(_evaluate, name, [given.get(key, key) for key in wanted])
            table[label].append(
                milliseconds(min(seconds(call) for _ in range(3 if n < 1e5 else 1)))
            )
    return iter(table.values())


def _measured(*arguments: object) -> str:
    start = time.perf_counter()
    # A small parent, since Linux starts a child's peak memory at its parent's.
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, "-m", "xl_lsq", *map(str, arguments)]
    kilobytes = int(subprocess.check_output(command))
    return f"{time.perf_counter() - start:.1f} s, {kilobytes / 1024:,.0f} MB"


def _commands(folder: Path) -> Iterator[list[str]]:
    for n in _SIZES:
        days = np.arange(10_957, 10_957 + n).astype("M8[D]")
        prices = (100 + np.random.default_rng(n).normal(size=n).cumsum()).round(4).astype(str)
        prices[99::100] = "."
        lines = map(",".join, zip(days.astype(str), prices, strict=True))
        (folder / f"{n}.csv").write_text("\n".join(["Date,Price", *lines]))
    output = ("-o", folder / "out.xlsx", "--force")
    for command, *options in (("table", *output), ("report", *output), ("eval", "=LSQ_SLOPE(A:B)")):
        yield [
            f"`xl-lsq {command}`",
            *(_measured(command, folder / f"{n}.csv", *options) for n in _SIZES),
        ]


def _peak(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _memory() -> Iterator[list[str]]:
    for model, columns, has_gaps in (
        *((model, 1, False) for model in ("linear", "cubic", "exp")),
        ("linear", 1, True),
        ("linear", 10, False),
    ):
        shares = []
        for n in _SIZES[2:]:
            random = np.random.default_rng(n)
            x, y = random.normal(size=(n, columns)), random.uniform(1, 2, n)
            y[: has_gaps * n : 100] = np.nan
            shares.append(f"{_peak(partial(xl_lsq.fit, x, y, model)) / (x.nbytes + y.nbytes):.2f}×")
        yield [f"{model}, {columns} x" + ", with gaps" * has_gaps, *shares]


def main() -> None:
    sizes = [f"{n:,} rows" for n in _SIZES]
    print_table(("`evaluate`, ms", *sizes), _functions())
    if os.name == "posix":
        print()
        with tempfile.TemporaryDirectory() as folder:
            print_table(("Command", *sizes), _commands(Path(folder)))
    print()
    print_table(("A fit's peak extra memory, over its input", *sizes[2:]), _memory())
