"""Fitting: the coefficients and the equation of a line or curve."""

from typing import Annotated

from ..cells.block import Block
from ..cells.observations import read_ranges
from ..cells.options import read_starts, read_whole_number, single_cell
from ..cells.values import (
    Result,
    figure_cell,
    figure_grid,
)
from ..core.errors import NUM, VALUE, LsqError
from ..core.models.ellipse import fit_ellipse as ellipse_through
from ..core.models.equations import ALL_DIGITS
from ..core.models.fit import Model
from ..core.models.linear import polynomial
from ..core.models.names import NAMED_MODELS
from ..core.models.nonlinear import NonlinearModel
from .declaration import Argument, Reader, worksheet_function
from .examples import BLOCK, Ref, X, Y
from .findings import findings
from .parameters import (
    Analysed,
    Analysis,
    Data,
    Paired,
    Ranges,
    Weights,
    cells,
    word,
)

_METHOD = word(
    "method",
    '"log" (the default) fits a line to ln y. "direct" makes the squared error in y itself least.',
    "log",
    "direct",
)
_DEGREE = Reader(
    (Argument("degree", "The highest power of x."),),
    lambda block: polynomial(read_whole_number(block, "degree")),
)
_CURVE = Reader(
    (
        Argument("formula", 'A curve in x (or x1, x2…), such as "a*(1-EXP(-b*x))".'),
        Argument(
            "start",
            "Two columns: each parameter's name, and a value to start from, which may be blank.",
            is_optional=True,
        ),
    ),
    lambda formula, start: NonlinearModel.typed(
        str(single_cell(formula, "formula")), [] if start is None else read_starts(start)
    ),
)


@worksheet_function(BLOCK)
def slope(analysis: Paired) -> Result:
    """The slope b of the least-squares line, or the b of "exp", "power" or "log"."""
    if len(slopes := analysis.fit.slopes) > 1:
        raise LsqError(VALUE, f"This fit has {len(slopes)} slopes, and not one: use LSQ_FIT.")
    return figure_cell(slopes[0])


@worksheet_function(Y, X)
def intercept(analysis: Paired) -> Result:
    """The intercept a of the least-squares line, or the a of a curve."""
    return figure_cell(analysis.fit.intercept)


@worksheet_function(BLOCK)
def fit(analysis: Analysed) -> Result:
    """Any model's coefficients in a row: the constant, then one for each term."""
    return figure_grid([analysis.fit.coefficients])


@worksheet_function(BLOCK, "exp")
def equation(analysis: Analysed) -> Result:
    """The fit as text, with enough digits that typing it into a cell reproduces it."""
    if analysis.fit.curve.is_one_of_many:
        raise LsqError(NUM, " ".join(analysis.fit.notes))
    return "y = " + analysis.fit.write_equation(ALL_DIGITS)


def _exponential(data: Ranges, method: str, weights: Block | None) -> Analysis:
    return data.analysed(NAMED_MODELS["exp" if method == "log" else "exp direct"], weights)


def _explain(model: Model, data: Ranges, weights: Block | None) -> list[str]:
    return findings(data.analysed(model, weights))


@worksheet_function(BLOCK, explain=lambda *parameters: findings(_exponential(*parameters)))
def fit_exp(data: Data, method: Annotated[str, _METHOD], weights: Weights) -> Result:
    """a and b of the curve y = a·e^(bx)."""
    return figure_grid([_exponential(data, method, weights).fit.coefficients])


@worksheet_function(2, BLOCK, explain=_explain)
def fit_poly(model: Annotated[Model, _DEGREE], data: Data, weights: Weights) -> Result:
    """A polynomial's coefficients in a row, from the constant up."""
    return figure_grid([data.analysed(model, weights).fit.coefficients])


@worksheet_function("a*x^b", Ref("G1:H2"), BLOCK, explain=_explain)
def fit_curve(model: Annotated[Model, _CURVE], data: Data, weights: Weights) -> Result:
    """The parameters of any curve that you type, in a row: those of start, and then the rest."""
    return figure_grid([data.analysed(model, weights).fit.coefficients])


@worksheet_function(Ref("C1:D7"))
def fit_ellipse(points: Annotated[Block, cells("points", "Two columns, x and y.")]) -> Result:
    """B, C, D, E and F of the ellipse x² + B·y² + C·xy + D·x + E·y + F = 0."""
    data = read_ranges(points, None, time="never")
    if data.variables.x is None:
        raise LsqError(VALUE, "points must be two columns of numbers.")
    return figure_grid([ellipse_through(data.sample)])
