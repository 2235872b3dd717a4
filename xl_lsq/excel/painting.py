"""How Excel's painter spells a report."""

from ..cells.values import Cell, CellError
from ..reports.plain import Dialect
from ..reports.styles import ZERO_WIDTH_SPACE


def _as_typed(cell: Cell) -> object:
    if isinstance(cell, str):
        return "'" + cell  # so that it stays text
    return cell.code if isinstance(cell, CellError) else cell


def _literal(title: str) -> str:
    """A chart takes a title that starts with = for a link, and holds 255 characters."""
    return (ZERO_WIDTH_SPACE * title.startswith("=") + title)[:255]


def _colour(hex_rgb: str) -> int:
    """As VBA's RGB gives it, with red in the lowest byte."""
    return int.from_bytes(bytes.fromhex(hex_rgb[1:]), "little")


EXCEL = Dialect(formula=str, value=_as_typed, colour=_colour, chart_text=_literal)
