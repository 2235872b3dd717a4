"""A call to every function that takes a range, at any length, for each interface to time."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from xl_lsq.core.models.generalised import MAX_ROWS
from xl_lsq.core.models.names import MODEL_WORDS
from xl_lsq.functions import FUNCTIONS

from .timing import milliseconds, print_table

SIZES = (10, 1_000, 100_000, 1_000_000)
HEADINGS = [f"{n:,} rows" for n in SIZES]
_CHOICES = {"name": "se", "degree": 3, "window": 5, "horizon": 2, "taps": 4, "slope": 1}
_CHOICES |= {"intercept": 0, "formula": "a+b*LN(x/36000)"}
_LEFT_OUT = ("LSQ_FROM_SUMS", "LSQ_FROM_STATS")  # which take no range

# Gives the seconds that a function takes on these arguments, and whether it refused them.
Timer = Callable[[str, list[Any]], tuple[float, bool]]


def ranges(n: int) -> dict[str, Any]:
    """Rows of cells with headers, a gap in each hundred, dates, weights and a column of words."""
    random = np.random.default_rng(n)
    days, (u, v, noise) = 36526.0 + np.arange(n), random.normal(size=(3, n))
    y = (50 * np.exp(np.arange(n) / n + (u + noise) / 50)).astype(object)
    y[99::100] = None
    words = np.array(["East", "West", "North"], object)[np.arange(n) % 3]

    def rows(**columns: Any) -> list[list[Any]]:
        return [[*columns], *np.column_stack([*columns.values()]).tolist()]

    times = (np.datetime64("2000-01-01T00:00") + 7 * np.arange(n)).astype(str).tolist()
    amounts = [f"${amount:,.2f}" for amount in 1e4 * np.exp(u)]
    early = days - 30_000  # Dated tables end by 2200, so a million days are refused.
    return {
        "data": rows(Date=days, Price=y),
        **dict.fromkeys(("table1", "prices", "asset"), rows(Date=early, Price=y)),
        **dict.fromkeys(("table2", "market"), rows(Date=early, Index=100 + u)),
        **dict.fromkeys(("input", "b"), u[:, None].tolist()),
        "text": [["Time", "Amount"], *map(list, zip(times, amounts, strict=True))],
        "y": rows(Price=y),
        "ys": rows(Price=y, Index=100 + u),
        "x": rows(u=u, v=v, Region=words),
        "added": rows(Weight=1 + np.abs(v)),
        "weights": rows(Weight=1 + np.abs(v)),
        "groups": rows(Region=words),
        "points": np.column_stack([np.cos(u) + v / 99, 2 * np.sin(u)]).tolist(),
        "A": np.column_stack([v, noise]).tolist(),
        "desired": noise[:, None].tolist(),
        "new_x": days[:, None].tolist(),
        "when": (36526.0 + n + np.arange(12))[:, None].tolist(),
        "start": [["a", 50], ["b", 1]],
        "covariance": _covariance(n if n <= MAX_ROWS else 10),  # past its limit, GLS is refused
        "new_y": (60 + u)[:, None].tolist(),
    }


def _covariance(n: int) -> Any:
    return (0.5 ** np.abs(np.subtract.outer(range(n), range(n)))).tolist()


def _calls(*, with_models: bool) -> Iterator[tuple[str, str, list[Any]]]:
    """A label, a function, and its arguments' names or values."""
    for name, function in FUNCTIONS.items():
        if name not in _LEFT_OUT:
            last = max(k for k, a in enumerate(function.arguments) if not a.is_optional)
            needed = [argument.name for argument in function.arguments[: last + 1]]
            # A million days run past any plain date.
            yield f"`{name}`", name, [*needed, *["dates"] * (name == "LSQ_CAGR")]
    yield "`LSQ_COEF`, words and weights", "LSQ_COEF", ["y", "x", None, "weights"]
    yield "`LSQ_SLOPE`, dates and money as text", "LSQ_SLOPE", ["text"]
    for model in MODEL_WORDS[1:] if with_models else ():
        yield f"`LSQ_FIT`, {model}", "LSQ_FIT", ["data", model]


def print_every_call(
    interface: str,
    load: Callable[[dict[str, Any]], dict[str, Any]],
    timer: Timer,
    *,
    with_models: bool = False,
) -> None:
    """`load` turns each range, by its name, into what the interface passes for it."""
    table = {label: [label] for label, _, _ in _calls(with_models=with_models)}
    for n in SIZES:
        given = load(ranges(n)) | _CHOICES
        for label, name, wanted in _calls(with_models=with_models):
            arguments = [given.get(key, key) for key in wanted]
            taken, is_refused = min(timer(name, arguments) for _ in range(3 if n < 100_000 else 1))
            table[label].append(milliseconds(taken) + ", refused" * is_refused)
    print_table((f"{interface}, ms", *HEADINGS), table.values())
