"""`xl_lsq.rolling`: its speed, and its digits where rolling sums fail."""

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


def _pandas_in_full(x: Any, y: Any, window: int) -> Any:
    """The five figures that `xl_lsq.rolling` gives."""
    across, up = pd.Series(x).rolling(window), pd.Series(y).rolling(window)
    mean, spread, total = across.mean(), across.var(), up.var()
    slope = across.cov(pd.Series(y)) / spread
    left = total - slope**2 * spread
    variance = left / spread / (window - 2)
    errors = np.sqrt(variance * (mean**2 + spread * (1 - 1 / window))), np.sqrt(variance)
    return up.mean() - slope * mean, slope, *errors, 1 - left / total


def _statsmodels(x: Any, y: Any, window: int) -> Any:
    return RollingOLS(y, sm.add_constant(x), window).fit().params[:, 1]


def _ours(x: Any, y: Any, window: int) -> Any:
    return xl_lsq.rolling(x, y, window).coefficients[:, 1]


def _races() -> Iterator[list[str]]:
    x, noise = np.random.default_rng(0).normal(size=(2, 1_000_000))
    y = 1.2 * x + noise
    for n, window in ((250, 20), (2500, 250), (10**6, 20), (10**6, 250), (10**6, 50_000)):
        ways = (partial(way, x[:n], y[:n], window) for way in (_pandas, _pandas_in_full, _ours))
        work, (slope_alone, in_full, ours) = f"{n:,} rows, window {window:,}", medians(*ways)
        yield race_row(work, "pandas cov/var", [slope_alone, ours], 1.5)
        yield race_row(work, "pandas, all five figures", [in_full, ours], None)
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
