import pickle

import numpy as np
import pytest

import xl_lsq
from tests.support.exact import digits, exact_fit


@pytest.mark.parametrize("seed", range(200))
def test_short_lines_keep_their_digits_at_any_offset_and_noise(seed):
    random = np.random.default_rng(seed)
    n = int(random.choice([3, 4, 12, 40, 300]))
    x_size, y_size = 10.0 ** random.integers(-20, 20, 2)
    x_offset, y_offset = random.choice([0, 1, -45, 1e4, 1e9], 2)
    steps = random.normal(size=n) if seed % 2 else np.arange(float(n))
    noise = random.choice([10, 1, 1e-3, 1e-9]) * random.normal(size=n)
    x, y = x_size * (x_offset + steps), y_size * (y_offset + steps + noise)
    fit, exact = xl_lsq.fit(x, y), exact_fit([x], y)
    assert digits(fit.coefficients, exact.coefficients) >= 13
    if exact.sse:
        assert digits(fit.standard_errors, exact.standard_errors) >= 13
        assert digits(fit.sse, exact.sse) >= 13
    assert digits(fit.r2, 1 - exact.sse / exact_fit([], y).sse) >= 13


@pytest.mark.parametrize("seed", range(20))
def test_an_ordinary_line_is_correctly_rounded(seed):
    random = np.random.default_rng(seed)
    x = 45_000 * (seed % 2) + random.uniform(0, 100, 25)
    y = 30 + 2 * (x - x.min()) + 20 * random.normal(size=25)
    fit, exact = xl_lsq.fit(x, y), exact_fit([x], y)
    assert [*fit.coefficients, fit.sse] == [*map(float, (*exact.coefficients, exact.sse))]


def test_a_line_has_its_summary_after_pickling():
    fit = pickle.loads(pickle.dumps(xl_lsq.fit([2, 2, 6, 8, 10], [0, 1, 2, 3, 3])))
    assert fit.summary()["Estimate"].tolist() == [-0.125, 0.34375]
