"""What a fit's residuals say about its assumptions, in sentences that an analyst can act on."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import quoted
from ..models.fit import Fit
from ..solver.regression import Regression
from .influence import influence, is_perfect, refitted
from .intervals import t_tails, variance_inflation

_SIGNIFICANCE = 0.002  # for each test, so that clean data seldom raises any alarm
_FEWEST_DF, _MOST_NAMED, _HIGH_INFLATION = 4, 5, 10


def diagnoses(fit: Fit) -> Iterator[str]:
    if (regression := fit.regression) is None:
        return
    yield from _collinearity(fit)
    if is_perfect(fit) or not np.isfinite(regression.scaled_residuals).all():
        return
    rows = influence(fit)
    sizes = np.nan_to_num(np.abs(rows.studentized))
    for index in _worst(rows.is_outlier, sizes):
        side = "above" if rows.studentized[index] > 0 else "below"
        effect = ", and it moves the fit a lot" if rows.is_influential[index] else ""
        yield (
            f"{fit.sample.place(index).capitalize()} is an outlier: its y of "
            f"{fit.sample.y[index]:.6g} is far {side} the fit{effect}. Check it for a mistake."
        )
    if (more := np.count_nonzero(rows.is_outlier) - _MOST_NAMED) > 0:
        yield f"There are {more:,} more outliers, which LSQ_RESIDUALS flags."
    for index in _worst(rows.is_influential & ~rows.is_outlier, rows.cook):
        yield (
            f"{fit.sample.place(index).capitalize()} is influential: it alone moves the fit a lot. "
            "Check it, and try the fit without it."
        )
    ordinary = np.flatnonzero(~rows.is_outlier)
    if len(ordinary) - regression.rank >= _FEWEST_DF:
        yield from _patterns(fit, regression, ordinary)


def _worst(flagged: NDArray[np.bool_], sizes: Floats) -> list[int]:
    indexes = np.flatnonzero(flagged)
    return sorted(indexes[np.argsort(-sizes[indexes])[:_MOST_NAMED]].tolist())


def _collinearity(fit: Fit) -> Iterator[str]:
    # Powers, products and the words of one column overlap by their nature.
    if not fit.has_constant or len(fit.names) != len(fit.sample.x) + 1:
        return
    factors, own = variance_inflation(fit), [c[0] + 1 for c in fit.sample.columns() if len(c) == 1]
    tangled = [j for j in own if factors[j] > _HIGH_INFLATION]
    if tangled and fit.df >= 2 * fit.rank:
        names = ", ".join(quoted(fit.names[j]) for j in tangled[:2])
        names += f" and {len(tangled) - 2} more" if len(tangled) > 2 else ""
        yield (
            f"Collinearity: other x columns nearly explain {names} "
            f"(VIF up to {factors[tangled].max():.3g}), "
            "so single coefficients are unreliable. Drop one, or see LSQ_SELECT."
        )


def _is_related(a: Floats, b: Floats, df: int) -> bool:
    """Whether two vectors, each with its mean or fit already taken off, are correlated."""
    product, lengths = float(a @ b), float(a @ a) * float(b @ b)
    if not product:
        return False
    t = math.sqrt(df) * product / math.sqrt(max(lengths - product * product, 1e-30 * lengths))
    return bool(t_tails(t, df) < _SIGNIFICANCE)


def _patterns(fit: Fit, regression: Regression, ordinary: NDArray[np.intp]) -> Iterator[str]:
    """Among the rows that are not outliers, which would otherwise fake every one of them."""
    scores, residuals = refitted(regression, ordinary)
    df = len(ordinary) - regression.rank
    with np.errstate(all="ignore"):
        fitted = fit.sample.y - fit.residuals
        fitted = np.log(fitted) if fit.logs_y else fitted
        # A U that leaves the line flat still bends with x.
        fitted = fitted if np.ptp(fitted) > 1e-12 * np.abs(fitted).max() else fit.sample.x[0]
        fitted = (fitted - fitted.mean()) / np.ptp(fitted)
    if not np.isfinite(fitted).all() or residuals @ residuals < 1e-16:
        return

    # Ramsey's RESET. The later tests look at what the bend leaves.
    is_curved = False
    for power in (2, 3):
        bend = (fitted**power * fit.sample.root_weights)[ordinary]
        leftover = bend - (scores @ bend) @ scores
        size = leftover @ leftover
        if size > 1e-16 * (bend @ bend) and _is_related(leftover, residuals, df - 1):
            is_curved, scores = True, np.vstack([scores, leftover / math.sqrt(size)])
            residuals = residuals - leftover * (leftover @ residuals / size)
    if is_curved:
        yield (
            "Curvature: the residuals bend, so the model misses the shape of the data. "
            "Try another model; LSQ_COMPARE sets five side by side."
        )
    if residuals @ residuals < 1e-16:
        return

    # Koenker's form of the Breusch–Pagan test.
    squares, level = residuals**2, fitted[ordinary]
    if _is_related(squares - squares.mean(), level - level.mean(), len(level) - 2):
        yield (
            "Uneven spread: the residuals' size changes with the fitted value, so the usual "
            'standard errors mislead. Use "hc3" errors, or weights.'
        )

    n, lag_one = len(residuals), _lag_one(residuals)
    if not t_tails((lag_one + 1 / n) * math.sqrt(n), 10**6) < _SIGNIFICANCE:
        return
    yield (
        f"Serial correlation: each residual follows the one before it (r = {lag_one:.2f}), so "
        'the usual standard errors mislead. If the rows are in time order, use "hac" errors.'
    )
    # Granger and Newbold's rule of thumb: R² above the Durbin–Watson statistic.
    if fit.sst and 1 - float(fit.sse / fit.sst) > 2 * (1 - lag_one):
        yield (
            "A spurious trend is likely: series that wander fit well by chance. "
            "Fit their changes or returns instead."
        )


def _lag_one(values: Floats) -> float:
    return float(values[1:] @ values[:-1] / (values @ values))
