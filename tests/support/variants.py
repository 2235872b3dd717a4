"""VBA's values as JSON, with their exact COM types, and as pywin32 hands them over.

A number is a Double, and other types are {"long": n}, {"error": n}, or
{"type": "Variant", "bounds": [[1, 3], [1, 2]], "items": [...]} with the items column by column.
"""

import math


def array(items, kind="Variant", bounds=None):
    return {"type": kind, "bounds": bounds or [[0, len(items) - 1]], "items": list(items)}


def as_pywin32_gives(value):
    if not isinstance(value, dict):
        return value
    if "long" in value:
        return value["long"]
    if "error" in value:
        return 0x800A0000 + value["error"] - 2**32
    items = [as_pywin32_gives(item) for item in value["items"]]
    lengths = [high - low + 1 for low, high in value["bounds"]]
    assert len(items) == math.prod(lengths)
    if value["type"] == "Byte":
        return memoryview(bytes(items))
    if len(lengths) == 1:
        return tuple(items)
    return tuple(tuple(items[row :: lengths[0]]) for row in range(lengths[0]))


def as_pywin32_sends(value):
    if type(value) is int:
        return {"long": value}
    if isinstance(value, bytes):
        return array([{"long": byte} for byte in value], "Byte")
    if not isinstance(value, list):
        assert value is None or type(value) in (float, str, bool), value
        return value
    if not isinstance(value[0], list):
        return array([as_pywin32_sends(item) for item in value])
    items = [as_pywin32_sends(item) for column in zip(*value, strict=True) for item in column]
    return array(items, bounds=[[0, len(value) - 1], [0, len(value[0]) - 1]])
