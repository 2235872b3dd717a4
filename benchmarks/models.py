"""The robust and constrained models, each beside its usual reference."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize

import xl_lsq

from .timing import RACE_HEADINGS, medians, print_table, race_row


def _mix(design: Any, y: Any) -> Any:
    width = design.shape[1] - 1
    return optimize.minimize(
        lambda b: np.mean((y - design @ b) ** 2),
        np.r_[0, np.full(width, 1 / width)],
        method="SLSQP",
        bounds=[(None, None), *[(0, 1)] * width],
        constraints={"type": "eq", "fun": lambda b: b[1:].sum() - 1},
    )


def _nonnegative(design: Any, y: Any) -> Any:
    lowest = np.r_[-np.inf, np.zeros(design.shape[1] - 1)]
    return optimize.lsq_linear(design, y, (lowest, np.inf), "bvls")


def _ridge(design: Any, y: Any) -> Any:
    return sm.OLS(y, design).fit_regularized(alpha=design.var(axis=0) / len(y), L1_wt=0)


_LINEAR_PEERS: dict[str, tuple[str, Callable[[Any, Any], object]]] = {
    "huber": ("statsmodels RLM", lambda design, y: sm.RLM(y, design).fit().bse),
    "absolute": ("statsmodels QuantReg", lambda design, y: sm.QuantReg(y, design).fit()),
    "nonnegative": ("`lsq_linear`", _nonnegative),
    "mix": ("SLSQP", _mix),
    "ridge 1": ("statsmodels `fit_regularized`", _ridge),
}


def _races() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    for n in (40, 100_000):
        x = random.normal(size=(n, 3))
        y = 1 + x @ [0.7, 0.4, -0.1] + random.standard_t(3, n) / 5
        for model, (name, peer) in _LINEAR_PEERS.items():
            times = medians(partial(peer, sm.add_constant(x), y), partial(xl_lsq.fit, x, y, model))
            yield race_row(f'`"{model}"`, {n:,}×3', name, times, 2)


def main() -> None:
    print_table(RACE_HEADINGS, _races())
