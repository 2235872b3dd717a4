"""Each worksheet function as an xlwings UDF, under its worksheet name.

Called from Python they take and give plain cell values, as `xl_lsq.evaluate` does.
"""

import inspect
from collections.abc import Callable
from typing import Any

from ..cells.values import Result
from ..core.errors import LsqError
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from . import wire
from .safe_xlwings import xw


class ResultConverter(xw.conversion.Converter):  # type: ignore[misc]
    """xlwings' own conversion would turn errors into text."""

    base = xw.conversion.RawValueAccessor

    @staticmethod
    def write_value(value: Result, options: object) -> list[list[Any]]:
        return wire.to_vba(value)


def _udf(function: Function) -> Callable[..., Result]:
    signature = inspect.Signature(
        [
            inspect.Parameter(
                argument.name,
                inspect.Parameter.POSITIONAL_OR_KEYWORD,
                default=None if index >= function.required else inspect.Parameter.empty,
            )
            for index, argument in enumerate(function.arguments)
        ]
    )

    def udf(*values: Any, **named: Any) -> Result:
        if named:
            bound = signature.bind(*values, **named)
            bound.apply_defaults()
            values = bound.args
        try:
            with wire.in_date_system(values) as plain:
                call = function.answer if wire.has_packed_range(plain) else function
                return call(*map(wire.from_vba, plain))
        except LsqError as error:
            return function.on_error(error)

    udf.__name__ = udf.__qualname__ = function.name
    udf.__doc__ = function.help
    udf.__annotations__ = {}  # xlwings would take them for converters
    udf.__signature__ = signature  # type: ignore[attr-defined]
    declared: Callable[..., Result] = xw.ret(ResultConverter)(
        xw.func(udf, category="Least Squares")
    )
    for argument in function.arguments:
        declared = xw.arg(argument.name, "raw", doc=argument.help)(declared)
    return declared


globals().update({name: _udf(function) for name, function in FUNCTIONS.items()})
__all__ = list(FUNCTIONS)
