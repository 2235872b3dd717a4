"""Texts that differ only in their digits, such as a column of dates, which are read as one.

A pattern is matched to one of them, and its arithmetic is done on arrays of all their digits.
"""

import itertools
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

_FEWEST = 16  # fewer texts are read sooner one by one
_STRETCH = 50_000
_TO_SHAPE = bytes.maketrans(b"123456789", b"000000000")
DIGIT = re.compile("[0-9０-９]")
_Item = TypeVar("_Item", bound=Hashable)


class Alike(NamedTuple):
    places: Any  # the position of a lone text, or an array of those of many
    text: str  # any one of them
    digits: NDArray[np.uint8] | None = None  # a row for each of many

    def whole_number(self, match: re.Match[str], group: int | str) -> Any:
        """Each text's digits in that group of the match, which must start before any digit."""
        if self.digits is None:
            return int(match[group])
        start = len(DIGIT.findall(match.string, 0, match.start(group)))
        return _whole_numbers(self.digits[:, start : start + len(match[group])])

    def scaled(self, digits: str, power: Any) -> Any:
        """The double nearest to each one's first so many digits, times ten to the power."""
        if self.digits is None:
            return float(f"{digits}e{power}")
        own = (self.digits[:, : len(digits)] + ord("0")).view(f"S{len(digits)}")[:, 0]
        exponents = np.strings.add(b"e", np.asarray(power).astype("S5"))
        with np.errstate(all="ignore"):
            return np.strings.add(own, exponents).astype(float)


def _whole_numbers(digits: NDArray[np.uint8]) -> NDArray[np.int64]:
    numbers = np.zeros(len(digits), np.int64)
    for column in digits.T:
        numbers = numbers * 10 + column
    return numbers


def factorize(items: Iterable[_Item]) -> tuple[list[_Item], NDArray[np.intp]]:
    """The different items in order of first appearance, and which of them each item is."""
    first_places: dict[_Item, int] = {}
    firsts = np.fromiter(map(first_places.setdefault, items, itertools.count()), np.intp)
    if len(first_places) == len(firsts):
        return [*first_places], firsts
    return [*first_places], (np.cumsum(firsts == np.arange(len(firsts))) - 1)[firsts]


def split_by(keys: NDArray[Any]) -> list[NDArray[np.intp]]:
    """The positions that have each key, least key first."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def by_shape(texts: Sequence[str], is_wanted: Callable[[str], object]) -> Iterator[Alike]:
    """The texts in groups of one shape. Rare shapes come singly, if `is_wanted` passes them."""
    if len(texts) < _FEWEST:
        yield from map(Alike, itertools.count(), texts)
        return
    for start in range(0, len(texts), _STRETCH):
        stretch = np.array(texts[start : start + _STRETCH], object)
        codes = factorize(_shapes(stretch.tolist()))[1]
        is_rare = np.bincount(codes)[codes] < _FEWEST
        rare = np.flatnonzero(is_rare)
        rare = rare[np.fromiter(map(is_wanted, stretch[rare].tolist()), bool)]
        yield from map(Alike, (start + rare).tolist(), stretch[rare])
        if len(common := np.flatnonzero(~is_rare)):
            for part in split_by(codes[common]):
                yield from _of_one_shape(start + common[part], stretch[common[part]])


def _shapes(texts: list[str]) -> list[bytes]:
    """Each with 0 for every digit. All are done at once, unless some hold the separator."""
    shapes = _shape("\0".join(texts)).split(b"\0")
    return shapes if len(shapes) == len(texts) else [*map(_shape, texts)]


def _shape(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass").translate(_TO_SHAPE)


def _of_one_shape(places: NDArray[np.intp], texts: NDArray[np.object_]) -> Iterator[Alike]:
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    columns = [digit.start() for digit in DIGIT.finditer(texts[0])]
    digits = (characters.reshape(len(texts), -1)[:, columns] & 15).astype(np.uint8, order="C")
    # 0,123 has no thousands and £000 is no number, so these zeros are part of a shape.
    for part in split_by(np.add(digits[:, :1].any(axis=1), digits.any(axis=1), dtype=np.int8)):
        yield Alike(places[part], texts[part[0]], digits[part])
