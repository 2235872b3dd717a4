"""Whether a series has a season, and its indices, which may drift from cycle to cycle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...inference.intervals import f_tail

_DISCOUNTS = np.array([1.0, 0.85, 0.7, 0.55, 0.4])[:, None, None]
_TEMPER = 0.3  # remainders are correlated, so their likelihood overstates the evidence
_FIRST_HARMONICS = 6
STRICT = 0.001
_ROUNDING = 1e-12  # of values near 1


class Cycles(NamedTuple):
    """The season lengths to try, and the p value below which the first is believed."""

    lengths: tuple[int, ...] = ()
    significance: float = 0.05

    @classmethod
    def given(cls, length: int) -> "Cycles":
        return cls((length,) if length > 1 else (), np.inf)

    @property
    def is_given(self) -> bool:
        return self.significance > 1


# With no calendar: quarters, months, working days, days, hours and weeks.
UNKNOWN_CYCLES = Cycles((4, 12, 5, 7, 24, 52), STRICT)


class Season(NamedTuple):
    """A sum of patterns, on the scale of y to a power, where 0 stands for ln y."""

    lengths: tuple[int, ...]
    power: float
    indices: Floats  # for each period, past and ahead
    variance: float  # of an index

    def removed_from(self, y: Floats) -> Floats:
        if not self.lengths:
            return y
        return from_scale(to_scale(y, self.power) - self.indices[: len(y)], self.power)

    def put_on(self, adjusted: Floats, start: int = 0) -> Floats:
        if not self.lengths:
            return adjusted
        indices = self.indices[start : start + adjusted.shape[-1]]
        return from_scale(to_scale(adjusted, self.power) + indices, self.power)


def to_scale(y: Floats, power: float) -> Floats:
    if power == 1:
        return y
    with np.errstate(divide="ignore"):
        return np.maximum(y, 0) ** power if power else np.log(np.maximum(y, 0))


def from_scale(z: Floats, power: float) -> Floats:
    if power == 1:
        return z
    return np.maximum(z, 0) ** (1 / power) if power else np.exp(z)


def middling_power(y: Floats) -> float:
    """A Box–Cox power between those of an additive and a multiplicative season."""
    return 0.5 if y.min() >= 0 else 1


def filled(values: Floats, known: NDArray[np.bool_]) -> Floats:
    """With each gap interpolated linearly."""
    if known.all():
        return values
    return np.asarray(np.interp(np.arange(len(values)), np.flatnonzero(known), values[known]))


def moving_average(z: Floats, length: int) -> Floats:
    """Centred over one cycle, and carried straight on over the half cycle at each end."""
    sums = np.concatenate([[0], (z - z[0]).cumsum()])
    middle = (sums[length:] - sums[:-length]) / length + z[0]
    span = min(length, len(middle) - 1)
    first, last = (middle[span] - middle[0]) / span, (middle[-1] - middle[-1 - span]) / span
    steps = np.arange(1, length // 2 + 1)
    whole = np.concatenate([middle[0] - first * steps[::-1], middle, middle[-1] + last * steps])
    return whole if length % 2 else (whole[1:] + whole[:-1]) / 2


def by_cycle(values: Floats, length: int, padding: float) -> Floats:
    """A row for each cycle. The last row is whole, so the next period is in column 0."""
    return np.concatenate([np.full(-len(values) % length, padding), values]).reshape(-1, length)


def _phase_means(values: Floats, known: NDArray[np.bool_], length: int) -> Floats:
    phases = np.arange(len(values)) % length
    counts = np.maximum(np.bincount(phases, known, length), 1)
    return np.asarray((np.bincount(phases, values * known, length) / counts)[phases])


def _completed(z: Floats, known: NDArray[np.bool_], length: int) -> Floats:
    """A missing December would pull the average down, so gaps take the season found so far."""
    means = np.zeros(len(z))
    for _ in range(0 if known.all() else 8):
        z = filled(z - means, known) + means
        means = _phase_means(z - moving_average(z, length), known, length)
    return z


def _deviations(z: Floats, known: NDArray[np.bool_], length: int) -> Floats:
    z = _completed(z, known, length)
    return z - moving_average(z, length)


def _remainders(values: Floats, known: NDArray[np.bool_], length: int) -> Floats:
    return (values - _phase_means(values, known, length)) * known


def _off_trend(values: Floats, known: NDArray[np.bool_], length: int) -> Floats:
    """The residuals from a regression on time and an indicator for each season."""
    time = _remainders(np.arange(len(values), dtype=float), known, length)
    values = _remainders(values, known, length)
    return values - time * (float(time @ values) / max(float(time @ time), 1))


def _p_value(z: Floats, known: NDArray[np.bool_], length: int) -> tuple[float, float]:
    """An F test after prewhitening (Cochrane–Orcutt), or a random walk would seem seasonal.

    Minus F comes second, to order p values that are too small for a double.
    """
    z, count = _completed(z, known, length), int(known.sum())
    floor, residuals = count * _ROUNDING**2, _off_trend(z, known, length)
    pairs = known[1:] & known[:-1]
    sizes = (np.square(residuals[1:]) + np.square(residuals[:-1])) @ pairs / 2
    rho = float(residuals[1:] @ residuals[:-1] / (sizes + floor))
    # A step from a filled gap flatters the season, so it counts only where rows are scarce.
    used = pairs if int(pairs.sum()) >= 2 * length else known[1:]
    df = max(int(used.sum()) - length - 1, 1)
    rho = min(max(rho + (1 + 3 * rho) / df, 0), 1)  # The estimate is biased down.
    whitened = z[1:] - rho * z[:-1]
    without, seasonal = (np.square(_off_trend(whitened, used, m)).sum() for m in (1, length))
    f = max(without - seasonal, 0) / (length - 1) / ((seasonal + floor) / df)
    return f_tail(f, length - 1, df), -f


def _discounted_sums(table: Floats, discounts: Floats) -> Floats:
    """For each discount and row: the other rows, each discounted by its distance."""
    sums = np.zeros((2, len(discounts), *table.shape))
    sums[0, :, 1:], sums[1, :, 1:] = table[:-1], table[:0:-1]
    sums *= discounts
    reach = 1
    while reach < len(table) - 1:
        sums[:, :, reach:] += discounts**reach * sums[:, :, :-reach]
        reach *= 2
    return np.asarray(sums[0] + sums[1, :, ::-1])


def _indices(
    z: Floats, known: NDArray[np.bool_], length: int, horizon: int
) -> tuple[Floats, float]:
    """Discounted means over the cycles, with leave-one-out errors to weigh the discounts."""
    n, count, deviations = len(z), int(known.sum()), _deviations(z, known, length)
    noise = np.square(_remainders(deviations, known, length)).sum() / max(count - length - 1, 1)
    table, seen = (by_cycle(values * known, length, 0) for values in (deviations, np.ones(n)))
    both = _discounted_sums(np.hstack([table, seen]), _DISCOUNTS)
    sums, weights = both[:, :, :length], both[:, :, length:]
    misses = (table - sums / (weights + 1e-300)) * seen
    sse = np.einsum("dcp,dcp->d", misses, misses) + _ROUNDING**2
    shares = (sse / sse.min()) ** (-_TEMPER * n / 2)
    shares /= shares.sum()
    rows = np.einsum("d,dcp->cp", shares, (sums + table) / (weights + seen + 1e-300))

    powers = _DISCOUNTS[:, 0] ** np.arange(n / length)
    variance = float(noise * shares @ (np.vecdot(powers, powers) / powers.sum(axis=1) ** 2))
    variance *= n / count
    rows = _shrunk(rows, variance)
    return np.concatenate([rows.ravel()[-n:], rows[-1, np.arange(horizon) % length]]), variance


def _shrunk(rows: Floats, variance: float) -> Floats:
    """James and Stein's shrinkage, by octave, so that a long season keeps only what stands out."""
    length = rows.shape[1]
    harmonics = np.fft.rfft(rows)
    harmonics[:, 0] = 0
    start, stop = 1, _FIRST_HARMONICS + 1
    while start < harmonics.shape[1]:
        octave = harmonics[:, start:stop]
        power = np.square(np.abs(octave)).sum(axis=1, keepdims=True) / octave.shape[1] / length
        octave *= np.maximum(1 - variance / (power + _ROUNDING**2), 0)
        start, stop = stop, 2 * stop - 1
    return np.fft.irfft(harmonics, length)


def _best_power(y: Floats, known: NDArray[np.bool_], length: int) -> float:
    """Box and Cox's choice among adding, multiplying, and the square root between them."""
    if (least := y.min()) < 0:
        return 1
    typical = float(np.exp(np.log(y[y > 0]).mean())) if y.any() else 1

    def misfit(power: float) -> float:
        residuals = _remainders(_deviations(to_scale(y, power), known, length), known, length)
        return float(np.abs(residuals).sum() / (power or 1) * typical ** (1 - power))

    return min((0, 0.5, 1) if least > 0 else (0.5, 1), key=misfit)


def find_season(
    y: Floats, known: NDArray[np.bool_], cycles: Cycles, horizon: int, power: float | None
) -> Season:
    """Takes out the most significant pattern, and then the next, while any is significant."""
    n, count = len(y), int(known.sum())
    fewest = 1 if cycles.is_given else 1.5
    lengths = [length for length in cycles.lengths if count > fewest * length]
    found: tuple[int, ...] = ()
    z = to_scale(y, middling_power(y) if power is None else power)
    indices, variance = np.zeros(n + horizon), 0.0
    while lengths:
        (p, _), length = min((_p_value(z, known, length), length) for length in lengths)
        is_likely = length == cycles.lengths[0] and (n >= 2 * length or cycles.is_given)
        if p >= (cycles.significance if is_likely else STRICT):
            break
        if power is None:
            power = _best_power(y, known, length)
            z = to_scale(y, power)
        pattern, doubt = _indices(z, known, length, horizon)
        found, indices, variance = (*found, length), indices + pattern, variance + doubt
        z, lengths = z - pattern[:n], [other for other in lengths if length % other]
    return Season(found, 1 if power is None else power, indices, variance)
