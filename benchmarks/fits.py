"""`xl_lsq.fit`, with standard errors, on arrays."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats

import xl_lsq

from .timing import RACE_HEADINGS, medians, print_table, race_row

MILLION = 1_000_000


def _ols(design: Any, y: Any) -> Any:
    return sm.OLS(y, design).fit().bse


def _small() -> Iterator[list[str]]:
    random = np.random.default_rng(1)
    for n, first_x, kind in (
        (10, 0, "points"),
        (100, 0, "points"),
        (1000, 0, "points"),
        (100, 45_000, "dates"),
    ):
        x = random.uniform(0, 100, n)
        x, y = first_x + x, 3 + 2 * x + random.normal(size=n)
        times = medians(partial(stats.linregress, x, y), partial(xl_lsq.fit, x, y))
        yield race_row(f"Line, {n:,} {kind}", "`linregress`", times, 2)
    matrix = random.normal(size=(40, 3))
    y = 1 + matrix @ [2, -1, 0.5] + random.normal(size=40)
    times = medians(partial(_ols, sm.add_constant(matrix), y), partial(xl_lsq.fit, matrix, y))
    yield race_row("Regression, 40×3", "statsmodels OLS", times, 2)


def _large() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    x, noise = random.uniform(0, 100, MILLION), random.normal(size=MILLION)
    y, steps = 3 + 2 * x + noise, np.arange(float(MILLION))
    lines = {
        "Line, 1,000,000 points": (x, y, 2),
        "Line, 1,000,000 timestamps": (1.7e9 + steps, 500 + steps / 1e4 + noise, 2),
        "Line, 1,000,000 points, R² = 1 − 3e-12": (steps, 3 + 2 * steps + noise, None),
    }
    for work, (across, up, target) in lines.items():
        times = medians(partial(stats.linregress, across, up), partial(xl_lsq.fit, across, up))
        yield race_row(work, "`linregress`", times, target)

    for rows, columns in ((MILLION, 10), (100_000, 50)):
        matrix = random.normal(size=(rows, columns))
        response = matrix @ random.normal(size=columns) + noise[:rows]
        design = np.column_stack([np.ones(rows), matrix])
        ours = partial(xl_lsq.fit, matrix, response)
        for name, peer, goal in (("`lstsq`", np.linalg.lstsq, 2), ("statsmodels OLS", _ols, 4)):
            times = medians(partial(peer, design, response), ours)
            yield race_row(f"Regression, {rows:,}×{columns}", name, times, goal)

    curve = np.polyval([1e-4, -0.01, 2, 3], x) + 5 * noise
    times = medians(partial(np.polyfit, x, curve, 3), partial(xl_lsq.fit, x, curve, "cubic"))
    yield race_row("Cubic, 1,000,000 points", "`polyfit`", times, 2)
    growth = np.exp(y / 50)
    times = medians(lambda: np.polyfit(x, np.log(growth), 1), partial(xl_lsq.fit, x, growth, "exp"))
    yield race_row("Exponential, 1,000,000 points", "`polyfit` on ln y", times, 2)


def main() -> None:
    print_table(RACE_HEADINGS, [*_small(), *_large()])
