"""LSQ_INVERSE off curves and weighted lines."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from tests.support.curve_trials import CURVES
from tests.support.grids import column
from xl_lsq import CellError, evaluate

NA = CellError("#N/A")
DOSES = np.repeat(np.geomspace(2e-12, 6e-9, 8), 2)
NOISE = np.random.default_rng(0).normal(size=16)
READINGS = CURVES["4pl"](DOSES, 0.1, 1.1, 1.2e-10, 2) + NOISE / 50
X = np.arange(1.0, 17)


def test_an_unknown_off_a_4pl_matches_the_delta_method_by_scipy():
    def curve(x, a, b, c, d):
        return CURVES["4pl"](x, a, b, c * 1e-10, d)

    values, covariance = optimize.curve_fit(curve, DOSES, READINGS, [0, 1, 1, 2], xtol=1e-14)
    variance = np.sum((curve(DOSES, *values) - READINGS) ** 2) / 12

    def edge(dose, side):
        gradient = optimize.approx_fprime(values, lambda p: curve(dose * 1e-10, *p))
        margin = stats.t.ppf(0.95, 12) * np.sqrt(gradient @ covariance @ gradient + variance)
        return curve(dose * 1e-10, *values) + side * margin - 0.7

    expected = [optimize.brentq(edge, 0.1, 9, args=side) * 1e-10 for side in (0, 1, -1)]
    [found] = evaluate("LSQ_INVERSE", 0.7, READINGS, DOSES, 0.9, "4pl")
    assert found == pytest.approx(expected, rel=1e-5, abs=0)


def test_a_weighted_line_matches_statsmodels():
    y, weights = 2 * X + NOISE * X / 20, X**-2
    line = sm.WLS(y, sm.add_constant(X), weights).fit()
    for given, weight_at in (([weights, 0.01], lambda x: 0.01), (["1/x^2"], lambda x: x**-2)):
        [[x, lower, upper]] = evaluate("LSQ_INVERSE", 20, y, X, "linear", *given)
        bands = [
            line.get_prediction([[1, at]], weights=weight_at(at)).conf_int(obs=True)[0]
            for at in (lower, upper)
        ]
        assert [line.predict([1, x])[0], bands[0][1], bands[1][0]] == pytest.approx([20] * 3)
    assert "new_weight" in evaluate("LSQ_INVERSE", 20, y, X, None, None, weights).reason


@pytest.mark.parametrize("weights", [None, "1/y^2", "1/x"])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("model", ["exp", "power", "log", "quadratic", "huber", "a*x^b+c", "decay"])
def test_it_undoes_predict_and_interval(model, sign, weights):
    model = f"{model} direct" if weights and model in ("exp", "power") else model
    y = 30 + sign * 5 * np.sqrt(X) + NOISE / 20
    readings = 30 + sign * np.array([9.0, 13, 16])
    x, lower, upper = np.array(evaluate("LSQ_INVERSE", readings, y, X, 0.5, model, weights)).T
    bands = [
        np.array(evaluate("LSQ_INTERVAL", at, y, X, model, weights, 0.5), float)[:, edge]
        for at, edge in ((x, 0), (lower, 2 if sign > 0 else 1), (upper, 1 if sign > 0 else 2))
    ]
    assert np.array(bands) == pytest.approx(np.tile(readings, (3, 1)), rel=1e-11)


def test_a_typed_line_agrees_with_fiellers_formula_far_outside_the_data():
    y, readings = 2 * X + NOISE, column(-500, 0, 9, 1e6)
    assert np.array(evaluate("LSQ_INVERSE", readings, y, X, "a+b*x")) == pytest.approx(
        np.array(evaluate("LSQ_INVERSE", readings, y, X)), rel=1e-10
    )


def test_readings_near_and_past_a_plateau():
    top = evaluate("LSQ_FIT", READINGS, DOSES, "4pl")[0][3]
    near, past, below, blank = evaluate(
        "LSQ_INVERSE", column(top - 0.01, top + 0.01, 0, None), READINGS, DOSES, "4pl"
    )
    assert 0 < near[1] < near[0]
    assert near[2] == NA
    assert past == below == [NA] * 3
    assert "never reaches" in past[0].reason
    assert blank[0] == evaluate("LSQ_INVERSE", column(1, None), READINGS, DOSES)[1][0]


def test_a_parabola_is_read_only_on_the_datas_own_side():
    y = (X + 2) ** 2
    found = evaluate("LSQ_INVERSE", column(1, 400, -1), y, X, "quadratic")
    assert found == [pytest.approx([-1] * 3), pytest.approx([18] * 3), [NA] * 3]


def test_a_model_without_standard_errors_has_no_bounds():
    assert evaluate("LSQ_INVERSE", 9, 2 * X + 1, X, "absolute") == [[pytest.approx(4), NA, NA]]


@pytest.mark.parametrize(
    ("new_y", "y", "model", "words"),
    [
        (3, (X - 6) ** 2, "quadratic", "turns within the data"),
        (3, 0 * X + 3, "a+b*x", "flat"),
        (np.ones(20_001), X, "power", "At most 20,000"),
    ],
)
def test_refusals(new_y, y, model, words):
    assert words in evaluate("LSQ_INVERSE", new_y, y, X, model).reason
