import datetime as dt

import numpy as np
import pandas as pd
import pytest

import xl_lsq

Y = [3.0, 5.5, 6.5, 9.0]


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, 3, 4],
        range(1, 5),
        np.arange(1, 5, dtype=np.float32),
        np.arange(1, 5)[:, None],
        pd.Series([1, 2, 3, 4], dtype="Int64"),
        pd.DataFrame({"t": [1, 2, 3, 4]}),
        pd.to_timedelta([1, 2, 3, 4], unit="D"),
    ],
)
def test_any_container(x):
    fit = xl_lsq.fit(x, Y)
    assert fit.coefficients == pytest.approx([1.25, 1.9])
    assert (fit.sse, fit.r2) == pytest.approx((0.45, 1 - 0.45 / 18.5))
    assert fit.predict(10) == pytest.approx(20.25)
    assert fit.predict([0, None]) == pytest.approx([1.25, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, None, 4],
        np.array([1, 2, np.nan, 4]),
        np.ma.masked_equal([1, 2, -999, 4], -999),
        pd.Series([1, 2, pd.NA, 4], dtype="Int64"),
        pd.Series(["1", "2", None, "4"]),
    ],
)
def test_missing_values_drop_their_row(x):
    assert xl_lsq.fit(x, [3, 5, 99, 9]).coefficients.tolist() == [1, 2]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_value_in_a_long_array_is_found(bad, order):
    x = np.asarray(np.random.default_rng(0).integers(9, size=(25_000, 2)), float, order)
    y = 1 + x @ [2, 3]
    x[12_345, 1] = bad
    if np.isnan(bad):
        assert xl_lsq.fit(x, y).coefficients.tolist() == [1, 2, 3]
    else:
        with pytest.raises(xl_lsq.LsqError, match="row 12346"):
            xl_lsq.fit(x, y)


@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2024-01-31", periods=3),
        pd.Series(pd.date_range("2024-01-31", periods=3, tz="UTC")),
        pd.period_range("2024-01-31", periods=3, freq="D"),
        [dt.date(2024, 1, 31), dt.datetime(2024, 2, 1), np.datetime64("2024-02-02")],
    ],
)
def test_dates_are_excels_serial_numbers(dates):
    assert xl_lsq.fit(dates, [45322, 45323, 45324]).coefficients.tolist() == [0, 1]


def test_frames_name_the_terms_and_predict_by_name():
    frame = pd.DataFrame(
        {"size": [1, 2, 3, 5], "kind": ["a", "b", "b", "a"], "price": [3, 15, 17, 11]}
    )
    fit = xl_lsq.fit(frame[["size", "kind"]], frame["price"])
    assert fit.summary()["Estimate"].to_dict() == {"Intercept": 1, "size": 2, "kind: b": 10}
    assert fit.predict(frame[["price", "kind", "size"]]).tolist() == [3, 15, 17, 11]


def test_the_summary_is_lsq_coef():
    header, *rows = xl_lsq.evaluate("LSQ_COEF", Y, None, "exp")
    summary = xl_lsq.fit([1, 2, 3, 4], Y, "exp").summary().reset_index()
    assert [list(summary), *summary.to_numpy().tolist()] == [header, *rows]


def test_series_in_different_orders_are_refused():
    with pytest.raises(ValueError, match="different indexes"):
        xl_lsq.fit(pd.Series([1, 2, 3]), pd.Series([1, 2, 3], index=[2, 1, 0]))


def test_a_refusal_has_the_formulas_message():
    with pytest.raises(xl_lsq.LsqError) as raised:
        xl_lsq.fit([1, 2, 3], [1, "tbc", 3])
    assert str(raised.value) == xl_lsq.evaluate("LSQ_FIT", [[1, 1], [2, "tbc"], [3, 3]]).reason
