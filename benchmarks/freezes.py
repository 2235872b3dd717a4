"""The slowest calls at the limits, and some past them. Each must end within five seconds."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

import xl_lsq
from xl_lsq.excel import actions
from xl_lsq.excel.launch import PACKED_RANGE

from .interfaces import EMPTY_SHEET
from .timing import print_table

_Call: TypeAlias = tuple[str, tuple[Any, ...]]
_Job: TypeAlias = tuple[str, Callable[[], str]]  # which gives any refusal
_LONGEST = 5.0
_RANDOM = np.random.default_rng(0)


def _plane(n: int, width: int) -> tuple[Any, Any]:
    x = _RANDOM.uniform(1, 2, size=(n, width))
    return x.sum(axis=1) + _RANDOM.normal(size=n) / 10, x


def _uneven(n: int, width: int) -> tuple[Any, Any]:
    y, x = _plane(n, width)
    return y + _RANDOM.normal(size=n) * (y - y.min()), x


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
    yield "SOLVE, 240 × 250", ("LSQ_SOLVE", x[:240], y[:240])
    yield "FTEST, 150 and 100", ("LSQ_FTEST", y[:1000], x[:1000, :150], x[:1000, 150:])
    yield "GLS, 2,000 × 150", ("LSQ_GLS", np.eye(2000), y[:2000], x[:2000, :150])
    yield "FIT, a perfect one, 1,000 × 200", ("LSQ_FIT", x[:1000, :200].sum(axis=1), x[:1000, :200])
    yield "FIT, a perfect one, 1,000 × 250", ("LSQ_FIT", x[:1000].sum(axis=1), x[:1000])
    yield "FIT, 100,000 × 250", ("LSQ_FIT", *_plane(100_000, 250))
    yield "SELECT, 15 columns of 16 words", ("LSQ_SELECT", y[:1000], _words(1000, 15, 16))
    yield "FIT, 250 words, 1,000,000 rows", ("LSQ_FIT", _walks(10**6, 1), _words(10**6, 1, 250))
    new_x, (y, x) = _plane(119_000, 1)[1], _plane(1000, 1)
    yield "INTERVAL, fourier 125, 119,000 new x", ("LSQ_INTERVAL", new_x, y, x, "fourier 125 1")
    yield "FILTER, 250 taps", ("LSQ_FILTER", *_plane(39_000, 1), 250)
    yield "GD, 100,000 steps", ("LSQ_GD", *_plane(1000, 90), 0.001, 100_000)


def _long_calls() -> Iterator[_Call]:
    y, x = _plane(1_000_000, 25)
    yield "CHECK, 1,000,000 × 25", ("LSQ_CHECK", y, x)
    yield "COEF, 1,000 lags, 1,000,000 × 25", ("LSQ_COEF", y, x, None, None, None, "hac 1000")
    few, wild = x[:, :11], y + _RANDOM.standard_cauchy(len(y))
    yield "CHECK, outliers, 1,000,000 × 11", ("LSQ_CHECK", wild, few)
    yield "CHECK, a bend, 1,000,000 × 11", ("LSQ_CHECK", np.exp(few.sum(axis=1) + y / 99), few)
    yield "RESIDUALS, outliers, 1,000,000 × 25", ("LSQ_RESIDUALS", wild, x)
    yield "CHECK, poly 11, outliers, 1,000,000 rows", ("LSQ_CHECK", wild, np.arange(1e6), "poly 11")
    yield "CHECK, uneven spread, 118,000 × 100", ("LSQ_CHECK", *_uneven(118_000, 100))
    yield "CHECK, 100 words, 275,000 rows", ("LSQ_CHECK", y[:275_000], _words(275_000, 1, 100))
    yield "CHECK, interactions, 300,000 × 13", ("LSQ_CHECK", *_plane(300_000, 13), "interactions")
    yield "ROLLING, 200,000 × 20", ("LSQ_ROLLING", 250, *_plane(200_000, 20))
    for model, n in (("huber", 460_000), ("absolute", 123_000), ("exp direct", 250_000)):
        yield f"FIT, {model}, {n:,} × 25", ("LSQ_FIT", y[:n], x[:n], model)
    claims = _RANDOM.exponential(size=len(y)) * (_RANDOM.random(len(y)) < 0.3)
    yield "FIT, huber, mostly zeros, 1,000,000 × 5", ("LSQ_FIT", claims, x[:, :5], "huber")
    y, x = _plane(1_000_000, 1)
    for model in ("poly 20", "fourier 125", "5pl"):
        yield f"RESIDUALS, {model}, 1,000,000 rows", ("LSQ_RESIDUALS", y, x, model)
    yield "RESIDUALS, poly 20, 590,000 rows", ("LSQ_RESIDUALS", y[:590_000], x[:590_000], "poly 20")
    for model in ("segmented 2", "a*SIN(b*x)+c*x^d"):
        yield f"CHECK, {model}, 100,000 rows", ("LSQ_CHECK", y[:100_000], x[:100_000], model)


def _repeated_calls() -> Iterator[_Call]:
    for model, groups in (
        *(("exp", 10_000), ("cubic", 9000), ("cubic", 10_000), ("orthogonal", 6000)),
        *(("huber", 3000), ("huber", 4000), ("huber", 10_000), ("4pl", 10_000)),
    ):
        labels = np.arange(20.0 * groups) % groups
        yield f"BY, {model}, {groups:,} groups", ("LSQ_BY", labels, *_plane(20 * groups, 1), model)
    periods = np.arange(1.0, 201)
    for errors, width in (("classic", 10_000), ("hc3", 5000)):
        call: tuple[Any, ...] = ("LSQ_EACH", _walks(200, width), periods, "linear", None, errors)
        yield f"EACH, {errors}, {width:,} columns", call
    call = ("LSQ_EACH", _walks(10_000, 1660), np.arange(1e4), "exp", _plane(10_000, 1)[1])
    yield "EACH, exp, weights, 1,660 columns of 10,000", call
    prices = np.hstack([30_000.0 + np.arange(1600)[:, None], _walks(1600, 5000)])
    yield "BETA, 5,000 assets on 1,600 dates", ("LSQ_BETA", prices, prices[:, :2])
    gapped = np.where(_RANDOM.random(prices.shape) < 0.01, np.nan, prices)
    gapped[:, 0], rates = prices[:, 0], prices[:, :2] * [1, 1e-4]
    yield (
        "BETA, the same, monthly, with gaps",
        ("LSQ_BETA", gapped, prices[:, :2], rates, "monthly"),
    )
    for model in ("auto", "gompertz"):
        call = ("LSQ_FORECAST_AT", 201, _walks(200, 500), periods, model)
        yield f"FORECAST_AT, {model}, 500 series", call
    y = _walks(1_000_000, 1)
    yield "FORECAST, linear, a season of 230", ("LSQ_FORECAST", 10, y[:5000], "linear", 230)
    yield "BACKTEST, a season of 2,100", ("LSQ_BACKTEST", 100, y[:200_000], "auto", 2100)
    for model, n in (("huber", 1_000_000), ("absolute", 1_000_000), ("ridge", 800_000)):
        yield f"BACKTEST, {model}, {n:,} rows", ("LSQ_BACKTEST", 100, y[:n], model)
    yield "BREAKS, 1,000,000 rows", ("LSQ_BREAKS", y, None, 20)


def _text_calls() -> Iterator[_Call]:
    y = _walks(1_000_000, 1)[:, 0]
    times = (np.datetime64("2000-01-01T00:00") + 7 * np.arange(len(y))).astype(str).tolist()
    yield "SLOPE, 1,000,000 times and sums as text", ("LSQ_SLOPE", [f"${v:,.6f}" for v in y], times)
    padded = [
        [" " * (k % 37) + f"{k / 7:.3f}" + " " * (k % 41), f"{v:.9f}"] for k, v in enumerate(y)
    ]
    yield "SLOPE, 1,000,000 rows of padded text", ("LSQ_SLOPE", padded)
    yield "COEF, 5 columns of words, 1,000,000 rows", ("LSQ_COEF", y, _words(len(y), 5, 3))
    yield "SLOPE, 1,000,000 labels", ("LSQ_SLOPE", y, [f"Day {k}" for k in range(len(y))])
    codes = [f"{code:x}" for code in _RANDOM.integers(2**62, size=len(y)).tolist()]
    yield "SLOPE, 1,000,000 codes", ("LSQ_SLOPE", y, codes)
    letters = _RANDOM.integers(65, 91, size=(2 * len(y), 4), dtype=np.uint8).view("S4")[:, 0]
    parts = np.array([f"{word}-{k % 9999}" for k, word in enumerate(letters.astype(str))], object)
    yield "SLOPE, 2 columns of 1,000,000 part numbers", ("LSQ_SLOPE", y, parts.reshape(-1, 2))
    yield "SLOPE, 3,000 long texts", ("LSQ_SLOPE", y[:3000], [c * 2000 for c in codes[:3000]])
    yield "PREDICT, 1,000,000 blanks and words", ("LSQ_PREDICT", [None, "soon"] * 500_000, y[:40])


def _presses() -> Iterator[_Job]:
    """Python's part of the Report button, with the table as VBA packs it."""
    for n, width in ((1_000_000, 24), (20_000, 251), (1500, 16_000)):
        numbers = _RANDOM.normal(size=(n, width)).tobytes()
        packed = (PACKED_RANGE, width, numbers, bytes(8), "", (None,))
        area = (1, 1, packed, ("General",) * width, None)
        yield f"Report, {n:,} × {width:,}", partial(_refusal_of_a_report, area)


def _refusal_of_a_report(area: Any) -> str:
    tokens = actions.press("Report", [area], EMPTY_SHEET, None)[0]
    return str(tokens[tokens.index("refusal") + 1])


def _refusal(call: tuple[Any, ...]) -> str:
    result = xl_lsq.evaluate(*call)
    return result.reason if isinstance(result, xl_lsq.CellError) else ""


def _rows() -> Iterator[list[str]]:
    calls = chain(_wide_calls(), _long_calls(), _repeated_calls(), _text_calls())
    jobs: Iterator[_Job] = ((label, partial(_refusal, call)) for label, call in calls)
    for label, job in chain(jobs, _presses()):
        start = time.perf_counter()
        refusal = job()
        taken = time.perf_counter() - start
        yield [label, f"{taken:.1f}" + ", missed" * (taken > _LONGEST), refusal]


def main() -> None:
    print_table(("Call", "Seconds", "Refusal"), _rows())
