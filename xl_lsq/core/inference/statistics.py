"""The figures that describe a fit as a whole, each by its public name."""

import math
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import UNDEFINED, precise
from ..errors import DIV0, NA, LsqError, quoted
from ..models.fit import Fit
from ..solver.moments import Moments, sum_of_squares
from ..solver.scaling import scale_to_one
from .intervals import f_tail


@precise
def statistic(fit: Fit, name: str) -> Decimal:
    """Raises #DIV/0! where the data leaves the figure undefined, and #N/A where the model does."""
    return Decimal(STATISTICS[name](fit))


def statistic_or_nan(fit: Fit, name: str) -> Decimal:
    try:
        return statistic(fit, name)
    except LsqError:
        return UNDEFINED


def _residual_df(fit: Fit) -> int | Decimal:
    if not (df := fit.effective_df):
        raise LsqError(
            DIV0,
            "There are only as many rows as coefficients, or fewer, so none is left for the error, "
            "and standard errors, t, p and F are undefined.",
        )
    return df


def _nonzero_sst(fit: Fit) -> Decimal:
    if not (sst := fit.sst):
        name = quoted(fit.sample.y_name)
        raise LsqError(DIV0, f"{name} never varies, so r, R² and F are undefined.")
    return sst


def _nonzero_sse(fit: Fit) -> Decimal:
    _residual_df(fit)
    if not fit.sse:
        raise LsqError(
            DIV0, "The fit is perfect, so t, p, F, AIC, BIC and Durbin–Watson are undefined."
        )
    return fit.sse


def _one_x(fit: Fit) -> Moments:
    if len(fit.sample.x) > 1:
        raise LsqError(NA, "ssxx, ssxy and mean_x are undefined with several x columns.")
    return fit.moments


def _r2(fit: Fit) -> Decimal:
    return 1 - fit.sse / _nonzero_sst(fit)


def _r(fit: Fit) -> Decimal:
    """Signed where one x has one coefficient, and otherwise the multiple R."""
    if (r2 := _r2(fit)) < 0:
        raise LsqError(NA, "The curve fits worse than the mean of y, so r is undefined.")
    is_simple = len(fit.sample.x) == 1 and len(fit.names) <= 2
    return -r2.sqrt() if is_simple and fit.curve.falls else r2.sqrt()


def _adjusted_r2(fit: Fit) -> Decimal:
    return 1 - (1 - _r2(fit)) * fit.curve.total.df / _residual_df(fit)


def _undefined(fit: Fit, figures: str) -> LsqError:
    return LsqError(NA, f"The {fit.model_name} model does not define {figures}.")


def _log_r2(fit: Fit) -> Decimal:
    _nonzero_sst(fit)
    if (r2 := fit.scale.log_r2(fit.curve.anova)).is_nan():
        raise LsqError(NA, 'log_r2 is defined for the "exp" and "power" models.')
    return r2


def _f(fit: Fit) -> Decimal:
    """On the fit's scale, where the test holds."""
    anova = fit.curve.anova
    if anova.regression_mean_square.is_nan() and np.ptp(fit.sample.x, axis=1).any():
        raise _undefined(fit, "F and its p")
    _nonzero_sst(fit)
    _nonzero_sse(fit)
    if not anova.regression_df:
        raise LsqError(DIV0, "No x varies, so F is undefined.")
    return anova.regression_mean_square / (anova.sse / fit.df)


def _information(fit: Fit, cost_per_parameter: float) -> float:
    """As R's AIC and BIC, which count the error variance as a parameter."""
    if math.isnan(deviance := fit.curve.deviance):
        raise _undefined(fit, "AIC and BIC")
    _nonzero_sse(fit)
    return deviance + cost_per_parameter * (fit.rank + 1)


def _durbin_watson(fit: Fit) -> Decimal:
    if not _nonzero_sse(fit).is_finite():
        return fit.sse
    residuals = fit.residuals * scale_to_one(np.abs(fit.residuals).max())
    residuals *= fit.sample.root_weights
    return sum_of_squares(np.diff(residuals)) / sum_of_squares(residuals)


STATISTICS: dict[str, Callable[[Fit], Decimal | float]] = {
    "n": lambda fit: fit.sample.n,
    "df": lambda fit: fit.effective_df,
    "r": _r,
    "r2": _r2,
    "adj_r2": _adjusted_r2,
    "log_r2": _log_r2,
    "sse": lambda fit: fit.sse,
    "ssr": lambda fit: fit.sst - fit.sse,
    "sst": lambda fit: fit.sst,
    "mse": lambda fit: fit.sse / _residual_df(fit),
    "mse_n": lambda fit: fit.sse / fit.sample.n,
    "se": lambda fit: (fit.sse / _residual_df(fit)).sqrt(),
    "ssxx": lambda fit: _one_x(fit).ssxx,
    "ssxy": lambda fit: _one_x(fit).ssxy,
    "ssyy": lambda fit: fit.moments.ssyy,
    "mean_x": lambda fit: _one_x(fit).mean_x,
    "mean_y": lambda fit: fit.moments.mean_y,
    "f": _f,
    "p": lambda fit: f_tail(float(_f(fit)), int(fit.curve.anova.regression_df), fit.df),
    "aic": lambda fit: _information(fit, 2),
    "bic": lambda fit: _information(fit, math.log(fit.sample.n)),
    "dw": _durbin_watson,
}
