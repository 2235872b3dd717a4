from datetime import datetime, timedelta

import numpy as np
import pytest

from xl_lsq.cells.parsing.text import Kind, Locale, read_texts


def read(text, *neighbours):
    kinds, values = read_texts([text, *neighbours], Locale())
    return kinds[0], values[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("$1,234.50", 1234.5), ("$1,234", 1234), ("-$5", -5), ("$-5", -5), ("1.234,5 €", 1234.5)],
        *[("(12.5)", -12.5), ("$(1,200.00)", -1200), ("($3.10)", -3.1), ("12.5-", -12.5)],
        *[
            ("3.2%", 0.032),
            ("7,5 %", 0.075),
            ("−4", -4),
            ("+.5", 0.5),
            ("1E+03", 1000),
            ("TRUE", 1),
        ],
        *[("1 234,5", 1234.5), ("1\u202f234", 1234), ("1'234.5", 1234.5), ("12,34,567", 1234567)],
        *[
            ("1,234,567", 1234567),
            ("0,125", 0.125),
            ("1.234", 1.234),
            ("202401", 202401),
            ("１２．５", 12.5),
        ],
        # Excel shows 2024-01-31 as 45322.
        *[("2024-01-31", 45322), ("31/01/2024", 45322), ("1/31/24", 45322), ("31.01.2024", 45322)],
        *[("31-Jan-24", 45322), ("January 31, 2024", 45322), ("2024/1/31", 45322)],
        *[("Jan 2024", 45292), ("Jan-24", 45292), ("2024-01", 45292), ("June-24", 45444)],
        *[("2024-01-31T06:00:00Z", 45322.25), ("1/31/2024 6:00 PM", 45322.75), ("12:00", 0.5)],
        *[("2024-01-31 01:00:00-05:00", 45322.25), ("1/1/2024", 45292), ("12/31/99", 36525)],
    ],
)
def test_text_that_means_one_thing(text, value):
    assert read(text)[1] == value


@pytest.mark.parametrize(
    "text",
    ["nan", "inf", "1_000", "1e999", "1.2.3", "12 34", "--5", "5 kg", "2024-02-30", "$", "10²"],
)
def test_text_that_is_no_number(text):
    assert read(text)[0] == Kind.WORD


def test_neighbours_settle_text_that_means_two_things():
    assert read("1,234")[0] == read("01/02/2024")[0] == Kind.AMBIGUOUS
    assert read("1,234", "2.5")[1] == read("1.234", "2,5")[1] == 1234
    assert read("1,234", "2,5")[1] == 1.234
    assert read("1,234", "2,5", "2.5")[0] == Kind.AMBIGUOUS
    assert read("01/02/2024", "31/01/2024")[1] == 45323
    assert read("01/02/2024", "01/31/2024")[1] == 45293


FORMS = [
    *("#.###", "#,###", "£###", "$#,###.##", "(#.#e#)%", "#e###", "#.#E-##", "１#,#", "ID-###"),
    *("##/##/####", "#/#/##", "####-##-##", "#st Feb ##", "##:## pm", "##Jan##T##:##:##.#+##:##"),
]


@pytest.mark.parametrize("locale", [Locale(".", "day first"), Locale(",", "month first")])
@pytest.mark.parametrize("form", FORMS)
def test_many_of_one_shape_are_read_as_each_is_alone(form, locale):
    digits = np.random.default_rng(0).choice([*"00011122349"], (400, form.count("#")))
    texts = [form.replace("#", "{}").format(*row) for row in digits]
    if form.endswith(("/##", " ##")) or "Jan" in form:  # no year for the column to carry past 2029
        texts = [text for text in texts if not read_texts([text], locale)[1][0] < 22_000]
    alone = [np.concatenate(read_texts([text], locale)) for text in texts]
    np.testing.assert_array_equal(np.transpose(read_texts(texts, locale)), alone)


def test_long_columns_have_the_values_that_were_written():
    random = np.random.default_rng(1)
    seconds = random.integers(61 * 86400, 300 * 365 * 86400, 3000).tolist()
    moments = [datetime(1899, 12, 30) + timedelta(seconds=count) for count in seconds]
    for form in ("%Y-%m-%d %H:%M:%S", "%d/%m/%Y %I:%M:%S %p", "%a, %d %B %Y %H:%M:%S"):
        values = read_texts([moment.strftime(form) for moment in moments], Locale())[1]
        assert values.tolist() == [count / 86400 for count in seconds]
    numbers = (random.normal(size=3000) * 10.0 ** random.integers(-9, 9, 3000)).tolist()
    assert read_texts([*map(repr, numbers)], Locale())[1].tolist() == numbers


def test_texts_of_many_shapes_are_read_as_each_is_alone():
    parts = (
        "1 12 2024 jan Sept Thursday st th T Z utc PM e w/e - / . , % $ ( ) n/a TRUE null x 10:30"
    )
    random, locale = np.random.default_rng(2), Locale(".", "day first")
    pieces = [*parts.split(), "2024-01-31", "week ending ", *[" "] * 5]
    texts = sorted({"".join(random.choice(pieces, random.integers(1, 5))) for _ in range(9000)})
    alone = [np.concatenate(read_texts([text], locale)) for text in texts]
    np.testing.assert_array_equal(np.transpose(read_texts(texts, locale)), alone)
    assert {Kind.GAP, Kind.NUMBER_TEXT, Kind.DATE_TEXT} < {kind for kind, _ in alone}
