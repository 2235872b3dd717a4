"""The parameter types that several functions share."""

from functools import partial
from typing import Annotated, NamedTuple

from ..cells.block import Block
from ..cells.observations import Observations, read_ranges
from ..cells.options import (
    read_errors,
    read_level,
    read_model,
    read_number,
    read_whole_number,
    read_word,
    single_cell,
)
from ..core.errors import NUM, VALUE, LsqError, counted
from ..core.inference.intervals import Errors
from ..core.models.fit import Fit, Model
from ..core.solver.sample import Sample
from .declaration import Argument, Reader

_DATA = Argument(
    "data", "Two columns of x and y, or one column of y. When x is given as well, this is y."
)
_X = Argument("x", "One or more columns of x. Left out, x comes from data.", is_optional=True)
MODEL = Argument(
    "model",
    '"linear" by default. A word such as "exp", "poly 3" or "huber", or a curve such as '
    '"a*x/(b+x)". The manual lists them all under Models.',
    is_optional=True,
)
_WEIGHTS = Argument(
    "weights",
    'A weight for each squared residual, or "1/x", "1/x^2", "1/y" or "1/y^2". Zero drops the row.',
    is_optional=True,
)
_LEVEL = Argument("level", "The confidence level as a fraction, 0.95 by default.", is_optional=True)
_ERRORS = Argument(
    "errors",
    '"classic" (the default), the robust "hc1" or "hc3", or Newey–West: "hac", or "hac 4" lags. '
    '"known" takes the weights to be exactly 1/σ², and gives z for t.',
    is_optional=True,
)


class Analysis(NamedTuple):
    data: Observations
    fit: Fit


class Ranges(NamedTuple):
    data: Block
    x: Block | None

    def analysed(self, model: Model, weights: Block | None = None) -> Analysis:
        data = read_ranges(self.data, self.x, weights)
        return Analysis(data, model.fit(data.sample))


def _read_analysis(
    data: Block,
    x: Block | None,
    model: Block | None,
    weights: Block | None,
    *,
    pairs_blocks: bool = False,
) -> Analysis:
    chosen, observations = (
        read_model(model),
        read_ranges(data, x, weights, pairs_blocks=pairs_blocks),
    )
    return Analysis(observations, chosen.fit(observations.sample))


def with_one_x(sample: Sample) -> Sample:
    if len(sample.x) > 1:
        raise LsqError(VALUE, f"A line takes one x, and x makes {counted(len(sample.x), 'term')}.")
    return sample


def number(name: str, help: str) -> Reader:
    return Reader((Argument(name, help),), lambda block: read_number(block, name))


def count(name: str, help: str, least: int, most: int, *, is_optional: bool = False) -> Reader:
    def read(block: Block | None) -> int | None:
        if block is not None and not least <= read_whole_number(block, name) <= most:
            raise LsqError(NUM, f"{name} must be from {least} to {most:,}.")
        return None if block is None else read_whole_number(block, name)

    return Reader((Argument(name, help, is_optional),), read)


def word(name: str, help: str, *legal: str) -> Reader:
    """The first legal word is the default."""

    def read(block: Block | None) -> str:
        return legal[0] if block is None else read_word(single_cell(block, name), legal, name)

    return Reader((Argument(name, help, is_optional=True),), read)


def cells(name: str, help: str, *, is_optional: bool = False) -> Reader:
    return Reader((Argument(name, help, is_optional),), lambda block: block)


_NEW_WEIGHT = cells(
    "new_weight",
    "The weight of the new point, or of each. It is needed with a range of unequal weights.",
    is_optional=True,
)
_FIT = (_DATA, _X, MODEL, _WEIGHTS)

Analysed = Annotated[Analysis, Reader(_FIT, _read_analysis)]
# As Excel's own SLOPE and TREND, which pair two blocks of one shape cell by cell.
Paired = Annotated[Analysis, Reader(_FIT, partial(_read_analysis, pairs_blocks=True))]
Data = Annotated[Ranges, Reader((_DATA, _X), Ranges)]
Points = Annotated[
    Sample, Reader((_DATA, _X), lambda *blocks: with_one_x(read_ranges(*blocks).sample))
]
AnyModel = Annotated[Model, Reader((MODEL,), read_model)]
Weights = Annotated[Block | None, Reader((_WEIGHTS,), lambda block: block)]
NewWeight = Annotated[Block | None, _NEW_WEIGHT]
Level = Annotated[float, Reader((_LEVEL,), read_level)]
Observed = Annotated[Observations, Reader((_DATA, _X), read_ranges)]
StandardErrors = Annotated[Errors, Reader((_ERRORS,), read_errors)]
Modelled = Annotated[
    tuple[Observations, Model],
    Reader(
        _FIT, lambda data, x, model, weights: (read_ranges(data, x, weights), read_model(model))
    ),
]
