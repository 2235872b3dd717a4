"""The templates that fit a curve and read unknowns off it."""

from dataclasses import replace

from xl_lsq.cells.addresses import Area
from xl_lsq.core.models.named_curves import NAMED_CURVES
from xl_lsq.core.solver.weighting import WEIGHTINGS
from xl_lsq.reports import styles
from xl_lsq.reports.layout import Axis, Chart, Series

from . import samples
from .page import ANY_SIZE, INPUT, Page, formatted
from .parts import END, line, plotted, section, titled_page

_BEST, _COMPARED = "the best", ("linear", "quadratic", "exp", "power", "log")
_NO_FIT = "This model does not fit the data. Choose another."
_FIGURES = formatted(styles.PLAIN, "[>=10000000]0.00E+00;[<0.01]0.00E+00;#,##0.000")
_READINGS = "[>=100000]General;[<0.01]General;0.000"
_WARNING = replace(styles.LABEL, colour="#C00000")
_FIRST_UNKNOWN, _UNKNOWNS = 34, 96  # a microplate's worth
_LAST_UNKNOWN = _FIRST_UNKNOWN + _UNKNOWNS - 1


def curve_fitting() -> Page:
    page = titled_page("Curve fitting", "Paste x and y under the headers in columns A and B.")
    page.set_widths("A1", 14, 11, 3, 26, 13, 13, 13, 19, 13)
    data = page.pasted("A", "B", "M2")
    page.paste_area("A1", ("Concentration", "Reading"), samples.standards(), ("General", _READINGS))
    section(page, "D5:G5", "Model", "SSE", "R²", "Left-out error")
    for row in range(6, 11):
        page.put(f"D{row}", f"=INDEX(LSQ_COMPARE({data}),{row - 4},1)", styles.TEXT)
        for column, (letter, number_format) in enumerate(
            zip("EFG", ("0.00E+00", "0.0000", "0.00E+00"), strict=True), 3
        ):
            formula = f'=IFERROR(INDEX(LSQ_COMPARE({data}),{row - 4},{column}),"n/a")'
            page.put(f"{letter}{row}", formula, formatted(styles.PLAIN, number_format))
    page.figure("E12", "The best at predicting", "=INDEX(D6:D10,MATCH(MIN(G6:G10),G6:G10,0))")
    choices = (_BEST, *_COMPARED, *(curve.name for curve in NAMED_CURVES), "segmented")
    page.input("E13", "Model to use", "model", _BEST, choices=choices)
    page.put("N2", f'=IF(model="{_BEST}",E12,model)', styles.ASIDE)
    page.figure("E14", "Its R²", f'=IFERROR(LSQ_RSQ({data},N2),"n/a")', "0.0000")
    page.put("D15", f'=IFERROR(LSQ_EQUATION({data},N2),"{_NO_FIT}")', styles.NOTE)
    section(page, "D16:G16", "Calibration, by that model")
    page.input("E17", "A new reading of y", "reading", 0.25, _READINGS)
    page.input("E18", "Confidence", "level", 0.95, "0%")
    for index, label in enumerate(("Its x", "Lower bound", "Upper bound"), start=1):
        formula = f'=IFERROR(INDEX(LSQ_INVERSE(reading,{data},,level,N2),1,{index}),"n/a")'
        page.figure(f"E{18 + index}", label, formula, ANY_SIZE)
    points = plotted(page, "General")
    page.fill("N3:N53", "=MIN(A:A)+(MAX(A:A)-MIN(A:A))*(ROW()-3)/50")
    page.array("P3:P53", f"=LSQ_PREDICT(N3:N53,{data},N2)", "O3", styles.ASIDE)
    series = [Series("Data", *points, styles.NAVY, size=6), line("Fit", "N3:N53", "O3:O53")]
    page.charts = [
        Chart(Area.parse("D23:I42"), "The data and the model", Axis("x"), Axis("y"), series)
    ]
    return page


def standard_curve() -> Page:
    instruction = "Paste the standards in columns A and B, and the unknowns below the chart."
    page = titled_page("Standard curve", instruction)
    page.saved_digits = 10  # a search is not as exact as a linear fit
    page.set_widths("A1", 14, 11, 3, 16, 13, 15, 13, 13, 24)
    data = page.pasted("A", "B", "M2")
    page.paste_area("A1", ("Concentration", "Reading"), samples.assay(), ("General", _READINGS))
    models = ("4pl", "5pl", "linear", "quadratic", "power", "michaelis-menten")
    page.input("E5", "Model", "model", "4pl", choices=models)
    page.input("E6", "Weights", "weights", "none", choices=("none", *WEIGHTINGS))
    page.input("E7", "Confidence", "level", 0.95, "0%")
    page.put("N2", '=IF(weights="none","",weights)', styles.ASIDE)
    fit = f"{data},,model,N2"
    page.figure("H5", "R²", f'=IFERROR(LSQ_RSQ({fit}),"n/a")', "0.0000")
    page.figure("H6", "Residual SD", f'=IFERROR(LSQ_STAT("se",{fit}),"n/a")', ANY_SIZE)
    page.figure("H7", "Standards", "=COUNT(B:B)")
    page.put("D8", f'=IF(ISNUMBER(H5),"","{_NO_FIT}")', _WARNING)
    section(page, "D9:I9", "Coefficient")
    page.put("D10", "Estimate", styles.TEXT)
    page.put("D11", "Standard error", styles.TEXT)
    for index, letter in enumerate("EFGHI", start=2):
        for column, style in enumerate((styles.HEADING, _FIGURES, _FIGURES), start=1):
            cell = Area.cell(2 + index, 26 + column).address()
            formula = f'=IF(ISTEXT(AA{2 + index}),IFERROR({cell},"n/a"),"")'
            page.put(f"{letter}{8 + column}", formula, style)
    page.hidden_array("AA3:AC8", f"=LSQ_COEF({fit})")
    _unknowns(page, f"{data},,level,model,N2")
    _standard_chart(page, fit)
    return page


def _unknowns(page: Page, arguments: str) -> None:
    headings = ("Unknown", "Reading", "Concentration", "Lower", "Upper", "Note")
    section(page, f"D{_FIRST_UNKNOWN - 1}:I{_FIRST_UNKNOWN - 1}", *headings)
    readings = f"$E${_FIRST_UNKNOWN}:$E${_LAST_UNKNOWN}"
    page.array(
        f"U{_FIRST_UNKNOWN}:W{_LAST_UNKNOWN}",
        f'=IFERROR(LSQ_INVERSE({readings},{arguments}),"n/a")',
        f"R{_FIRST_UNKNOWN}",
        *[styles.ASIDE] * 3,
    )
    name = replace(INPUT, align="left")
    given = dict(enumerate((0.14, 0.42, 1.0, 1.62, 1.96, 2.3), start=_FIRST_UNKNOWN))
    for row in range(_FIRST_UNKNOWN, _LAST_UNKNOWN + 1):
        page.put(f"D{row}", f"Sample {row - _FIRST_UNKNOWN + 1}" if row in given else None, name)
        page.put(f"E{row}", given.get(row), formatted(INPUT, _READINGS))
    rows = f"{{0}}{_FIRST_UNKNOWN}:{{0}}{_LAST_UNKNOWN}"
    for shown, source in zip("FGH", "RST", strict=True):
        formula = f'=IF(E{{row}}="","",{source}{{row}})'
        page.fill(rows.format(shown), formula, _FIGURES)
    outside = 'IF(OR(F{row}<$O$2,F{row}>$P$2),"Outside the standards","")'
    note = f'=IF(E{{row}}="","",IF(ISNUMBER(F{{row}}),{outside},"Not on the curve"))'
    page.fill(rows.format("I"), note, styles.PLAIN)
    too_many = f"COUNTA(E{_LAST_UNKNOWN + 1}:E{_LAST_UNKNOWN + 5000})>0"
    warning = f'=IF({too_many},"Only the first {_UNKNOWNS} unknowns are read.","")'
    page.put(f"D{_FIRST_UNKNOWN - 2}", warning, _WARNING)


def _standard_chart(page: Page, fit: str) -> None:
    """A logarithmic axis has no zero, so blanks are fitted and not drawn."""
    plotted(page, "General")
    page.put("O2", '=SMALL(A:A,COUNTIF(A:A,"<=0")+1)', styles.ASIDE)
    page.put("P2", "=MAX(A:A)", styles.ASIDE)
    page.fill(f"X3:X{END}", "=IF(L{row}>0,L{row},$O$2)")
    page.fill(f"Y3:Y{END}", "=IF(L{row}>0,M{row},INDEX(B:B,MATCH($O$2,A:A,0)))")
    page.fill("N3:N53", "=$O$2*($P$2/$O$2)^((ROW()-3)/50)")
    page.array("P3:P53", f"=LSQ_PREDICT(N3:N53,{fit})", "O3", styles.ASIDE)
    points = Area.parse(f"X3:X{END}"), Area.parse(f"Y3:Y{END}")
    series = [Series("Standards", *points, styles.NAVY, size=6), line("Fit", "N3:N53", "O3:O53")]
    axes = Axis("Concentration", scale="log"), Axis("Reading")
    page.charts = [Chart(Area.parse("D13:I31"), "The standard curve", *axes, series)]
