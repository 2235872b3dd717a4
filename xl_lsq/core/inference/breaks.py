"""Breaks in level or slope: Bai and Perron's dynamic programme, and how many to believe."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.sizes import median, unit_of

SHORTEST_STRETCH = 3
MOST_EXACT = 5000  # rows
_COARSE_PLACES = 1000
_BLOCK = 16_000  # stretches that are worked on at a time, to stay in the cache
_PENALTY = 6.5  # with which about 2% of straight lines with noise show a break
_STRICT_PENALTY = 12  # and about 0.2%
_MOST_EVIDENT = 3
_OF_A_WALK = 0.7  # the most SSE, as a share of a random walk's. Independent errors give 0.5
_JUMP = 8  # in median steps
_ROUNDING = 1e-14


def _off_the_line(x: Floats, y: Floats) -> Floats:
    x, y = x - x.mean(), y - y.mean()
    return np.asarray(y - x * (x @ y / (x @ x)))


def best_splits(x: Floats, y: Floats, most: int) -> list[NDArray[np.int64]]:
    """For 0 to `most` breaks: the rows where each stretch starts, and then the number of rows."""
    n = len(y)
    most = min(most, n // SHORTEST_STRETCH - 1)
    if most < 1:
        return [np.array([0, n])]
    x = x / unit_of(x)
    x, y = x - x[n // 2], _off_the_line(x, y / unit_of(y))
    sums = np.zeros((5, n + 1))
    np.cumsum([np.ones(n), x, y, x * x, x * y], axis=1, out=sums[:, 1:])
    if n <= MOST_EXACT:
        return _least_sse(sums, np.arange(n + 1), most)

    # Search a grid, and then ever more finely about each break found.
    step = n // _COARSE_PLACES
    splits = _least_sse(sums, np.append(np.arange(0, n, step), n), most)
    while step > 1:
        step = math.ceil(step / 4)
        near = np.unique(np.concatenate(splits))[:, None] + step * np.arange(-8, 9)
        splits = _least_sse(sums, np.unique(np.clip(near, 0, n)), most)
    return splits


@np.errstate(all="ignore")
def _least_sse(sums: Floats, places: NDArray[np.int64], most: int) -> list[NDArray[np.int64]]:
    """Every split has the same Σy², so each stretch counts as minus what its line explains."""
    sums, size = sums[:, places], len(places)
    least = np.full((most + 1, size), np.inf)  # by number of breaks, and by end
    last_break = np.zeros((most + 1, size), np.int64)
    height = max(_BLOCK // size, 4)
    memory = np.empty((7, height * size))  # new arrays would take as long as the arithmetic
    for first in range(0, size, height):
        ends = slice(first, stop := min(first + height, size))
        block = memory[:, : (stop - first) * stop].reshape(7, -1, stop)
        np.subtract(sums[:, ends, None], sums[:, None, :stop], out=block[:5])
        n, x, y, xx, xy, mean_x, costs = block
        np.divide(x, n, out=mean_x)
        xx -= np.multiply(x, mean_x, out=x)
        xy -= np.multiply(y, mean_x, out=x)
        xx[xx <= 0] = np.inf
        np.divide(np.square(xy, out=xy), xx, out=xy)
        np.divide(np.square(y, out=y), n, out=y)
        np.negative(np.add(xy, y, out=costs), out=costs)
        costs[n < SHORTEST_STRETCH] = np.inf
        least[0, ends] = costs[:, 0]
        for count in range(1, most + 1):
            totals = np.add(costs, least[count - 1, :stop], out=x)
            last_break[count, ends] = chosen = totals.argmin(axis=1)
            least[count, ends] = totals[np.arange(len(chosen)), chosen]

    def traced(count: int) -> NDArray[np.int64]:
        edges = [size - 1]
        for earlier in range(count, -1, -1):
            edges.append(last_break[earlier, edges[-1]])
        return places[edges[::-1]]

    return [traced(count) for count in range(most + 1) if least[count, -1] < np.inf]


def _split_residuals(x: Floats, y: Floats, edges: NDArray[np.int64]) -> Floats:
    return np.concatenate([_off_the_line(x[a:b], y[a:b]) for a, b in pairwise(edges)])


def stretches(x: Floats, y: Floats, most: int, penalty: float = _PENALTY) -> NDArray[np.int64]:
    """The split with the least of a criterion like Schwarz's, made stricter for few rows."""
    n, x, y = len(y), x / unit_of(x), y / unit_of(y)

    def criterion(edges: NDArray[np.int64]) -> float:
        residuals, count = _split_residuals(x, y, edges), len(edges) - 2
        df = n - 2 - 3 * count
        if df < 1:
            return math.inf
        sse = max(float(residuals @ residuals), n * _ROUNDING**2)
        return n * math.log(sse) + count * (penalty + 2 * math.log(n)) * n / (df + 1)

    return min(best_splits(x, y, most), key=criterion)


def evident_breaks(x: Floats, y: Floats) -> list[int]:
    """The rows that start a new stretch, unless a curve or a random walk fits as well."""
    edges = stretches(x, y, _MOST_EVIDENT, _STRICT_PENALTY)
    if not (starts := edges[1:-1].tolist()):
        return []
    x, y = x / unit_of(x), y / unit_of(y)
    residuals, steps = _split_residuals(x, y, edges), np.diff(y)
    sse = float(residuals @ residuals)
    # A polynomial with as many parameters, and a random walk with the same jumps.
    terms = np.polynomial.chebyshev.chebvander(2 * (x - x[0]) / np.ptp(x) - 1, 3 * len(starts) + 1)
    curve = np.square(y - terms @ np.linalg.lstsq(terms, y)[0]).sum()
    within = np.delete(steps, edges[1:-1] - 1)
    walk = np.square(within - within.mean()).sum() + len(y) * _ROUNDING**2
    if sse < min(curve * math.exp(-3 * len(starts) / len(y)), _OF_A_WALK * walk):
        return list(starts)
    sizes = np.abs(steps - median(steps))
    usual = max(_JUMP * median(sizes), 2 * np.abs(within - median(steps)).max())
    return [start for start in starts if sizes[start - 1] > usual]
