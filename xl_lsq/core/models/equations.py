"""Fits written as formulas that can be typed into a cell."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TypeAlias

from ..arithmetic.decimals import ZERO, Floats, precise

Monomial: TypeAlias = tuple[int, ...]  # the variables that multiply: (0, 0, 1) is x1²·x2
ALL_DIGITS = 15  # Excel keeps this many digits of a typed number
_MOST_CANCELLATION = 1000


def variable_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{j}" for j in range(1, count + 1)]


def held(value: float) -> Decimal:
    """The digits that a spreadsheet rounds from, so that 1184.975 is a tie and goes up."""
    return Decimal(f"{value:.{ALL_DIGITS}G}")


def number_text(value: Decimal | float, digits: int) -> str:
    if 1e-300 < abs(nearest := float(value)) < math.inf or not value:
        if digits < ALL_DIGITS:
            nearest = float(Context(digits, ROUND_HALF_UP).plus(held(nearest)))
        return f"{nearest + 0:.{digits}G}"
    return f"{Decimal(value):.{digits - 1}E}"


def sum_text(terms: Iterable[tuple[Decimal, str]], digits: int) -> str:
    """Such as 3 - 2*x, from each coefficient and what it multiplies."""
    parts = [
        number_text(coefficient, digits) + (f"*{factor}" if factor else "")
        for coefficient, factor in terms
        if coefficient and not coefficient.is_nan()
    ]
    return " + ".join(parts).replace("+ -", "- ") or "0"


def anchor(values: Floats, degree: int = 1) -> Decimal:
    """The c for writing x − c: a round number amid the values if powers of x would cancel."""
    lowest, highest = float(values.min()), float(values.max())
    middle, spread = lowest / 2 + highest / 2, highest / 2 - lowest / 2
    if not spread or abs(middle) < spread * (_MOST_CANCELLATION ** (1 / degree) - 1) / 2:
        return ZERO
    return held(round(middle, -math.floor(math.log10(spread))))


def shifted_name(name: str, origin: Decimal) -> str:
    return f"({name} - {number_text(origin, ALL_DIGITS)})".replace("- -", "+ ") if origin else name


@precise
def polynomial_terms(
    coefficients: Iterable[tuple[Monomial, Decimal]],
    names: Sequence[str],
    origins: Sequence[Decimal],
) -> list[tuple[Decimal, str]]:
    """The same polynomial, expanded in each x − origin. `names` are the text of those."""
    shifted: dict[Monomial, Decimal] = defaultdict(Decimal, {(): ZERO})
    for monomial, coefficient in coefficients:
        expansion: dict[Monomial, Decimal] = {(): ZERO if coefficient.is_nan() else coefficient}
        for j in monomial:
            before, expansion = expansion, defaultdict(Decimal)
            for factors, share in before.items():
                expansion[factors] += share * origins[j]
                expansion[(*factors, j)] += share
        for factors, share in expansion.items():
            shifted[factors] += share

    def text(monomial: Monomial) -> str:
        powers = {j: monomial.count(j) for j in monomial}
        return "*".join(
            names[j] + (f"^{power}" if power > 1 else "") for j, power in powers.items()
        )

    return [(share, text(monomial)) for monomial, share in shifted.items()]


@precise
def monomial_text(
    coefficients: Iterable[tuple[Monomial, Decimal]],
    x: Floats,
    digits: int,
    *,
    logs_x: bool = False,
    logs_y: bool = False,
    sign: int = 1,
) -> str:
    """A polynomial in x, or in ln x, that gives y, or ln(sign·y)."""
    coefficients = list(coefficients)
    degree = max(len(monomial) for monomial, _ in coefficients)
    plain = variable_names(len(x))
    anchors = [anchor(values, degree) for values in x]
    terms = _about(coefficients, plain, anchors, logs_x)
    if logs_y and abs(terms[0][0]) > 100:
        # The factor at x = 0 could overflow a cell, so write the curve about the data's middle.
        terms = _about(coefficients, plain, [anchor(v, degree=10) for v in x], logs_x)
    if not logs_y:
        return sum_text(terms, digits)
    factor = number_text(sign * terms[0][0].exp(), digits)
    if not logs_x:
        return f"{factor}*EXP({sum_text(terms[1:], digits)})"
    bases = [name[2:] if "/" in name else name[3:-1] for _, name in terms[1:]]
    powers = (
        f"{base}^({number_text(b, digits)})" for base, (b, _) in zip(bases, terms[1:], strict=True)
    )
    return "*".join([factor, *powers])


def _about(
    coefficients: list[tuple[Monomial, Decimal]],
    plain: list[str],
    anchors: list[Decimal],
    logs: bool,
) -> list[tuple[Decimal, str]]:
    if not logs:
        return polynomial_terms(coefficients, [*map(shifted_name, plain, anchors)], anchors)
    names = [
        f"LN({name}/{number_text(at, ALL_DIGITS)})" if at > 0 else f"LN({name})"
        for name, at in zip(plain, anchors, strict=True)
    ]
    return polynomial_terms(coefficients, names, [at.ln() if at > 0 else ZERO for at in anchors])
