"""The panels of a straight line."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..cells.addresses import Area
from ..core.models.equations import ALL_DIGITS, anchor
from .layout import Formula
from .panel import END_LABELS, R2, Panel, Result, cancelled_digits, joined, live


class LinePanel(Panel):
    noun = "line"
    results: ClassVar[Sequence[Result]] = (
        Result(
            "b",
            "Slope",
            "b = [nΣxy − (Σx)(Σy)] / [nΣx² − (Σx)²]",
            "b = [{n}({Σxy}) − ({Σx})({Σy})] / [{n}({Σx²}) − ({Σx})²]",
        ),
        Result("a", "Intercept", "a = [Σy − bΣx] / n", "a = [{Σy} − ({b})({Σx})] / {n}"),
        Result("sse", "SSE", "SSE = Σ(y − ŷ)² = SSyy − b·SSxy", "SSE = {ssyy} − ({b})({ssxy})"),
        R2,
    )
    working_labels: ClassVar[Mapping[str, str]] = {
        "n": "Points, n",
        "ssxy": "SSxy",
        "ssyy": "SSyy",
        "mean_x": "Mean of x",
        "mean_y": "Mean of y",
        "centre_y": "ŷ at the mean of x",
        **END_LABELS,
        "last_y": "ŷ at the greatest x",
    }

    def fitted(self, x: str) -> str:
        """About the mean, since a + b·x cancels away most of its digits on dates."""
        return f"{self.address('centre_y')}+{self.address('b')}*({x}-{self.address('mean_x')})"

    def plotted(self) -> tuple[Area, Area]:
        return self.area("least_x", "greatest_x"), self.area("first_y", "last_y")

    def _figures(self) -> dict[str, Formula]:
        line, moments, at = self.fit, self.fit.moments, self.address
        x, y, mean_x = self._columns["x"], self._columns["y"], float(moments.mean_x)
        centre_y, last_y = line.predict(np.array([[mean_x, line.sample.x.max()]]))
        figures = super()._figures()
        figures |= {
            "b": live(f"SLOPE({y},{x})", line.slopes[0]),
            "a": live(f"INTERCEPT({y},{x})", line.intercept),
            "r2": figures["r2"]._replace(text=f"=RSQ({y},{x})"),
            "ssxy": live(f"COVAR({x},{y})*{at('n')}", moments.ssxy),
            "mean_x": live(f"AVERAGE({x})", mean_x),
            "mean_y": live(f"AVERAGE({y})", moments.mean_y),
            "centre_y": live(f"AVERAGE({y})", centre_y),
            "last_y": live(self.fitted(at("greatest_x")), last_y),
        }
        if abs(mean_x) > 100 * np.ptp(line.sample.x):
            # The mean of timestamps is rounded by enough to show in the residuals: allow for it.
            rounding = f"AVERAGE(IF(ISNUMBER({x}),{x}-{at('mean_x')}))"
            figures["centre_y"] = live(
                f"AVERAGE({y})-{at('b')}*{rounding}", centre_y, is_array=True
            )
        return figures

    @cached_property
    def _cancelled(self) -> int:
        return cancelled_digits(self.fit)

    def equation(self) -> Formula:
        spread, reach = self._spread(), self._reach()
        if anchor(self.fit.sample.x[0]) or (self._time and self._time.is_serial):
            return joined(
                self.filled_in("ŷ = {first_y}", 6, spread),
                self.filled_in(" + {b}", 6),
                self.filled_in("(x − {least_x})", ALL_DIGITS),
            )
        return joined(
            self.filled_in("ŷ = {a}", 6, spread),
            self.filled_in(" + {b}x", 6, (f"{spread[0]}/{reach[0]}", spread[1] / reach[1])),
        )

    @property
    def has_trend(self) -> bool:
        return self._time is not None

    def trend(self) -> Formula:
        assert self._time
        text = self._time.formula(*map(self.address, ("least_x", "first_y", "b")))
        return Formula(text, self._time.trend(self.fit))


class CentredPanel(LinePanel):
    results = (
        Result("b", "Slope", "b = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)²", "b = {Σ(x−x̄)(y−ȳ)} / {Σ(x−x̄)²}"),
        Result("a", "Intercept", "a = ȳ − b·x̄", "a = {mean_y} − ({b})({mean_x})"),
        *LinePanel.results[2:],
    )
