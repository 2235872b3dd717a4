"""Comparing results."""

import pytest


def grid(result):
    return result if isinstance(result, list) else [[result]]


def column(*values):
    return [[value] for value in values]


def assert_matches(result, expected, rel=1e-12):
    """The whole result, shape and all. A "*" in `expected` matches any cell."""
    assert [*map(len, grid(result))] == [*map(len, grid(expected))], result
    assert_corner(result, expected, rel)


def assert_corner(result, expected, rel=1e-12):
    """`expected` is the result's top-left corner, as it is in tests/cases."""
    result, expected = grid(result), grid(expected)
    assert len(result) >= len(expected), result
    for row, expected_row in zip(result, expected, strict=False):
        assert len(row) >= len(expected_row), result
        for cell, wanted in zip(row, expected_row, strict=False):
            if isinstance(wanted, float) or type(wanted) is int:
                assert isinstance(cell, int | float), result
                assert cell == pytest.approx(wanted, rel=rel, abs=0 if wanted else rel), result
            elif wanted != "*":
                assert cell == wanted, result
