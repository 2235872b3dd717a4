"""Exact least squares for spreadsheets, and for Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import FitResult, fit, forecast, lms, rolling
    from .cells.values import CellError
    from .core.errors import LsqError
    from .functions import evaluate

__all__ = ["CellError", "FitResult", "LsqError", "evaluate", "fit", "forecast", "lms", "rolling"]
__version__ = "0.2.0"

# Imported on first use, so that `xl-lsq --help` does not wait for numpy.
_HOMES = {
    "CellError": ".cells.values",
    "FitResult": ".api",
    "LsqError": ".core.errors",
    "evaluate": ".functions",
    "fit": ".api",
    "forecast": ".api",
    "lms": ".api",
    "rolling": ".api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
