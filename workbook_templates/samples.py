"""Made-up data for the templates. `random.random` gives the same numbers in every Python."""

import datetime as dt
import math
import random

from xl_lsq.cells.parsing.dates import serial

Rows = list[list[float]]


def _noise(seed: int, count: int) -> list[float]:
    source = random.Random(seed)
    return [sum(source.random() for _ in range(12)) - 6 for _ in range(count)]


def _business_days(count: int) -> list[float]:
    days = (dt.date(2025, 1, 2) + dt.timedelta(offset) for offset in range(2 * count))
    return [serial(day) for day in days if day.weekday() < 5][:count]


def _walk(start: float, changes: list[float]) -> list[float]:
    return [round(start := start * (1 + change), 2) for change in changes]


def study_hours() -> Rows:
    return [[1, 52], [2, 58], [2.5, 57], [3, 66], [4, 65], [5, 74], [6, 73], [7, 83], [8, 84]]


def monthly_revenue() -> Rows:
    seasons = (0.86, 0.84, 0.95, 0.98, 1.02, 1.04, 0.99, 0.97, 1.0, 1.04, 1.12, 1.26)
    return [
        [
            serial(dt.date(2023 + i // 12, i % 12 + 1, 1)),
            round(120_000 * 1.007**i * seasons[i % 12] * (1 + e / 50), -2),
        ]
        for i, e in enumerate(_noise(1, 48))
    ]


def stock_and_market() -> tuple[Rows, Rows]:
    """The stock is listed newest first, and misses some days, as downloaded lists do."""
    days, moves = _business_days(380), [0.0004 + e / 110 for e in _noise(2, 380)]
    own = [
        (0.9 + i / 600) * move + e / 130
        for i, (move, e) in enumerate(zip(moves, _noise(3, 380), strict=True))
    ]
    stock = [
        [day, price]
        for i, (day, price) in enumerate(zip(days, _walk(48, own), strict=True))
        if i % 61 != 30
    ]
    return stock[::-1], [[day, price] for day, price in zip(days, _walk(4200, moves), strict=True)]


def trending_price() -> Rows:
    swing, rows = 0.0, []
    for i, (day, e) in enumerate(zip(_business_days(240), _noise(4, 240), strict=True)):
        swing = 0.88 * swing + 0.9 * e
        rows.append([day, round(22 + 0.09 * i + swing, 2)])
    return rows


def production_costs() -> Rows:
    units = (420, 510, 380, 640, 590, 720, 810, 470, 550, 680, 760, 900)
    return [
        [u, round(18_000 + 42 * u + 1900 * e, -1)]
        for u, e in zip(units, _noise(5, 12), strict=True)
    ]


def standards() -> Rows:
    levels = (1, 2, 4, 6, 8, 10, 12, 14, 16, 18)
    return [
        [c, round(1.1 * -math.expm1(-c / 40) + 0.02 + e / 300, 3)]
        for c, e in zip(levels, _noise(6, 10), strict=True)
    ]


def assay() -> Rows:
    """An immunoassay's standards in duplicate, with a blank."""
    levels = [level for level in (0, 2, 6, 20, 60, 200, 600, 2000, 6000) for _ in range(2)]
    return [
        [c, round(2 - 1.92 / (1 + (c / 120) ** 1.05) + e / 60, 3)]
        for c, e in zip(levels, _noise(7, len(levels)), strict=True)
    ]
