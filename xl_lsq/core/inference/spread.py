"""Whether the errors' size varies, and which weights would even it out."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..models.fit import Fit
from ..solver.weighting import WEIGHTINGS
from .intervals import t_tails
from .residuals import Residuals

_MOST_ROWS = 2000  # which settle the matter as well as more would
_LEEWAY = 3.5  # in log-likelihood: rows that were kept for their small residuals look even


class Reweighting(NamedTuple):
    word: str  # such as "1/x^2"
    roots: Floats  # the square roots of its weights


def uneven_spread_p(residuals: Floats, levels: Floats) -> float:
    """Koenker's form of the Breusch–Pagan test."""
    squares, levels = residuals**2, levels - levels.mean()
    squares -= squares.mean()
    explained, total = (squares @ levels) ** 2 / (levels @ levels), squares @ squares
    if not explained > 0:
        return 1.0
    df = len(levels) - 2
    return float(t_tails(math.sqrt(df * explained / max(total - explained, 1e-30 * total)), df))


def better_weights(
    fit: Fit,
    residuals: Residuals,
    roots: Floats,
    rows: NDArray[np.intp],
    is_outlier: NDArray[np.bool_],
    significance: float,
) -> Reweighting | None:
    """Weights under which these rows are far likelier than under `roots`.

    In a few rows, errors that grow with x look like outliers, and escape the Breusch–Pagan test.
    A likelihood ratio passes k by chance at most once in k times, however few the rows are.
    """
    x, fitted = fit.sample.x, fit.sample.y - fit.residuals
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    words = [*_usable_words(fit, x, fitted)]
    if not words:
        return None
    factors = np.sqrt([WEIGHTINGS[w].at(x[:, rows], fitted[rows]) for w in words]) / roots[rows]
    evidence = _log_ratios(residuals.of_rows(rows), factors)
    if not (is_ordinary := ~is_outlier[rows]).all():
        # One wild row at the top favours weights too, so the other rows must not tell against them.
        rest = _log_ratios(residuals.of_rows(rows[is_ordinary]), factors[:, is_ordinary])
        evidence = np.where(rest > -_LEEWAY, np.maximum(evidence, rest), rest)
    if not evidence[best := int(np.argmax(evidence))] > -math.log(significance):
        return None
    better = np.sqrt(WEIGHTINGS[words[best]].at(x, fitted))
    return Reweighting(words[best], better / better.max()) if np.isfinite(better).all() else None


def _usable_words(fit: Fit, x: Floats, fitted: Floats) -> Iterator[str]:
    """In x where there is one, since weights from y are themselves noisy."""
    if fit.sample.weights is not None and not fit.sample.weighting:
        return  # the user's own weights say more than a rule could
    if not fit.scale.takes_weighting_words:
        return
    if len(x) == 1 and x.min() > 0:
        yield from ("1/x", "1/x^2")
    if fitted.min() > 0 and fit.sample.y.min() > 0:
        yield from ("1/y", "1/y^2")


def _log_ratios(residuals: Residuals, factors: Floats) -> Floats:
    """The gain in restricted (REML) log-likelihood from scaling the rows by each row of factors."""
    factors = factors / factors.max(axis=1, keepdims=True)
    if residuals.df < 2 or residuals.are_zero or not (factors > 0).all():
        return np.full(len(factors), -np.inf)
    columns = np.vstack([residuals.terms, residuals.values]).T * factors[:, :, None]
    # R's diagonal gives the determinant of the terms' cross products, and last the root of the SSE.
    logs = np.log(np.abs(np.diagonal(np.linalg.qr(columns, mode="r"), axis1=1, axis2=2)))
    gains = np.log(factors).sum(axis=1) - logs[:, :-1].sum(axis=1)
    return np.asarray(gains - residuals.df * (logs[:, -1] - math.log(residuals.sse) / 2))
