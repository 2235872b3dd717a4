"""How often LSQ_CHECK finds fault with a clean line with normal noise, or LSQ_BREAKS a break."""

import numpy as np

import xl_lsq
from xl_lsq.cells.values import as_grid

from .timing import print_table

_SAMPLES = 2000


def _share(rows: int) -> str:
    samples = np.random.default_rng(rows).normal(size=(_SAMPLES, 2, rows))
    checks = (xl_lsq.evaluate("LSQ_CHECK", 3 + 2 * x + noise, x) for x, noise in samples)
    return f"{sum('No problems' not in str(check) for check in checks) / _SAMPLES:.1%}"


def _breaks(rows: int) -> str:
    lines = np.arange(rows) + np.random.default_rng(rows).normal(size=(_SAMPLES, rows))
    tables = (as_grid(xl_lsq.evaluate("LSQ_BREAKS", y)) for y in lines)
    return f"{sum(len(table) > 2 for table in tables) / _SAMPLES:.1%}"


def main() -> None:
    sizes = (6, 10, 30, 100, 1000)
    rows = [
        [f"False alarms in {_SAMPLES:,} samples", *map(_share, sizes)],
        ["False breaks in `LSQ_BREAKS`", *map(_breaks, sizes)],
    ]
    print_table(("Rows", *map(str, sizes)), rows)
