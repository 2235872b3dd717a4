"""Timing two ways of doing a job, turn about, and printing Markdown tables."""

import statistics
import time
from collections.abc import Callable, Iterable

RACE_HEADINGS = ("Work", "Peer", "Peer, ms", "xl_lsq, ms", "Ratio", "Target")
_SECONDS_PER_RACE, _FEWEST_ROUNDS = 1.5, 3


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def medians(*jobs: Callable[[], object]) -> list[float]:
    """Median seconds for each job, after a warm-up."""
    warm_up = sum(map(seconds, jobs))
    rounds = min(max(int(_SECONDS_PER_RACE / warm_up), _FEWEST_ROUNDS), 501)
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def race_row(work: str, peer: str, times: list[float], target: float | None) -> list[str]:
    theirs, ours = times
    ratio = theirs / ours
    verdict = "" if target is None else f"{target:g}×" + ("" if ratio >= target else ", missed")
    return [
        work,
        peer,
        milliseconds(theirs),
        milliseconds(ours),
        f"{ratio:.{1 + (ratio < 0.1)}f}×",
        verdict,
    ]


def milliseconds(time_taken: float) -> str:
    return f"{1e3 * time_taken:.3g}" if time_taken < 0.1 else f"{1e3 * time_taken:,.0f}"


def print_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    headings = list(headings)
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
