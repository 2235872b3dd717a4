"""A model's terms: the columns that y is regressed on.

Terms are built from working values (see `scaling`). The constant always comes first in a
vector of coefficients, even for a model that leaves it out. Each kind of terms has:

- `of_data` and `of_any`, which give the columns for the sample's own x and for any other;
- `to_users_units`, which turns coefficients of those columns into coefficients of the user's x;
- `are_as_given`, if that changes nothing;
- their `count`, and `rms_bounds` and `shifts`, for each column as for an `Axis`;
- `are_rounded`, if a column is exact only to double-double precision;
- `pairs`, the two variables that each interaction multiplies;
- `are_nested`, if dropping one term must drop all the later ones.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import ClassVar, TypeAlias

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.decimals import ZERO, Decimals, Floats, precise
from ..arithmetic.double_double import DoubleDouble
from .scaling import Axis


@dataclass(frozen=True)
class Columns:
    """One term for each x."""

    axes: tuple[Axis, ...]
    about: tuple[Decimal, ...] = ()  # the means, for a model in x − x̄
    pairs: ClassVar[tuple[tuple[int, int], ...]] = ()
    are_rounded: ClassVar[bool] = False
    are_nested: ClassVar[bool] = False

    @property
    def are_logarithms(self) -> bool:
        return self.axes[0].is_log

    @property
    def are_as_given(self) -> bool:
        for axis in self.axes:
            if axis.centre or axis.scale != 1 or axis.reference:
                return False
        return not self.about

    @property
    def count(self) -> int:
        return len(self.axes)

    @property
    def rms_bounds(self) -> list[float]:
        return [axis.rms_bound for axis in self.axes]

    @property
    def shifts(self) -> list[float]:
        return [axis.shift for axis in self.axes]

    def of_data(self, x: Floats) -> list[DoubleDouble]:
        return [(axis.place(x[index]), None) for index, axis in enumerate(self.axes)]

    def of_any(self, x: Floats) -> list[DoubleDouble]:
        return [axis.place_any(values) for axis, values in zip(self.axes, x, strict=True)]

    def to_users_units(self, coefficients: Decimals) -> Decimals:
        """Restate each column of working coefficients for x as it was given."""
        restated = coefficients.copy()
        for index, axis in enumerate(self.axes, start=1):
            if axis.scale != 1:
                restated[index] /= axis.unit
            if origin := self._origin(index):
                restated[0] -= restated[index] * origin
        return restated

    def to_working_units(self, coefficients: Decimals) -> Decimals:
        """The reverse, for one set of coefficients."""
        working = coefficients.copy()
        for index, axis in enumerate(self.axes, start=1):
            working[0] += working[index] * self._origin(index)
            working[index] *= axis.unit
        return working

    def _origin(self, term: int) -> Decimal:
        return self.axes[term - 1].origin - (self.about[term - 1] if self.about else 0)


@dataclass(frozen=True)
class Powers:
    """x, x², x³… in double-double precision: rounded to doubles, they can cost half the digits."""

    axis: Axis
    degree: int
    pairs: ClassVar[tuple[tuple[int, int], ...]] = ()
    are_logarithms: ClassVar[bool] = False
    are_as_given: ClassVar[bool] = False
    are_rounded: ClassVar[bool] = True
    # A centred power expands into all the lower ones, so it cannot stay once one has gone.
    are_nested: ClassVar[bool] = True

    @property
    def count(self) -> int:
        return self.degree

    @property
    def rms_bounds(self) -> list[float]:
        return [self.axis.rms_bound**power for power in range(1, self.degree + 1)]

    @property
    def shifts(self) -> list[float]:
        return [self.axis.shift] + [0.0] * (self.degree - 1)

    def of_any(self, x: Floats) -> list[DoubleDouble]:
        powers = [self.axis.place_any(x[0])]
        while len(powers) < self.degree:
            powers.append(double_double.multiply(powers[-1], powers[0]))
        return powers

    of_data = of_any

    def to_users_units(self, coefficients: Decimals) -> Decimals:
        restated: Decimals = self._expansion @ coefficients
        return restated

    @cached_property
    @precise
    def _expansion(self) -> Decimals:
        """Of each (x·scale − centre)^k by the binomial theorem."""
        scale, shift = Decimal(self.axis.scale), Decimal(-self.axis.centre)
        size = self.degree + 1
        expansion = np.full((size, size), ZERO)
        for k in range(size):
            for i in range(k + 1):
                expansion[i, k] = math.comb(k, i) * scale**i * (shift ** (k - i) if i < k else 1)
        return expansion


@dataclass(frozen=True)
class Products:
    """Each x, then the exact products of pairs of them. Their axes only scale."""

    axes: tuple[Axis, ...]  # whose `rms_bound` bounds every value
    pairs: tuple[tuple[int, int], ...]
    are_logarithms: ClassVar[bool] = False
    are_as_given: ClassVar[bool] = False
    are_rounded: ClassVar[bool] = False
    are_nested: ClassVar[bool] = False

    @property
    def count(self) -> int:
        return len(self.axes) + len(self.pairs)

    @property
    def rms_bounds(self) -> list[float]:
        own = [axis.rms_bound for axis in self.axes]
        return [*own, *(own[i] * own[j] for i, j in self.pairs)]

    @property
    def shifts(self) -> list[float]:
        return [0.0] * self.count

    def of_any(self, x: Floats) -> list[DoubleDouble]:
        own = Columns(self.axes).of_any(x)
        return [*own, *(double_double.multiply(own[i], own[j]) for i, j in self.pairs)]

    of_data = of_any

    def to_users_units(self, coefficients: Decimals) -> Decimals:
        own = [axis.unit for axis in self.axes]
        units = np.array([1, *own, *(own[i] * own[j] for i, j in self.pairs)], dtype=object)
        restated: Decimals = coefficients / units[:, None]
        return restated


Terms: TypeAlias = Columns | Powers | Products
