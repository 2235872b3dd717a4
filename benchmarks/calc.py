"""Formulas and the menu in real Calc, beside its own SLOPE."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tests.support.calc import Calc, ordinary_user

from .calls import SIZES
from .timing import RACE_HEADINGS, milliseconds, print_table, race_row, seconds

_COMMANDS = {"Worked Table": "WorkedTable", "Regression Report": "Report", "Forecast": "Forecast"}


def _filled(calc: Any, rows: int) -> None:
    calc.open()
    y = np.random.default_rng(rows).normal(size=rows)
    calc.put("A1", np.column_stack([np.arange(rows), y]).tolist())


def _races(calc: Any) -> Iterator[list[str]]:
    for work, rows, last, formulas in (
        ("1,000 slopes of 10 rows", 10, 10, 1000),
        ("A slope of 1,000 rows", 1000, 1000, 1),
        ("A slope of 100,000 rows", 100_000, 100_000, 1),
        ("A slope of whole columns, with 10 rows used", 10, 2**20, 1),
    ):
        _filled(calc, rows)
        times = []
        for name in ("SLOPE", "LSQ_SLOPE"):
            calc.put("D1", [[f"={name}($B$1:$B${last};$A$1:$A${last})"]] * formulas)
            times.append(statistics.median(calc.seconds() for _ in range(3)))
        yield race_row(work, "Calc's SLOPE", times, None)


def _commands(calc: Any) -> Iterator[list[str]]:
    for name, command in _COMMANDS.items():
        for rows in SIZES[: -1 if command == "WorkedTable" else None]:  # its limit is 100,000
            _filled(calc, rows)
            taken = seconds(lambda: calc.press(command, "A1"))  # noqa: B023
            yield [f"{name}, {rows:,} rows", milliseconds(taken)]


def with_calc(job: Callable[[Any], None]) -> None:
    with ordinary_user() as user:
        if not user.has_tools() or user.xl_lsq("install", "--calc").returncode:
            print("Skipped: this needs LibreOffice with python3-uno.")
            return
        with Calc(user) as calc:
            job(calc)


def _print_tables(calc: Any) -> None:
    print_table(RACE_HEADINGS, _races(calc))
    print()
    print_table(("Menu command", "ms"), _commands(calc))


def main() -> None:
    with_calc(_print_tables)
