"""The slowest calls at the limits, and some past them. Each must end within five seconds."""

import time
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

import xl_lsq

from .timing import print_table

_Call: TypeAlias = tuple[str, tuple[Any, ...]]
_LONGEST = 5.0
_RANDOM = np.random.default_rng(0)


def _plane(n: int, width: int) -> tuple[Any, Any]:
    x = _RANDOM.uniform(1, 2, size=(n, width))
    return x.sum(axis=1) + _RANDOM.normal(size=n) / 10, x


def _words(n: int, width: int, levels: int) -> Any:
    return np.array([f"w{k}x" for k in range(levels)], object)[
        _RANDOM.integers(levels, size=(n, width))
    ]


def _walks(n: int, width: int) -> Any:
    return 100 + _RANDOM.normal(size=(n, width)).cumsum(axis=0) / 30


def _wide_calls() -> Iterator[_Call]:
    y, x = _plane(20_000, 250)
    yield "CHECK, 20,000 × 250", ("LSQ_CHECK", y, x)
    yield "SELECT, 1,000 × 250", ("LSQ_SELECT", y[:1000], x[:1000])
    yield "SOLVE, 125 × 250", ("LSQ_SOLVE", x[:125], y[:125])
    yield "FTEST, 150 and 100", ("LSQ_FTEST", y[:1000], x[:1000, :150], x[:1000, 150:])
    yield "GLS, 2,000 × 150", ("LSQ_GLS", np.eye(2000), y[:2000], x[:2000, :150])
    yield "FIT, a perfect one, 1,000 × 200", ("LSQ_FIT", x[:1000, :200].sum(axis=1), x[:1000, :200])
    yield "FIT, a perfect one, 1,000 × 250", ("LSQ_FIT", x[:1000].sum(axis=1), x[:1000])
    yield "FIT, 100,000 × 250", ("LSQ_FIT", *_plane(100_000, 250))
    yield "SELECT, 15 columns of 16 words", ("LSQ_SELECT", y[:1000], _words(1000, 15, 16))
    yield "FILTER, 250 taps", ("LSQ_FILTER", *_plane(39_000, 1), 250)
    yield "GD, 100,000 steps", ("LSQ_GD", *_plane(1000, 90), 0.001, 100_000)


def _long_calls() -> Iterator[_Call]:
    y, x = _plane(1_000_000, 25)
    yield "CHECK, 1,000,000 × 25", ("LSQ_CHECK", y, x)
    yield "COEF, 1,000 lags, 1,000,000 × 25", ("LSQ_COEF", y, x, None, None, None, "hac 1000")
    yield "CHECK, 100 words, 275,000 rows", ("LSQ_CHECK", y[:275_000], _words(275_000, 1, 100))
    yield "CHECK, interactions, 300,000 × 13", ("LSQ_CHECK", *_plane(300_000, 13), "interactions")
    yield "ROLLING, 200,000 × 20", ("LSQ_ROLLING", 250, *_plane(200_000, 20))
    for model, n in (("huber", 460_000), ("absolute", 123_000), ("exp direct", 250_000)):
        yield f"FIT, {model}, {n:,} × 25", ("LSQ_FIT", y[:n], x[:n], model)
    y, x = _plane(1_000_000, 1)
    for model in ("poly 20", "fourier 125", "5pl"):
        yield f"RESIDUALS, {model}, 1,000,000 rows", ("LSQ_RESIDUALS", y, x, model)
    for model in ("segmented 2", "a*SIN(b*x)+c*x^d"):
        yield f"CHECK, {model}, 100,000 rows", ("LSQ_CHECK", y[:100_000], x[:100_000], model)


def _repeated_calls() -> Iterator[_Call]:
    for model, groups in (("exp", 10_000), ("huber", 4000), ("huber", 10_000), ("4pl", 10_000)):
        labels = np.arange(20.0 * groups) % groups
        yield f"BY, {model}, {groups:,} groups", ("LSQ_BY", labels, *_plane(20 * groups, 1), model)
    periods = np.arange(1.0, 201)
    for errors, width in (("classic", 10_000), ("hc3", 5000)):
        call: tuple[Any, ...] = ("LSQ_EACH", _walks(200, width), periods, "linear", None, errors)
        yield f"EACH, {errors}, {width:,} columns", call
    prices = np.hstack([30_000.0 + np.arange(1600)[:, None], _walks(1600, 5000)])
    yield "BETA, 5,000 assets on 1,600 dates", ("LSQ_BETA", prices, prices[:, :2])
    for model in ("auto", "gompertz"):
        call = ("LSQ_FORECAST_AT", 201, _walks(200, 500), periods, model)
        yield f"FORECAST_AT, {model}, 500 series", call
    y = _walks(1_000_000, 1)
    yield "FORECAST, linear, a season of 230", ("LSQ_FORECAST", 10, y[:5000], "linear", 230)
    yield "BACKTEST, a season of 2,100", ("LSQ_BACKTEST", 100, y[:200_000], "auto", 2100)
    yield "BACKTEST, huber, 1,000,000 rows", ("LSQ_BACKTEST", 100, y, "huber")
    yield "BREAKS, 1,000,000 rows", ("LSQ_BREAKS", y, None, 20)


def _rows() -> Iterator[list[str]]:
    for label, call in chain(_wide_calls(), _long_calls(), _repeated_calls()):
        start = time.perf_counter()
        result = xl_lsq.evaluate(*call)
        taken = time.perf_counter() - start
        refusal = result.reason if isinstance(result, xl_lsq.CellError) else ""
        yield [label, f"{taken:.1f}" + ", missed" * (taken > _LONGEST), refusal]


def main() -> None:
    print_table(("Call", "Seconds", "Refusal"), _rows())
