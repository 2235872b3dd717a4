"""What is typed after a curve: its parameters' starting values and bounds."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import NUM, VALUE, LsqError, quoted
from .expressions import NAME, NUMBER, Expression, names_in, operations_in

MAX_PARAMETERS = 50
_SIGNED = rf"[-+]?{NUMBER}"
_CLAUSE = re.compile(
    rf"(?:({_SIGNED})\s*([<>])=?\s*)?({NAME})\s*(?:(=|[<>](?==?))=?\s*({_SIGNED}))?"
)
_SYMBOLS = str.maketrans({"−": "-", "≤": "<=", "≥": ">="})


@dataclass(frozen=True)
class Parameter:
    name: str  # as its author spelt it
    start: float = math.nan
    lower: float = -math.inf
    upper: float = math.inf
    is_positive: bool = False

    @property
    def key(self) -> str:
        return self.name.lower()

    def bounded(self, sign: str, bound: float) -> "Parameter":
        if sign == ">":
            return replace(self, lower=max(self.lower, bound))
        return replace(self, upper=min(self.upper, bound))


def read_parameters(
    formula: str, expression: Expression, starts: Iterable[tuple[str, float]], clauses: list[str]
) -> tuple[Parameter, ...]:
    """Those that are listed with a start come first. The rest follow as the formula has them."""
    starts, bounds = list(starts), []
    for clause in clauses:
        match = _CLAUSE.fullmatch(clause.strip().translate(_SYMBOLS))
        if not match or not (match[2] or match[4]) or (match[2] and match[4] == "="):
            raise LsqError(
                VALUE,
                f"{quoted(clause.strip())} should be a starting value, such as a=0.5, "
                "or a bound, such as a>=0.",
            )
        left, left_sign, name, sign, right = match.groups()
        if left_sign:
            bounds.append((name, "<" if left_sign == ">" else ">", float(left)))
        if sign == "=":
            starts.append((name, float(right)))
        elif sign:
            bounds.append((name, sign, float(right)))

    used = dict.fromkeys(names_in(expression))
    found: dict[str, Parameter] = {}
    for name, value in starts:
        if (key := name.lower()) == "x" or key not in used or key in found:
            raise LsqError(VALUE, f"{quoted(key)} must be a parameter of the curve, given once.")
        if math.isnan(value):
            _refuse_constant(key, expression)
        found[key] = Parameter(name, value)
    spellings = {name.lower(): name for name in reversed(re.findall(rf"{NUMBER}|{NAME}", formula))}
    for key in used:
        if key not in found and not re.fullmatch(r"x\d*", key):
            _refuse_constant(key, expression)
            found[key] = Parameter(spellings.get(key, key))
    for name, sign, bound in bounds:
        if (key := name.lower()) not in found:
            raise LsqError(VALUE, f"{quoted(key)} must be a parameter of the curve to be bounded.")
        found[key] = found[key].bounded(sign, bound)
    _check(found, has_x=len(used) > len(found))
    return tuple(found.values())


def _refuse_constant(key: str, expression: Expression) -> None:
    """Whoever types e^x or pi means the constant, which must not be fitted as a parameter."""
    if key == "pi":
        raise LsqError(VALUE, "Write PI() for π. A parameter called pi needs a starting value.")
    powers = (operation for operation in operations_in(expression) if operation.kind == "^")
    if key == "e" and any(power.operands[0] == "e" for power in powers):
        raise LsqError(VALUE, "Write EXP(…) for e^…. A parameter called e needs a starting value.")


def _check(found: dict[str, Parameter], *, has_x: bool) -> None:
    if not found:
        raise LsqError(VALUE, "The curve has no parameter to fit.")
    if len(found) > MAX_PARAMETERS:
        raise LsqError(NUM, f"A curve may have at most {MAX_PARAMETERS} parameters.")
    if not has_x and len(found) > 1:
        raise LsqError(VALUE, "The curve has no x. Call its variable x, or x1, x2… for several.")
    for p in found.values():
        if p.lower > p.upper or math.inf in (p.lower, -p.upper):
            raise LsqError(NUM, f"The bounds of {quoted(p.name)} leave it no value.")
        if p.start < p.lower or p.start > p.upper:
            raise LsqError(NUM, f"{quoted(p.name)} starts outside its bounds.")
