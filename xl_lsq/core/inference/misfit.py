"""Whether the model misses the shape of the data: a constant, a trend or a bend."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import quoted
from ..models.fit import Fit
from . import influence
from .intervals import f_tail
from .residuals import Residuals

_CURVATURE = "Curvature: the residuals bend, so the model misses the shape of the data. "
_ROUNDING = 1e-12  # of the SSE
_FEWEST_DF = 2
_GROSS = 100  # how many times the SSE of all other rows


class Misfit(NamedTuple):
    sentence: str | None  # None unless a test is significant
    p: float  # the least of the tests', or NaN if none could run
    share: float  # of the SSE, that all the terms tried explain together
    terms: Floats  # those terms, weighted, at every row

    @property
    def is_a_bend(self) -> bool:
        return (self.sentence or "").startswith(_CURVATURE)


def levels_of(fit: Fit) -> Floats:
    """The fitted values on the fit's scale, centred."""
    levels = fit.scale.transformed(fit.sample.y - fit.residuals)
    if not np.ptp(levels) > 1e-12 * np.abs(levels).max():
        levels = fit.sample.x[0]  # a symmetric U leaves the line flat, but still bends with x
    return _centred(levels)


def _centred(values: Floats) -> Floats:
    """Each row less its mean, over its range."""
    means, ranges = values.mean(axis=-1, keepdims=True), np.ptp(values, axis=-1, keepdims=True)
    return np.asarray((values - means) / np.where(ranges > 0, ranges, 1))


def _trials(fit: Fit, levels: Floats) -> Iterator[tuple[Floats, str]]:
    """Terms that the curve may lack, plainest first, each with what its lack means."""
    x, n = fit.sample.x, fit.sample.n
    if len(x) == 1:
        bend = _CURVATURE + "Try another model; LSQ_COMPARE sets five side by side."
    else:
        bend = _CURVATURE + 'Add squares of the x columns, or try the "interactions" model.'
    # A few rows are enough to show that a term is the curve's own, which most are.
    some = slice(None, None, 1 + n // 1000)
    own = fit.curve.regression.orthonormal_terms[:, some].T
    roots = np.broadcast_to(fit.sample.root_weights, n)[some]

    def share_lacked(term: Floats) -> float:
        term = term * roots / roots.max()
        rest = term - own @ np.linalg.lstsq(own, term)[0]
        return float(rest @ rest / (term @ term))

    if lacks_a_constant := share_lacked(np.ones(len(own))) > _ROUNDING**2:
        constant = (
            "Missing constant: the model forces the fit through zero, and the data does not head "
            'there. Use "linear", or another model with an intercept.'
        )
        yield np.ones(n), bend if fit.predict(np.zeros((len(x), 1)))[0] else constant
    if len(x) > 1:
        for column, name in zip(_centred(x) ** 2, fit.sample.names, strict=True):
            yield column, f"{_CURVATURE}Add a column for the square of {quoted(name)}."
    elif (lacked := share_lacked(_centred(x[0, some]))) > _ROUNDING:
        trend = (
            f"Trend: the residuals rise or fall with {quoted(fit.sample.names[0])}, which the "
            'model leaves out. Try "linear", or LSQ_FORECAST for a trend with a season.'
        )
        yield _centred(x[0]), bend if lacks_a_constant or lacked < 0.25 else trend
    # Ramsey's RESET tries powers of the fit. With several x, that can miss a bend in one of them.
    squares = levels * levels
    yield squares, bend
    yield squares * levels, bend


def misfit(
    fit: Fit, residuals: Residuals, rows: NDArray[np.intp], roots: Floats, significance: float
) -> Misfit:
    """`residuals` are those of these rows, and `roots` the square roots of every row's weight."""
    columns, sentences = zip(*_trials(fit, levels_of(fit)), strict=True)
    terms = np.array(columns)
    terms *= roots
    gram, products = residuals.new_parts(terms if len(rows) == len(roots) else terms[:, rows])

    def explained(chosen: list[int]) -> tuple[float, int]:
        variances, directions = np.linalg.eigh(gram[np.ix_(chosen, chosen)])
        is_new = variances > 1e-10
        parts = (products[chosen] @ directions[:, is_new]) ** 2 / variances[is_new]
        return float(parts.sum()), len(parts)

    def p_of_adding(added: list[int]) -> float:
        after, count = explained(taken + added)
        rest, df = residuals.sse - after, residuals.df - count
        if count == rank or df < _FEWEST_DF or residuals.sse - before < _ROUNDING * residuals.sse:
            return np.nan
        return f_tail((after - before) / (count - rank) / (max(rest, 1e-30) / df), count - rank, df)

    square, xs = len(terms) - 2, len(fit.sample.x) * (len(fit.sample.x) > 1)
    plain, squares_of_x = [*range(square - xs)], [*range(square - xs, square)]
    # Each stage offers some choices of terms. The cube is tried with the square, since in a few
    # smooth rows either one leaves too much of the other to be significant alone.
    stages = [[[j]] for j in plain] + [[[j] for j in squares_of_x], [[square]]]
    stages.append([[*plain, square, square + 1]])
    taken: list[int] = []
    before, rank, least, found = 0.0, 0, np.nan, []
    for choices in stages:
        tests = [(p * len(choices), c) for c in choices if not np.isnan(p := p_of_adding(c))]
        if not tests:
            continue
        p, best = min(tests)
        least = np.fmin(least, p)
        if p < significance:
            taken += [j for j in best if j not in taken]
            before, rank = explained(taken)
            found.append(sentences[best[-1]])
    # A constant or a trend is named only if no bend remains once it is allowed for.
    sentence = next((s for s in found if s.startswith(_CURVATURE)), found[-1] if found else None)
    tried = [*{*taken, *plain, square, square + 1}]
    return Misfit(sentence, float(least), explained(tried)[0] / residuals.sse, terms[tried])


def outliers_beside(fit: Fit, residuals: Residuals, found: Misfit) -> influence.Flags:
    """The rows that are still outliers once the shape is allowed for.

    A few terms never give the shape exactly, so such a row must also stand clear of its neighbours.
    """
    bent, x = residuals.with_terms(found.terms), fit.sample.x
    sides = np.zeros(fit.sample.n)
    if bent.df >= influence.FEWEST_DF and not bent.are_zero:
        sides = influence.flags(fit, bent).outlier_side
    if len(x) == 1 and len(rows := np.flatnonzero(sides)):
        others = np.flatnonzero(sides == 0)
        others = others[np.argsort(x[0, others])]
        places = np.searchsorted(x[0, others], x[0, rows])
        neighbours = others[np.clip([places - 1, places], 0, len(others) - 1)]
        heights = bent.values[rows] * sides[rows]
        is_clear = (2 * bent.values[neighbours] * sides[rows] < heights).all(axis=0)
        # At either end the curve may simply run on, so there only a gross error counts.
        is_at_an_end = (places == 0) | (places == len(others))
        is_gross = bent.studentized()[rows] ** 2 > _GROSS * bent.df
        sides[rows] *= np.where(is_at_an_end, is_gross, is_clear)
    return influence.Flags(sides, np.zeros(len(sides), bool))
