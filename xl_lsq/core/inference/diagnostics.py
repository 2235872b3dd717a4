"""What a fit's residuals say about its assumptions, in sentences that an analyst can act on.

The tests are of least squares on the curve's own terms, so they hold for any model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..budget import is_patient
from ..errors import quoted
from ..models.fit import Fit
from . import influence
from .break_findings import break_findings, is_a_series
from .misfit import Misfit, levels_of, misfit, outliers_beside
from .residuals import Residuals, is_perfect
from .seasonality import Cycle, has_a_rival, season_tests
from .spread import Reweighting, better_weights, uneven_spread_p
from .steep_curves import flags_on_a_log_scale

MAX_TESTED = 12_000_000  # for rows times coefficients, as the tests may refit a dozen times
_SIGNIFICANCE = 0.002  # for each test, so that clean data seldom raises any alarm
_DOUBT, _FEW_ROWS = 0.02, 30  # in few rows, a p below this is no finding and no all-clear either
_NEGLIGIBLE, _NEARLY_ALL = 1e-3, 0.98  # of the SSE
_FEWEST_DF, _MOST_NAMED, _HIGH_INFLATION = 4, 5, 10


@dataclass
class Diagnosis:
    problems: list[str] = field(default_factory=list)  # a sentence or two for each
    checked: list[str] = field(default_factory=list)  # what the tests that could run looked for
    doubts: list[str] = field(default_factory=list)  # what they saw signs of, in too few rows
    flags: influence.Flags | None = None  # of the rows that no other finding explains

    def record(self, name: str, p: float, rows: int) -> bool:
        """Gives whether the test is significant."""
        (self.doubts if p < _DOUBT and rows < _FEW_ROWS else self.checked).append(name)
        return p < _SIGNIFICANCE


def _is_too_large(fit: Fit) -> bool:
    return fit.sample.n * fit.rank > MAX_TESTED and not is_patient()


@np.errstate(all="ignore")
def diagnose(
    fit: Fit, cycles: Sequence[Cycle] = (), own_flags: influence.Flags | None = None
) -> Diagnosis:
    """Each fault that is found is allowed for in the later tests, or it would set them off too."""
    found = Diagnosis()
    _check_collinearity(found, fit)
    if _is_too_large(fit):
        found.problems.append(
            f"The residuals were not tested: the limit is {MAX_TESTED:,} for rows times "
            "coefficients. Check part of the data, or use the xl-lsq command."
        )
        return found
    residuals, roots = Residuals.of(fit), _root_weights(fit)
    if is_perfect(fit) or residuals.are_zero or fit.df < influence.FEWEST_DF:
        return found
    flags = own_flags = own_flags or influence.flags(fit, residuals)
    # A season comes first, or its peaks would pass for outliers and its swings for correlation.
    if seasonal := _check_season(found, fit, residuals, cycles, np.flatnonzero(~flags.is_outlier)):
        if seasonal.sse < _NEGLIGIBLE * residuals.sse:
            return found  # what little is left may be only the unequal lengths of months
        residuals, flags = seasonal, influence.flags(fit, seasonal)
    if weighted_flags := _check_weights(found, fit, residuals, flags):
        _report_rows(found, fit, weighted_flags, own_flags)
        found.flags = weighted_flags
        return found

    # Outliers are left out, as they would set off every test of pattern.
    shape = _misfit(fit, residuals, flags.is_outlier, roots)
    if shape and shape.sentence:
        if shape.is_a_bend and (log_flags := flags_on_a_log_scale(fit.sample)):
            found.flags = log_flags
            _report_rows(found, fit, log_flags, own_flags)
            found.problems.append(shape.sentence)
            return found
        flags = outliers_beside(fit, residuals, shape)
    found.flags = flags
    if is_a_series(fit) and not (shape and shape.sentence and shape.share > 1 - _NEGLIGIBLE):
        sentences, straight, is_outlier, flags = break_findings(fit, residuals, flags, roots)
        found.checked.append("breaks")
        found.problems += sentences
        found.flags = influence.Flags(is_outlier.astype(float), flags.is_influential)
        if straight is not residuals:
            residuals, shape = straight, _misfit(fit, straight, is_outlier, roots)
    _report_rows(found, fit, flags, own_flags)
    if shape:
        _check_patterns(found, fit, residuals, shape, np.flatnonzero(~found.flags.is_outlier))
    return found


def upheld_flags(fit: Fit, cycles: Callable[[], Sequence[Cycle]]) -> influence.Flags:
    """The fit's own flags, less those that are only signs of a fault in the model."""
    own = influence.flags(fit)
    if not (own.is_outlier | own.is_influential).any() or _is_too_large(fit):
        return own
    if (upheld := diagnose(fit, cycles(), own).flags) is None:
        return influence.Flags(0 * own.outlier_side, np.zeros_like(own.is_influential))
    is_influential = own.is_influential & (upheld.is_influential | upheld.is_outlier)
    return influence.Flags(own.outlier_side * upheld.is_outlier, is_influential)


def _root_weights(fit: Fit) -> Floats:
    roots = np.asarray(fit.sample.root_weights)
    return np.broadcast_to(roots / roots.max(), fit.sample.n)


def _misfit(
    fit: Fit, residuals: Residuals, is_left_out: NDArray[np.bool_], roots: Floats
) -> Misfit | None:
    """None if too little is left for any test of pattern."""
    rows = np.flatnonzero(~is_left_out)
    residuals = residuals.of_rows(rows)
    if residuals.df < _FEWEST_DF or residuals.are_zero:
        return None
    return misfit(fit, residuals, rows, roots, _SIGNIFICANCE)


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
    y = fit.sample.y[ordinary]
    if has_a_rival(residuals.of_rows(ordinary), cycle.of_rows(ordinary), roots[ordinary], y) and (
        has_a_rival(residuals, cycle, roots, fit.sample.y)
    ):
        return None
    found.problems.append(
        f"Season: the residuals repeat every {length} {cycle.step}s, which the model leaves out. "
        f'Use LSQ_FORECAST with a season of {length}, or fit the "linear" or "exp" model '
        f"with a further x column of words that names each {cycle.step} of the cycle."
    )
    return cycle.taken_out(residuals, roots)


def _check_weights(
    found: Diagnosis, fit: Fit, residuals: Residuals, flags: influence.Flags
) -> influence.Flags | None:
    """The flags under better weights, if there are some that leave no pattern."""
    roots = _root_weights(fit)

    def better_for(rows: NDArray[np.intp]) -> Reweighting | None:
        return better_weights(fit, residuals, roots, rows, flags.is_outlier, _SIGNIFICANCE)

    if not (better := better_for(np.arange(len(roots)))):
        return None
    weighted = residuals.reweighted(better.roots / roots)
    sides = influence.flags(fit, weighted).outlier_side
    if sides.any() and not better_for(np.flatnonzero(sides == 0)):
        return None  # only outliers made these weights look good
    shape = _misfit(fit, weighted, sides != 0, better.roots)
    ordinary = weighted.of_rows(np.flatnonzero(sides == 0))
    # A wrong shape, or a series that wanders, leaves large residuals at one end too.
    if not shape or shape.sentence or _serial_p(ordinary) < _SIGNIFICANCE:
        return None
    found.problems.append(_uneven_spread(fit, f'"{better.word}" weights'))
    return influence.Flags(sides, np.zeros(len(sides), bool))


def _report_rows(found: Diagnosis, fit: Fit, flags: influence.Flags, own: influence.Flags) -> None:
    """`own` are the flags with no other fault allowed for."""
    cooks = fit.inference.cooks_distances
    found.checked.append("outliers")
    if np.isfinite(cooks).any():
        (found.doubts if (cooks > 1).any() else found.checked).append("influential rows")
    for index in _worst(flags.is_outlier, np.abs(fit.curve.regression.scaled_residuals)):
        side = "above" if flags.outlier_side[index] > 0 else "below"
        effect = ", and it moves the fit a lot" if flags.is_influential[index] else ""
        found.problems.append(
            f"{fit.sample.place(index).capitalize()} is an outlier: its y of "
            f"{fit.sample.y[index]:.6g} is far {side} what the others predict{effect}. "
            "Check it for a mistake."
        )
    if (more := np.count_nonzero(flags.is_outlier) - _MOST_NAMED) > 0:
        where = " LSQ_RESIDUALS flags them all." * bool(own.is_outlier[flags.is_outlier].all())
        found.problems.append(f"Outliers not named here: {more:,}.{where}")
    for index in _worst(flags.is_influential & ~flags.is_outlier, cooks):
        found.problems.append(
            f"{fit.sample.place(index).capitalize()} is influential: it alone moves the fit a lot. "
            "Check it, and try the fit without it."
        )


def _worst(flagged: NDArray[np.bool_], sizes: Floats) -> list[int]:
    indexes = np.flatnonzero(flagged)
    return sorted(indexes[np.argsort(-sizes[indexes])[:_MOST_NAMED]].tolist())


def _check_patterns(
    found: Diagnosis, fit: Fit, residuals: Residuals, shape: Misfit, rows: NDArray[np.intp]
) -> None:
    if not np.isnan(shape.p):
        found.record("curvature", shape.p, len(rows))
    if shape.sentence:
        found.problems.append(shape.sentence)
        residuals = residuals.with_terms(shape.terms)
    residuals = residuals.of_rows(rows)
    if residuals.are_zero or (shape.sentence and shape.share > _NEARLY_ALL):
        return  # what is left is the rest of the same bend
    if np.isfinite(levels := levels_of(fit)[rows]).all() and found.record(
        "uneven spread", uneven_spread_p(residuals.values, levels), len(rows)
    ):
        found.problems.append(_uneven_spread(fit, "weights"))
    _check_serial_correlation(found, fit, residuals)


def _uneven_spread(fit: Fit, weights: str) -> str:
    cure = (
        f'the usual standard errors mislead. Use {weights}, or "hc3" errors in LSQ_COEF.'
        if fit.inference.has_standard_errors
        else f"the noisiest rows count for too much. Use {weights}, or fit ln y."
    )
    return f"Uneven spread: the residuals' size changes with the fitted value, so {cure}"


def _serial_p(residuals: Residuals) -> float:
    """A few residuals that alternate in sign are common in made-up data, and do no harm."""
    alternate = len(residuals.values) < _FEW_ROWS and residuals.autocorrelation < 0
    return 1.0 if alternate else residuals.autocorrelation_p


def _check_serial_correlation(found: Diagnosis, fit: Fit, residuals: Residuals) -> None:
    if not found.record("serial correlation", _serial_p(residuals), len(residuals.values)):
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
