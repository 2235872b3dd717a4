"""Rows that are data though they look like something else, and the reverse."""

import pytest

from tests.cli.test_table_command import slope_in
from tests.support.exact import exact_fit


@pytest.fixture
def table(run, tmp_path):
    def table(text, *options):
        (path := tmp_path / "data.csv").write_text(text.replace(" / ", "\n"), "utf-8")
        return run("table", path, *options)

    return table


@pytest.mark.parametrize(
    "text",
    [
        "Year,Quarter,Sales / 2023,Q3,10 / 2023,Q4,20 / 2024,Q1,30 / 2024,Q2,40 / 2024,Q3,50",
        ",2023,,2024,, / ,Q3,Q4,Q1,Q2,Q3 / Sales,10,20,30,40,50",
        "Line,Jan,Feb,Mar,Q1,Apr,Var % / Sales,10,20,30,60,40,33%",
        "Line,2021,2022,2023,Total / Sales,10,20,30,60",
        "Line,2021,2022,2023 / Ads,1,2,3 / Sales,20,30,40",
        "L,Sales / 2023,30 / Qtr3,10 / Qtr4,20 / 2024,70 / Qtr1,30 / Qtr2,40 / Grand Total,100",
        "L,x,y / East,6,63 / a,1,11 / b,2,21 / c,3,31 / West,15,153 / d,4,41 / e,5,51 / f,6,61",
        "n,x,y / a,1,11 / b,2,21 / c,6,61 / Total,9,93 / Average,7,7",
        "n,x,y / a,1,11 / b,2,21 / c,6,61 / Average,3,31 / Max,6,61 / Min,1,11",
        "Currency,USD / Scale,1000 /  / Month,Sales / Jan,10 / Feb,20 / Mar,30",
        ",x,y / 0,1,10 / 1,2,20 / 2,4,40",
        "Store,2023-12-31,2024-12-31 / A,1,10 / B,2,20 / C,4,40",
        "Month,Sales / Jan,10 / Feb,20 /  / Forecast / Mar,30 / May,50",
        "Month Sales / Jan 10 / Feb 20 / Apr 40",
        "Period     Net sales / Q1 2024    10 / Q2 2024    20 / Q4 2024    40",
        "Month,Sales / Jan,10 / Apr,40 / Jul,70 / Oct,100 / Jan,130 / Apr,160",
        "Month,x,y / Jan,1,11 / Feb,2,21 / Mar,4,41 / Total,7,73 / Budget,30,400 / PY,1,1",
        "L,x,y / East,3,32 / A,1,11 / B,2,21 / West,7,71 / C,7,71 / North,9,92 / D,4,41 / E,5,51",
        ",2024,,,,2023,,, / ,Q1,Q2,Q3,Q4,Q1,Q2,Q3,Q4 / Sales,50,60,70,80,10,20,30,40",
        "Year,Quarter,Sales / FY21,Q3,10 / FY21,Q4,20 / FY23,Q1,70 / FY23,Q2,80",
        "Year,Month,Sales / 2024,Nov,10 / 2024,Dec,20 / 2024,Jan,30 / 2024,Feb,40",
        "Month,Sales,,, / Jan,10,,Tax,25% / Feb,20,,WACC,8% / Mar,30,,, / Apr,40,,,",
        "Month,Sales,,, / Jan,10,,Total,100 / Feb,20,,Average,25 / Mar,30,,, / Apr,40,,,",
        "Store,Ads,Sales / ,2024,2024 / A,1,10 / B,2,20 / C,4,40",
        "Store,Ads,Sales / ,(1),(2) / A,1,10 / B,2,20 / C,4,40",
        "Date,Sales / 2024-01-01,10 / 2024-01-02,20 / 2024-01-03,30 /  / 2024-04-02,09:15",
        'Date,Sales / "Friday, March 15, 2024",30 / "Thursday, March 14, 2024",20',
        "Date,Sales / w/e 17/03/2024,90 / w/e 10/03/2024,20",
        "n,x,y / A,1.2,13 / B,2.3,24 / C,3.3,34 / D,4.4,45 / ,11.3,116.1",
        "n,x,y / A,1,13 / B,2,23 / C,6,63 / ,3,99",
        "Sales / 1 200 / 1 210 / 1 220",
    ],
)
def test_a_slope_of_ten(table, text):
    assert slope_in(table(text)[1]) == 10


@pytest.mark.parametrize(
    "text",
    [
        "n,x,y / Ann,1,10 / Bob,2,25 / Max,3,35",
        "n,x,y / Good,1,10 / Poor,3,35 / Fair,4,31 / Average,5,90",
        "n,x,y / Alien,1,10 / Total Recall,2,25 / Heat,3,31 / Up,4,32",
        "n,x,y / Total,1,10 / Total,2,25 / Partial,3,31 / Partial,4,32",
        "50000,60000 / 1000,1300 / 2000,2400 / 3000,3600",
        "n,x,y / Shell,1,10 / BP,2,20 / Eni,3,30 / Total SA,4,15",
        "2019,2000 / 2020,2100 / 2021,2250",
        "x,y / 2000,2010 / 1,2 / 3,4",
        "x,y / 1,1 / 1,1 / 2,2 / 4,4 / 8,8 / 16,16",
    ],
)
def test_every_row_is_data(table, text):
    rows = [row.split(",")[-2:] for row in text.split(" / ") if row[-1].isdigit()]
    x, y = zip(*([*map(float, row)] for row in rows), strict=True)
    output = table(text)[1]
    assert f"{len(rows)} rows used" in output
    assert slope_in(output) == pytest.approx(exact_fit([x], y).coefficients[1])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y / 1,10 / tbc,20 / 3,30 / 4,40", '"tbc" in row 3'),
        ("Month,x,y / Jan,about 1,10 / Feb,2,20 / Mar,3,30", '"about 1" in row 2'),
        ("Sales / 900 / 950 / 1.2M", '"1.2M" in row 4'),
        ("Mass,y / 1 kg,10 / 5 kg,50 / 1 kg,11", '"1 kg" in row 2'),
        ("Day,y / 2024-02-30,1 / 2024-02-31,2 / 2024-02-32,3", "not a date or a time that exists"),
        ("Month,y / Jan,10 / Feb,20 / Mar,30 / Budget,25", '"Budget" in row 5'),
        ("x\ty / 1\t950 / 2\t1.100 / 3\t1.250", "--decimal point or comma"),
        ("Month,x,y / Jan,1,10 / Feb,2,20 / Mar,3,30 / NTM,9,25", '"NTM" in row 5 is not a period'),
        (
            ",Jan,Jan,Feb,Feb,Mar,Mar / ,Actual,Budget,Actual,Budget,Actual,Budget / y,1,2,3,4,5,7",
            "mixes",
        ),
        ("Date,y / 15-Mar,30 / 14-Mar,20 / 13-Mar,10", "a form that is not read"),
        ("Date,y / Jan 30,10 / Jan 31,20 / Feb 01,30", "a day or a year"),
        ("Year,y / Year-3,10 / Year-2,20 / Year-1,30 / Year 0,40", "a minus sign"),
        ("Year,y / Year -2,5 / Year -1,10 / Year 0,30 / Year 1,32 / Year 2,34", '"Year -2"'),
        ("Year,y / 2021,10 / 2022,20 / 2023,30 / 2024 unaudited,55", '"2024 unaudited"'),
        ("Period,y / 11.2023,10 / 12.2023,20 / 01.2024,30 / 02.2024,40", "codes for periods"),
        ("Period,y / 2023.11,10 / 2023.12,20 / 2024.01,30", "codes for periods"),
        ("Period,y / 20233,10 / 20234,20 / 20241,30", "codes for periods"),
        ("Period,y / 202303,10 / 202304,20 / 202401,30", "codes for periods"),
        ("Year,y / 2021,12.0% / 2022,13.0 / 2023,14.0", "a % sign"),
        ("x y / 1 10 / 2 / 3 30 7", "do not split alike"),
        ("x\ty / 7\t1\t10 / 9\t2\t20", "one name too few"),
    ],
)
def test_nothing_is_passed_over(table, text, words):
    code, _, error = table(text)
    assert (code, words in error) == (1, True), error


def test_a_stated_mark_refuses_text_that_goes_against_it(table):
    assert "stated decimal mark" in table("x;y / 1;1,5 / 2;2.5", "--decimal", "comma")[2]
    assert "stated order" in table("d,y / 01/02/2024,1 / 01/31/2024,2", "--dates", "dmy")[2]


@pytest.mark.parametrize("command", ["table", "forecast"])
@pytest.mark.parametrize(
    "labels",
    [
        "Year|23-24|22-23|21-22|20-21",
        "M|02-24|01-24|12-23|11-23",
        "KW|KW 12|KW 11|KW 10|KW 9",
        "Mois|décembre|novembre|octobre|septembre",
        "P|T1 2024|T4 2023|T3 2023|T2 2023",
        "Date|22/11/01|22/12/01|23/01/01|23/02/01",
    ],
)
def test_unread_time_is_not_passed_over(run, tmp_path, command, labels):
    lines = [f"{label},{y}" for label, y in zip(labels.split("|"), ["y", 9, 7, 4, 2], strict=True)]
    (path := tmp_path / "data.csv").write_text("\n".join(lines), "utf-8")
    code, _, errors = run(command, path)
    assert code and labels.split("|")[1] in errors


def test_labels_that_count_upwards_are_passed_over(table):
    assert slope_in(table("Week,Sales / KW 9,10 / KW 10,20 / KW 11,30 / KW 12,40")[1]) == 10


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("Sales,When / 10,2024-01-01 / 30,2024-01-03 / 80,2024-01-08", 10),
        ("Sales,Date / 10,45301 / 30,45303 / 80,45308", 10),
        ("Ads,Sales to date / 10,45301 / 30,45303 / 80,45308", 0.1),
        ("Ordered,Sent / 2024-01-01,2024-01-02 / 2024-01-02,2024-01-04 / 2024-01-04,2024-01-08", 2),
        ("Km,Time / 1,6:00 / 2,12:00 / 3,18:00", 0.25),
    ],
)
def test_dates_are_x_on_either_side(table, text, slope):
    assert slope_in(table(text)[1]) == slope
