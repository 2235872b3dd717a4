"""Three years of a pure season, whose forecast is plain to see."""

from .grids import assert_matches

SEASON = [70, 90, 80, 160]
ROWS = [
    ["Quarter", "Sales"],
    *([f"Q{k % 4 + 1} FY{22 + k // 4}", SEASON[k % 4]] for k in range(12)),
]


def assert_is_its_forecast_sheet(rows, horizon=6):
    top = next(i for i, row in enumerate(rows) if row[2] == "Lower 95%")
    expected = [[f"Q{k % 4 + 1} FY{25 + k // 4}", *[SEASON[k % 4]] * 3] for k in range(horizon)]
    assert_matches([list(row[:4]) for row in rows[top + 1 :][:horizon]], expected, 1e-9)
    assert not rows[top + 1 + horizon][0]
    beside = {row[5]: row[6] for row in rows[top:] if row[5]}
    assert beside["Last season's value"] == 0 and beside["Last value"] > 20
    assert_matches([[beside[f"Q{k} FY25"] for k in (1, 2, 3, 4)]], [[0.7, 0.9, 0.8, 1.6]], 1e-9)
    assert "the 4-quarter season to 12 quarters, Q1 FY22 to Q4 FY24" in rows[1][0]
