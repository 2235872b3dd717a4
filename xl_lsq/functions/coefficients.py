"""Functions that give one row of coefficients."""

from typing import Annotated

from ..cells.block import Block
from ..cells.options import read_whole_number, read_word, single_cell
from ..cells.values import Result, figure_cell
from ..core.fit import Fit
from ..core.models import EXP, Model, polynomial
from .declaration import Argument, Reader, worksheet_function
from .examples import BLOCK
from .parameters import Data, Fitted, Weights

_EXP_METHODS = {"log": EXP}


def _read_exp_method(block: Block | None) -> Model:
    cell = "log" if block is None else single_cell(block, "method")
    return _EXP_METHODS[read_word(cell, _EXP_METHODS, "method")]


_METHOD = Reader(
    (Argument("method", '"log" (the default) fits a line to ln y.', is_optional=True),),
    _read_exp_method,
)
_DEGREE = Reader(
    (Argument("degree", "The highest power of x."),),
    lambda block: polynomial(read_whole_number(block, "degree")),
)


def _row(fit: Fit) -> Result:
    return [[figure_cell(coefficient) for coefficient in fit.coefficients]]


@worksheet_function(BLOCK)
def fit(fit: Fitted) -> Result:
    """Any model's coefficients in a row: the constant, then one for each term."""
    return _row(fit)


@worksheet_function(BLOCK)
def fit_exp(data: Data, model: Annotated[Model, _METHOD], weights: Weights) -> Result:
    """a and b of the curve y = a·e^(bx)."""
    return _row(data.analysed(model, weights).fit)


@worksheet_function(2, BLOCK)
def fit_poly(model: Annotated[Model, _DEGREE], data: Data, weights: Weights) -> Result:
    """A polynomial's coefficients in a row, from the constant up."""
    return _row(data.analysed(model, weights).fit)
