"""Seeded noisy data from each named curve, in units that span twelve orders of magnitude."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import optimize

import xl_lsq

MATURITIES = np.array([1 / 12, 0.25, 0.5, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30])


def _slope(x, tau):
    return -np.expm1(-x / tau) / (x / tau)


def _hump(x, tau):
    return _slope(x, tau) - np.exp(-x / tau)


CURVES = {
    "4pl": lambda x, a, b, c, d: d + (a - d) / (1 + (x / c) ** b),
    "5pl": lambda x, a, b, c, d, g: d + (a - d) / (1 + (x / c) ** b) ** g,
    "logistic": lambda x, a, b, c: a / (1 + np.exp(-b * (x - c))),
    "gompertz": lambda x, a, b, c: a * np.exp(-np.exp(-b * (x - c))),
    "michaelis-menten": lambda x, a, b: a * x / (b + x),
    "decay": lambda x, a, b, c: a * np.exp(-b * x) + c,
    "gaussian": lambda x, a, b, c: a * np.exp(-((x - b) ** 2) / (2 * c * c)),
    "nelson-siegel": lambda x, a, b, c, tau: a + b * _slope(x, tau) + c * _hump(x, tau),
    "svensson": lambda x, a, b, c, d, first, second: (
        a + b * _slope(x, first) + c * _hump(x, first) + d * _hump(x, second)
    ),
}


class Trial(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    truth: np.ndarray


def _design(name, random, unit, height):
    """The x, and the true parameters."""
    between, n = random.uniform, int(random.integers(10, 40))

    def signed(low, high):
        return random.choice([-1, 1]) * between(low, high)

    if name in ("4pl", "5pl"):
        doses = np.append(np.geomspace(1e-2, 1e2, random.integers(8, 13)), [0] * random.integers(2))
        a, d = random.permutation([between(0, 0.2), between(0.8, 1.2)]) * height
        truth = [a, between(0.6, 2.5), unit * 10 ** between(-0.8, 0.8), d, 2 ** between(-1, 1)]
        return unit * np.repeat(doses, random.integers(1, 4)), truth[: int(name[0])]
    if name == "michaelis-menten":
        return unit * np.geomspace(0.05, 10, n), [height, unit * 10 ** between(-0.7, 0.7)]
    if name in ("nelson-siegel", "svensson"):
        betas = height * np.array([between(2, 6), signed(1, 4), signed(1, 5), signed(2, 5)])
        taus = unit * np.array([between(0.5, 2.5), between(6, 12)])
        truth = [*betas, *taus] if name == "svensson" else [*betas[:3], 1.5 * taus[0]]
        return unit * MATURITIES, truth
    start = random.choice([0, 10] if name == "decay" else [0, -10, 2000])
    steps = np.linspace(0, 20, n) if random.random() < 0.5 else np.sort(between(0, 20, n))
    x, middle, a = unit * (start + steps), unit * (start + between(6, 14)), height * signed(1, 2)
    if name == "decay":
        rate = between(0.08, 0.6)
        return x, [a * np.exp(rate * start), rate / unit, height * between(-1, 1)]
    if name == "gaussian":
        return x, [a, middle, unit * between(1, 5)]
    return x, [a, signed(0.3, 1.2) / unit, middle]


def trial(name, seed):
    random = np.random.default_rng([seed, list(CURVES).index(name)])
    x, truth = _design(name, random, *10 ** random.uniform(-6, 6, 2))
    clean = CURVES[name](x, *truth)
    noise = random.uniform(0.002, 0.01 if name in ("nelson-siegel", "svensson") else 0.04)
    return Trial(x, clean + noise * np.ptp(clean) * random.normal(size=len(x)), np.array(truth))


def from_the_truth(name, x, y, truth):
    """scipy's search from the true parameters: where it ends, and the SSE there."""
    size = np.abs(y).max()
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found = optimize.least_squares(
            lambda shares: (CURVES[name](x, *(shares * truth)) - y) / size,
            np.ones(len(truth)),
            "3-point",
            x_scale="jac",
            **dict.fromkeys(("ftol", "xtol", "gtol"), 1e-14),
        )
    return found.x * truth, 2 * found.cost * size**2


def outcome(name, seed):
    """How the fit with no starts compares with scipy's from the truth.

    "recovered" is the same minimum, and "lower" another with a smaller SSE. "curve" is fitted
    values with no parameters, whose SSE is no higher.
    """
    x, y, truth = trial(name, seed)
    try:
        fit = xl_lsq.fit(x, y, name)
    except xl_lsq.LsqError:
        return "refused"
    expected, least = from_the_truth(name, x, y, truth)
    with np.errstate(all="ignore"):
        is_alone = np.isnan(fit.coefficients).all()
        sse = np.sum(
            ((fit.predict(x) if is_alone else CURVES[name](x, *fit.coefficients)) - y) ** 2
        )
    if not sse <= least * (1 + 1e-8):
        return "worse"
    if is_alone:
        return "curve"
    margins = 1e-3 * np.abs(expected) + 0.01 * np.nan_to_num(fit.standard_errors)
    return "recovered" if (np.abs(fit.coefficients - expected) <= margins).all() else "lower"
