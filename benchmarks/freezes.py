"""The slowest calls that are legal. Each must be done, or refused, within five seconds."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import xl_lsq

from .timing import print_table

_LONGEST = 5.0
_RANDOM = np.random.default_rng(0)


def _plane(n: int, width: int) -> tuple[Any, Any]:
    x = _RANDOM.uniform(1, 2, size=(n, width))
    return x.sum(axis=1) + _RANDOM.normal(size=n) / 10, x


def _words(n: int, width: int, levels: int) -> Any:
    return np.array([f"w{k}x" for k in range(levels)], object)[
        _RANDOM.integers(levels, size=(n, width))
    ]


def _calls() -> Iterator[tuple[str, tuple[Any, ...]]]:
    for n, width in ((1000, 250), (100_000, 250), (1_000_000, 25)):
        y, x = _plane(n, width)
        size = f"{n:,} × {width}"
        for name in ("FIT", "SUMMARY", "RESIDUALS", "CHECK", "ANOVA", "SELECT", "GD", "LMS"):
            yield f"{name}, {size}", (f"LSQ_{name}", y, x)
        for model in ("huber", "absolute", "nonnegative", "mix", "ridge", "exp direct"):
            yield f"FIT, {model}, {size}", ("LSQ_FIT", y, x, model)
        yield f"COEF, 1,000 lags, {size}", ("LSQ_COEF", y, x, None, None, None, "hac 1000")
        yield f"SOLVE, {size}", ("LSQ_SOLVE", x, y)
    y, x = _plane(1_000_000, 1)
    for model in ("poly 20", "fourier 125", "segmented 2", "5pl", "svensson", "a*SIN(b*x)+c*x^d"):
        yield f"FIT, {model}, 1,000,000 rows", ("LSQ_FIT", y, x, model)
        yield f"CHECK, {model}, 100,000 rows", ("LSQ_CHECK", y[:100_000], x[:100_000], model)
    yield "FIT, interactions, 100,000 × 21", ("LSQ_FIT", *_plane(100_000, 21), "interactions")
    yield "ROLLING, 200,000 × 20", ("LSQ_ROLLING", 250, *_plane(200_000, 20))
    yield "FILTER, 250 taps", ("LSQ_FILTER", x[:39_000], y[:39_000], 250)
    yield "GD, 100,000 steps", ("LSQ_GD", *_plane(1000, 90), 0.001, 100_000)
    yield "GLS, 2,000 × 250", ("LSQ_GLS", np.eye(2000), *_plane(2000, 250))
    for levels in (4, 16):
        yield (
            f"SELECT, 15 columns of {levels} words",
            ("LSQ_SELECT", y[:1000], _words(1000, 15, levels)),
        )
    for groups in (1000, 10_000):
        labels, own_y, own_x = np.arange(20.0 * groups) % groups, y[: 20 * groups], x[: 20 * groups]
        for model in (
            "linear",
            "poly 5",
            "huber",
            "absolute",
            "ridge",
            "exp direct",
            "a*x/(b+x)",
            "4pl",
        ):
            yield f"BY, {model}, {groups:,} groups", ("LSQ_BY", labels, own_y, own_x, model)
    ys = _RANDOM.uniform(1, 2, size=(60, 5000))
    for model in ("linear", "huber", "a*x/(b+x)"):
        yield f"EACH, {model}, 5,000 columns", ("LSQ_EACH", ys, x[:60], model)
    days = 30_000.0 + np.arange(1000)[:, None]
    prices = np.hstack([days, _RANDOM.uniform(1, 2, size=(1000, 5000))])
    yield "BETA, 5,000 assets", ("LSQ_BETA", prices, prices[:, :2])
    yield "FORECAST_AT, 5,000 series", ("LSQ_FORECAST_AT", 61, ys, np.arange(1.0, 61))


def _rows() -> Iterator[list[str]]:
    for label, call in _calls():
        start = time.perf_counter()
        result = xl_lsq.evaluate(*call)
        taken = time.perf_counter() - start
        refusal = result.reason if isinstance(result, xl_lsq.CellError) else ""
        yield [label, f"{taken:.1f}" + ", missed" * (taken > _LONGEST), refusal]


def main() -> None:
    print_table(("Call", "Seconds", "Refusal"), _rows())
