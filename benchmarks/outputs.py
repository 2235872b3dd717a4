"""Inference, diagnostics and learning on 100,000 rows of three x columns, and many fits at once.

Arguments and long results are arrays, as they are between Excel and Python.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import padasip
import statsmodels.api as sm

import xl_lsq
from xl_lsq.cells.values import CellError
from xl_lsq.functions import FUNCTIONS

from .timing import RACE_HEADINGS, medians, print_table, race_row

_ROWS = 100_000


def _formula(name: str, *arguments: Any) -> Callable[[], Any]:
    job = partial(FUNCTIONS[f"LSQ_{name}"].answer, *arguments)
    if isinstance(result := job(), CellError):
        raise RuntimeError(result.reason)
    return job


def _many_fits() -> Iterator[list[str]]:
    """The peer's rows are grouped for it beforehand, and its constant is added."""
    random = np.random.default_rng(1)
    x, groups = random.uniform(0, 100, 60_000), random.permutation(60_000) % 3000
    y, members = 3 + 2 * x + random.normal(size=60_000), np.argsort(groups).reshape(3000, 20)
    parts = [(y[rows], sm.add_constant(x[rows])) for rows in members]
    times = medians(
        lambda: [sm.OLS(*part).fit().rsquared for part in parts], _formula("BY", groups, y, x)
    )
    yield race_row("`LSQ_BY`, 3,000 groups of 20", "statsmodels in a loop", times, 4)

    market = random.normal(size=250)
    ys = np.outer(market, random.uniform(0, 2, 500)) + random.normal(size=(250, 500))
    terms = sm.add_constant(market)

    def each() -> Any:
        return [(fit.tvalues, fit.rsquared) for fit in (sm.OLS(y, terms).fit() for y in ys.T)]

    times = medians(each, _formula("EACH", ys, market))
    yield race_row("`LSQ_EACH`, 500 columns of 250", "statsmodels in a loop", times, 4)


def _rows() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    x = random.normal(size=(_ROWS, 3))
    y, terms = 1 + x @ [2, -1, 0.5] + random.normal(size=_ROWS), sm.add_constant(x)

    def ols(**options: Any) -> Any:
        return sm.OLS(y, terms).fit(**options)

    def influence() -> Any:
        found = ols().get_influence()
        return found.hat_matrix_diag, found.resid_studentized_internal, found.cooks_distance

    peers: dict[str, tuple[Callable[[], Any], tuple[Any, ...]]] = {
        "SUMMARY": (lambda: ols().summary(), (y, x)),
        "RESIDUALS": (influence, (y, x)),
        "COEF": (
            lambda: ols(cov_type="HAC", cov_kwds={"maxlags": 8}).bse,
            (y, x, None, None, None, "hac 8"),
        ),
        "INTERVAL": (lambda: ols().get_prediction().conf_int(obs=True), (x, y, x)),
    }
    for name, (peer, arguments) in peers.items():
        times = medians(peer, _formula(name, *arguments))
        yield race_row(f"`LSQ_{name}`" + ", Newey–West" * (name == "COEF"), "statsmodels", times, 2)

    def adapted() -> Any:
        peer = padasip.filters.FilterLMS(4, mu=0.001, w="zeros")
        peer.run(y, terms)
        return peer.w

    if not np.allclose(adapted(), xl_lsq.lms(x, y, 0.001).coefficients, rtol=1e-12, atol=0):
        raise RuntimeError("The two sets of LMS weights differ.")
    yield race_row(
        "`xl_lsq.lms`", "padasip", medians(adapted, partial(xl_lsq.lms, x, y, 0.001)), 10
    )

    def filtered() -> Any:
        taps = padasip.input_from_history(np.append(np.zeros(3), x[:, 0]), 4)
        return padasip.filters.FilterLMS(4, mu=0.001, w="zeros").run(y, taps)

    ours = _formula("FILTER", x[:, 0], y, 4, 0.001)
    yield race_row("`LSQ_FILTER`, 4 taps", "padasip", medians(filtered, ours), 10)


def main() -> None:
    print_table(RACE_HEADINGS, [*_many_fits(), *_rows()])
