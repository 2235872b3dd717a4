"""The effects of drivers and events: a regression with a trend, a season and AR(1) errors."""

from typing import NamedTuple

import numpy as np

from ...arithmetic.decimals import Floats
from ...arithmetic.sizes import unit_of
from ...errors import DIV0, LsqError, counted
from .series import Series, adjusted

MOST_DRIVERS = 50
_CORRELATIONS = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
_MOST_HARMONICS = 26
_FEWEST_DF = 4
_NEGLIGIBLE = 1e-9


class Drivers(NamedTuple):
    """A row for each driver."""

    past: Floats  # a column for each row of the data
    ahead: Floats  # and for each period after it

    def at(self, steps: Floats) -> Floats:
        return self.ahead[:, np.ceil(steps).astype(np.intp) - 1]


class Effects(NamedTuple):
    """Measured from the drivers' means, in y's units."""

    past: Floats
    ahead: Floats
    error: Floats  # the standard error of each effect ahead


def driver_effects(series: Series, past: Floats, ahead: Floats) -> Effects:
    """`past` has a row for each driver and a column for each row of the series."""
    count, n = past.shape
    if n < count + 3:
        raise LsqError(DIV0, f"{counted(count, 'driver')} and a trend need {count + 3} rows.")
    sizes = np.array([unit_of(row) for row in past])[:, None]
    past, ahead = past / sizes, ahead / sizes
    centre = past.mean(axis=1, keepdims=True)
    past, ahead = past - centre, ahead - centre
    unit, time = unit_of(series.y), (series.periods - series.periods[0]) / series.span
    y, terms = series.y / unit, np.vstack([past, np.ones(n), time])
    later = (series.span + np.arange(ahead.shape[1])) / series.span
    refuse_unknowable(np.hstack([past, ahead]), np.append(time, later)[None], n)

    slopes, loadings = _generalised(terms, y)
    lengths = adjusted(series._replace(y=y - slopes[:count] @ past).recent()).season.lengths
    seasonal = np.vstack([terms, *(_harmonics(series, length) for length in lengths)])
    if lengths and n >= len(seasonal) + _FEWEST_DF:
        slopes, loadings = _generalised(seasonal, y)
    # The smoothed level absorbs any error in the latest effects, so only a change adds error.
    change = ahead - past[:, -_FEWEST_DF:].mean(axis=1, keepdims=True)
    error = np.linalg.norm(loadings[:count].T @ change, axis=0)
    return Effects(unit * (slopes[:count] @ past), unit * (slopes[:count] @ ahead), unit * error)


def _harmonics(series: Series, length: int) -> Floats:
    orders = np.arange(1, min(length // 2, _MOST_HARMONICS) + 1)[:, None]
    angles = 2 * np.pi * orders * (series.periods % length) / length
    return np.vstack([np.cos(angles), np.sin(angles[: (length - 1) // 2])])


def refuse_unknowable(drivers: Floats, trend: Floats, n: int) -> None:
    """Drivers may overlap in the first n periods, so long as they go on doing so after them."""
    count, sizes = len(drivers), np.array([unit_of(row) for row in drivers])
    terms = np.vstack([drivers / sizes[:, None], trend, np.ones(drivers.shape[1])])
    _, lengths, directions = np.linalg.svd(np.linalg.qr(terms[:, :n].T, mode="r"))
    blind = directions[np.count_nonzero(lengths > _NEGLIGIBLE * lengths[0]) :]
    # With too few rows every direction is blind, which the fit says better.
    if (
        n >= len(terms)
        and (unseen := blind[(np.abs(blind @ terms[:, n:]) > 1e-6).any(axis=1)]).size
    ):
        raise LsqError(
            DIV0,
            f"Driver {np.argmax(np.abs(unseen[0, :count])) + 1} never varies in the data, or only "
            "with the trend, the season or other drivers, so its effect ahead is unknown.",
        )


def _generalised(terms: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The coefficients and a root of their covariance, by Prais and Winsten's transformation."""
    n, size = len(y), len(terms)
    table = np.vstack([terms, y]).T
    # One factorisation of each row beside the one before serves every correlation.
    now, before = np.hsplit(np.linalg.qr(np.hstack([table[1:], table[:-1]]), mode="r"), 2)

    def fitted(rho: float) -> tuple[float, Floats, Floats]:
        rows = np.vstack([np.sqrt(1 - rho**2) * table[0], now - rho * before])
        inverse = np.linalg.pinv(rows[:, :size], _NEGLIGIBLE)
        slopes = inverse @ rows[:, size]
        sse = float(np.square(rows[:, size] - rows[:, :size] @ slopes).sum())
        return sse / (1 - rho**2) ** (1 / n), slopes, inverse * np.sqrt(sse / (n - size))

    return min(map(fitted, _CORRELATIONS), key=lambda fit: fit[0])[1:]
