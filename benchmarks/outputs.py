"""Inference, diagnostics and learning on 100,000 rows of three x columns, given as arrays."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import padasip
import pandas as pd
import statsmodels.api as sm

import xl_lsq

from .timing import RACE_HEADINGS, medians, print_table, race_row

_ROWS = 100_000


def _rows() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    x, groups = random.normal(size=(_ROWS, 3)), random.integers(200, size=_ROWS)
    y, terms = 1 + x @ [2, -1, 0.5] + random.normal(size=_ROWS), sm.add_constant(x)

    def ols(**options: Any) -> Any:
        return sm.OLS(y, terms).fit(**options)

    def influence() -> Any:
        found = ols().get_influence()
        return found.hat_matrix_diag, found.resid_studentized_internal, found.cooks_distance

    def by_group() -> Any:
        parts = pd.DataFrame(np.c_[y, terms]).groupby(groups)
        return [sm.OLS(part[0], part.iloc[:, 1:]).fit().rsquared for _, part in parts]

    peers: dict[str, tuple[Callable[[], Any], tuple[Any, ...]]] = {
        "SUMMARY": (lambda: ols().summary(), (y, x)),
        "RESIDUALS": (influence, (y, x)),
        "COEF": (
            lambda: ols(cov_type="HAC", cov_kwds={"maxlags": 8}).bse,
            (y, x, None, None, None, "hac 8"),
        ),
        "INTERVAL": (lambda: ols().get_prediction().conf_int(obs=True), (x, y, x)),
        "BY": (by_group, (groups, y, x)),
    }
    for name, (peer, arguments) in peers.items():
        times = medians(peer, partial(xl_lsq.evaluate, f"LSQ_{name}", *arguments))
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

    ours = partial(xl_lsq.evaluate, "LSQ_FILTER", x[:, 0], y, 4, 0.001)
    yield race_row("`LSQ_FILTER`, 4 taps", "padasip", medians(filtered, ours), 10)


def main() -> None:
    print_table(RACE_HEADINGS, _rows())
