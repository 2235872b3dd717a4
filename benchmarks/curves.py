"""NIST's 27 nonlinear sets, from both of NIST's starts and from none."""

import contextlib
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

import xl_lsq
from tests.support.exact import digits
from tests.support.shared import NIST_NONLINEAR, SHARED, nist_certified_sse, nist_nonlinear
from xl_lsq.core.models.nonlinear import NonlinearModel

from .timing import milliseconds, print_table, seconds

Answer = tuple[Any, Any]  # the parameters, and their standard errors


def _ours(x: Any, y: Any, formula: str, start: dict[str, float]) -> Answer:
    fit = xl_lsq.fit(x, y, "; ".join([formula, *(f"{k}={v}" for k, v in start.items())]))
    return fit.coefficients, fit.standard_errors


def _curve_fit(x: Any, y: Any, formula: str, start: dict[str, float]) -> Answer:
    curve = NonlinearModel.typed(formula, [*start.items()])
    values, covariance = optimize.curve_fit(
        lambda x, *p: curve.formula.at(np.array(p), x), x.T, y, [*start.values()]
    )
    return values, np.sqrt(covariance.diagonal())


def _least_squares(x: Any, y: Any, formula: str, start: dict[str, float]) -> Answer:
    curve = NonlinearModel.typed(formula, [*start.items()])
    tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15)
    found = optimize.least_squares(
        lambda p: curve.formula.at(p, x.T) - y,
        [*start.values()],
        lambda p: curve.formula.with_jacobian(p, x.T)[1].T,
        max_nfev=10_000,
        **tight,
    )
    inverse = np.linalg.pinv(found.jac)
    return found.x, np.sqrt(np.vecdot(inverse, inverse) * 2 * found.cost / (len(y) - len(start)))


def _row(name: str, method: Callable[..., Answer]) -> list[str]:
    scores, taken = [], 0.0

    def attempt(problem: Any, start: int) -> None:
        x, y, formula, parameters = problem
        with (
            contextlib.suppress(RuntimeError, ValueError),
            warnings.catch_warnings(action="ignore"),
        ):
            answer = method(x, y, formula, {p[0]: p[start] for p in parameters})
            scores.append(
                [digits(found, [p[j] for p in parameters]) for j, found in enumerate(answer, 3)]
            )

    for problem in map(nist_nonlinear, NIST_NONLINEAR):
        for start in (1, 2):
            taken += seconds(partial(attempt, problem, start))
    counts = np.sum(np.array(scores) >= [6, 4], axis=0)
    return [name, *(f"{count} of 54" for count in counts), milliseconds(taken)]


def _ours_unaided(x: Any, y: Any, formula: str) -> float:
    return xl_lsq.fit(x, y, formula).sse


def _curve_fit_unaided(x: Any, y: Any, formula: str, **options: int) -> float:
    """Its default start is 1 for every parameter."""
    curve = NonlinearModel.typed(formula).formula
    start = np.ones(len(curve.keys))
    values = optimize.curve_fit(lambda x, *p: curve.at(np.array(p), x), x.T, y, start, **options)[0]
    return float(np.square(curve.at(values, x.T) - y).sum())


def _unaided_row(name: str, method: Callable[..., float]) -> list[str]:
    reached = []

    def attempt(problem: Any, certified: float) -> None:
        x, y, formula, _ = problem
        with (
            contextlib.suppress(RuntimeError, ValueError),
            warnings.catch_warnings(action="ignore"),
        ):
            # Lanczos1's SSE is 1e-25, which is only the rounding of its data.
            reached.append(method(x, y, formula) <= certified * (1 + 1e-6) + 1e-24)

    times = [
        seconds(partial(attempt, nist_nonlinear(key), nist_certified_sse(key)))
        for key in NIST_NONLINEAR
    ]
    figures = float(np.median(times)), max(times), sum(times)
    return [name, f"{sum(reached)} of 27", *map(milliseconds, figures)]


def main() -> None:
    if not SHARED.exists():
        print("Left out: ../shared/data is not beside this checkout.")
        return
    methods = {
        "xl_lsq": _ours,
        "`curve_fit`, default settings": _curve_fit,
        "`least_squares`, exact derivatives, tolerances of 1e-15": _least_squares,
    }
    headings = ("Method", "Parameters to 6 digits", "Standard errors to 4", "All 54, ms")
    print_table(headings, (_row(*method) for method in methods.items()))
    unaided: dict[str, Callable[..., float]] = {
        "xl_lsq": _ours_unaided,
        "`curve_fit`, from its default start": _curve_fit_unaided,
        "The same, with 100,000 evaluations": partial(_curve_fit_unaided, maxfev=100_000),
    }
    print()
    print_table(
        ("With no starts", "Certified SSE", "Median, ms", "Slowest, ms", "All 27, ms"),
        (_unaided_row(*method) for method in unaided.items()),
    )
