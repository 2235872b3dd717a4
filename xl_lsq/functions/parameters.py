"""The parameter types that several functions share."""

from typing import Annotated, NamedTuple

from ..cells.block import Block
from ..cells.observations import Observations, read_ranges
from ..cells.options import read_level, read_model, read_number
from ..core.errors import VALUE, LsqError, counted
from ..core.fit import Fit, fit
from ..core.models import Model
from ..core.sample import Sample
from .declaration import Argument, Reader

_DATA = Argument(
    "data", "Two columns of x and y, or one column of y. When x is given as well, this is y."
)
_X = Argument("x", "One or more columns of x. Left out, x comes from data.", is_optional=True)
_MODEL = Argument(
    "model",
    '"linear" (the default), "origin", "quadratic", "cubic", "poly 5", "exp", "power" or "log".',
    is_optional=True,
)
_WEIGHTS = Argument(
    "weights", "A weight for each row's squared residual. Zero drops the row.", is_optional=True
)
_LEVEL = Argument("level", "The confidence level as a fraction, 0.95 by default.", is_optional=True)


class Analysis(NamedTuple):
    data: Observations
    fit: Fit


class Ranges(NamedTuple):
    data: Block
    x: Block | None

    def analysed(self, model: Model, weights: Block | None = None) -> Analysis:
        data = read_ranges(self.data, self.x, weights)
        return Analysis(data, fit(data.sample, model))


def _read_analysis(
    data: Block, x: Block | None, model: Block | None, weights: Block | None
) -> Analysis:
    return Ranges(data, x).analysed(read_model(model), weights)


def _read_points(data: Block, x: Block | None) -> Sample:
    sample = read_ranges(data, x).sample
    if len(sample.x) > 1:
        raise LsqError(VALUE, f"A line takes one x, and x makes {counted(len(sample.x), 'term')}.")
    return sample


def number(name: str, help: str) -> Reader:
    return Reader((Argument(name, help),), lambda block: read_number(block, name))


def cells(name: str, help: str) -> Reader:
    return Reader((Argument(name, help),), lambda block: block)


_FIT = (_DATA, _X, _MODEL, _WEIGHTS)

Analysed = Annotated[Analysis, Reader(_FIT, _read_analysis)]
Fitted = Annotated[Fit, Reader(_FIT, lambda *blocks: _read_analysis(*blocks).fit)]
Data = Annotated[Ranges, Reader((_DATA, _X), Ranges)]
Points = Annotated[Sample, Reader((_DATA, _X), _read_points)]
Weights = Annotated[Block | None, Reader((_WEIGHTS,), lambda block: block)]
Level = Annotated[float, Reader((_LEVEL,), read_level)]
