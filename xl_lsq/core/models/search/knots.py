"""The knots of a broken line. One is found exactly, as Hudson (1966) showed that it can be.

Knots come in stacks: a row for each line, and a column for each of its knots.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...arithmetic.decimals import Floats
from ...budget import Budget, budget_for_a_fit
from ...solver.sample import Sample
from ...solver.scaling import scale_to_one
from .gram_schmidt import regress_in_place
from .projection import Candidates
from .rows import pooled, sorted_rows

_POINTS_TO_EXPLORE, _TRIAL_KNOTS, _FINALISTS, _SWEEPS = 400, 160, 8, 12
_OVERHEAD = 3200  # a step costs as much as this many more points
_FINALISTS_ON_ALL, _POINTS_TO_REFINE = 3, 50_000


@dataclass(frozen=True)
class Points:
    """Each different x in order, with the mean y there and the sum of the weights."""

    x: Floats
    y: Floats
    weights: Floats
    budget: Budget

    @classmethod
    def of(cls, sample: Sample) -> Self:
        order, budget = sorted_rows(sample), budget_for_a_fit(sample.n)
        x, y = sample.x[0][order], sample.y[order] * scale_to_one(np.abs(sample.y).max())
        weights = np.ones(len(y)) if sample.weights is None else sample.weights[order]
        weights /= weights.max()
        if (is_new := x[1:] != x[:-1]).all():
            return cls(x, y, weights, budget)
        return cls(*pooled(x, y, weights, np.flatnonzero(np.append(True, is_new))), budget)

    def binned(self, most: int) -> Self:
        if len(self.x) <= most:
            return self
        starts = np.arange(most) * len(self.x) // most
        return type(self)(*pooled(self.x, self.y, self.weights, starts), self.budget)

    @cached_property
    def roots(self) -> Floats:
        return np.sqrt(self.weights)

    @cached_property
    def line(self) -> tuple[Floats, Floats]:
        """The orthonormal terms of a straight line, and its residuals."""
        terms = np.array([[self.roots, (self.x - self.middle) / self.span * self.roots]])
        regress_in_place(terms, residuals := (self.y * self.roots)[None])
        return terms[0], residuals[0]

    @cached_property
    def span(self) -> float:
        return float(self.x[-1] - self.x[0])

    @cached_property
    def middle(self) -> float:
        return float(self.x[len(self.x) // 2])

    def regressed(self, terms: Floats) -> tuple[Floats, Floats, Floats]:
        """y on a line and those terms: their slopes, their orthonormal form, and the residuals."""
        stack, count, n = terms.shape
        self.budget.spend((stack * n + _OVERHEAD) * (2 + 3 * count))
        line, residuals = self.line
        terms = terms * self.roots
        terms -= terms @ line.T @ line
        terms[np.abs(terms).max(axis=2) < 1e-14] = 0
        residuals = np.repeat(residuals[None], stack, axis=0)
        return regress_in_place(terms, residuals), terms, residuals

    def sides(self, knots: Floats) -> Floats:
        """Towards the nearer end. With the line, either side's hinge spans the same curves."""
        return np.where(knots >= self.middle, 1.0, -1.0)

    def hinges(self, knots: Floats) -> Floats:
        hinges = self.x - knots[..., None]
        hinges *= self.sides(knots)[..., None] / self.span
        return np.maximum(hinges, 0, out=hinges)

    def scored(self, knots: Floats) -> Candidates:
        _, basis, residuals = self.regressed(self.hinges(knots))
        is_legal = np.vecdot(basis, basis).all(axis=1)
        return Candidates(knots, np.where(is_legal, np.vecdot(residuals, residuals), np.inf))


@np.errstate(all="ignore")
def best_knots(points: Points, count: int) -> Floats:
    """In order. There are fewer than were asked for if fewer fit as well."""
    found = [points.scored(np.empty((1, 0)))]
    rounding = 1e-26 * points.weights.sum()
    while len(found) <= min(count, (len(points.x) - 2) // 2):
        best = _one_more(points, found[-1].parameters)
        if len(found) > 1:
            best = _explored(points, found[-2].parameters, best)
        if not best.sse[0] < found[-1].sse[0] * (1 - 1e-12) - rounding:
            break
        found.append(best)
    return np.sort(found[-1].parameters[0])


def _one_more(points: Points, others: Floats) -> Candidates:
    """For each line, the exact best place for another knot."""
    _, basis, residuals = points.regressed(points.hinges(others))
    stack, count, n = basis.shape
    points.budget.spend((stack * n + _OVERHEAD) * (12 + 3 * count))
    rows = np.empty((3 + count, stack, n))
    rows[0], rows[1:3], rows[3:] = residuals, points.line[0][:, None], basis.swapaxes(0, 1)
    rows *= points.roots
    (right, on_right), (left, on_left) = (
        _best_hinges(points, half, rows[..., half])
        for half in (np.s_[n // 2 :], np.s_[n // 2 :: -1])
    )
    knots = np.column_stack([others, np.where(right >= left, on_right, on_left)])
    return Candidates(knots, np.where(np.fmax(left, right) > 0, points.scored(knots).sse, np.inf))


def _best_hinges(points: Points, half: slice, rows: Floats) -> tuple[Floats, Floats]:
    """The greatest fall in SSE from a hinge that opens towards that half's end, and its knot.

    With the knot δ past a point, the hinge is a ramp less δ steps, and the fall is a ratio of
    two quadratics in δ. Sums run in from the far end, about each point, so that none cancels.
    """

    def beyond(values: Floats) -> Floats:
        return values[..., ::-1].cumsum(axis=-1)[..., ::-1]

    def summed(first: Floats, second: Floats) -> Floats:
        total: Floats = np.einsum("kij,kij->ij", first[1:], second[1:])
        return total

    x = points.x[half]
    widths = x[1:] - x[:-1]
    gaps = np.abs(widths) / points.span
    steps, step_squares = beyond(rows[..., 1:]), beyond(points.weights[half][1:])
    ramps, products = beyond(gaps * steps), beyond(gaps * step_squares)
    ramp_squares = beyond(gaps * (2 * products - gaps * step_squares))
    # The same sums, for what the other terms leave of the ramp and of the step.
    a, b = ramp_squares - summed(ramps, ramps), products - summed(ramps, steps)
    c, ramp, step = step_squares - summed(steps, steps), ramps[0], steps[0]
    inside = (ramp * b - step * a) / (ramp * c - step * b)
    # The best in a gap is at least as good as its ends, so it takes the place of the first.
    shifts = np.where((inside > 1e-9 * gaps) & (inside < (1 - 1e-9) * gaps), inside, 0)
    lengths = a - shifts * (2 * b - shifts * c)
    gains = np.where(lengths > 1e-11 * ramp_squares, (ramp - shifts * step) ** 2 / lengths, 0)
    knots = x[:-1] + shifts / gaps * widths
    best = np.arange(len(gains)), gains.argmax(axis=1)
    return gains[best], knots[best]


def _explored(points: Points, kept: Floats, greedy: Candidates) -> Candidates:
    """Two more knots: one at each point and midpoint, and the other at its best."""
    few = points.binned(_POINTS_TO_EXPLORE)
    places = np.linspace(1, len(few.x) - 2, min(2 * len(few.x) - 5, _TRIAL_KNOTS))
    trials = np.interp(places, np.arange(len(few.x)), few.x)
    pairs = _one_more(few, np.column_stack([np.repeat(kept, len(trials), axis=0), trials]))
    finalists = _refined(few, pairs.best(_FINALISTS).joined(few.scored(greedy.parameters)))
    if few is not points:
        finalists = greedy.joined(
            points.scored(finalists.distinct().parameters[:_FINALISTS_ON_ALL])
        )
        most = min(1 + _POINTS_TO_REFINE // len(points.x), _FINALISTS_ON_ALL + 1)
        finalists = _refined(points, _moved_together(points, finalists.best(most)))
    return finalists.joined(greedy).best(1) if np.isfinite(finalists.sse).any() else greedy


def _lower(first: Candidates, second: Candidates) -> Candidates:
    is_second = second.sse < first.sse
    knots = np.where(is_second[:, None], second.parameters, first.parameters)
    return Candidates(knots, np.where(is_second, second.sse, first.sse))


def _refined(points: Points, lines: Candidates) -> Candidates:
    """Each knot in turn goes to its best place, and then all move together, while that helps."""
    for _ in range(_SWEEPS):
        before = lines.sse
        for _ in range(lines.parameters.shape[1]):
            # The first knot goes last, so that each has its turn.
            turned = Candidates(np.roll(lines.parameters, -1, axis=1), lines.sse)
            lines = _lower(turned, _one_more(points, lines.parameters[:, 1:]))
        lines = _moved_together(points, lines)
        if not (lines.sse < before * (1 - 1e-12)).any():
            break
    return lines


def _moved_together(points: Points, lines: Candidates) -> Candidates:
    """Knots between points go to where separately fitted lines would meet (Muggeo's step)."""
    knots, count = lines.parameters, lines.parameters.shape[1]
    is_free = points.x.searchsorted(knots) == points.x.searchsorted(knots, "right")
    hinges = points.hinges(knots)
    steps = (hinges > 0) * (points.sides(knots) * is_free)[..., None]
    slopes = points.regressed(np.concatenate([hinges, steps], axis=1))[0]
    moved = knots - slopes[:, count:] / slopes[:, :count] * points.span
    is_inside = (moved > points.x[0]) & (moved < points.x[-1])
    return _lower(lines, points.scored(np.where(is_inside, moved, knots)))
