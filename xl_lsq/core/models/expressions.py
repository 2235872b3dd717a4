"""Typed curves: parsed against a fixed grammar into a tree, and never executed as code."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..errors import NUM, VALUE, LsqError, quoted

MAX_LENGTH, MAX_DEPTH = 1000, 50
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"{NUMBER}|{NAME}|\S")


def _exprel(u: Any) -> Any:
    """(eᵘ − 1)/u, which is 1 at zero."""
    ratio = np.expm1(u) / u
    return ratio if np.asarray(u).all() else np.where(u == 0, 1.0, ratio)


def _through_exprel(g: Any, u: Any, f: Any) -> Any:
    slope = f + (1 - f) / u
    if (is_small := np.abs(u) < 1e-3).any():
        slope = np.where(is_small, 1 / 2 + u * (1 / 3 + u * (1 / 8 + u / 30)), slope)
    return g * slope


def _through_base(g: Any, u: Any, v: Any, f: Any) -> Any:
    """A division is many times quicker than a second power."""
    return g * v * (f / u if u.all() else u ** (v - 1))


def unchanged(g: Any, u: Any, v: Any, f: Any) -> Any:
    return g


# Each function, and the chain rule through it: g times its derivative, from its argument and value.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], ...]] = {
    "exp": (np.exp, lambda g, u, f: g * f),
    "ln": (np.log, lambda g, u, f: g / u),
    "log10": (np.log10, lambda g, u, f: g / (u * math.log(10))),
    "sqrt": (np.sqrt, lambda g, u, f: g * 0.5 / f),
    "abs": (np.abs, lambda g, u, f: g * np.sign(u)),
    "sin": (np.sin, lambda g, u, f: g * np.cos(u)),
    "cos": (np.cos, lambda g, u, f: -g * np.sin(u)),
    "tan": (np.tan, lambda g, u, f: g * (1 + f * f)),
    "atan": (np.arctan, lambda g, u, f: g / (1 + u * u)),
    "tanh": (np.tanh, lambda g, u, f: g * (1 - f * f)),
    "exprel": (_exprel, _through_exprel),
    "negate": (np.negative, lambda g, u, f: -g),
}
# Each operator, and the chain rule through its left and its right side.
_OPERATORS: dict[str, tuple[Callable[..., Any], ...]] = {
    "+": (np.add, unchanged, unchanged),
    "-": (np.subtract, unchanged, lambda g, u, v, f: -g),
    "*": (np.multiply, lambda g, u, v, f: g * v, lambda g, u, v, f: g * u),
    "/": (np.divide, lambda g, u, v, f: g / v, lambda g, u, v, f: -g * f / v),
    "^": (np.power, _through_base, lambda g, u, v, f: g * (f * np.log(u + (f == 0)))),
}
_OF_TWO: dict[str, tuple[Callable[..., Any], ...]] = {
    "max": (np.maximum, lambda g, u, v, f: g * (u > v), lambda g, u, v, f: g * (u <= v)),
    "min": (np.minimum, lambda g, u, v, f: g * (u < v), lambda g, u, v, f: g * (u >= v)),
}
RULES = _FUNCTIONS | _OPERATORS | _OF_TWO
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}


class Operation(NamedTuple):
    kind: str
    operands: tuple["Expression", ...]
    depth: int


Expression: TypeAlias = float | str | Operation  # a number, a name in lower case, or an operation


def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise LsqError(NUM, f"A curve may have at most {MAX_LENGTH:,} characters.")
    parser = _Parser(re.sub(r"^\s*(?:[yY]\s*)?=", "", text.replace("−", "-")))
    expression = parser.expression(1, 0)
    parser.expect("")
    return expression


def _too_deep() -> LsqError:
    return LsqError(NUM, f"A curve may nest at most {MAX_DEPTH} deep.")


def _operation(kind: str, *operands: Expression) -> Operation:
    depth = 1 + max(operand.depth if isinstance(operand, Operation) else 0 for operand in operands)
    if depth > 2 * MAX_DEPTH:
        raise _too_deep()
    return Operation(kind, operands, depth)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text.lower()))]

    def _unexpected(self, wanted: str) -> LsqError:
        found = quoted(self.tokens[-1]) if self.tokens[-1] else "its end"
        return LsqError(VALUE, f"The curve has {found} where {wanted} should be.")

    def expect(self, token: str) -> None:
        if self.tokens[-1] != token:
            raise self._unexpected(quoted(token) if token else "an operator")
        self.tokens.pop()

    def expression(self, weakest: int, depth: int) -> Expression:
        if depth > MAX_DEPTH:
            raise _too_deep()
        left = self._operand(depth)
        while self.tokens[-1] in _OPERATORS and _BINDING[self.tokens[-1]] >= weakest:
            kind = self.tokens.pop()
            left = _operation(kind, left, self.expression(_BINDING[kind] + 1, depth + 1))
            if kind == "^" == self.tokens[-1]:
                raise LsqError(
                    VALUE, "Put brackets in a^b^c: Excel and textbooks read it differently."
                )
        return left

    def _operand(self, depth: int) -> Expression:
        if not re.fullmatch(rf"{NUMBER}|{NAME}|[-+(]", self.tokens[-1]):
            raise self._unexpected("a number, a name or a bracket")
        token = self.tokens.pop()
        if token in ("-", "+"):
            operand = self.expression(_BINDING["negate"], depth + 1)
            return _operation("negate", operand) if token == "-" else operand
        if token == "(":
            inside = self.expression(1, depth + 1)
            self.expect(")")
            return inside
        if re.fullmatch(NUMBER, token):
            return np.float64(token)
        if self.tokens[-1] != "(":
            return token
        if token == "pi":
            self.expect("(")
            self.expect(")")
            return np.float64(math.pi)
        if token in _OF_TWO:
            self.expect("(")
            first = self.expression(1, depth + 1)
            self.expect(",")
            second = self.expression(1, depth + 1)
            self.expect(")")
            return _operation(token, first, second)
        if token not in _FUNCTIONS or token == "negate":
            names = (*_FUNCTIONS, *_OF_TWO, "pi")
            legal = ", ".join(name.upper() for name in names if name != "negate")
            raise LsqError(VALUE, f"{quoted(token)} is not a function. Use one of: {legal}.")
        return _operation(token, self._operand(depth + 1))


def names_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, str):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from names_in(operand)


def value_of(expression: Expression, values: Mapping[str, Any]) -> Any:
    if not isinstance(expression, Operation):
        return values[expression] if isinstance(expression, str) else expression
    function = RULES[expression.kind][0]
    return function(*[value_of(operand, values) for operand in expression.operands])


def operations_in(expression: Expression) -> Iterator[Operation]:
    """Each operation comes after its operands."""
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from operations_in(operand)
        yield expression


def difference(left: Expression, right: Expression) -> Operation:
    return _operation("-", left, right)


def is_linear_in(expression: Expression, names: frozenset[str]) -> bool:
    if not isinstance(expression, Operation):
        return True
    involved = [not names.isdisjoint(names_in(operand)) for operand in expression.operands]
    allowed = {"+": True, "-": True, "negate": True, "*": not all(involved), "/": not involved[-1]}
    return allowed.get(expression.kind, not any(involved)) and all(
        is_linear_in(operand, names) for operand in expression.operands
    )


def text_of(expression: Expression, texts: Mapping[str, str], context: int = 0) -> str:
    """As Excel would read it, with some names replaced. There, -x^2 is (-x)^2."""
    if isinstance(expression, str):
        text = texts.get(expression, expression)
        return f"({text})" if text.startswith("-") and context > 1 else text
    if not isinstance(expression, Operation):
        return "PI()" if expression == math.pi else f"{expression:.15G}"
    kind, operands = expression.kind, expression.operands
    if kind == "exprel":  # which Excel lacks
        u = text_of(operands[0], texts)
        return f"((EXP({u}) - 1)/({u}))"
    if kind not in _BINDING:
        return f"{kind.upper()}({', '.join(text_of(operand, texts) for operand in operands)})"
    binding = _BINDING[kind]
    if kind == "negate":
        text = "-" + text_of(operands[0], texts, context=5)
    else:
        left = text_of(operands[0], texts, binding + (kind == "^"))
        text = (
            left
            + (f" {kind} " if binding == 1 else kind)
            + text_of(operands[1], texts, binding + 1)
        )
    return f"({text})" if binding < context else text
