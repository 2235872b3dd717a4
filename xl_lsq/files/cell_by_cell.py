"""Functions that Excel applies to each cell of a range, and the engine to one value only."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import formualizer
import numpy as np
from formualizer import TokenSubType as Subtype
from formualizer import TokenType as Type

from ..cells.addresses import Area, column_letters

_ON_EACH_ARGUMENT = """
    ABS ACOS ACOSH ASIN ASINH ATAN ATAN2 ATANH CEILING CEILING.MATH COMBIN COSH DEGREES EVEN EXP
    FACT FLOOR FLOOR.MATH GAMMA GAMMALN INT LN LOG LOG10 MOD MROUND ODD POWER QUOTIENT RADIANS ROUND
    ROUNDDOWN ROUNDUP SIGN SINH SQRT SQRTPI TANH TRUNC SIN COS TAN
    DATE DATEDIF DATEVALUE DAY DAYS DAYS360 EDATE EOMONTH HOUR ISOWEEKNUM MINUTE MONTH SECOND TIME
    TIMEVALUE WEEKDAY WEEKNUM YEAR YEARFRAC
    CHAR CLEAN CODE CONCATENATE DOLLAR EXACT FIND FIXED LEFT LEN LOWER MID NUMBERVALUE PROPER
    REPLACE REPT RIGHT SEARCH SUBSTITUTE TEXT TEXTAFTER TEXTBEFORE TRIM UPPER VALUE
    CHOOSE ERROR.TYPE IFS ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA ISNONTEXT ISNUMBER ISODD
    ISTEXT NOT SWITCH
    BINOM.DIST CHISQ.DIST CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT ERF ERFC EXPON.DIST F.DIST F.DIST.RT
    F.INV F.INV.RT FISHER FISHERINV LOGNORM.DIST LOGNORM.INV NORM.DIST NORM.INV NORM.S.DIST
    NORM.S.INV NORMDIST NORMINV NORMSDIST NORMSINV POISSON.DIST STANDARDIZE T.DIST T.DIST.2T
    T.DIST.RT T.INV T.INV.2T WEIBULL.DIST CONVERT EFFECT FV IPMT NOMINAL NPER PMT PPMT PV RATE
"""
_MOST_ARGUMENTS = 255
# Which arguments of each function are single values. The others are ranges, and are taken whole.
SINGLE_VALUES = {
    name: places
    for names, places in (
        (_ON_EACH_ARGUMENT, range(_MOST_ARGUMENTS)),
        ("FORECAST FORECAST.LINEAR HLOOKUP LOOKUP MATCH RANK RANK.AVG RANK.EQ", range(1)),
        ("VLOOKUP XLOOKUP XMATCH", range(1)),
        ("NETWORKDAYS WORKDAY", range(2)),
        ("AVERAGEIF COUNTIF LARGE PERCENTILE PERCENTILE.EXC PERCENTILE.INC", range(1, 2)),
        ("PERCENTRANK QUARTILE QUARTILE.EXC QUARTILE.INC SMALL SUMIF", range(1, 2)),
        ("COUNTIFS", range(1, _MOST_ARGUMENTS, 2)),
        ("AVERAGEIFS MAXIFS MINIFS SUMIFS", range(2, _MOST_ARGUMENTS, 2)),
    )
    for name in names.split()
}
# These are most of what a fit is given, and a million formulas would take the engine too long.
_QUICK = {"ABS": np.abs, "EXP": np.exp, "LN": np.log, "LOG10": np.log10, "SQRT": np.sqrt}
_GIVE_ONE_VALUE = re.compile(
    r"AND|OR|SUM|SUMSQ|SUMPRODUCT|PRODUCT|AVERAGE|MEDIAN|MIN|MAX|COUNT(A|BLANK)?|ROWS?|COLUMNS?|DEVSQ"
    r"|STDEV.*|VAR.*|SLOPE|INTERCEPT|RSQ|STEYX|CORREL|COVAR.*|PI|TODAY|NOW|NA|TRUE|FALSE"
)
_ONE_CELL = re.compile(r"(.*!)?\$?[A-Za-z]{1,3}\$?[0-9]+")
_POSITIONS = re.compile(r'"[^"]*"|\b(ROW|COLUMN)\(([^()"]+:[^()"]+)\)', re.IGNORECASE)
PREFIX = "XL_LSQ_EACH_"
_NOT_AVAILABLE = {"type": "Error", "kind": "Na"}


def engine_settings(*, is_1904: bool) -> formualizer.WorkbookConfig:
    settings = formualizer.EvaluationConfig()
    settings.date_system = "1904" if is_1904 else "1900"
    mode = formualizer.WorkbookMode.Ephemeral
    return formualizer.WorkbookConfig(mode=mode, eval_config=settings)


def empty_workbook(*, is_1904: bool = False) -> formualizer.Workbook:
    workbook = formualizer.Workbook(config=engine_settings(is_1904=is_1904))
    workbook.set_temporal_egress("serial")
    return workbook


@functools.cache
def is_known(name: str) -> bool:
    (workbook := empty_workbook()).add_sheet("Each")
    workbook.set_formula("Each", 1, 1, f"={name}(1)")
    result = workbook.evaluate_cell("Each", 1, 1)
    return not (isinstance(result, dict) and result["kind"] in ("Name", "NImpl"))


@dataclass
class _Call:
    name: str
    place: int  # of its name, among the formula's tokens
    argument: int = 0
    takes_arrays: bool = False


def lifted(formula: str) -> str:
    """The formula with PREFIX before each such function that may be given several values."""
    formula = _POSITIONS.sub(_sequence, formula)
    tokens, calls = formualizer.tokenize(formula).tokens(), [_Call("", 0)]
    texts = [token.value for token in tokens]
    for place, token in enumerate(tokens):
        is_array = token.subtype == Subtype.Range and not _ONE_CELL.fullmatch(token.value)
        if (
            token.token_type in (Type.Func, Type.Array, Type.Paren)
            and token.subtype == Subtype.Open
        ):
            calls.append(_Call(re.sub(r"_XL\w\w\.|\($", "", token.value.upper()), place))
        elif token.subtype == Subtype.Close:
            call = calls.pop()
            if call.name in SINGLE_VALUES or not call.name or call.name in ("IF", "IFERROR"):
                is_array = call.takes_arrays
            else:
                is_array = not _GIVE_ONE_VALUE.fullmatch(call.name)
            if is_array and call.name in SINGLE_VALUES:
                texts[call.place] = f"{PREFIX}{call.name}("
        elif token.subtype == Subtype.Arg:
            calls[-1].argument += 1
        if is_array and calls[-1].argument in SINGLE_VALUES.get(
            calls[-1].name, range(_MOST_ARGUMENTS)
        ):
            calls[-1].takes_arrays = True
    return "=" + "".join(texts)


def _sequence(call: re.Match[str]) -> str:
    """The engine's ROW and COLUMN give only a range's first."""
    if not call[1]:
        return call[0]
    shape = f"ROWS({call[2]}),1" if call[1].upper() == "ROW" else f"1,COLUMNS({call[2]})"
    return f"SEQUENCE({shape},{call[0]})"


def cell_by_cell(name: str, *, is_1904: bool) -> Callable[..., Any]:
    """The engine's own function, called for each cell of the ranges that it is given."""

    def call(*arguments: Any) -> Any:
        places = [place for place in SINGLE_VALUES[name] if place < len(arguments)]
        grids = [a if isinstance(a, list) else [[a]] for a in map(arguments.__getitem__, places)]
        height, width = max(map(len, grids), default=1), max((len(g[0]) for g in grids), default=1)
        each = [*zip(*(_spread(grid, height, width) for grid in grids), strict=True)] or [()]
        results = _quick_results(name, each)
        slow = [index for index, result in enumerate(results) if result is None]
        keys = [repr(each[index]) for index in slow]  # since TRUE == 1, and errors are dicts
        distinct = dict(zip(keys, map(each.__getitem__, slow), strict=True))
        found = _results(name, arguments, places, [*distinct.values()], is_1904) if slow else []
        known = dict(zip(distinct, found, strict=True))
        for index, key in zip(slow, keys, strict=True):
            results[index] = known[key]
        if len(results) == 1:
            return results[0]
        return [results[start : start + width] for start in range(0, len(results), width)]

    return call


def _spread(grid: list[list[Any]], height: int, width: int) -> list[Any]:
    """As Excel broadcasts: one row or column repeats, and any other shortfall is #N/A."""
    rows = grid * height if len(grid) == 1 else grid
    if len(grid[0]) == 1:
        cells = [row[0] for row in rows for _ in range(width)]
    else:
        cells = [cell for row in rows for cell in [*row, *[_NOT_AVAILABLE] * (width - len(row))]]
    return cells + [_NOT_AVAILABLE] * (height * width - len(cells))


def _quick_results(name: str, each: list[tuple[Any, ...]]) -> list[Any]:
    """By numpy, with None for each cell that is left to the engine."""
    if name not in _QUICK or len(each[0]) != 1:
        return [None] * len(each)
    with np.errstate(all="ignore"):
        found = _QUICK[name](
            [value if type(value) in (int, float) else math.nan for (value,) in each]
        )
    return [value if math.isfinite(value) else None for value in found.tolist()]


def _results(
    name: str,
    arguments: tuple[Any, ...],
    places: list[int],
    each: list[tuple[Any, ...]],
    is_1904: bool,
) -> list[Any]:
    workbook, texts = empty_workbook(is_1904=is_1904), []
    workbook.add_sheet("Each")
    for place, argument in enumerate(arguments):
        if place in places:
            texts.append(column_letters(2 + places.index(place)) + "{0}")
            continue
        grid = argument if isinstance(argument, list) else [[argument]]
        workbook.add_sheet(sheet := f"Range_{place}")
        workbook.set_values_batch(sheet, 1, 1, grid)
        texts.append(f"{sheet}!{Area(1, 1, len(grid), len(grid[0])).address(fixed=True)}")
    formula = f"={name}({','.join(texts)})"
    workbook.set_values_batch("Each", 1, 2, [[*values] for values in each])
    if len(each) == 1:  # whose result may be several cells
        received: list[Any] = []
        workbook.register_function("RECEIVE", received.append)
        workbook.set_formula("Each", 1, 1, f"=RECEIVE({formula.format(1)[1:]})")
        failure = workbook.evaluate_cell("Each", 1, 1)
        return received or [failure]
    workbook.set_formulas_batch("Each", 1, 1, [[formula.format(i + 1)] for i in range(len(each))])
    workbook.evaluate_all()
    area = formualizer.RangeAddress("Each", 1, 1, len(each), 1)
    return [row[0] for row in workbook.sheet("Each").get_values(area)]
