"""LSQ_FORECAST on the M3 and Tourism competitions, beside the peers. It needs the bench extra.

Our constants were chosen on the odd-numbered series. We get dates and values, and the peers
are told the season's length.
"""

import importlib.util
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from python_calamine import CalamineWorkbook
from scipy import special

from tests.support.competitions import LEVELS, Case, competition, formula_forecast, scores
from tests.support.libreoffice import convert

from .timing import milliseconds, print_table

_OURS, _ETS = "`LSQ_FORECAST`", "AutoETS"
_FIGURES = ("sMAPE", "MASE", "In the 95% band", "MSIS")


class Targets(NamedTuple):
    smape: float
    mase: float
    in_band: tuple[float, float]
    msis: float


_TARGETS = {
    "M3": Targets(12.3, 1.33, (0.93, 0.97), 11.3),
    "Tourism": Targets(18.3, 2.0, (0.92, 0.97), 16),
}


class Run(NamedTuple):
    """A row for each series."""

    scores: dict[float, Any]  # by level
    seconds: Any


def _timed(forecast: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return forecast(*arguments), time.perf_counter() - start


def _formula(model: str, case: Case) -> tuple[list[Any], float]:
    results = [_timed(formula_forecast, case, model, level) for level in LEVELS]
    return [bands for bands, _ in results], results[0][1]


def _last_value(case: Case) -> tuple[list[Any], float]:
    spread = np.sqrt(np.mean(np.diff(case.past) ** 2) * np.arange(1, len(case.future) + 1))
    reaches = (special.ndtri((1 + level) / 2) * spread for level in LEVELS)
    return [case.past[-1] + np.outer([0, -1, 1], reach) for reach in reaches], np.nan


def _statsforecast(name: str, case: Case) -> tuple[list[Any], float]:
    from statsforecast import models

    percents = [round(100 * level) for level in LEVELS]
    model = getattr(models, name)(season_length=case.season)
    found, taken = _timed(partial(model.forecast, level=percents), case.past, len(case.future))
    return [np.array([found["mean"], found[f"lo-{p}"], found[f"hi-{p}"]]) for p in percents], taken


def _in_calc(cases: list[Case]) -> Run:
    """A row for each series: its forecasts, and then its values. Row 1 counts the periods."""
    start = max(len(case.future) for case in cases)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "series.xlsx"
        with xlsxwriter.Workbook(path) as book:
            sheet, span = book.add_worksheet(), xlsxwriter.utility.xl_range
            sheet.write_row(0, start, range(1, 400))
            for row, case in enumerate(cases, start=1):
                end, horizon = start + len(case.past) - 1, len(case.future)
                sheet.write_row(row, start, case.past)
                ranges = span(0, end + 1, 0, end + horizon), span(row, start, row, end)
                season = case.season if case.season > 1 else 0
                arguments = f"{','.join(ranges)},{span(0, start, 0, end)},{season}"
                formula = f"=_xlfn.FORECAST.ETS({arguments})"
                sheet.write_array_formula(row, 0, row, horizon - 1, formula, None, "")
        [result] = convert([path], "ods", Path(name))
        rows: Any = CalamineWorkbook.from_path(result).get_sheet_by_index(0).to_python()[1:]
    found = [
        scores(case, np.outer([1, np.nan, np.nan], row[: len(case.future)]), LEVELS[0])
        for case, row in zip(cases, rows, strict=True)
    ]
    return Run({LEVELS[0]: np.array(found)}, np.full(len(cases), np.nan))


def _runs(cases: list[Case]) -> dict[str, Run]:
    methods: dict[str, Callable[[Case], tuple[list[Any], float]]] = {
        _OURS: partial(_formula, "auto"),
        '`LSQ_FORECAST`, `"linear"`': partial(_formula, "linear"),
        "The last value": _last_value,
        _ETS: partial(_statsforecast, "AutoETS"),
        "Theta": partial(_statsforecast, "Theta"),
    }
    for method in methods.values():
        method(cases[-1])
    results = [[method(case) for method in methods.values()] for case in cases]
    runs = {}
    for name, column in zip(methods, zip(*results, strict=True), strict=True):
        by_level = {
            level: np.array([scores(c, r[0][j], level) for c, r in zip(cases, column, strict=True)])
            for j, level in enumerate(LEVELS)
        }
        runs[name] = Run(by_level, np.array([taken for _, taken in column]))
    if shutil.which("soffice"):
        runs["Calc's FORECAST.ETS"] = _in_calc(cases)
    return runs


def _row(name: str, run: Run, chosen: Any = slice(None)) -> list[str]:
    smape, mase, in_band, msis = run.scores[LEVELS[0]][chosen, :4].mean(axis=0)
    taken = run.seconds[chosen].mean()
    cells = [f"{smape:.2f}", f"{mase:.3f}", f"{in_band:.1%}", f"{msis:.1f}", milliseconds(taken)]
    return [name, *("" if "nan" in cell else cell for cell in cells)]


def _target_row(targets: Targets, runs: dict[str, Run]) -> list[str]:
    smape, mase, in_band, msis = runs[_OURS].scores[LEVELS[0]][:, :4].mean(axis=0)
    (least, most), tenth = targets.in_band, runs[_ETS].seconds.mean() / 10
    checks = (
        (f"{targets.smape:g}", smape <= targets.smape),
        (f"{targets.mase:g}", mase <= targets.mase),
        (f"{100 * least:.0f}–{most:.0%}", least <= in_band <= most),
        (f"{targets.msis:g}", msis <= targets.msis),
        (milliseconds(tenth), runs[_OURS].seconds.mean() <= tenth),
    )
    return ["Target", *(text + ("" if is_met else ", missed") for text, is_met in checks)]


def _band_rows(runs: dict[str, Run]) -> Iterator[list[str]]:
    for name in (_OURS, _ETS, "Theta"):
        shares = (runs[name].scores[level][:, [2, 4, 5]].mean(axis=0) for level in LEVELS)
        yield [name, *(f"{share:.1%}" for row in shares for share in row)]


def _report(name: str) -> None:
    cases = competition(name)
    runs, headings = _runs(cases), (*_FIGURES, "ms a series")
    is_even = np.array([case.number % 2 == 0 for case in cases])
    rows = [_row(method, run) for method, run in runs.items()]
    print_table(
        (f"{name}, {len(cases):,} series", *headings), [*rows, _target_row(_TARGETS[name], runs)]
    )
    groups = {"even-numbered": is_even}
    for frequency in dict.fromkeys(case.frequency for case in cases):
        groups[frequency] = np.array([case.frequency == frequency for case in cases])
    for group, chosen in groups.items():
        print()
        rows = [_row(method, run, chosen) for method, run in runs.items()]
        print_table((f"{name}, {chosen.sum():,} {group}", *headings), rows)
    print()
    columns = (text for p in LEVELS for text in (f"{p:.0%} band", "First period", "Last period"))
    print_table((f"{name}, share in the band", *columns), _band_rows(runs))
    print()


def main() -> None:
    if not importlib.util.find_spec("statsforecast"):
        print('Skipped: this needs pip install -e ".[dev,bench]".')
        return
    with warnings.catch_warnings(action="ignore"):
        for name in _TARGETS:
            _report(name)
