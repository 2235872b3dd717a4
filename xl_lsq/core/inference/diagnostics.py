"""What a fit's residuals say about its assumptions, in sentences that an analyst can act on.

The tests are of least squares on the curve's own terms, so they hold for any model.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import quoted
from ..models.fit import Fit
from . import influence
from .break_findings import break_findings, is_a_series
from .intervals import t_tails
from .residuals import Residuals, is_perfect
from .seasonality import Cycle, season_tests

_SIGNIFICANCE = 0.002  # for each test, so that clean data seldom raises any alarm
_NEGLIGIBLE = 1e-3  # of the SSE
_FEWEST_DF, _MOST_NAMED, _HIGH_INFLATION = 4, 5, 10


@dataclass
class Diagnosis:
    problems: list[str] = field(default_factory=list)  # a sentence or two for each
    checked: list[str] = field(default_factory=list)  # what the tests that could run looked for


@np.errstate(all="ignore")
def diagnose(fit: Fit, cycles: Sequence[Cycle] = ()) -> Diagnosis:
    found = Diagnosis()
    _check_collinearity(found, fit)
    residuals = Residuals.of(fit)
    if is_perfect(fit) or residuals.are_zero or fit.df < influence.FEWEST_DF:
        return found
    flags = influence.flags(fit)
    # A season comes first, or its peaks would pass for outliers and its swings for correlation.
    seasonal = _check_season(found, fit, residuals, cycles, np.flatnonzero(~flags.is_outlier))
    if seasonal:
        if seasonal.sse < _NEGLIGIBLE * residuals.sse:
            return found  # what little is left may be only the unequal lengths of months
        residuals, flags = seasonal, influence.flags(fit, seasonal)
    is_outlier, is_broken = flags.is_outlier, False
    if is_a_series(fit):
        sentences, residuals, is_outlier, flags = break_findings(
            fit, residuals, flags, _root_weights(fit)
        )
        found.checked.append("breaks")
        found.problems += sentences
        is_broken = bool(sentences)
    _report_rows(found, fit, flags, are_flagged=not (seasonal or is_broken))
    # Outliers are left out, as they would set off every test of pattern.
    rows = np.flatnonzero(~is_outlier)
    residuals = residuals.of_rows(rows)
    if residuals.df < _FEWEST_DF or residuals.are_zero:
        return found
    if np.isfinite(levels := _levels(fit)[rows]).all():
        residuals = _check_curvature(found, fit, residuals, levels, rows)
        if residuals.are_zero:
            return found
        _check_spread(found, fit, residuals.values, levels)
    _check_serial_correlation(found, fit, residuals)
    return found


def _root_weights(fit: Fit) -> Floats:
    roots = np.broadcast_to(fit.sample.root_weights, fit.sample.n)
    return np.asarray(roots / roots.max())


def _levels(fit: Fit) -> Floats:
    """The fitted values on the fit's scale, centred."""
    levels = fit.scale.transformed(fit.sample.y - fit.residuals)
    if not np.ptp(levels) > 1e-12 * np.abs(levels).max():
        levels = fit.sample.x[0]  # a symmetric U leaves the line flat, but still bends with x
    return _centred(levels)


def _centred(values: Floats) -> Floats:
    """Each row less its mean, over its range."""
    means, ranges = values.mean(axis=-1, keepdims=True), np.ptp(values, axis=-1, keepdims=True)
    return np.asarray((values - means) / ranges)


def _check_collinearity(found: Diagnosis, fit: Fit) -> None:
    # Powers, products and the indicators of one category are collinear by their nature.
    numeric = [column[0] + 1 for column in fit.sample.columns() if len(column) == 1]
    if not 2 < len(fit.names) == len(fit.sample.x) + 1 or fit.df < 2 * fit.rank:
        return
    factors = fit.curve.variance_inflation
    if np.isfinite(factors[numeric]).any():
        found.checked.append("collinearity")
    if inflated := [j for j in numeric if factors[j] > _HIGH_INFLATION]:
        names = ", ".join(quoted(fit.names[j]) for j in inflated[:2])
        names += f" and {len(inflated) - 2} more" if len(inflated) > 2 else ""
        found.problems.append(
            f"Collinearity: other x columns nearly explain {names} "
            f"(VIF up to {factors[inflated].max():.3g}), "
            "so single coefficients are unreliable. Drop one, or see LSQ_SELECT."
        )


def _check_season(
    found: Diagnosis,
    fit: Fit,
    residuals: Residuals,
    cycles: Sequence[Cycle],
    ordinary: NDArray[np.intp],
) -> Residuals | None:
    """The residuals with the season taken out, if there is one."""
    roots = _root_weights(fit)
    if not (tests := season_tests(residuals, cycles, roots)):
        return None
    found.checked.append("a season")
    # Every December may have been taken for an outlier, or a true outlier may hide the season.
    if len(ordinary) < len(roots):
        of_ordinary = [cycle.of_rows(ordinary) for cycle in cycles]
        tests += season_tests(residuals.of_rows(ordinary), of_ordinary, roots[ordinary])
    if not (significant := [test for test in tests if test.p < _SIGNIFICANCE / len(cycles)]):
        return None
    length = max(significant, key=lambda test: test.f).cycle.length
    cycle = next(cycle for cycle in cycles if cycle.length == length)  # with all the rows
    found.problems.append(
        f"Season: the residuals repeat every {length} {cycle.step}s, which the model leaves out. "
        f"Use LSQ_FORECAST with a season of {length}, or add to x a column of words that names "
        f"each {cycle.step} of the cycle."
    )
    return cycle.taken_out(residuals, roots)


def _report_rows(found: Diagnosis, fit: Fit, flags: influence.Flags, *, are_flagged: bool) -> None:
    """`are_flagged` is whether LSQ_RESIDUALS flags the same rows."""
    cooks = fit.inference.cooks_distances
    found.checked += ["outliers", "influential rows"] if np.isfinite(cooks).any() else ["outliers"]
    for index in _worst(flags.is_outlier, np.abs(fit.curve.regression.scaled_residuals)):
        side = "above" if flags.outlier_side[index] > 0 else "below"
        effect = ", and it moves the fit a lot" if flags.is_influential[index] else ""
        found.problems.append(
            f"{fit.sample.place(index).capitalize()} is an outlier: its y of "
            f"{fit.sample.y[index]:.6g} is far {side} what the others predict{effect}. "
            "Check it for a mistake."
        )
    if (more := np.count_nonzero(flags.is_outlier) - _MOST_NAMED) > 0:
        where = " LSQ_RESIDUALS flags them all." if are_flagged else ""
        found.problems.append(f"Outliers not named here: {more:,}.{where}")
    for index in _worst(flags.is_influential & ~flags.is_outlier, cooks):
        found.problems.append(
            f"{fit.sample.place(index).capitalize()} is influential: it alone moves the fit a lot. "
            "Check it, and try the fit without it."
        )


def _worst(flagged: NDArray[np.bool_], sizes: Floats) -> list[int]:
    indexes = np.flatnonzero(flagged)
    return sorted(indexes[np.argsort(-sizes[indexes])[:_MOST_NAMED]].tolist())


def _is_significant(explained: float, total: float, df: int, tries: int = 1) -> bool:
    """The t test of one term, the best of so many tried, which explains this much of a total."""
    if not explained > 0:
        return False
    t = math.sqrt(df * explained / max(total - explained, 1e-30 * total))
    return bool(t_tails(t, df) < _SIGNIFICANCE / tries)


def _check_curvature(
    found: Diagnosis, fit: Fit, residuals: Residuals, levels: Floats, rows: NDArray[np.intp]
) -> Residuals:
    """Gives the residuals with any bend taken out, for the later tests."""
    x, roots, cures = fit.sample.x, _root_weights(fit)[rows], []
    # Ramsey's RESET tries powers of the fit. With several x, that can miss a bend in one of them.
    trials = [(levels**2)[None], (levels**3)[None]]
    if len(x) == 1:
        advice = [["Try another model; LSQ_COMPARE sets five side by side."]] * 2
    else:
        trials.insert(0, _centred(x.take(rows, axis=1)) ** 2)
        advice = [[f"Add a column for the square of {quoted(name)}." for name in fit.sample.names]]
        advice += [['Add squares of the x columns, or try the "interactions" model.']] * 2
    for columns, sentences in zip(trials, advice, strict=True):
        columns *= roots
        explained = residuals.explained_by_each(columns)
        if residuals.are_zero or np.isnan(explained).all():
            continue
        if "curvature" not in found.checked:
            found.checked.append("curvature")
        best = int(np.nanargmax(explained))
        if _is_significant(explained[best], residuals.sse, residuals.df - 1, len(columns)):
            cures.append(sentences[best])
            residuals = residuals.with_terms(columns[best][None])
    if cures:
        found.problems.append(
            f"Curvature: the residuals bend, so the model misses the shape of the data. {cures[0]}"
        )
    return residuals


def _check_spread(found: Diagnosis, fit: Fit, residuals: Floats, levels: Floats) -> None:
    """Koenker's form of the Breusch–Pagan test."""
    found.checked.append("uneven spread")
    squares, levels = residuals**2 - np.mean(residuals**2), levels - levels.mean()
    explained = (squares @ levels) ** 2 / (levels @ levels)
    if _is_significant(explained, float(squares @ squares), len(levels) - 2):
        cure = (
            'the usual standard errors mislead. Use weights, or "hc3" errors in LSQ_COEF.'
            if fit.inference.has_standard_errors
            else "the noisiest rows count for too much. Use weights, or fit ln y."
        )
        found.problems.append(
            f"Uneven spread: the residuals' size changes with the fitted value, so {cure}"
        )


def _check_serial_correlation(found: Diagnosis, fit: Fit, residuals: Residuals) -> None:
    found.checked.append("serial correlation")
    if not residuals.autocorrelation_p < _SIGNIFICANCE:
        return
    r = residuals.autocorrelation
    cure = (
        'the usual standard errors mislead. If the rows are in time order, use "hac" errors in '
        "LSQ_COEF."
        if fit.inference.has_standard_errors
        else "the fit is less certain than it looks."
    )
    found.problems.append(
        f"Serial correlation: each residual follows the one before it (r = {r:.2f}), so {cure}"
    )
    # Granger and Newbold's rule of thumb: R² above the Durbin–Watson statistic.
    if fit.sst and 1 - float(fit.sse / fit.sst) > 2 * (1 - r):
        found.problems.append(
            "A spurious trend is likely: series that wander fit well by chance. "
            "Fit their changes or returns instead."
        )
