"""The list of models, and the words that name them."""

import math
import re
from collections.abc import Callable

from ..errors import NUM, VALUE, LsqError, quoted
from .absolute_and_minimax import ABSOLUTE, MINIMAX
from .constrained import MIX, NONNEGATIVE
from .deming import Deming
from .direct_exponentials import DirectExponential
from .expressions import NUMBER
from .fit import Model
from .huber import Huber
from .linear import EXP, LINEAR, LOG, ORIGIN, POWER, Fourier, LinearModel, polynomial
from .named_curves import NAMED_CURVES
from .nonlinear import NonlinearModel
from .ridge import Ridge
from .segmented import Segmented

_MODELS: tuple[Model, ...] = (
    LINEAR,
    ORIGIN,
    LinearModel("quadratic", degree=2),
    LinearModel("cubic", degree=3),
    EXP,
    POWER,
    LOG,
    DirectExponential("exp direct"),
    DirectExponential("power direct", logs_x=True),
    LinearModel("centred", is_centred=True),
    LinearModel("interactions", has_products=True),
    Deming("orthogonal"),
    ABSOLUTE,
    MINIMAX,
    Huber(),
    NONNEGATIVE,
    MIX,
    Ridge(),
    *NAMED_CURVES,
    Segmented(),
)
NAMED_MODELS = {model.name: model for model in _MODELS}
MODEL_WORDS = (*NAMED_MODELS, "poly 5", "fourier 3", "deming 2", "ridge 0.5", "segmented 2")


def _positive(text: str, name: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise LsqError(NUM, f"The {name} must be above zero.")
    return number


def _fourier(harmonics: str, period: str | None) -> Model:
    _positive(harmonics, "number of harmonics")
    return Fourier(int(harmonics), _positive(period, "period") if period else None)


def _ridge(penalty: str) -> Model:
    if not 0 <= float(penalty) < math.inf:
        raise LsqError(NUM, "A ridge's penalty must be 0 or more.")
    return Ridge(f"ridge {penalty[:20]}", float(penalty))


_WITH_NUMBERS: dict[str, Callable[..., Model]] = {
    r"poly ?([0-9]{1,9})": lambda degree: polynomial(int(degree)),
    r"segmented ?([0-9]{1,9})": lambda knots: Segmented(int(knots)),
    rf"fourier ?([0-9]{{1,9}})(?: (-?{NUMBER}))?": _fourier,
    rf"ridge ?(-?{NUMBER})": _ridge,
    rf"deming ?(-?{NUMBER})": lambda ratio: Deming(
        f"deming {ratio[:20]}", _positive(ratio, "ratio")
    ),
}


def tidied(word: str) -> str:
    """Any option word, whatever its case, spacing and spelling."""
    return " ".join(word.lower().split()).replace("centered", "centred")


def parse_model(text: str) -> Model:
    word = text if text in NAMED_MODELS else tidied(text)
    if model := NAMED_MODELS.get(word) or NAMED_MODELS.get(re.sub(" ?[-– ] ?", "-", word)):
        return model
    for pattern, make in _WITH_NUMBERS.items():
        if match := re.fullmatch(pattern, word):
            return make(*match.groups())
    if re.search(r"[;*/^(+=]", word):
        return NonlinearModel.typed(text)
    legal = ", ".join(MODEL_WORDS)
    raise LsqError(VALUE, f"{quoted(word[:20])} is not a model. Use one of: {legal}, or a curve.")
