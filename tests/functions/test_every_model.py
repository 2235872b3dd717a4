"""Every model in every function that takes one, all held to the model's own predictions."""

import pickle
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest

import xl_lsq
from tests.support.curve_trials import CURVES
from tests.support.grids import column, grid
from xl_lsq import CellError, evaluate
from xl_lsq.core.arithmetic.decimals import decimals
from xl_lsq.core.models.curve import Curve
from xl_lsq.core.models.fit import Fit
from xl_lsq.core.models.linear import LINEAR
from xl_lsq.core.models.names import MODEL_WORDS, NAMED_MODELS
from xl_lsq.functions import FUNCTIONS
from xl_lsq.functions.examples import example_values
from xl_lsq.functions.explanation import explanation

RANDOM = np.random.default_rng(2)
X = np.arange(2.0, 26) / 3
Y = 5 * np.exp(0.2 * X) + RANDOM.normal(size=24)
WEIGHTS = RANDOM.uniform(0.3, 3, size=24)
MODELS = [*MODEL_WORDS, "fourier 2 7.5", "a*x; a=1", "a*EXP(b*x)+c; a=5; b=0.2; c=0", "ends"]
LACKS = {
    "LSQ_SLOPE": "use LSQ_FIT",
    "LSQ_INTERCEPT": "use LSQ_FIT",
    "LSQ_ANOVA": "define F",
    "LSQ_INVERSE": "turns within the data",
    "LSQ_BACKTEST": "does not determine",  # from the first rows alone
}
TAKERS = {name: f for name, f in FUNCTIONS.items() if "model" in (a.name for a in f.arguments)}
# The named curves need data of their own shape.
SHAPES = {
    "4pl": (2, 3, 4, 20),
    "5pl": (2, 4, 3, 20, 1),
    "logistic": (20, 1, 4),
    "gompertz": (20, 0.8, 3),
    "michaelis-menten": (20, 3),
    "decay": (20, 0.5, 3),
    "gaussian": (20, 5, 2),
    "nelson-siegel": (20, -15, 30, 1.5),
    "svensson": (20, -15, 60, -60, 0.7, 3),
}
NOISE = RANDOM.normal(size=24) / 100
Y_FOR = {name: CURVES[name](X, *truth) + NOISE for name, truth in SHAPES.items()}
Y_FOR["svensson"] -= 0.99 * NOISE  # with more, a second pair of τs fits as well
Y_FOR["segmented 2"] = np.interp(X, [0, 3.1, 6.1, 9], [1, 9, 10, 20]) + NOISE


class LineThroughTheEnds(Curve):
    """As a newcomer would write a curve: the abstract members, and nothing else."""

    def predict(self, x):
        return np.polyval(self.coefficients.astype(float)[::-1], x[0])

    def equation(self, digits):
        return "{} + {}*x".format(*self.coefficients.astype(float))

    @cached_property
    def regression(self):
        return LINEAR.curve(self.sample).regression


@dataclass(frozen=True)
class Ends:
    name: str = "ends"

    def fit(self, sample):
        line = np.polyfit(sample.x[0, [0, -1]], sample.y[[0, -1]], 1)[::-1]
        curve = LineThroughTheEnds(sample, ("a", "b"), decimals(line))
        return Fit.without_inference(self.name, curve)


@pytest.fixture(autouse=True)
def _with_the_newcomers_model(monkeypatch):
    monkeypatch.setitem(NAMED_MODELS, "ends", Ends())


def arguments(function, **given):
    """The example's leading arguments, then these."""
    names = [argument.name for argument in function.arguments]
    leading = dict(
        zip(names[: names.index("x") - 1], example_values(function.example), strict=False)
    )
    given = leading | {"groups": column(*"ab" * 12), "when": 9, "data": Y, "ys": Y, "x": X} | given
    return [given.get(name) for name in names]


@pytest.mark.parametrize("model", MODELS)
def test_every_function_answers_or_says_what_the_model_lacks(model):
    y = Y_FOR.get(model, Y)
    for name, function in TAKERS.items():
        call = arguments(function, model=model, data=y, ys=y)
        result = function(*call)
        if isinstance(result, CellError):
            assert LACKS[name] in result.reason
        else:
            errors = {cell for row in grid(result) for cell in row if isinstance(cell, CellError)}
            assert errors <= {CellError("#N/A")}, name
        assert explanation(name, *call)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("model", MODELS)
def test_every_figure_follows_from_the_predictions(model, weights):
    y = Y_FOR.get(model, Y)

    def call(name, *first):
        return evaluate(f"LSQ_{name}", *first, y, X, model, weights)

    w = np.ones(24) if weights is None else weights
    fitted = np.ravel(call("PREDICT", X))
    sse = w @ (y - fitted) ** 2
    sst = w @ (y - (0 if model == "origin" else np.average(y, weights=w))) ** 2
    df = 24 - len(call("FIT")[0]) + (model == "mix")  # whose one slope is fixed at 1
    if model.startswith("ridge"):  # whose slope counts for the share of it that is left
        df += 1 - call("FIT")[0][1] / np.polyfit(np.ravel(X), y, 1, w=w**0.5)[0]
    r2 = 1 - sse / sst
    assert [call("SSE"), call("RSQ")] == pytest.approx([sse, r2], rel=1e-12)
    [figures] = call("STAT", [["sse", "df", "se", "ssr"]])
    assert figures == pytest.approx([sse, df, (sse / df) ** 0.5, sst - sse], rel=1e-11)
    assert call("BY", column(*"a" * 24))[1][-2] == pytest.approx(r2, rel=1e-12)
    assert xl_lsq.fit(X, y, model, weights).sse == pytest.approx(sse, rel=1e-12)

    rows = np.array([row[:2] for row in call("RESIDUALS")])
    assert rows == pytest.approx(np.column_stack([fitted, y - fitted]), rel=1e-12, abs=1e-13)
    bands = evaluate("LSQ_INTERVAL", X, y, X, model, weights, None, None, w)
    assert [row[0] for row in bands] == fitted.tolist()
    if weights is None:
        edges = np.add.outer(fitted, np.array([0, -2, 2]) * (sse / df) ** 0.5)
        assert np.array(evaluate("LSQ_CHANNEL", y, X, model)) == pytest.approx(edges, rel=1e-11)
        [[x, forecast, *_]] = evaluate("LSQ_FORECAST", 1, y, X, model)
        assert forecast == pytest.approx(call("PREDICT", x), rel=1e-12)

    summary = {row[0]: row[1:] for row in call("SUMMARY")}
    explained, residual, total = (summary[row][:2] for row in ("Regression", "Residual", "Total"))
    assert np.add(explained, residual) == pytest.approx(total, rel=1e-12)
    assert explained[0] > 0 or model == "mix"
    if model in ("exp", "power"):
        sse = w @ np.log(y / fitted) ** 2
    assert residual == pytest.approx([df, sse], rel=1e-11)


@pytest.mark.parametrize("model", MODELS[:-1])
def test_a_fit_can_be_pickled(model):
    fit = xl_lsq.fit(X, Y_FOR.get(model, Y), model, WEIGHTS)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.predict(X + 1).tolist() == fit.predict(X + 1).tolist()
    assert copy.summary().equals(fit.summary())


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rate", [0.2, -0.2])
@pytest.mark.parametrize(
    "model", ["linear", "exp direct", "power direct", "absolute", "huber", "a*EXP(b*x); a=1; b=0"]
)
def test_r_has_the_sign_of_the_correlation(model, rate, sign):
    y = sign * (5 * np.exp(rate * X) + np.sin(9 * X) / 20)
    r = evaluate("LSQ_STAT", "r", y, X, model)
    assert r == pytest.approx(np.corrcoef(X, y)[0, 1], abs=0.1)


@pytest.mark.parametrize(
    ("typed", "named", "title"),
    [
        ("a*x; a=1", "origin", "ANOVA about zero"),
        ("a+b*x; a=1; b=1", "linear", "ANOVA"),
        ("a*EXP(b*x); a=5; b=0.1", "exp direct", "ANOVA"),
    ],
)
def test_a_typed_curve_has_the_anova_of_the_same_curve_by_name(typed, named, title):
    ours, theirs = (
        {row[0]: row[1:3] for row in evaluate("LSQ_SUMMARY", Y, X, model, WEIGHTS)}
        for model in (typed, named)
    )
    assert title in ours
    for row in ("Regression", "Residual", "Total"):
        assert ours[row] == pytest.approx(theirs[row], rel=1e-10)
