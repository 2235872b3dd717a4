"""The models that are linear in their coefficients, each beside its usual reference."""

import warnings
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


def _minimax(design: Any, y: Any) -> Any:
    limits = np.column_stack([np.vstack([design, -design]), np.full(2 * len(y), -1)])
    return optimize.linprog([0, 0, 1], limits, np.r_[y, -y], bounds=(None, None))


def _deming(ratio: float, design: Any, y: Any) -> Any:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from scipy import odr
    return odr.ODR(odr.Data(design[:, 1], y, we=1 / ratio), odr.unilinear).run()


def _interactions(design: Any, y: Any) -> Any:
    first, second = np.triu_indices(design.shape[1] - 1, 1)
    return sm.OLS(y, np.hstack([design, design[:, first + 1] * design[:, second + 1]])).fit().bse


_OF_ONE_X = ("minimax", "orthogonal", "deming 2")
_LINEAR_PEERS: dict[str, tuple[str, Callable[[Any, Any], object]]] = {
    "huber": ("statsmodels RLM", lambda design, y: sm.RLM(y, design).fit().bse),
    "absolute": ("statsmodels QuantReg", lambda design, y: sm.QuantReg(y, design).fit()),
    "nonnegative": ("`lsq_linear`", _nonnegative),
    "mix": ("SLSQP", _mix),
    "ridge 1": ("statsmodels `fit_regularized`", _ridge),
    "interactions": ("statsmodels OLS", _interactions),
    "minimax": ("`linprog`", _minimax),
    "orthogonal": ("`scipy.odr`", partial(_deming, 1)),
    "deming 2": ("`scipy.odr`", partial(_deming, 2)),
}


def _races() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    for n in (40, 100_000):
        x = random.normal(size=(n, 3))
        y = 1 + x @ [0.7, 0.4, -0.1] + random.standard_t(3, n) / 5
        for model, (name, peer) in _LINEAR_PEERS.items():
            own = x[:, :1].copy() if model in _OF_ONE_X else x
            ours = partial(xl_lsq.fit, own, y, model)
            times = medians(partial(peer, sm.add_constant(own), y), ours)
            yield race_row(f'`"{model}"`, {n:,}×{own.shape[1]}', name, times, 2)


def main() -> None:
    print_table(RACE_HEADINGS, _races())
