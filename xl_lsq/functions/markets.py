"""Markets: returns and betas from lists of prices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.limits import refuse_past
from ..cells.observations import observe
from ..cells.options import read_number, read_word, single_cell
from ..cells.orientation import Variables, alongside
from ..cells.values import CellError, Grid, Result, figure_cell
from ..core.arithmetic.decimals import Floats
from ..core.errors import DIV0, NA, NUM, VALUE, LsqError
from ..core.inference.statistics import statistic_or_nan
from ..core.models.fit import Fit, attempt
from ..core.models.linear import LINEAR
from ..core.series import dated
from ..core.series.calendar import Days, usual_unit
from ..core.solver.sample import Numbering, Sample
from ..tables.dated_tables import DatedTable, dated_result, read_dated
from .declaration import Argument, Reader, worksheet_function
from .examples import MARKET, STOCK
from .findings import findings_of_each
from .parameters import cells, word

MAX_ASSETS, MAX_PRICES = 5000, 8_000_000
_RETURNS = Numbering(noun="return", suffix="")
_UNITS = {
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
}
_PERIODS_PER_YEAR = {"day": 252, "week": 52, "month": 12, "quarter": 4, "half-year": 2, "year": 1}
_LARGEST_FRACTION = 0.25  # a table with a higher rate may be in percent

Frequency = Annotated[
    str,
    word(
        "frequency",
        '"daily" (the default), "weekly", "monthly", "quarterly" or "yearly": '
        "the last date of each period is kept.",
        *_UNITS,
    ),
]
_TABLE = "A column of dates or periods in any order, then columns of numbers. 202401 is a month."
_RISK_FREE = "A yearly rate, or two columns of date and rate."
_RATES = Reader(
    (Argument("rates", 'Whether risk_free is a "fraction" or in "percent".', is_optional=True),),
    lambda block: (
        block and read_word(single_cell(block, "rates"), ("fraction", "percent"), "kind of rates")
    ),
)


def _refuse_fiscal_with_calendar(tables: Sequence[DatedTable]) -> None:
    if len({table.axis.is_fiscal for table in tables}) > 1:
        raise LsqError(
            VALUE, "Fiscal periods cannot be matched with the calendar's. Label the tables alike."
        )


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
    _refuse_fiscal_with_calendar(read)
    tables, header = [one.table for one in read], None
    if any(one.header for one in read):
        headers = [one.header or [""] * (len(one.table.values) + 1) for one in read]
        header = [headers[0][0], *(label for labels in headers for label in labels[1:])]
    table = dated.joined(tables, _UNITS[frequency], by_period=True)
    return dated_result(table, read[dated.finest_of(tables)].axis, header)


@worksheet_function(STOCK)
def returns(
    prices: Annotated[Block, cells("prices", _TABLE)],
    frequency: Frequency,
    kind: Annotated[str, word("kind", '"simple" (the default) or "log".', "simple", "log")],
) -> Result:
    """Each period's return, dated at its end, oldest first. It is "" where a price is missing."""
    table, axis, header = read_dated(prices, "prices", needs_calendar=frequency != "daily")
    found = dated.returns(table, _UNITS[frequency], log=kind == "log")
    if np.isnan(found.values).all():
        raise LsqError(DIV0, "A return needs prices at the ends of two periods in a row.")
    return dated_result(found, axis, header)


@dataclass(frozen=True)
class _RiskFree:
    cells: Block | None
    rates: str | None

    @cached_property
    def _table(self) -> dated.Dated:
        assert self.cells
        return read_dated(self.cells, "risk_free").table.complete()

    def yearly(self, days: Days | None) -> Floats | float:
        """For each period between the days: the latest rate known at its start."""
        if self.cells is None:
            return 0.0
        scale = 100 if self.rates == "percent" else 1
        if self.cells.shape == (1, 1):
            if abs(rate := read_number(self.cells, "risk_free")) > 1 and not self.rates:
                raise LsqError(NUM, "risk_free must be a fraction, such as 0.04 for 4%.")
            return rate / scale
        table = self._table
        if days is None or len(table.values) > 1:
            raise LsqError(VALUE, "A block of rates must be date, rate, and the prices dated too.")
        if not len(table.days) or table.days[0] > days[1]:
            raise LsqError(NA, f"risk_free has no rate by {days[1]}, when the first period ends.")
        if not self.rates and (largest := np.abs(table.values).max()) > _LARGEST_FRACTION:
            raise LsqError(
                VALUE,
                f"risk_free has a rate of {largest:g}, which may be in percent. "
                'Give rates as "percent" or "fraction".',
            )
        known = np.maximum(np.searchsorted(table.days, days[:-1], "right") - 1, 0)
        return np.asarray(table.values[0, known] / scale)


def _excess(asset: Floats, market: Floats, rates: Floats | float) -> Sample:
    with np.errstate(all="ignore"):
        sample = Sample(
            (market - rates)[None],
            asset - rates,
            None,
            ("The market's return",),
            numbering=_RETURNS,
        )
    if np.isinf(sample.x).any() or np.isinf(sample.y).any():
        raise LsqError(NUM, "A return is too large for a cell.")
    return sample.keeping(np.flatnonzero(~np.isnan(sample.y) & ~np.isnan(sample.x[0])))


def _of_prices(
    asset: Block, market: Block, risk_free: _RiskFree, unit: str
) -> Iterator[tuple[str, Sample | LsqError]]:
    if min(asset.shape) == 1:
        raise _mixed()
    assets, index = read_dated(asset, "asset"), read_dated(market, "market")
    _refuse_fiscal_with_calendar([assets, index])
    count = len(assets.table.values)
    refuse_past(MAX_ASSETS, count, "asset", "columns of prices")
    longest = max(len(assets.table.days), len(index.table.days))
    refuse_past(MAX_PRICES, count * longest, "This beta", "for assets times dates")
    if len(index.table.values) > 1:
        raise LsqError(VALUE, "market must be two columns: date and price.")
    market_prices = index.table.complete()
    for j, values in enumerate(np.ascontiguousarray(assets.table.values)):
        name = assets.header[j + 1] if assets.header else ""
        try:
            # Each asset is joined alone, so that one's gap costs the others nothing.
            own_prices = replace(assets.table, values=values[None]).complete()
            prices = dated.joined(dated.with_bars_as_periods(own_prices, market_prices), unit)
            if len(prices.days) < 3:
                raise LsqError(DIV0, "A beta needs prices on at least three common dates.")
        except LsqError as error:
            yield name, error
            continue
        rates = risk_free.yearly(prices.days) / _PERIODS_PER_YEAR[usual_unit(prices.days)]
        own, the_markets = prices.ratios().values
        yield name, _excess(own, the_markets, rates)


def _mixed() -> LsqError:
    return LsqError(VALUE, "Give both as date and price, or both as plain columns of returns.")


def _of_returns(
    asset: Block, market: Block, risk_free: _RiskFree, unit: str
) -> Iterator[tuple[str, Sample | LsqError]]:
    if 1 in (asset.numbers.size, market.numbers.size):
        refuse_errors([asset, market])
    runs_across = market.shape[1] > 1
    market = market.transposed() if runs_across else market
    variables = Variables(market, alongside(market, asset, runs_across, "asset"), None)
    data = observe(variables, time="never")
    every_row = data.every_row
    if any(np.fmin.reduce(values, initial=np.nan) > 1 for values in (every_row.y, *every_row.x)):
        if len(every_row.x) > 1 and np.fmin.reduce(every_row.x[0]) > 1000:
            raise _mixed()
        raise LsqError(
            VALUE,
            "A column is all above 1, so it holds prices and not returns. "
            "Select the dates with the prices.",
        )
    rates = risk_free.yearly(None) / _PERIODS_PER_YEAR[unit]
    for name, values in zip(every_row.names, every_row.x, strict=True):
        yield name if data.start else "", _excess(values, every_row.y, rates)


def _market_models(
    asset: Block, market: Block, risk_free: Block | None, frequency: str, rates: str | None
) -> list[tuple[str, Fit | LsqError]]:
    """Each asset's name, and its fit or why it has none."""
    read = _of_returns if min(market.shape) == 1 else _of_prices
    samples = read(asset, market, _RiskFree(risk_free, rates), _UNITS[frequency])
    return [
        (
            name or f"Asset {number}",
            attempt(LINEAR, sample) if isinstance(sample, Sample) else sample,
        )
        for number, (name, sample) in enumerate(samples, start=1)
    ]


def _explain_beta(*parameters: Any) -> Iterator[str]:
    fits = _market_models(*parameters)
    return findings_of_each(fits, len(fits), "asset")


@worksheet_function(STOCK, MARKET, explain=_explain_beta)
def beta(
    asset: Annotated[
        Block, cells("asset", "Dates, then a column of prices for each asset. Or plain returns.")
    ],
    market: Annotated[Block, cells("market", "Dates and prices of the market. Or plain returns.")],
    risk_free: Annotated[Block | None, cells("risk_free", _RISK_FREE, is_optional=True)],
    frequency: Frequency,
    rates: Annotated[str | None, _RATES],
) -> Result:
    """Each asset's beta and alpha per period, from prices that are first joined on their dates."""
    fits = _market_models(asset, market, risk_free, frequency, rates)
    if len(failures := [fit for _, fit in fits if isinstance(fit, LsqError)]) == len(fits):
        raise failures[0]
    rows: Grid = [["Asset", "Beta", "Alpha", "Std error", "R²", "n"]]
    for name, fit in fits:
        if isinstance(fit, LsqError):
            rows.append([name, *[CellError(NA, fit.message)] * 5])
            continue
        figures = (*fit.coefficients[::-1], fit.standard_errors[1], statistic_or_nan(fit, "r2"))
        rows.append([name, *map(figure_cell, figures), float(fit.sample.n)])
    return rows
