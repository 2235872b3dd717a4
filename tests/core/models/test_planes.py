"""The absolute, nonnegative, mix and ridge models, each against an outside reference."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

import xl_lsq
from tests.support.exact import digits, exact_fit
from tests.support.grids import column
from xl_lsq import CellError, evaluate

SEEDS = range(40)


def scene(seed, most_columns=6):
    """Correlated x, heavy tails, and weights for every other seed."""
    random = np.random.default_rng(seed)
    p = int(random.integers(2, most_columns + 1))
    n = int(random.integers(p + 3, 80))
    x = random.normal(size=(n, p)) + random.normal(size=(n, 1))
    y = 1 + x @ random.normal(0.3, 0.5, p) + random.standard_t(2, n) / 2
    return x, y, random.uniform(0.2, 5, n) if seed % 2 else np.ones(n)


def fitted(x, y, model, weights):
    return xl_lsq.fit(x, y, model, weights if np.ptp(weights) else None)


def least_absolute(x, y, weights):
    """The primal linear program's coefficients and cost."""
    n, design = len(y), sm.add_constant(x, has_constant="add")
    p = design.shape[1]
    best = optimize.linprog(
        np.concatenate([np.zeros(p), weights, weights]),
        A_eq=np.hstack([design, np.eye(n), -np.eye(n)]),
        b_eq=y,
        bounds=[(None, None)] * p + [(0, None)] * 2 * n,
    )
    return best.x[:p], best.fun


@pytest.mark.parametrize("seed", SEEDS)
def test_absolute_is_the_linear_programs_answer(seed):
    x, y, weights = scene(seed)
    expected, _ = least_absolute(x, y, weights)
    assert fitted(x, y, "absolute", weights).coefficients == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_absolute_has_the_least_cost_where_rows_and_planes_tie(seed):
    x, y, weights = (np.ceil(part) for part in scene(seed))
    x = x > 0 if seed % 3 else x
    cost = weights @ np.abs(y - fitted(x, y, "absolute", weights).predict(x))
    assert cost == pytest.approx(least_absolute(x * 1.0, y, weights)[1], rel=1e-11)


@pytest.mark.parametrize("outlier", [1e6, 1e15, 1e100])
def test_absolute_heeds_only_the_side_of_an_outlier(outlier):
    x, y, weights = scene(4)
    y[0] = 1000
    expected, _ = least_absolute(x, y, weights)
    y[0] = outlier
    assert xl_lsq.fit(x, y, "absolute").coefficients == pytest.approx(expected, rel=1e-9)


def test_absolute_gives_a_plane_that_most_rows_lie_on_exactly():
    x = np.column_stack([45000.0 + np.arange(30), np.arange(30) % 7])
    y = 3 + x @ [2, 0]
    y[[3, 11, 20]] += [50, -7, 1e9]
    assert xl_lsq.fit(x, y, "absolute").coefficients.tolist() == [3, 2, 0]


def best_feasible(x, y, weights, adds_to_one):
    """By statsmodels on every set of free slopes: the best fit with no negative one."""
    p, fits = x.shape[1], []
    for free in map(np.array, itertools.product([False, True], repeat=p)):
        if adds_to_one and not free.any():
            continue
        design = np.column_stack([np.ones(len(y)), x[:, free]])
        inverse = sm.WLS(y, design, weights).fit().normalized_cov_params
        b = inverse @ design.T @ (weights * y)
        if adds_to_one:  # restricted least squares
            pull = inverse[:, 1:].sum(axis=1)
            b = b - pull * (b[1:].sum() - 1) / pull[1:].sum()
            inverse = inverse - np.outer(pull, pull) / pull[1:].sum()
        if (b[1:] >= 0).all():
            sse = weights @ (y - design @ b) ** 2
            coefficients, errors = np.zeros(p + 1), np.full(p + 1, np.nan)
            coefficients[[True, *free]] = b
            variances = np.abs(inverse.diagonal()) * sse / (len(y) - len(b) + adds_to_one)
            errors[[True, *free]] = np.sqrt(variances)
            if adds_to_one and free.sum() == 1:
                errors[1:] = np.nan
            fits.append((sse, coefficients, errors))
    return min(fits, key=lambda fit: fit[0])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("model", ["nonnegative", "mix"])
def test_constrained_fits_are_the_best_of_every_feasible_one(model, seed):
    x, y, weights = scene(seed, most_columns=5)
    sse, coefficients, errors = best_feasible(x, y, weights, model == "mix")
    fit = fitted(x, y, model, weights)
    assert fit.coefficients == pytest.approx(coefficients, rel=1e-9)
    assert fit.standard_errors == pytest.approx(errors, rel=1e-8, nan_ok=True)
    assert fit.sse == pytest.approx(sse, rel=1e-11)


def test_a_mix_has_the_intervals_and_robust_errors_of_its_free_slopes():
    x, _, _ = scene(7, most_columns=2)
    y = x @ [0.7, 0.3] + np.sin(np.arange(len(x))) / 9
    peer = sm.OLS(y - x[:, 1], sm.add_constant(x[:, 0] - x[:, 1])).fit()
    robust = [row[2] for row in evaluate("LSQ_COEF", y, x, "mix", None, "hc3")[1:]]
    assert robust == pytest.approx(peer.HC3_se[[0, 1, 1]], rel=1e-10)
    [band] = evaluate("LSQ_INTERVAL", [[2, 5]], y, x, "mix")
    assert band[1:3] == pytest.approx(5 + peer.get_prediction([[1, -3]]).conf_int(True)[0])


def test_a_dependent_column_is_used_only_where_the_constraints_need_it():
    x, _, _ = scene(3, most_columns=2)
    a, b, cash = *x.T, np.full(len(x), 0.003)

    def slopes(columns, y, model):
        return xl_lsq.fit(np.column_stack(columns), y, model).coefficients[1:]

    assert slopes([a, b, a], 2 * a, "nonnegative") == pytest.approx([2, 0, np.nan], nan_ok=True)
    assert slopes([a, b, -a], b - 2 * a, "nonnegative") == pytest.approx([0, 1, 2])
    assert slopes([a, b, cash], 0.6 * a, "mix") == pytest.approx([0.6, 0, 0.4])
    assert slopes([a, b], b, "mix").tolist() == [0, 1]


def test_no_slope_above_zero_leaves_the_mean():
    data = [[1, 9], [2, 7], [3, 6], [4, 2]]
    assert evaluate("LSQ_FIT", data, "nonnegative") == [[6, 0]]
    assert "varies" not in str(evaluate("LSQ_CHECK", data, "nonnegative"))


def ridge(x, y, weights, penalty, deviations=None):
    """As least squares with a row more for each slope."""
    if deviations is None:
        deviations = np.sqrt(np.cov(x.T, aweights=weights, ddof=0).diagonal())
    extra = np.diag([0, *deviations])[1:] * np.sqrt(penalty)
    design = np.vstack([sm.add_constant(x) * np.sqrt(weights)[:, None], extra])
    return np.linalg.lstsq(design, np.append(y * np.sqrt(weights), 0 * deviations))[0], deviations


def wide_scene(seed):
    """Every fourth has more columns than rows, and every third has a column twice."""
    x, y, weights = scene(seed)
    if seed % 4 == 1:
        x = np.hstack([x, np.random.default_rng(seed).normal(size=(len(y), 9))])[:8]
    x = np.hstack([x, x[:, :1]]) if seed % 3 == 0 else x
    return x * 10.0 ** (np.arange(x.shape[1]) % 3), y[: len(x)], weights[: len(x)]


@pytest.mark.parametrize("seed", SEEDS)
def test_ridge(seed):
    x, y, weights = wide_scene(seed)
    expected, _ = ridge(x, y, weights, 2.5)
    assert fitted(x, y, "ridge 2.5", weights).coefficients == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_a_ridge_uses_the_trace_of_its_hat_matrix_for_degrees_of_freedom(seed):
    x, y, weights = wide_scene(seed)
    design, n = sm.add_constant(x), len(y)
    trace = sum(design[i] @ ridge(x, unit, weights, 2.5)[0] for i, unit in enumerate(np.eye(n)))
    sse = weights @ (y - design @ ridge(x, y, weights, 2.5)[0]) ** 2
    expected = [n - trace, sse, sse / (n - trace)]
    [found] = evaluate("LSQ_STAT", [["df", "sse", "mse"]], y, x, "ridge 2.5", weights)
    assert found == pytest.approx(expected, rel=1e-9)
    rows = {row[0]: row[1:4] for row in evaluate("LSQ_SUMMARY", y, x, "ridge 2.5", weights)}
    assert rows["Residual"] == pytest.approx(expected, rel=1e-9)
    assert rows["Regression"][0] == pytest.approx(trace - 1, rel=1e-9)


@pytest.mark.parametrize("noise", [1e-2, 1e-5, 1e-11])
@pytest.mark.parametrize("level", [0, 1e9])
@pytest.mark.parametrize("model", ["nonnegative", "mix"])
def test_constrained_fits_keep_their_digits(model, level, noise):
    random = np.random.default_rng(5)
    a, b, c, errors = random.normal(size=(4, 30))
    # On this grid, each difference of two columns is exact.
    grid = 2.0 ** (-22 if level else -48)
    columns = level + np.array([a, a + b / 100, c, a + 0.003 * b - noise * (c + errors / 9)])
    a, b, c, y = np.round(columns / grid) * grid
    fit = xl_lsq.fit(np.column_stack([a, b, c]), y, model)
    free = np.array([a, b, c])[fit.coefficients[1:] > 0]
    exact = (
        exact_fit(free, y)
        if model == "nonnegative"
        else exact_fit(free[:-1] - free[-1], y - free[-1])
    )
    own = np.flatnonzero([1, *fit.coefficients[1:]])[: len(exact.coefficients)]
    assert len(free) >= 2
    assert digits(fit.coefficients[own], exact.coefficients) >= 13
    assert digits(fit.standard_errors[own], exact.standard_errors) >= 13
    assert digits([fit.sse], [exact.sse]) >= 13


@pytest.mark.parametrize("model", ["ridge 5000", "nonnegative", "orthogonal"])
def test_a_long_line(model):
    x, noise = np.random.default_rng(0).normal(size=(2, 60_000))
    y = 3 - x + noise
    fit, slope = xl_lsq.fit(x, y, model), np.polyfit(x, y, 1)[0]
    direction = np.linalg.eigh(np.cov(x, y))[1][:, 1]
    slopes = {
        "ridge 5000": slope * 12 / 13,
        "nonnegative": 0,
        "orthogonal": direction[1] / direction[0],
    }
    assert fit.coefficients[1] == pytest.approx(slopes[model], rel=1e-12)
    assert fit.sse == pytest.approx(((y - fit.predict(x)) ** 2).sum(), rel=1e-13)


@pytest.mark.parametrize("seed", range(12))
def test_ridge_picks_the_penalty_that_predicts_rows_left_out_best(seed):
    x, y, weights = wide_scene(seed)
    _, deviations = ridge(x, y, weights, 1)

    def error(penalty):
        total = 0
        for i, rest in enumerate(~np.eye(len(y), dtype=bool)):
            b, _ = ridge(x[rest], y[rest], weights[rest], penalty, deviations)
            total += weights[i] * (y[i] - b[0] - x[i] @ b[1:]) ** 2
        return total

    [word] = re.findall(r'"(ridge .*?)"', str(evaluate("LSQ_CHECK", y, x, "ridge", weights)))
    assert evaluate("LSQ_FIT", y, x, "ridge", weights) == evaluate("LSQ_FIT", y, x, word, weights)
    assert error(float(word[6:])) <= min(map(error, np.geomspace(1e-3, 1e4, 30))) * (1 + 1e-5)


@pytest.mark.parametrize("model", ["absolute", "nonnegative", "ridge 2", "ridge"])
def test_units_and_origins_change_nothing(model):
    x, y, _ = scene(2, most_columns=2)
    x = np.round(x * 64) / 64
    plain, moved = xl_lsq.fit(x, y, model), (x + 2.0**30) * [2.0**-300, 2.0**200]
    assert xl_lsq.fit(moved, y * 1e90, model).predict(moved) == pytest.approx(
        plain.predict(x) * 1e90, rel=1e-11
    )


def test_refusals():
    assert evaluate("LSQ_FIT", column(1, 2, 3, 4), column(*"abab"), "mix") == CellError("#VALUE!")
    assert evaluate("LSQ_FIT", column(1, 2, 3, 4), "ridge -1") == CellError("#NUM!")
    wide = np.random.default_rng(0).normal(size=(300, 102))
    assert "at most 100 terms" in evaluate("LSQ_FIT", wide[:, 0], wide[:, 1:], "absolute").reason


@pytest.mark.parametrize("wild", [1e6, 1e12, 1e15])
@pytest.mark.parametrize("way", [1, -1])
def test_a_tiny_share_of_a_mix_keeps_its_digits_in_either_order(wild, way):
    a, b = [0.1, 0.3, 0.2, 0.4, 0.3, 0.1], [1, 2, wild, 3, 4, 5]
    y = [0.2, 0.3, 0.9, 0.5, 0.2, 0.1]
    gaps, rest = ([Fraction(u) - Fraction(v) for u, v in zip(c, a, strict=True)] for c in (b, y))
    fit, exact = xl_lsq.fit(np.transpose([a, b][::way]), y, "mix"), exact_fit([gaps], rest)
    assert digits(fit.coefficients[1:][::way][1], exact.coefficients[1]) >= 13
    assert digits(fit.sse, exact.sse) >= 13
