"""What an .xlsx file's XML says that the readers do not: its settings, and where its cells lie."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ..cells.addresses import Area, column_number
from ..core.errors import Refusal

MAX_UNPACKED_BYTES = 2**30
_MAIN = "xl/workbook.xml"
_LEAST_BYTES_FOR_A_CELL, _SMALL_AREA = 20, 200_000
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="([A-Z]+\d+(?::[A-Z]+\d+)?)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_SAVED_RESULT = re.compile(rb"(?:</f>|<f [^>]*/>)\s*(?:<v>([^<]*)</v>)?")


class Table(NamedTuple):
    name: str
    sheet: str
    area: Area
    headers: list[str]
    has_header: bool
    has_totals: bool


class XlsxPackage:
    def __init__(self, path: Path) -> None:
        self.path = path
        with zipfile.ZipFile(path) as package:
            self._sizes = {part.filename: part.file_size for part in package.infolist()}
            self._settings = package.read(_MAIN)
        self.is_1904 = bool(re.search(rb'date1904="(1|true)"', self._settings))

    @classmethod
    def at(cls, path: Path) -> "XlsxPackage | None":
        """None for any other kind of workbook."""
        if not zipfile.is_zipfile(path):
            return None
        with zipfile.ZipFile(path) as package:
            if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(f"{path.name} unpacks to more than the limit of 1 GiB.")
            return cls(path) if _MAIN in package.namelist() else None

    def _read(self, part: str, size: int = -1) -> bytes:
        with zipfile.ZipFile(self.path) as package, package.open(part) as file:
            return file.read(size)

    def _links(self, part: str) -> dict[str, str]:
        """The parts that this one refers to, by their ids."""
        folder, name = posixpath.split(part)
        if (listing := f"{folder}/_rels/{name}.rels") not in self._sizes:
            return {}
        links = (link.attrib for link in ElementTree.fromstring(self._read(listing)))
        paths = {link["Id"]: posixpath.join("/", folder, link["Target"]) for link in links}
        return {key: posixpath.normpath(path).lstrip("/") for key, path in paths.items()}

    @cached_property
    def _sheet_parts(self) -> dict[str, str]:
        targets = self._links(_MAIN)
        return {
            sheet.attrib["name"]: targets[value]
            for sheet in ElementTree.fromstring(self._settings).iterfind(".//{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id") and value in targets
        }

    def tables(self) -> Iterator[Table]:
        for sheet, part in self._sheet_parts.items():
            for target in self._links(part).values():
                if target.startswith("xl/tables/"):
                    table = ElementTree.fromstring(self._read(target))
                    yield Table(
                        table.attrib["displayName"],
                        sheet,
                        Area.parse(table.attrib["ref"]),
                        [column.attrib["name"] for column in table.iterfind(".//{*}tableColumn")],
                        table.get("headerRowCount") != "0",
                        table.get("totalsRowCount", "0") != "0",
                    )

    @cached_property
    def has_placeholders(self) -> bool:
        """Whether its formulas' saved results are not to be trusted, as when a library wrote it."""
        asks = re.search(rb'fullCalcOnLoad="(1|true)"', self._settings)
        if not asks and "xl/calcChain.xml" in self._sizes:  # which only Excel writes
            return False
        parts = [part for part in self._sheet_parts.values() if part in self._sizes]
        results = {found for part in parts for found in _SAVED_RESULT.findall(self._read(part))}
        is_manual = b'calcMode="manual"' in self._settings
        return bool(results and (asks or is_manual or results <= {b"", b"0"}))

    def scattered_cells(self, sheet: str) -> tuple[list[int], list[int]] | None:
        """The rows and the columns in use, if they take up little of the rectangle around them."""
        part = self._sheet_parts[sheet]
        most = max(4 * self._sizes[part] // _LEAST_BYTES_FOR_A_CELL, _SMALL_AREA)
        if stated := _DIMENSION.search(self._read(part, 4096)):
            area = Area.parse(stated[1].decode())
            if 1 < area.bottom * area.right <= most:
                return None
        cells = _FILLED_CELL.findall(self._read(part))
        rows = sorted(map(int, {row for _, row in cells}))
        columns = sorted(column_number(letters.decode()) for letters in {cell[0] for cell in cells})
        return (rows, columns) if cells and (stated or rows[-1] * columns[-1] > most) else None
