"""Breaks among a fit's findings, so that their rows are not taken for mistakes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import counted, listed
from ..models.fit import Fit
from . import influence
from .breaks import SHORTEST_STRETCH, evident_breaks
from .intervals import f_tail
from .residuals import Residuals

_FEWEST_ROWS, _LONG_STRETCH, _MOST_RUNS = 8, 10, 3
_LONG_SERIES, _WORTH_A_SEARCH = 100, 0.02
_SIGNIFICANCE = 0.01  # over all the rows that a break could start at


class BreakFindings(NamedTuple):
    sentences: list[str]
    residuals: Residuals  # with a line for each stretch
    is_left_out: NDArray[np.bool_]  # an outlier, alone or in a run
    flags: influence.Flags  # of the rows that no break explains


def is_a_series(fit: Fit) -> bool:
    if len(fit.sample.x) > 1 or fit.sample.n < _FEWEST_ROWS:
        return False
    steps = np.diff(fit.sample.x[0])
    return bool((steps > 0).all() or (steps < 0).all())


def break_findings(
    fit: Fit, residuals: Residuals, flags: influence.Flags, roots: Floats
) -> BreakFindings:
    """`roots` are the square roots of the weights."""
    x, sample, sentences = fit.sample.x[0], fit.sample, []
    is_alone = np.ones(len(x), bool)
    if len(starts := _starts(x, residuals, flags, roots)):
        later = (x >= x[starts, None]) * roots
        broken = residuals.with_terms(np.vstack([later, later * (x - x.mean()) / np.ptp(x)]))
    if len(starts) and (sample.weights is None or _holds_under_weights(residuals, broken)):
        numbers, noun, suffix = sample.numbering
        rows = [str(numbers[i]) for i in (starts if sample.kept is None else sample.kept[starts])]
        sentences.append(
            f"Break: the level or the slope changes at {noun}{'s' * (len(rows) > 1)} "
            f"{listed(rows)}{suffix}, so one trend does not fit it all. "
            "LSQ_BREAKS gives a line for each stretch."
        )
        residuals = broken
        flags = influence.Flags(
            influence.flags(fit, residuals).outlier_side, np.zeros(len(x), bool)
        )
        # The rows of a short stretch, or beside a break, are one episode and not outliers.
        stretch = np.searchsorted(x[starts], x, "right")
        is_alone &= np.bincount(stretch)[stretch] >= _LONG_STRETCH
        is_alone &= (np.abs(np.arange(len(x)) - starts[:, None]) > SHORTEST_STRETCH).all(axis=0)

    runs = _runs(flags.outlier_side * is_alone)
    for run in runs:
        is_alone[run] = False
    for run in sorted(runs, key=len, reverse=True)[:_MOST_RUNS]:
        side = "above" if flags.outlier_side[run[0]] > 0 else "below"
        sentences.append(
            f"Break: {counted(len(run), sample.numbering.noun)} together, from "
            f"{sample.place(run[0])}, lie far {side} what the others predict. "
            "That looks like an event or a new level."
        )
    alone = influence.Flags(flags.outlier_side * is_alone, flags.is_influential & is_alone)
    return BreakFindings(sentences, residuals, flags.is_outlier, alone)


def _holds_under_weights(straight: Residuals, broken: Residuals) -> bool:
    """The search is unweighted, and would take the noisiest rows for a stretch of their own."""
    added = max(straight.df - broken.df, 1)
    f = (straight.sse - broken.sse) / added / (max(broken.sse, 1e-30) / max(broken.df, 1))
    return f_tail(f, added, broken.df) < _SIGNIFICANCE / len(straight.values)


def _runs(sides: Floats) -> list[NDArray[np.intp]]:
    """Two or more outliers one after another, on one side."""
    is_with_the_next = (sides[:-1] == sides[1:]) & (sides[1:] != 0)
    edges = np.flatnonzero(np.diff(is_with_the_next, prepend=False, append=False))
    return [np.arange(first, last + 1) for first, last in edges.reshape(-1, 2).tolist()]


def _starts(
    x: Floats, residuals: Residuals, flags: influence.Flags, roots: Floats
) -> NDArray[np.intp]:
    """The earliest row of each new stretch. Outliers too few to make a stretch are passed over."""
    used = ~flags.is_outlier
    for run in (runs := _runs(flags.outlier_side)):
        used[run] = len(run) >= SHORTEST_STRETCH
    # The search is slow, and in a long series any break that matters leaves one of these signs.
    rows, may_skip = np.flatnonzero(used), len(x) > _LONG_SERIES and not runs
    if may_skip and residuals.of_rows(rows).autocorrelation_p > _WORTH_A_SEARCH:
        return rows[:0]
    rows = rows[:: 1 if x[0] < x[-1] else -1]
    return rows[evident_breaks(x[rows], (residuals.values / roots)[rows])]
