"""The knots of a broken line. One is found exactly, as Hudson (1966) showed that it can be."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...arithmetic.decimals import Floats
from ...budget import Budget, budget_for_a_fit
from ...solver.sample import Sample
from ...solver.scaling import scale_to_one
from .rows import sorted_rows

_POINTS_TO_EXPLORE, _TRIAL_KNOTS, _FINALISTS, _SWEEPS = 400, 160, 8, 12


class _Knots(NamedTuple):
    sse: float
    places: tuple[float, ...]


@dataclass(frozen=True)
class Points:
    """Each different x in order, with the mean y there and the sum of the weights."""

    x: Floats
    y: Floats
    weights: Floats
    budget: Budget

    @classmethod
    def of(cls, sample: Sample) -> Self:
        order = sorted_rows(sample)
        x, y = sample.x[0, order], sample.y[order] * scale_to_one(np.abs(sample.y).max())
        weights = np.ones(len(y)) if sample.weights is None else sample.weights[order]
        rows = cls(x, y, weights / weights.max(), budget_for_a_fit(sample.n))
        firsts = np.flatnonzero(np.diff(x, prepend=-np.inf))
        return cls(x[firsts], *rows._pooled(y, firsts), rows.budget)

    def _pooled(self, values: Floats, firsts: np.ndarray) -> tuple[Floats, Floats]:
        weights = np.add.reduceat(self.weights, firsts)
        return np.add.reduceat(values * self.weights, firsts) / weights, weights

    def binned(self, most: int) -> Self:
        if len(self.x) <= most:
            return self
        firsts = np.arange(most) * len(self.x) // most
        x = self._pooled(self.x - self.x[0], firsts)[0] + self.x[0]
        return type(self)(x, *self._pooled(self.y, firsts), self.budget)

    def regressed(self, *terms: Floats) -> tuple[Floats, Floats, Floats]:
        """y on a line and those terms: the orthonormal terms, their triangle, and the residuals."""
        self.budget.spend((len(self.x) + 1000) * (25 + 8 * len(terms)))
        roots = np.sqrt(self.weights)
        line = (self.x - self.x[len(self.x) // 2]) / self.span
        basis, triangle = np.linalg.qr((np.array([np.ones(len(line)), line, *terms]) * roots).T)
        return basis.T, triangle, self.y * roots - basis @ (self.y * roots @ basis)

    @property
    def span(self) -> float:
        return float(self.x[-1] - self.x[0])

    def hinge(self, knot: float) -> Floats:
        """On its shorter side. With the line, either side spans the same curves."""
        return np.maximum((self.x - knot) * self.side(knot), 0) / self.span

    def side(self, knot: float) -> int:
        return 1 if knot >= self.x[len(self.x) // 2] else -1

    def scored(self, places: tuple[float, ...]) -> _Knots:
        _, triangle, residuals = self.regressed(*map(self.hinge, places))
        is_independent = np.abs(triangle.diagonal()).min() > 1e-14
        return _Knots(float(residuals @ residuals) if is_independent else np.inf, places)


@np.errstate(all="ignore")
def best_knots(points: Points, count: int) -> Floats:
    """In order. There are fewer than were asked for if fewer fit as well."""
    found = [points.scored(())]
    rounding = 1e-26 * points.weights.sum()
    while len(found) <= min(count, (len(points.x) - 2) // 2):
        best = _one_more(points, found[-1].places)
        if len(found) > 1:
            best = min(_refined(points, best), _explored(points, found[-2].places))
        if not best.sse < found[-1].sse * (1 - 1e-12) - rounding:
            break
        found.append(best)
    return np.sort(found[-1].places)


def _one_more(points: Points, others: tuple[float, ...]) -> _Knots:
    """The exact best place for a knot, given the others."""
    basis, _, residuals = points.regressed(*map(points.hinge, others))
    rows, middle = np.vstack([residuals, basis]) * np.sqrt(points.weights), len(points.x) // 2
    right, left = np.s_[middle:], np.s_[middle::-1]
    gain, knot = max(
        _best_hinge(points.x[half], points.weights[half], rows[:, half], points.span)
        for half in (right, left)
    )
    return points.scored((*others, knot)) if gain > 0 else _Knots(np.inf, (*others, knot))


def _best_hinge(x: Floats, weights: Floats, rows: Floats, span: float) -> tuple[float, float]:
    """The greatest fall in SSE from a hinge that opens towards the last x, and its knot.

    With the knot δ past a point, the hinge is a ramp less δ steps, and the fall is a ratio of
    two quadratics in δ. Sums run in from the far end, about each point, so that none cancels.
    """

    def beyond(values: Floats) -> Floats:
        return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1]

    gaps = np.abs(np.diff(x)) / span
    steps, step_squares = beyond(rows[:, 1:]), beyond(weights[1:])
    ramps, products = beyond(gaps * steps), beyond(gaps * step_squares)
    ramp_squares = beyond(gaps * (2 * products - gaps * step_squares))
    # The same sums, for what the other terms leave of the ramp and of the step.
    a = ramp_squares - (ramps[1:] * ramps[1:]).sum(axis=0)
    b = products - (ramps[1:] * steps[1:]).sum(axis=0)
    c = step_squares - (steps[1:] * steps[1:]).sum(axis=0)
    inside = (ramps[0] * b - steps[0] * a) / (ramps[0] * c - steps[0] * b)
    inside[~((inside > 1e-9 * gaps) & (inside < (1 - 1e-9) * gaps))] = 0
    shifts = np.array([np.zeros(len(gaps)), inside])
    lengths = a - shifts * (2 * b - shifts * c)
    gains = np.where(
        lengths > 1e-11 * ramp_squares, (ramps[0] - shifts * steps[0]) ** 2 / lengths, 0
    )
    kind, index = np.unravel_index(gains.argmax(), gains.shape)
    share = shifts[kind, index] / gaps[index]
    return float(gains[kind, index]), float(x[index] + share * (x[index + 1] - x[index]))


def _explored(points: Points, kept: tuple[float, ...]) -> _Knots:
    """Two more knots: one at each point and midpoint, and the other at its best."""
    few = points.binned(_POINTS_TO_EXPLORE)
    places = np.linspace(1, len(few.x) - 2, min(2 * len(few.x) - 5, _TRIAL_KNOTS))
    trials = np.interp(places, np.arange(len(few.x)), few.x).tolist()
    pairs = sorted(_one_more(few, (*kept, trial)) for trial in trials if trial not in kept)
    finalists = sorted({_refined(few, pair) for pair in pairs[:_FINALISTS]})
    if few is points:
        return finalists[0]
    return _refined(points, min(points.scored(knots.places) for knots in finalists))


def _refined(points: Points, knots: _Knots) -> _Knots:
    """Each knot in turn goes to its best place, and then all move together, while that helps."""
    for _ in range(_SWEEPS):
        before = knots.sse
        for place in knots.places:
            others = tuple(other for other in knots.places if other != place)
            if len(others) + 1 == len(knots.places):
                knots = min(knots, _one_more(points, others))
        knots = min(knots, _moved_together(points, knots.places))
        if not knots.sse < before * (1 - 1e-12):
            break
    return knots


def _moved_together(points: Points, places: tuple[float, ...]) -> _Knots:
    """Knots between points go to where separately fitted lines would meet (Muggeo's step)."""
    knots = np.array(places)
    free = np.flatnonzero(~np.isin(knots, points.x))
    if len(free) < 2 or len(points.x) < 2 + len(knots) + len(free):
        return _Knots(np.inf, places)
    hinges = [points.hinge(knot) for knot in places]
    steps = [points.side(knots[j]) * (hinges[j] > 0.0) * 1.0 for j in free]
    basis, triangle, _ = points.regressed(*hinges, *steps)
    slopes = np.linalg.lstsq(triangle, basis @ (points.y * np.sqrt(points.weights)))[0][2:]
    knots[free] -= slopes[len(knots) :] / slopes[free] * points.span
    if not ((knots > points.x[0]) & (knots < points.x[-1])).all():
        return _Knots(np.inf, places)
    return points.scored(tuple(knots.tolist()))
