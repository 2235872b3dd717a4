"""The fewest correct digits in any coefficient / standard error."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats

import xl_lsq
from tests.support.exact import digits, exact_fit
from tests.support.shared import NIST_LINEAR, SHARED, nist_linear

from .timing import print_table


def _problems() -> Iterator[tuple[str, Any, Any, str, Any]]:
    if SHARED.exists():
        for name in NIST_LINEAR:
            x, y, model, answers = nist_linear(name)
            yield f"NIST {name}", x, y, model, answers
    else:
        print("NIST's sets are left out: ../shared/data is not beside this checkout.\n")
    noise, steps = np.random.default_rng(0).normal(size=(3, 50)), np.arange(50.0)
    own = {
        "Timestamps a second apart": ([45719 + steps / 86400], 1),
        "A cubic on date serials": ([45658 + steps], 3),
        "x near 1e-150": ([1e-150 * (steps + noise[1])], 1),
        "Columns 1e-10 apart": ([steps, steps + 1e-10 * noise[1]], 1),
    }
    y = 5 + steps / 10 + noise[0]
    for name, (columns, degree) in own.items():
        exact = exact_fit(columns, y, degree=degree)
        answers = np.array([exact.coefficients, exact.standard_errors], dtype=float).T
        yield name, np.column_stack(columns), y, f"poly {degree}", answers


def _row(name: str, x: Any, y: Any, model: str, answers: Any) -> list[str]:
    def score(*found: Any) -> str:
        return " / ".join(f"{digits(values, answers[:, j]):.1f}" for j, values in enumerate(found))

    design = x if model == "origin" else sm.add_constant(x)
    if x.shape[1] == 1 and model != "origin":
        design = x ** np.arange(len(answers))
    fit, ols = xl_lsq.fit(x, y, model), sm.OLS(y, design).fit()
    row = [name, score(fit.coefficients, fit.standard_errors), score(np.linalg.lstsq(design, y)[0])]
    row.append(score(ols.params, ols.bse))
    if model != "poly 1" or x.shape[1] > 1:
        return [*row, ""]
    line = stats.linregress(x[:, 0], y)
    return [*row, score([line.intercept, line.slope], [line.intercept_stderr, line.stderr])]


def main() -> None:
    with warnings.catch_warnings(action="ignore"):
        rows = [_row(*problem) for problem in _problems()]
    print_table(("Data", "xl_lsq", "numpy lstsq", "statsmodels OLS", "scipy linregress"), rows)
