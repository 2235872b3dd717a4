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

from .calls import HEADINGS, SIZES, print_every_call
from .timing import print_table


def _timed(name: str, arguments: list[Any]) -> tuple[float, bool]:
    start = time.perf_counter()
    result = xl_lsq.evaluate(name, *arguments)
    return time.perf_counter() - start, isinstance(result, xl_lsq.CellError)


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
    for n in SIZES:
        days = np.arange(10_957, 10_957 + n).astype("M8[D]")
        prices = (100 + np.random.default_rng(n).normal(size=n).cumsum()).round(4).astype(str)
        prices[99::100] = "."
        lines = map(",".join, zip(days.astype(str), prices, strict=True))
        (folder / f"{n}.csv").write_text("\n".join(["Date,Price", *lines]))
    output = ("-o", folder / "out.xlsx", "--force")
    commands = [(name, *output) for name in ("table", "report", "forecast")]
    for command, *options in (*commands, ("eval", "=LSQ_SLOPE(A:B)")):
        yield [
            f"`xl-lsq {command}`",
            *(_measured(command, folder / f"{n}.csv", *options) for n in SIZES),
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
        for n in SIZES[2:]:
            random = np.random.default_rng(n)
            x, y = random.normal(size=(n, columns)), random.uniform(1, 2, n)
            y[: has_gaps * n : 100] = np.nan
            shares.append(f"{_peak(partial(xl_lsq.fit, x, y, model)) / (x.nbytes + y.nbytes):.2f}×")
        yield [f"{model}, {columns} x" + ", with gaps" * has_gaps, *shares]


def main() -> None:
    print_every_call("`evaluate`", dict, _timed, with_models=True)
    if os.name == "posix":
        print()
        with tempfile.TemporaryDirectory() as folder:
            print_table(("Command", *HEADINGS), _commands(Path(folder)))
    print()
    print_table(("A fit's peak extra memory, over its input", *HEADINGS[2:]), _memory())
