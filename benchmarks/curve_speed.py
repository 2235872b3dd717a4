"""Each named curve, and some typed ones, beside `curve_fit` from the truth and from its default."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

import xl_lsq
from tests.support.curve_trials import CURVES

from .timing import RACE_HEADINGS, medians, print_table, race_row


def _broken(x: Any, a: float, b: float, *bends: float) -> Any:
    pairs = zip(bends[::2], bends[1::2], strict=True)
    return sum((c * np.maximum(x - k, 0) for c, k in pairs), a + b * x)


_CURVES: dict[str, Callable[..., Any]] = CURVES | {
    "segmented": _broken,
    "segmented 2": _broken,
    "a*x^b": lambda x, a, b: a * x**b,
    "a*(1-EXP(-b*x))": lambda x, a, b: a * (1 - np.exp(-b * x)),
    "a*EXP(-b*x)+c*EXP(-d*x)": lambda x, a, b, c, d: a * np.exp(-b * x) + c * np.exp(-d * x),
    "a*SIN(b*x+c)+d": lambda x, a, b, c, d: a * np.sin(b * x + c) + d,
}
_TRUTHS = {
    "4pl": (1, 2, 4, 9),
    "5pl": (1, 3, 2, 19, 0.7),
    "logistic": (9, 1, 5),
    "gompertz": (9, 0.8, 4),
    "michaelis-menten": (9, 2),
    "decay": (8, 0.5, 1),
    "gaussian": (9, 5, 1.5),
    "nelson-siegel": (20, -15, 25, 1.2),
    "svensson": (20, -15, 40, -50, 0.6, 4),
    "segmented": (1, 1, -2, 6),
    "segmented 2": (1, 1, -2, 3, 3, 7),
    "a*x^b": (2, 0.7),
    "a*(1-EXP(-b*x))": (9, 0.4),
    "a*EXP(-b*x)+c*EXP(-d*x)": (20, 2, 9, 0.2),
    "a*SIN(b*x+c)+d": (3, 2.5, 1, 5),
}


def _peer(curve: Callable[..., Any], x: Any, y: Any, start: Any) -> Any:
    try:
        return optimize.curve_fit(curve, x, y, start)[0]
    except RuntimeError:
        return np.nan * start


def _ours(x: Any, y: Any, model: str) -> float:
    try:
        return xl_lsq.fit(x, y, model).sse
    except xl_lsq.LsqError:
        return np.nan


def _races() -> Iterator[list[str]]:
    for n in (40, 100_000):
        random = np.random.default_rng(0)
        x = random.uniform(0.1, 10, n)
        for model, truth in _TRUTHS.items():
            curve = _CURVES[model]
            y = curve(x, *truth) + random.normal(0, 0.2, n)
            starts = {"the truth": np.array(truth, float), "its default": np.ones(len(truth))}
            peers = [partial(_peer, curve, x, y, start) for start in starts.values()]
            *theirs, ours = medians(*peers, partial(_ours, x, y, model))
            *sses, our_sse = *(np.sum((curve(x, *p()) - y) ** 2) for p in peers), _ours(x, y, model)
            least = np.nanmin([*sses, our_sse]) * (1 + 1e-6)
            for name, time, sse in zip(starts, theirs, sses, strict=True):
                work, peer = f'`"{model}"`, {n:,} points', f"`curve_fit` from {name}"
                reached = " / ".join("yes" if s <= least else "no" for s in (sse, our_sse))
                yield [*race_row(work, peer, [time, ours], 2), reached]


def main() -> None:
    with warnings.catch_warnings(action="ignore"):
        print_table((*RACE_HEADINGS, "The least SSE: peer / xl_lsq"), _races())
