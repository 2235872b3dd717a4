"""Each named curve on 500 seeded noisy samples, against scipy's search from the true parameters."""

from collections import Counter

from tests.support.curve_trials import CURVES, outcome

from .timing import print_table

_TRIALS = 500
_OUTCOMES = {
    "recovered": "The same minimum",
    "lower": "A lower one",
    "curve": "The curve, with no parameters",
    "refused": "Refused",
    "worse": "A higher SSE",
}


def _row(name: str) -> list[str]:
    counts = Counter(outcome(name, seed) for seed in range(_TRIALS))
    return [f'`"{name}"`', *(str(counts[key]) for key in _OUTCOMES)]


def main() -> None:
    print_table(("Curve", *_OUTCOMES.values()), map(_row, CURVES))
