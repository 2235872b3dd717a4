"""Functions on lists of prices."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.dated_tables import dated_grid, read_dated
from ..cells.observations import observe, refuse_errors
from ..cells.options import read_number
from ..cells.orientation import Variables, alongside
from ..cells.values import CellError, Grid, Result, figure_cell
from ..core.arithmetic.decimals import Floats
from ..core.errors import DIV0, NA, NUM, VALUE, LsqError
from ..core.inference.statistics import statistic_or_nan
from ..core.models.linear import LINEAR
from ..core.series.calendar import PERIODS_PER_YEAR, Days, usual_periods_per_year
from ..core.series.dated import joined
from ..core.solver.sample import Sample
from .declaration import worksheet_function
from .examples import MARKET, STOCK
from .parameters import cells, word

Frequency = Annotated[
    str,
    word(
        "frequency",
        '"daily" (the default), "weekly", "monthly", "quarterly" or "yearly": '
        "the last date of each period is kept.",
        *PERIODS_PER_YEAR,
    ),
]
_TABLE = "A column of dates in any order, then columns of numbers. 202401 is a month."
_RISK_FREE = "A yearly rate as a fraction, or two columns of date and rate."


@worksheet_function(STOCK, MARKET)
def align(
    first: Annotated[Block, cells("table1", _TABLE)],
    second: Annotated[Block, cells("table2", "Another such table.")],
    third: Annotated[Block | None, cells("table3", "A third, if there is one.", is_optional=True)],
    frequency: Frequency,
) -> Result:
    """Dated tables joined on their common dates, oldest first, with their headers."""
    read = [
        read_dated(block, f"table{i}") for i, block in enumerate((first, second, third), 1) if block
    ]
    table, header = joined([one.table for one in read], frequency, by_period=True), None
    if any(one.header for one in read):
        headers = [one.header or [""] * (len(one.table.values) + 1) for one in read]
        header = [headers[0][0], *(label for labels in headers for label in labels[1:])]
    return dated_grid(table, header)


@worksheet_function(STOCK)
def returns(
    prices: Annotated[Block, cells("prices", _TABLE)],
    frequency: Frequency,
    kind: Annotated[str, word("kind", '"simple" (the default) or "log".', "simple", "log")],
) -> Result:
    """Each period's return, dated at its end, oldest first."""
    table, header = read_dated(prices, "prices")
    ends = table.complete().last_of_each(frequency)
    if len(ends.days) < 2:
        raise LsqError(DIV0, "A return needs prices in two periods.")
    return dated_grid(ends.returns(log=kind == "log"), header)


def _yearly_rates(risk_free: Block | None, days: Days | None) -> Floats | float:
    """For each period between the days: the latest rate known at its start."""
    rates: Floats | float
    if risk_free is None or risk_free.shape == (1, 1):
        rates = 0.0 if risk_free is None else read_number(risk_free, "risk_free")
    else:
        table = read_dated(risk_free, "risk_free").table.complete()
        if days is None or len(table.values) > 1:
            raise LsqError(VALUE, "A block of rates must be date, rate, and the prices dated too.")
        if not len(table.days) or table.days[0] > days[1]:
            raise LsqError(NA, f"risk_free has no rate by {days[1]}, when the first period ends.")
        rates = table.values[0, np.maximum(np.searchsorted(table.days, days[:-1], "right") - 1, 0)]
    if np.abs(rates).max() > 1:
        raise LsqError(NUM, "risk_free must be a fraction, such as 0.04 for 4%.")
    return rates


def _excess(asset: Floats, market: Floats, rates: Floats | float) -> Sample:
    with np.errstate(all="ignore"):
        sample = Sample((market - rates)[None], asset - rates, None, ("The market's return",))
    if np.isinf(sample.x).any() or np.isinf(sample.y).any():
        raise LsqError(NUM, "A return is too large for a cell.")
    return sample.keeping(np.flatnonzero(~np.isnan(sample.y) & ~np.isnan(sample.x[0])))


def _of_prices(
    asset: Block, market: Block, risk_free: Block | None, frequency: str
) -> Iterator[tuple[str, Sample | LsqError]]:
    (assets, header), index = read_dated(asset, "asset"), read_dated(market, "market").table
    if len(index.values) > 1:
        raise LsqError(VALUE, "market must be two columns: date and price.")
    for j, values in enumerate(assets.values):
        name = header[j + 1] if header else ""
        try:
            # Each asset is joined alone, so that one's gap costs the others nothing.
            prices = joined([replace(assets, values=values[None]), index], frequency)
            if len(prices.days) < 3:
                raise LsqError(DIV0, "A beta needs prices on at least three common dates.")
        except LsqError as error:
            yield name, error
            continue
        rates = _yearly_rates(risk_free, prices.days) / usual_periods_per_year(prices.days)
        own, the_markets = prices.returns().values
        yield name, _excess(own, the_markets, rates)


def _of_returns(
    asset: Block, market: Block, risk_free: Block | None, frequency: str
) -> Iterator[tuple[str, Sample | LsqError]]:
    refuse_errors([asset, market])
    runs_across = market.shape[1] > 1
    market = market.transposed() if runs_across else market
    data = observe(Variables(market, alongside(market, asset, runs_across, "asset"), None))
    every_row = data.every_row
    if every_row.has_categories or (len(every_row.x) > 1 and (data.sample.x[0] > 1000).all()):
        raise LsqError(VALUE, "Give both as date and price, or both as plain columns of returns.")
    rates = _yearly_rates(risk_free, None) / PERIODS_PER_YEAR[frequency]
    for name, values in zip(every_row.names, every_row.x, strict=True):
        yield name if data.start else "", _excess(values, every_row.y, rates)


@worksheet_function(STOCK, MARKET)
def beta(
    asset: Annotated[
        Block, cells("asset", "Dates, then a column of prices for each asset. Or plain returns.")
    ],
    market: Annotated[Block, cells("market", "Dates and prices of the market. Or plain returns.")],
    risk_free: Annotated[Block | None, cells("risk_free", _RISK_FREE, is_optional=True)],
    frequency: Frequency,
) -> Result:
    """Each asset's beta and alpha per period, from prices that are first joined on their dates."""
    read = _of_returns if min(market.shape) == 1 else _of_prices
    rows: Grid = [["Asset", "Beta", "Alpha", "Std error", "R²", "n"]]
    failures = []
    for number, (name, sample) in enumerate(read(asset, market, risk_free, frequency), start=1):
        name = name or f"Asset {number}"
        try:
            if isinstance(sample, LsqError):
                raise sample
            fit = LINEAR.fit(sample)
        except LsqError as error:
            failures.append(error)
            rows.append([name, *[CellError(NA, error.message)] * 5])
            continue
        figures = (*fit.coefficients[::-1], fit.standard_errors[1], statistic_or_nan(fit, "r2"))
        rows.append([name, *map(figure_cell, figures), float(sample.n)])
    if len(failures) == len(rows) - 1:
        raise failures[0]
    return rows
