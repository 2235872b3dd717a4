"""A fit's equation for a reader, who gets the fit back by retyping it."""

import contextlib
import re
from collections.abc import Callable, Iterator
from decimal import Decimal

import numpy as np

from ..core.arithmetic.decimals import Floats
from ..core.errors import LsqError
from ..core.models.equations import ALL_DIGITS, number_text, sum_text, variable_names
from ..core.models.expressions import parse, value_of
from ..core.models.fit import Fit
from ..core.series.calendar import to_days
from .time_trend import Time

_FEWEST_DIGITS, _MOST_ROWS_TRIED = 6, 1000
_TOLERANCE = 1e-5  # as a share of the range of y, or of y itself where that is less


def readable_equation(fit: Fit, time: Time | None) -> str:
    """With the columns' own names. Dates count from the first, where the curve allows."""
    names = dict(zip(variable_names(len(fit.sample.x)), fit.sample.names, strict=True))
    origin, text = np.zeros(len(names)), None
    if time and time.is_serial and time.x[0] >= 1:
        origin[time.variable] = np.floor(time.x[0])
        found = (_shortest(fit, write, origin) for write in _about(fit, origin))
        if text := next(filter(None, found), None):
            day = to_days(time.x[:1])[0].item()
            names[[*names][time.variable]] = f"(days since {day.day} {day:%b %Y})"
    text = text or _shortest(fit, fit.write_equation, 0 * origin) or fit.write_equation(ALL_DIGITS)
    text = text.replace("*", " × ").replace(" - ", " − ")
    text = re.sub(r"[\d.]+E\+(?:0\d|1[0-4])\b", lambda match: f"{float(match[0]):.15g}", text)
    text = re.sub(r"\bx\d*\b", lambda match: names.get(match[0], match[0]), text)
    return f"{fit.sample.y_name} = {text}"


def _about(fit: Fit, origin: Floats) -> Iterator[Callable[[int], str]]:
    """The fit as a straight line and as an exponential, in x less the origin. One may be right."""
    with contextlib.suppress(LsqError):  # from a curve with no slopes
        terms = list(zip(fit.slopes, variable_names(len(origin)), strict=False))
        if np.isfinite(start := fit.predict(origin[:, None])[0]):
            yield lambda digits: sum_text([(Decimal(start), ""), *terms], digits)
            yield lambda digits: f"{number_text(start, digits)}*EXP({sum_text(terms, digits)})"


def _shortest(fit: Fit, write: Callable[[int], str], origin: Floats) -> str | None:
    """The text with the fewest digits that gives the fit back, if any does."""
    x, y = fit.sample.x[:, :: 1 + fit.sample.n // _MOST_ROWS_TRIED], fit.sample.y
    values = dict(zip(variable_names(len(x)), x - origin[:, None], strict=True))
    with contextlib.suppress(LsqError), np.errstate(all="ignore"):  # from text past the parser
        fitted = fit.predict(x)
        tolerance = _TOLERANCE * np.minimum(np.ptp(y), np.abs(fitted) + np.abs(y).min())
        for text in map(write, range(_FEWEST_DIGITS, ALL_DIGITS + 1)):
            if (np.abs(value_of(parse(text), values) - fitted) <= tolerance).all():
                return text
    return None
