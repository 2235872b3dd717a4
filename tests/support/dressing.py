"""A known table, dressed at random in the ways that people lay one out."""

import calendar
import csv
import datetime as dt
import io
from fractions import Fraction
from typing import NamedTuple

MONTHS = [calendar.month_name[number] for number in range(1, 13)]
TITLES = ["Sales report", "Acme Ltd, results for 2024", "Total sales by period", "Table 3"]
NOTES = ["Source: ledger, 2024", "Note: figures are unaudited", "Printed 3 May 2024"]
UNITS = ["£000", "$m", "(000s)", "units", "kg", "%", "USD"]
TOTALS = ["Total", "TOTAL", "Grand Total", "Total sales", "Sum", "YTD", "Total:"]


class Dressed(NamedTuple):
    rows: list  # of text, numbers and None
    x: str | None  # the names to give, where the table has columns to spare
    y: str | None
    slope: float


def month_of(number):
    return 2021 + number // 12, number % 12 + 1


def serial(year, month):
    return (dt.date(year, month, 1) - dt.date(1899, 12, 30)).days


def quarter_label(style):
    return lambda n: style.format(q=n % 4 + 1, year=2021 + n // 4, yy=21 + n // 4)


def fiscal_year(n):
    return f"FY{21 + n // 4}"


def quarter_of_months(n):
    return f"Q{n // 3 % 4 + 1}"


# The most periods, a period's label, its x, and the label and length of a coarser period.
TIMES = [
    (12, lambda n: MONTHS[n % 12][:3], int, quarter_of_months, 3),
    (12, lambda n: MONTHS[n % 12], int, lambda n: quarter_of_months(n) + " Total", 3),
    (30, lambda n: MONTHS[n % 12][:3].upper(), int, lambda n: "Total", 12),
    (20, quarter_label("Q{q} {year}"), int, fiscal_year, 4),
    (20, quarter_label("{year}-Q{q}"), int, lambda n: 2021 + n // 4, 4),
    (20, quarter_label("{q}Q{yy}"), int, fiscal_year, 4),
    (20, quarter_label("Q{q}'{yy}"), int, lambda n: f"Total {2021 + n // 4}", 4),
    (20, quarter_label("Q{q} FY{yy}"), int, fiscal_year, 4),
    (15, lambda n: f"FY{15 + n}", int, None, 0),
    (15, lambda n: f"{2010 + n}{'A' if n < 9 else 'E'}", int, None, 0),
    (15, lambda n: 2010 + n if n < 12 else f"{2010 + n}E", int, None, 0),
    (15, lambda n: f"{2000 + n}-{n + 1:02}", int, None, 0),
    (15, lambda n: 2005 + n, int, None, 0),
    (30, lambda n: f"Week {n + 1}", int, lambda n: "Subtotal", 4),
    (
        30,
        lambda n: "{}-W{:02}".format(*(dt.date(2020, 11, 2) + dt.timedelta(7 * n)).isocalendar()),
        int,
        None,
        0,
    ),
    (30, lambda n: month_of(n)[0] * 100 + month_of(n)[1], int, lambda n: month_of(n)[0], 12),
    (
        30,
        lambda n: "{}-{:02}-01".format(*month_of(n)),
        lambda n: serial(*month_of(n)),
        lambda n: f"FY{21 + n // 12}",
        12,
    ),
    (
        30,
        lambda n: f"{MONTHS[n % 12][:3]}-{21 + n // 12}",
        lambda n: serial(*month_of(n)),
        quarter_of_months,
        3,
    ),
]


def exact_slope(x, y):
    x, y = [*map(Fraction, x)], [*map(Fraction, y)]
    mean = sum(x) / len(x)
    return float(
        sum((a - mean) * b for a, b in zip(x, y, strict=True)) / sum((a - mean) ** 2 for a in x)
    )


def figures(chance, count):
    size, quarters = chance.choice([20, 300, 2000, 45_000, 3e6]), chance.choice([1, 4])
    rise = chance.uniform(-0.02, 0.1)
    values = (size * (1 + rise * i + chance.uniform(0, 0.4)) for i in range(count))
    return [round(value * quarters) / quarters for value in values]


def series(chance):
    """Time beside one column of figures."""
    most, label, x_of, coarser, length = chance.choice(TIMES)
    first, count = chance.randrange(12), chance.randint(5, most)
    periods, y = range(first, first + count), figures(chance, count)
    has_subtotals, rows, group = coarser and chance.random() < 0.5, [], []
    for period, value in zip(periods, y, strict=True):
        rows.append([label(period), value])
        group.append(value)
        if has_subtotals and (period + 1) % length == 0:
            rows, group = [*rows, [coarser(period), sum(group)]], []
    if chance.random() < 0.3:
        rows.reverse()
    if chance.random() < 0.5:
        rows.append([chance.choice(TOTALS), sum(y)])
    return ["Period", "Sales"], rows, exact_slope(map(x_of, periods), y)


def groups(chance):
    """Two columns of figures, in named groups."""
    regions = ["East", "West", "North", "South"][: chance.randint(2, 4)]
    style = chance.choice([None, None, "{} Total", "Total {}", "Subtotal", "", "{} (all)"])
    names, rows, points = chance.choice(["every row", "first row"]), [], []
    for region in regions:
        count = chance.randint(3, 6)
        own = [
            *zip((chance.randint(1, 90) for _ in range(count)), figures(chance, count), strict=True)
        ]
        rows += [[region if names == "every row" or not i else None, *p] for i, p in enumerate(own)]
        if style is not None:
            rows.append([style.format(region) or None, *map(sum, zip(*own, strict=True))])
        points += own
    x, y = zip(*points, strict=True)
    if chance.random() < 0.5:
        rows.append([chance.choice([*TOTALS, None, "Company"]), sum(x), sum(y)])
    if chance.random() < 0.2 and not style:
        rows.append(["Average", round(sum(x) / len(x), 2), round(sum(y) / len(y), 2)])
        if style == "":
            rows.pop()
    return ["Region", "Ads", "Sales"], rows, exact_slope(x, y)


def dressed(chance):
    header, rows, slope = chance.choice([series, series, groups])(chance)
    x, y = header[-2:]
    top = [header]
    if chance.random() < 0.3:
        top.append([None, *[chance.choice(UNITS)] * (len(header) - 1)])
    table, has_spare_figures = [*top, *rows], chance.random() < 0.3
    if chance.random() < 0.3:
        remarks = (chance.choice([None, "ok", "see note 2", "1,2", "est."]) for _ in table[1:])
        table = [[*row, cell] for row, cell in zip(table, ["Remark", *remarks], strict=True)]
        has_spare_figures = True
    if has_spare_figures:
        spare = ["Staff", *[None] * (len(top) - 1), *(chance.randint(1, 50) for _ in rows)]
        place = chance.randint(1, len(table[0]))
        table = [[*r[:place], cell, *r[place:]] for r, cell in zip(table, spare, strict=True)]
    if chance.random() < 0.35:
        table = [list(line) for line in zip(*table, strict=True)]
    if chance.random() < 0.4:
        table = [[chance.choice(TITLES)], *[[]] * chance.randint(0, 2), *table]
    if chance.random() < 0.3:
        table += [[], [chance.choice(NOTES)]]
    margin, width = [None] * (chance.random() < 0.2), max(map(len, table))
    table = [[*margin, *row, *[None] * (width - len(row))] for row in table]
    return Dressed(table, *((x, y) if has_spare_figures else (None, None)), slope)


def as_text(rows, chance):
    """As a text file, with any separator and either decimal mark."""
    delimiter = chance.choice(",,;\t|")
    has_commas = delimiter != "," and chance.random() < 0.5
    style = chance.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.12g}"][: 2 if has_commas else 4])

    def text(cell):
        if not isinstance(cell, float):
            return cell
        return style.format(cell).translate(str.maketrans(",.", ".,") if has_commas else {})

    writer = csv.writer(
        file := io.StringIO(), delimiter=delimiter, lineterminator=chance.choice(["\n", "\r\n"])
    )
    for row in rows:
        filled = max((j + 1 for j, cell in enumerate(row) if cell is not None), default=0)
        writer.writerow(map(text, row[:filled] if filled <= 2 and chance.random() < 0.5 else row))
    return file.getvalue()
