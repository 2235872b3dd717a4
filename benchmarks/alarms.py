"""How often LSQ_CHECK finds fault with a clean line: normal x, and independent normal noise."""

import numpy as np

import xl_lsq

from .timing import print_table

_SAMPLES = 2000


def _share(rows: int) -> str:
    samples = np.random.default_rng(rows).normal(size=(_SAMPLES, 2, rows))
    checks = (xl_lsq.evaluate("LSQ_CHECK", 3 + 2 * x + noise, x) for x, noise in samples)
    return f"{sum('No problems' not in str(check) for check in checks) / _SAMPLES:.1%}"


def main() -> None:
    sizes = (6, 10, 30, 100, 1000)
    print_table(
        ("Rows", *map(str, sizes)), [[f"False alarms in {_SAMPLES:,} samples", *map(_share, sizes)]]
    )
