"""Random starting values, at the scales that the formula and the data imply.

A size is handed down the formula's tree, as in dimensional analysis. The whole curve is about as
large as y, the terms of a sum are alike, and an exponent is about one. So the draws follow the
data's units, whatever they are.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arithmetic.decimals import Floats
from ..expressions import Expression, Operation, names_in, value_of
from ..formula import named_variables
from .problem import Problem

_PROBES = 48
_MOST_FREQUENCIES = 2**17


def periodogram(problem: Problem) -> tuple[Floats, Floats]:
    """Angular frequencies in the first x, and a chance for each that favours the strong ones."""
    x, y = problem.x[0], problem.y * problem.factors.max()
    grid = np.linspace(x[0], x[-1], min(max(problem.n, 4), _MOST_FREQUENCIES))
    even = _detrended(np.arange(len(grid), dtype=float), np.interp(grid, x, y))
    frequencies, chances = _spectrum(even, 8 * len(grid), grid[1] - grid[0])
    gaps = np.diff(x)
    spacing = float(np.median(gaps[gaps > 0])) if gaps.any() else np.inf
    cells = (x[-1] - x[0]) / spacing
    if not (0 < cells < 2**53 and (cells > 1.5 * problem.n or problem.has_wide_gap)):
        return frequencies, chances
    # That grid is too coarse where x is dense. This one has x's own spacing, and zeros in the gaps.
    # Wrapping it round leaves the power at each of its frequencies as it is.
    size = 8 * min(1 << int(cells).bit_length(), _MOST_FREQUENCIES)
    places = np.rint((x - x[0]) / spacing).astype(np.int64) % size
    sums = np.asarray(np.bincount(places, _detrended(x, y)), float)
    finer, its_chances = _spectrum(sums, size, spacing)
    return np.append(frequencies, finer), np.append(chances, its_chances) / 2


def _detrended(x: Floats, y: Floats) -> Floats:
    return np.asarray(y - np.polynomial.Polynomial.fit(x, y, 1)(x))


def _spectrum(y: Floats, size: int, spacing: float) -> tuple[Floats, Floats]:
    power = np.abs(np.fft.rfft(y, size))[1:] ** 2 + 1e-300
    chances = power / power.sum()
    chances = (chances + chances**2 / (chances @ chances)) / 2
    return 2 * np.pi * np.fft.rfftfreq(size)[1:] / spacing, chances


class Draws:
    """One stack of draws. Each size and value here is a column, with a row for each draw."""

    def __init__(
        self,
        problem: Problem,
        count: int,
        random: np.random.Generator,
        spectrum: tuple[Floats, Floats] | None,
    ) -> None:
        self.problem, self.random, self.spectrum = problem, random, spectrum
        self.shape = (count, 1)
        self.probe = problem.thinned(_PROBES)
        self.values: dict[str, Any] = named_variables(self.probe.x)
        for key in problem.formula.keys:  # a parameter may be called x1
            self.values.pop(key, None)
        self.boldness = random.choice([0.2, 0.5, 1.0], self.shape)
        self.chance_of_negative = random.choice([0, 0.3, 0.5], self.shape)
        # For years, the spread of x is its scale. For doses, it is any one of its values.
        self.uses_spread = random.random(self.shape) < 0.5

    def parameters(self, given: Floats) -> Floats:
        """`given` holds the values to keep, and NaN for each that is to be drawn."""
        keys = self.problem.formula.keys
        for key, value in zip(keys, given, strict=True):
            if not np.isnan(value):
                self.values[key] = np.full(self.shape, value)
        self._draw(self.problem.formula.expression, self._size(self.probe.y) * self._jitter())
        return np.hstack([self.values[key] for key in keys])

    def _jitter(self) -> Floats:
        return np.asarray(10 ** (self.boldness * self.random.standard_normal(self.shape)))

    def _chance(self, chance: Any) -> Any:
        return self.random.random(self.shape) < chance

    def _is_open(self, expression: Expression) -> bool:
        return any(name not in self.values for name in names_in(expression))

    def _has_x(self, expression: Expression) -> bool:
        return not self.problem.formula.variables.isdisjoint(names_in(expression))

    def _table(self, values: Any) -> Floats:
        return np.broadcast_to(values, (self.shape[0], self.probe.n))

    def _somewhere(self, values: Any) -> Floats:
        """The value at a random place between two of the rows."""
        left = self.random.integers(max(self.probe.n - 1, 1), size=self.shape)
        places = np.minimum(left + np.arange(2), self.probe.n - 1)
        ends = np.take_along_axis(self._table(values), places, axis=1)
        return np.asarray(ends[:, :1] + self.random.random(self.shape) * np.diff(ends))

    def _size(self, values: Any, *, by_spread: bool = False, otherwise: Any = 1.0) -> Floats:
        typical = np.abs(self._somewhere(values))
        spread = np.ptp(self._table(values), axis=1, keepdims=True) / 3
        size = np.where((self.uses_spread | by_spread) & (spread > 0), spread, typical)
        return np.where((size > 0) & (size < np.inf), size, otherwise)

    def _draw(self, node: Expression, size: Any, *, by_spread: bool = False) -> None:
        """Give values to the parameters in this part, so that it comes to about that size."""
        if not self._is_open(node):
            return
        if not isinstance(node, Operation):
            self._set(str(node), np.where(self._chance(self.chance_of_negative), -size, size))
            return
        inner = node.operands[0]
        if node.kind in ("+", "-"):
            self._draw_sum(list(_flattened(node, "+", "-")), size, by_spread)
        elif node.kind in ("max", "min"):
            self._draw_sum([(inner, 1), (node.operands[1], -1)], size, by_spread)
        elif node.kind in ("*", "/"):
            self._draw_product(list(_flattened(node, "*", "/")), size, by_spread)
        elif node.kind == "^":
            self._draw_power(inner, node.operands[1], size)
        elif node.kind in ("negate", "abs", "sqrt"):
            self._draw(inner, size**2 if node.kind == "sqrt" else size, by_spread=by_spread)
        elif node.kind in ("ln", "log10"):
            scale = 1.0 if self._has_x(inner) else self._size(self.probe.x[0])
            self._draw(inner, scale * self._jitter())
        elif node.kind in ("sin", "cos", "tan"):
            self._draw(inner, self._angle(), by_spread=True)
        else:
            self._draw(inner, self._exponent())

    def _exponent(self) -> Floats:
        return np.asarray(10 ** self.random.uniform(-0.4, 0.9, self.shape) * self._jitter())

    def _angle(self) -> Floats:
        """Up to the Nyquist frequency, and mostly at the peaks of the periodogram."""
        assert self.spectrum
        frequencies, chances = self.spectrum
        peaks = self.random.choice(frequencies, self.shape, p=chances) * np.ptp(self.probe.x[0]) / 3
        anywhere = np.exp(self.random.uniform(-2, np.log(self.problem.n), self.shape))
        return np.where(self._chance(0.6) & (peaks < np.inf), peaks, anywhere)

    def _draw_sum(self, terms: list[tuple[Expression, int]], size: Any, by_spread: bool) -> None:
        rest: Any = sum(
            sign * value_of(term, self.values) for term, sign in terms if not self._is_open(term)
        )
        is_anchored = bool(np.any(rest))
        if is_anchored and not by_spread:
            size = self._size(rest, otherwise=size)
        signs_of_x = [sign for term, sign in terms if self._has_x(term)]
        for term, sign in sorted(terms, key=lambda pair: not self._has_x(pair[0])):
            if not self._is_open(term):
                continue
            is_frequency = by_spread and self._has_x(term)
            self._draw(term, size if is_frequency else size * self._jitter(), by_spread=by_spread)
            if isinstance(term, str) and signs_of_x:
                # The c of x − c is most often a place amid the data, and that of x + c seldom is.
                is_place = self._chance(0.85 if sign != signs_of_x[0] else 0.3)
                self._set(
                    term, np.where(is_place, -sign * self._somewhere(rest), self.values[term])
                )
            rest = rest + sign * value_of(term, self.values)

    def _draw_product(
        self, factors: list[tuple[Expression, int]], size: Any, by_spread: bool
    ) -> None:
        """The last factor to be drawn makes up the size. Where it can be, it is a linear one."""
        formula = self.problem.formula
        linear = [key for key, is_so in zip(formula.keys, formula.is_linear, strict=True) if is_so]
        factors.sort(key=lambda pair: (not self._has_x(pair[0]), pair[0] in linear))
        for index, (factor, power) in enumerate(factors):
            others = factors[:index] + factors[index + 1 :]
            if not self._is_open(factor):
                continue
            if any(self._is_open(other) for other, _ in others):
                self._draw(factor, self._jitter())
                continue
            rest: Any = 1.0
            for other, its_power in others:
                rest = rest * value_of(other, self.values) ** float(its_power)
            wanted = (size / self._size(rest, by_spread=by_spread)) ** float(power)
            self._draw(factor, wanted, by_spread=by_spread)

    def _draw_power(self, base: Expression, exponent: Expression, size: Any) -> None:
        if not self._has_x(exponent):
            self._draw(exponent, 1.5 * np.sqrt(self._jitter()))
            self._draw(base, size ** (1 / value_of(exponent, self.values)))
            return
        self._draw(exponent, self._exponent())
        rate = self._exponent() / self._size(value_of(exponent, self.values))
        self._draw(base, np.exp(np.where(self._chance(0.5), rate, -rate)))

    def _set(self, key: str, values: Floats) -> None:
        j = self.problem.formula.keys.index(key)
        domain = self.problem.domain
        lower, upper = domain.lower[j], domain.upper[j]
        values = np.abs(values) if domain.is_positive[j] else values
        if np.isfinite(upper - lower):
            is_kept = (values >= lower) & (values <= upper) & self._chance(0.7)
            values = np.where(is_kept, values, self.random.uniform(lower, upper, self.shape))
        values = np.where(values < lower, lower + np.abs(values), values)
        self.values[key] = np.where(values > upper, upper - np.abs(values), values)


def _flattened(
    node: Expression, direct: str, inverse: str, sign: int = 1
) -> Iterator[tuple[Expression, int]]:
    """The terms of a sum with their signs, or the factors of a product with their powers."""
    if isinstance(node, Operation) and node.kind in (direct, inverse):
        left, right = node.operands
        yield from _flattened(left, direct, inverse, sign)
        yield from _flattened(right, direct, inverse, -sign if node.kind == inverse else sign)
    else:
        yield node, sign
