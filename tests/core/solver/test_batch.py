"""Many fits at once must be as right as one at a time, or be left to the solver."""

import numpy as np
import pytest

from tests.support.exact import digits, exact_fit
from xl_lsq import CellError, evaluate
from xl_lsq.core.solver.batch import batch_fits
from xl_lsq.core.solver.sample import Sample

KINDS = {
    "plain": lambda noise: noise,
    "timestamps": lambda noise: 45719 + noise / 86400,
    "an outlier": lambda noise: np.append(1e7, 1e9 + noise[1:]),
    "mixed units": lambda noise: noise * 1e-20,
}


def sample_of(x, y):
    return Sample(np.array(x), np.array(y), None, ("x",) * len(x))


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_whatever_it_vouches_for_has_thirteen_digits(kind, width):
    random, samples = np.random.default_rng(width), []
    for index, n in enumerate(random.integers(6, 40, size=40)):
        noise = random.normal(size=(width + 1, n))
        y = 5 + noise[1:].sum(axis=0) + noise[0] * (1, 0.1, 1e-3, 1e-9)[index % 4]
        samples.append(sample_of([KINDS[kind](noise[1]), *noise[2:]], y))
    fits = batch_fits(samples)
    assert len(fits) >= 15
    for index, fit in fits.items():
        x, y = samples[index].x, samples[index].y
        exact = exact_fit(list(x), y)
        t = np.array(exact.coefficients, float) / np.array(exact.standard_errors, float)
        assert digits(fit.coefficients, exact.coefficients) >= 13
        assert digits(fit.t_ratios, t) >= 13
        assert digits(fit.r2, 1 - exact.sse / exact_fit([], y).sse) >= 13


AWKWARD = {
    "perfect": ([1, 2, 3, 4], [0.5, 1, 1.5, 2]),
    "flat": ([1, 2, 3], [0.1, 0.7, 0.1]),
    "no intercept": ([-0.1, 0.1, -0.3, 0.3], [-0.2, 0.2, -0.7, 0.7]),
    "constant x": ([0.1, 0.1, 0.1], [1, 2, 4]),
    "x in its last bit": ([1, 1 + 2**-52, 1, 1, 1], [1, 2, 4, 3, 3]),
    "constant y": ([1, 2, 4], [0.1, 0.1, 0.1]),
    "two rows": ([1, 2], [3, 7]),
    "one row": ([1], [3]),
    "huge": ([1e200, 2e200, 4e200], [1e-200, 3e-200, 4e-200]),
    "tiny": ([1e-160, 2e-160, 4e-160], [1, 3, 4]),
    "ordinary": ([1, 2, 4], [1, 3, 4]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_a_group_among_many_is_as_it_is_among_few(name):
    def row_among(others):
        groups = [AWKWARD[name], *[AWKWARD["ordinary"]] * others]
        labels = [float(number) for number, (x, _) in enumerate(groups) for _ in x]
        x, y = (np.concatenate([group[part] for group in groups]) for part in (0, 1))
        return evaluate("LSQ_BY", labels, y, x)[:2]

    assert row_among(30) == row_among(1)


def test_columns_with_gaps_and_faults_keep_their_places():
    random = np.random.default_rng(5)
    x, ys = random.normal(size=(12, 2)), random.normal(size=(12, 30)).astype(object)
    ys[3, 0], ys[4, 7], ys[:, 9], ys[2:, 11] = CellError("#REF!"), None, 2 * x[:, 0], None
    header, *rows = evaluate("LSQ_EACH", ys.tolist(), x)
    for j, row in enumerate(rows):
        alone = evaluate("LSQ_EACH", ys[:, [j, 1]].tolist(), x)
        assert alone[0] == header
        assert row[1:] == [
            pytest.approx(c, rel=1e-14) if type(c) is float else c for c in alone[1][1:]
        ]


@pytest.mark.parametrize("spread", [1, 30])
def test_weighted_fits_have_thirteen_digits(spread):
    random, samples = np.random.default_rng(spread), []
    for n in random.integers(6, 40, size=30):
        x, weights = 45719 + random.normal(size=(2, n)), 1e50 * 2 ** random.uniform(0, spread, n)
        samples.append(Sample(x, x[0] - 2 * x[1] + random.normal(size=n), weights, ("x", "x")))
    fits = batch_fits(samples)
    assert len(fits) >= 15
    for index, fit in fits.items():
        x, y, weights = samples[index].x, samples[index].y, samples[index].weights
        exact = exact_fit(list(x), y, weights=weights)
        t = np.array(exact.coefficients, float) / np.array(exact.standard_errors, float)
        assert digits(fit.coefficients, exact.coefficients) >= 13
        assert digits(fit.t_ratios, t) >= 13
        assert digits(fit.r2, 1 - exact.sse / exact_fit([], y, weights=weights).sse) >= 13


@pytest.mark.parametrize("weights", [None, "1/y", "a range"])
@pytest.mark.parametrize("start", [1, 45719])
@pytest.mark.parametrize("model", ["linear", "exp", "power", "log"])
def test_many_columns_are_as_each_is_alone(model, start, weights):
    random = np.random.default_rng(start)
    x = start * (1 + np.sort(random.uniform(0, 2, 15)))
    ys = 50 * np.exp(x[:, None] / start + random.normal(size=(15, 30)) / 9)
    ys[2, 0], ys[3, 1], ys[:, 2], ys[:, 3], ys[:9, 4] = -1, 0, 7, 1e250 * ys[:, 3], np.nan
    weights = random.uniform(1, 9, 15) if weights == "a range" else weights
    many = evaluate("LSQ_EACH", ys, x, model, weights)
    for j in range(30):
        alone = evaluate("LSQ_EACH", ys[:, [j, 9]], x, model, weights)
        if isinstance(alone, CellError):
            assert isinstance(many, CellError)
            continue
        assert many[0] == alone[0]
        assert many[j + 1][1:] == [
            pytest.approx(c, rel=1e-14) if type(c) is float else c for c in alone[1][1:]
        ]


def test_fits_in_logarithms_are_in_the_batch():
    x = np.arange(1.0, 9)
    samples = [sample_of([x], 5 * x**2 + k * (-1) ** x) for k in np.linspace(1, 2, 20)]
    assert len(batch_fits(samples, logs_x=True, logs_y=True)) == 20
