"""`xl_lsq.rolling`: its speed on a million rows, and its digits where rolling sums fail."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.regression.rolling import RollingOLS

import xl_lsq
from tests.support.exact import digits, exact_fit

from .timing import RACE_HEADINGS, medians, print_table, race_row


def _pandas(x: Any, y: Any, window: int) -> Any:
    across = pd.Series(x).rolling(window)
    return (across.cov(pd.Series(y)) / across.var()).to_numpy()


def _statsmodels(x: Any, y: Any, window: int) -> Any:
    return RollingOLS(y, sm.add_constant(x), window).fit().params[:, 1]


def _ours(x: Any, y: Any, window: int) -> Any:
    return xl_lsq.rolling(x, y, window).coefficients[:, 1]


def _races() -> Iterator[list[str]]:
    x, noise = np.random.default_rng(0).normal(size=(2, 1_000_000))
    y = 1.2 * x + noise
    for window in (20, 250, 50_000):
        times = medians(partial(_pandas, x, y, window), partial(_ours, x, y, window))
        yield race_row(f"1,000,000 rows, window {window:,}", "pandas cov/var", times, 1.5)
    part = x[:50_000], y[:50_000], 250
    times = medians(partial(_statsmodels, *part), partial(_ours, *part))
    yield race_row("50,000 rows, window 250", "`RollingOLS`", times, 100)


def _digits() -> Iterator[list[str]]:
    steps, noise = np.random.default_rng(1).normal(size=(2, 400))
    walk = steps.cumsum()
    for name, x in {
        "At a level of 1e8": 1e8 + walk,
        "After an x of 1e12 has left": np.append(1e12, walk[1:]),
    }.items():
        y, ends = 1.2 * walk + noise, range(100, 400, 20)
        exact = [
            exact_fit([x[end - 29 : end + 1]], y[end - 29 : end + 1]).coefficients[1]
            for end in ends
        ]
        yield [
            name,
            *(f"{digits(f(x, y, 30)[ends], exact):.1f}" for f in (_ours, _pandas, _statsmodels)),
        ]


def main() -> None:
    print_table(RACE_HEADINGS, _races())
    print()
    with warnings.catch_warnings(action="ignore"):
        print_table(("Digits of the slope", "xl_lsq", "pandas cov/var", "`RollingOLS`"), _digits())
