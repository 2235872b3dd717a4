"""A one-sheet .xlsb file, after [MS-XLSB], since no library here writes one."""

import struct

from xl_lsq.package import zipped

_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="rId1" Target="{}" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}"/>'
    "</Relationships>"
)


def _record(kind, body=b""):
    assert len(body) < 128
    return (
        bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body
    )


def _text(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def _cell(column, value):
    place = struct.pack("<II", column, 0)
    if isinstance(value, str):
        return _record(6, place + _text(value))
    return _record(5, place + struct.pack("<d", value))


def xlsb(rows):
    sheet = _record(129) + _record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheet += _record(145)
    for number, row in enumerate(rows):
        sheet += _record(0, struct.pack("<I13x", number))
        sheet += b"".join(_cell(column, value) for column, value in enumerate(row))
    listed = _record(156, struct.pack("<II", 0, 1) + _text("rId1") + _text("Data"))
    book = _record(131) + _record(143) + listed + _record(144) + _record(157, bytes(26))
    return zipped(
        {
            "_rels/.rels": _RELATIONSHIPS.format("xl/workbook.bin", "officeDocument").encode(),
            "xl/_rels/workbook.bin.rels": _RELATIONSHIPS.format(
                "worksheets/1.bin", "worksheet"
            ).encode(),
            "xl/workbook.bin": book + _record(132),
            "xl/worksheets/1.bin": sheet + _record(146) + _record(130),
        }
    )
