"""What the templates that use LSQ_ functions have in common."""

from xl_lsq.cells.addresses import Area
from xl_lsq.reports import styles
from xl_lsq.reports.layout import Series

from .page import SAMPLE_NOTE, Page, formatted

POINTS = 250
END = POINTS + 2


def titled_page(name: str, instruction: str, left: str = "D", right: str = "I") -> Page:
    page = Page(name, f"A1:{right}42")
    page.row(f"{left}1:{right}1", [name], styles.TITLE)
    page.put(f"{left}2", instruction, styles.NOTE)
    page.put(f"{left}3", SAMPLE_NOTE, styles.NOTE)
    return page


def section(page: Page, address: str, *headings: str) -> None:
    page.row(address, headings, formatted(styles.HEADING, "General"))
    page.put(address.partition(":")[0], headings[0], styles.TITLE)


def plotted(page: Page, x_format: str) -> tuple[Area, Area]:
    """Columns L and M: a fixed number of the pasted rows, spread evenly, for a chart to plot."""
    page.set_widths("J1", 3, 7, *[12] * 7)
    page.put("K1", f"What the chart plots: {POINTS} rows, spread evenly", styles.NOTE)
    page.put("K2", "=MATCH(MAX(A:A),A:A,0)", styles.ASIDE)
    wanted = f"2+ROUND((ROW()-3)*(COUNTA(A:A)-2)/{POINTS - 1},0)"
    is_whole = f"COUNT(INDEX(A:A,{wanted}),INDEX(B:B,{wanted}))=2"
    page.fill(f"K3:K{END}", f"=IF({is_whole},{wanted},K{{above}})")
    page.fill(f"L3:L{END}", "=INDEX(A:A,K{row})", formatted(styles.ASIDE, x_format))
    page.fill(f"M3:M{END}", "=INDEX(B:B,K{row})")
    return Area.parse(f"L3:L{END}"), Area.parse(f"M3:M{END}")


def line(name: str, x: str | Area, y: str, colour: str = styles.ORANGE) -> Series:
    return Series(
        name, Area.parse(x) if isinstance(x, str) else x, Area.parse(y), colour, is_line=True
    )
