"""The panels of a quadratic, an exponential and a power.

Each shows the normal equations as a textbook has them, but solves them about the mean of x.
On dates or years the sums in those equations agree in nearly every digit.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..cells.addresses import Area
from ..core.arithmetic.decimals import Floats, precise
from ..core.inference.statistics import statistic_or_nan
from ..core.models.equations import ALL_DIGITS, anchor
from ..core.models.fit import Fit
from ..core.models.linear import LINEAR
from . import styles
from .layout import Entry, Formula
from .panel import END_LABELS, R2, Panel, Result, Scale, cancelled_digits, joined, live, sum_label
from .styles import digits_for_each, rounding_place

_CURVE_POINTS = 25
_ROUNDING = 1e-13  # of the terms that a figure is the sum of
_LARGEST_LOG = 708  # e to a power past this is too large or too small for a cell
_SSE = Result("sse", "SSE", "SSE = Σ(y − ŷ)², the last column's sum", "SSE = {sse}")
_OFFSET_LABEL = {"offset": "x̄ − least x"}


class CurvePanel(Panel):
    """The curve is drawn through points that are listed beside the working figures."""

    @classmethod
    def _working_height(cls) -> int:
        return max(len(cls.working_labels), _CURVE_POINTS + 1)

    def plotted(self) -> tuple[Area, Area]:
        top = self._working_row + 2
        x, y = (Area(top, j, top + _CURVE_POINTS - 1, j) for j in (self.left + 4, self.left + 5))
        return x, y

    def _from_the_mean(self, x: str) -> str:
        """x − x̄ by way of the least x, since the mean of timestamps is itself rounded."""
        return f"({x}-{self.address('least_x')}-{self.address('offset')})"

    @precise
    def _offset(self) -> Formula:
        x, value = self._columns["x"], self.fit.moments.mean_x - Decimal(self.fit.sample.x.min())
        text = f"AVERAGE(IF(ISNUMBER({x}),{x}-{self.address('least_x')}))"
        return live(text, value, is_array=True)

    def _is_far_from_zero(self, degree: int) -> bool:
        return bool(anchor(self.fit.sample.x[0], degree) or (self._time and self._time.is_serial))

    def plotted_entries(self) -> Iterator[Entry]:
        least, greatest, steps = (
            self.address("least_x"),
            self.address("greatest_x"),
            _CURVE_POINTS - 1,
        )
        shares, low, high = (
            np.arange(steps + 1) / steps,
            self.fit.sample.x.min(),
            self.fit.sample.x.max(),
        )
        if self.is_log_log:
            x, template = (
                low * (high / low) ** shares,
                f"{least}*({greatest}/{least})^({{}}/{steps})",
            )
        else:
            x, template = (
                low + (high - low) * shares,
                f"{least}+({greatest}-{least})*({{}}/{steps})",
            )
        y, (x_area, y_area) = self.fit.predict(x[None]), self.plotted()
        x_style, y_style = (digits_for_each(v, 4).applied_to(styles.ASIDE) for v in (x, y))
        yield Entry(x_area.top - 1, x_area.left, "Curve x", styles.ASIDE)
        yield Entry(y_area.top - 1, y_area.left, "Curve ŷ", styles.ASIDE)
        for i, row in enumerate(range(x_area.top, x_area.bottom + 1)):
            cell = x_area._replace(top=row, bottom=row).address()
            yield Entry(row, x_area.left, live(template.format(i), x[i]), x_style)
            yield Entry(row, y_area.left, live(self.fitted(cell), y[i]), y_style)


def _unless_rounding(text: str, value: float, size: Scale) -> Formula:
    """Zero where all that is left of a sum is rounding, as for b of y = x²."""
    kept = 0.0 if abs(value) <= _ROUNDING * size[1] < math.inf else value
    return live(f"IF(ABS({text})<={_ROUNDING:G}*{size[0]},0,{text})", kept)


class QuadraticPanel(CurvePanel):
    noun = "quadratic"
    results: ClassVar[Sequence[Result]] = (
        Result("", "Normal equations", "Σy = na + bΣx + cΣx²", "{Σy} = {n}a + ({Σx})b + ({Σx²})c"),
        Result("", "", "Σxy = aΣx + bΣx² + cΣx³", "{Σxy} = ({Σx})a + ({Σx²})b + ({Σx³})c"),
        Result("", "", "Σx²y = aΣx² + bΣx³ + cΣx⁴", "{Σx²y} = ({Σx²})a + ({Σx³})b + ({Σx⁴})c"),
        Result(
            "divisor",
            "Determinant, D",
            "With u = x − x̄ and v = y − ȳ, D = Σu²[Σu⁴ − (Σu²)²/n] − (Σu³)²",
            "D = {u2}[{u4} − ({u2})²/{n}] − ({u3})²",
        ),
        Result(
            "c",
            "c",
            "c = [(Σu²)(Σu²v) − (Σu³)(Σuv)] / D",
            "c = [({u2})({u2v}) − ({u3})({uv})] / {divisor}",
        ),
        Result(
            "b",
            "b",
            "b = [Σuv − cΣu³] / Σu² − 2c·x̄",
            "b = [{uv} − ({c})({u3})] / {u2} − 2({c})({mean_x})",
        ),
        Result(
            "a", "a", "a = [Σy − bΣx − cΣx²] / n", "a = [{Σy} − ({b})({Σx}) − ({c})({Σx²})] / {n}"
        ),
        _SSE,
        R2,
    )
    working_labels: ClassVar[Mapping[str, str]] = {
        "n": "Points, n",
        "ssyy": "SSyy",
        "mean_x": "Mean of x",
        "mean_y": "Mean of y",
        **{"u2": "Σu²", "u3": "Σu³", "u4": "Σu⁴", "uv": "Σuv", "u2v": "Σu²v"},
        "centre_y": "ŷ at the mean of x",
        "centre_slope": "Slope at the mean",
        **END_LABELS,
        "first_slope": "Slope at the least x",
        **_OFFSET_LABEL,
    }

    def fitted(self, x: str) -> str:
        u, at = self._from_the_mean(x), self.address
        return f"{at('centre_y')}+{u}*({at('centre_slope')}+{at('c')}*{u})"

    def _centred_sums(self, u: Floats, v: Floats) -> dict[str, Formula]:
        x, at = self._columns["x"], self.address
        # A gap holds "", which gives an error that IF then passes over.
        across, up = self._from_the_mean(x), f"({self._columns['y']}-{at('mean_y')})"

        def total(term: str, values: Floats) -> tuple[str, float]:
            return f"SUM(IF(ISNUMBER({x}),{term}))", float(values.sum())

        u2, u4, v2 = float(u @ u), float(u**2 @ u**2), float(v @ v)

        def signed(text: str, value: float, first: Scale, second: Scale) -> Formula:
            """To 14 digits of its Cauchy–Schwarz bound, so that Σu³ of evenly spaced x is 0.

            IF would need the sum twice, and VBA enters array formulas of up to 255 characters.
            """
            places = f"13-INT(LOG10(SQRT({at(first[0])}*{at(second[0])})+1E-99))"
            place = rounding_place(math.sqrt(first[1] * second[1]), 14)
            return live(f"ROUND({text},{places})", round(value, place), is_array=True)

        return {
            "u2": live(*total(f"{across}^2", u**2), is_array=True),
            "u4": live(*total(f"{across}^4", u**4), is_array=True),
            "u3": signed(*total(f"{across}^3", u**3), ("u2", u2), ("u4", u4)),
            "uv": signed(*total(f"{across}*{up}", u * v), ("u2", u2), ("ssyy", v2)),
            "u2v": signed(*total(f"{across}^2*{up}", u * u * v), ("u4", u4), ("ssyy", v2)),
        }

    @precise
    def _figures(self) -> dict[str, Formula]:
        fit, sample, at = self.fit, self.fit.sample, self.address
        (a, b, c), mean, least = fit.coefficients, fit.moments.mean_x, Decimal(sample.x.min())
        u, v = (
            sample.x[0] - float(least) - float(mean - least),
            sample.y - float(fit.moments.mean_y),
        )
        u2, u3, u4, uv, u2v = map(at, ("u2", "u3", "u4", "uv", "u2v"))
        squares = u @ u
        divisor = squares * ((u**2 - squares / sample.n) ** 2).sum() - (u**3).sum() ** 2
        divisor_text = f"{u2}*({u4}-{u2}^2/{at('n')})-{u3}^2"
        slope, centre = b + 2 * c * mean, a + mean * (b + c * mean)
        c_size = (
            f"SQRT({at('ssyy')}/{u4})",
            float((fit.moments.ssyy / Decimal(u**2 @ u**2)).sqrt()),
        )
        shift = f"2*{at('c')}*{at('mean_x')}"
        rise = f"{at('mean_x')}*({at('centre_slope')}-{at('c')}*{at('mean_x')})"
        return (
            super()._figures()
            | self._centred_sums(u, v)
            | {
                "offset": self._offset(),
                "mean_x": live(f"AVERAGE({self._columns['x']})", mean),
                "mean_y": live(f"AVERAGE({self._columns['y']})", fit.moments.mean_y),
                # With only two different x left, the determinant is zero but for rounding.
                "divisor": _unless_rounding(divisor_text, divisor, (f"{u2}*{u4}", 0.0)),
                "c": _unless_rounding(f"({u2}*{u2v}-{u3}*{uv})/{at('divisor')}", float(c), c_size),
                "centre_slope": live(f"({uv}-{at('c')}*{u3})/{u2}", slope),
                "centre_y": live(f"{at('mean_y')}-{at('c')}*{u2}/{at('n')}", centre),
                "first_slope": _unless_rounding(
                    f"{at('centre_slope')}-2*{at('c')}*{at('offset')}",
                    float(b + 2 * c * least),
                    (f"ABS({at('centre_slope')})", abs(float(slope))),
                ),
                "b": _unless_rounding(
                    f"{at('centre_slope')}-{shift}",
                    float(b),
                    (f"ABS({shift})", abs(float(b - slope))),
                ),
                "a": _unless_rounding(
                    f"{at('centre_y')}-{rise}",
                    float(a),
                    (f"ABS({at('centre_y')})", abs(float(centre))),
                ),
            }
        )

    @property
    def _cancelled(self) -> int:
        return 3 if self._is_far_from_zero(2) else 0

    @np.errstate(all="ignore")
    def equation(self) -> Formula:
        spread, reach, x = self._spread(), self._reach(), Formula('="x"', "x")
        keys = "a", "b", "c"
        if self._is_far_from_zero(2):
            keys, x = ("first_y", "first_slope", "c"), self.filled_in("(x − {least_x})", ALL_DIGITS)
            span = f"({self.address('greatest_x')}-{self.address('least_x')})"
            reach = span, float(np.ptp(self.fit.sample.x))
        constant, linear, square = (
            self.filled_in(
                f"{' + ' if power else 'ŷ = '}{{{key}}}",
                6,
                (f"{spread[0]}/{reach[0]}^{power}", spread[1] / np.float64(reach[1]) ** power),
            )
            for power, key in enumerate(keys)
        )
        return joined(constant, linear, x, square, x, Formula('="²"', "²"))


def _log_results(u: str, uu: str, uv: str) -> tuple[Result, ...]:
    """For a line of ln y on u, from the headings of u, its square and its product with ln y."""
    headings = {"u": u, "uu": uu, "uv": uv, "v": "ln y"}
    names = {short: sum_label(heading) for short, heading in headings.items()}
    keys = {short: f"{{Σ{heading}}}" for short, heading in headings.items()}
    keys |= {"n": "{n}", "b": "{b}"}

    def result(key: str, label: str, textbook: str, put_in: str) -> Result:
        return Result(key, label, textbook.format_map(names), put_in.format_map(keys))

    return (
        result("", "Normal equations", "{v} = n·ln a + b{u}", "{v} = {n}·ln a + ({u})b"),
        result("", "", "{uv} = ln a·{u} + b{uu}", "{uv} = ({u})·ln a + ({uu})b"),
        result(
            "b",
            "b",
            "b = [n{uv} − ({u})({v})] / [n{uu} − ({u})²]",
            "b = [{n}({uv}) − ({u})({v})] / [{n}({uu}) − ({u})²]",
        ),
        result("log_a", "ln a", "ln a = [{v} − b{u}] / n", "ln a = [{v} − ({b})({u})] / {n}"),
        Result("a", "a", "a = e^(ln a)", "a = e^({log_a})"),
        _SSE,
        R2,
    )


class LogLinePanel(CurvePanel):
    """A line of ln y, on x or on ln x."""

    along: ClassVar[str]  # the heading of that column

    @cached_property
    def _line(self) -> Fit:
        sample = self.fit.sample
        x = sample.x if self.along == "x" else np.log(sample.x)
        return LINEAR.fit(replace(sample, x=x, y=np.log(sample.y)))

    @precise
    def _figures(self) -> dict[str, Formula]:
        fit, at, u, v = self.fit, self.address, self._columns[self.along], self._columns["ln y"]
        log_a, a = fit.intercept.ln(), f"EXP({at('log_a')})"
        beyond = "too large" if log_a > 0 else "too small"
        a_text = (
            f'IF(ABS({at("log_a")})<{_LARGEST_LOG},{a},IF({at("log_a")}>0,"too large","too small"))'
        )
        return super()._figures() | {
            "b": live(f"SLOPE({v},{u})", fit.slopes[0]),
            "log_a": live(f"INTERCEPT({v},{u})", log_a),
            "a": live(a_text, fit.intercept)
            if abs(log_a) < _LARGEST_LOG
            else Formula("=" + a_text, beyond),
            "log_r2": live(f"RSQ({v},{u})", statistic_or_nan(fit, "log_r2")),
            "mean_log_y": live(f"AVERAGE({v})", self._line.moments.mean_y),
        }

    @cached_property
    def _cancelled(self) -> int:
        return cancelled_digits(self._line)

    def _is_far_from_zero(self, degree: int = 1) -> bool:
        """Also where the factor a would be absurd, as for growth on years."""
        log_a, y = self.values["log_a"], self.fit.sample.y
        is_absurd = not isinstance(log_a, float) or abs(log_a - float(np.log(y).mean())) > 20
        return is_absurd or super()._is_far_from_zero(degree)


_LOG_LABELS = {
    "n": "Points, n",
    "ssyy": "SSyy",
    "log_r2": "R² of ln y",
    "mean_log_y": "Mean of ln y",
}


class ExpPanel(LogLinePanel):
    noun, along, results = "exponential", "x", _log_results("x", "x²", "x·ln y")
    working_labels = _LOG_LABELS | END_LABELS | _OFFSET_LABEL

    def fitted(self, x: str) -> str:
        return f"EXP({self.address('mean_log_y')}+{self.address('b')}*{self._from_the_mean(x)})"

    def _figures(self) -> dict[str, Formula]:
        return super()._figures() | {"offset": self._offset()}

    def equation(self) -> Formula:
        if not self._is_far_from_zero():
            return self.filled_in("ŷ = {a}·e^({b}x)", 7)
        start = self.filled_in("(x − {least_x}))", ALL_DIGITS)
        return joined(self.filled_in("ŷ = {first_y}·e^({b}", 7), start)

    @property
    def has_trend(self) -> bool:
        return self._time is not None

    def trend(self) -> Formula:
        assert self._time
        text = self._time.formula(*map(self.address, ("least_x", "first_y", "b")), compounds=True)
        return Formula(text, self._time.trend(self.fit))


class PowerPanel(LogLinePanel):
    noun, along, results = "power curve", "ln x", _log_results("ln x", "(ln x)²", "ln x·ln y")
    working_labels = _LOG_LABELS | {"mean_log": "Mean of ln x"} | END_LABELS
    is_log_log = True

    def fitted(self, x: str) -> str:
        at = self.address
        return f"EXP({at('mean_log_y')}+{at('b')}*(LN({x})-{at('mean_log')}))"

    def _figures(self) -> dict[str, Formula]:
        mean = live(f"AVERAGE({self._columns['ln x']})", np.log(self.fit.sample.x).mean())
        return super()._figures() | {"mean_log": mean}

    def equation(self) -> Formula:
        if not self._is_far_from_zero():
            return self.filled_in("ŷ = {a}·x^{b}", 7)
        start = self.filled_in("·(x/{least_x})", ALL_DIGITS)
        return joined(self.filled_in("ŷ = {first_y}", 7), start, self.filled_in("^{b}", 7))
