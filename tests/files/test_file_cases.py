"""Files with a known slope, as people really save them."""

import pytest

from tests.cli.test_table_command import slope_in
from tests.support.shared import cases


@pytest.mark.parametrize("case", cases("files"), ids=lambda case: case["name"])
def test_the_table_command(run, tmp_path, case):
    (path := tmp_path / "data.csv").write_text(case["text"], "utf-8")
    code, output, error = run("table", path, *case["options"], "-o", tmp_path / "out.xlsx")
    if code and case.get("may_refuse"):
        assert (output, error.count("\n")) == ("", 1)
    else:
        assert (error, slope_in(output)) == ("", pytest.approx(case["slope"], rel=1e-13))
