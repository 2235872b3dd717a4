"""The business templates, which use LSQ_ functions. Their ranges grow with the data."""

from xl_lsq.cells.addresses import Area
from xl_lsq.reports import styles
from xl_lsq.reports.layout import Axis, Chart, Series

from . import samples
from .page import Page, formatted
from .parts import END, POINTS, line, plotted, section, titled_page

_DATE, _MONEY, _PRICE, _PERCENT = "yyyy-mm-dd", "#,##0", "#,##0.00", "0.0%"
_MOST_RETURNS = 8000
# The spreadsheet fits a date axis to whatever dates are pasted.
_QUARTERS = Axis("Date", "mmm yyyy", "dates", step=3, step_unit="months")
_YEARS = _QUARTERS._replace(step=1, step_unit="years")


def _band(name: str, x: str | Area, lower: str, upper: str) -> list[Series]:
    edges = [line(name, x, edge, styles.PALE_ORANGE) for edge in (lower, upper)]
    return [edges[0], edges[1]._replace(is_in_legend=False)]


def revenue_forecast() -> Page:
    page = titled_page(
        "Revenue forecast", "Paste dates and revenue under the headers in columns A and B."
    )
    page.set_widths("A1", 12, 13, 3, 34, *[13] * 5)
    data = page.pasted("A", "B", "M2")
    page.paste_area("A1", ("Month", "Revenue"), samples.monthly_revenue(), (_DATE, _MONEY))
    page.input("E5", "Model", "trend_model", "auto", choices=("auto", "linear", "exp"))
    page.input("E6", "Season, which auto finds for itself", "season", 12.0)
    page.input("E7", "Confidence", "level", 0.95, "0%")
    arguments = f'{data},trend_model,IF(trend_model="auto","",season),level'
    page.figure("E9", "Growth a year, allowing for seasons", f"=LSQ_CAGR({data})", _PERCENT)
    page.figure("E10", "Mean error of past forecasts", "=F46", _PERCENT)
    page.figure("E11", "Revenue in the next 12 periods", "=SUM(F31:F42)", _MONEY)
    section(page, "D30:H30", "The next 12 periods", "Date", "Forecast", "Lower", "Upper")
    money = formatted(styles.PLAIN, _MONEY)
    page.array(
        "R3:U14",
        f"=LSQ_FORECAST(12,{arguments})",
        "E31",
        formatted(styles.PLAIN, _DATE),
        *[money] * 3,
    )
    page.figure("E44", "Backtest, with periods ahead up to", "=MIN(12,INT(COUNT(B:B)/3))")
    share = formatted(styles.PLAIN, _PERCENT)
    backtest = f"=LSQ_BACKTEST($E$44,{arguments})"
    page.array("R17:U21", backtest, "D45", styles.TEXT, money, share, share)
    section(page, "D45:G45", "Method", "Mean error", "As a share", "In the band")
    page.printed = page.printed._replace(bottom=49)
    plotted(page, _DATE)
    # The series of a date axis share their dates, so the forecast goes on below the history.
    last = END + 12
    for i, row in enumerate(range(END + 1, last + 1)):
        page.put(f"L{row}", f"=E{31 + i}", formatted(styles.ASIDE, _DATE))
        page.row(f"N{row}:P{row}", [f"={letter}{31 + i}" for letter in "FGH"], styles.ASIDE)
    dates = f"L3:L{last}"
    series = [
        line("Revenue", dates, f"M3:M{last}", styles.NAVY),
        line("Forecast", dates, f"N3:N{last}"),
        *_band("Prediction interval", dates, f"O3:O{last}", f"P3:P{last}"),
    ]
    title = "Revenue and its forecast"
    page.charts = [Chart(Area.parse("D13:I28"), title, _YEARS, Axis("Revenue", _MONEY), series)]
    return page


def stock_beta() -> Page:
    instruction = "Paste the stock's dates and prices in A and B, and the market's in D and E."
    page = titled_page("Stock beta", instruction, "G", "L")
    page.set_widths("A1", 12, 11, 3, 12, 11, 3, 32, *[12] * 5, 3, 7, 12, 12)
    stock, index = samples.stock_and_market()
    page.paste_area("A1", ("Date", "Stock"), stock, (_DATE, _PRICE))
    page.paste_area("D1", ("Date", "Market"), index, (_DATE, _PRICE))
    own, market = page.pasted("A", "B", "P2"), page.pasted("D", "E", "U2")
    page.input("H5", "Risk-free rate, a year", "risk_free", 0.04, "0.00%")
    page.input("H6", "Returns", "period", "daily", choices=("daily", "weekly", "monthly"))
    page.input("H7", "Returns in each rolling beta", "window", 60.0)
    figures = {
        "Beta": "0.00",
        "Alpha, a period": "0.000%",
        "Standard error of beta": "0.000",
        "R²": "0.00",
        "Returns used": "#,##0",
    }
    for i, (label, number_format) in enumerate(figures.items()):
        formula = f"=INDEX(LSQ_BETA({own},{market},risk_free,period),2,{i + 2})"
        page.figure(f"H{9 + i}", label, formula, number_format)
    page.figure("H14", "Latest rolling beta", f"=P{END}", "0.00")

    page.put("N1", f"What the chart plots: {POINTS} returns, spread evenly", styles.NOTE)
    page.put("N2", "=MIN(window,H13)", styles.ASIDE)
    page.fill(f"N3:N{END}", f"=1+ROUND($N$2+($H$13-$N$2)*(ROW()-3)/{POINTS - 1},0)")
    dates, betas = (f"${letter}$1:${letter}${_MOST_RETURNS + 1}" for letter in "RS")

    def returns(column: int) -> str:
        return f"INDEX(LSQ_RETURNS(LSQ_ALIGN({own},{market},period)),0,{column})"

    page.hidden_array(dates, "=" + returns(1))
    page.hidden_array(betas, f"=INDEX(LSQ_ROLLING($N$2,{returns(2)},{returns(3)}),0,2)")
    page.fill(f"O3:O{END}", f"=INDEX({dates},N{{row}})", formatted(styles.ASIDE, _DATE))
    page.fill(f"P3:P{END}", f"=INDEX({betas},N{{row}})", formatted(styles.ASIDE, "0.000"))
    series = [line("Rolling beta", f"O3:O{END}", f"P3:P{END}", styles.NAVY)]
    page.charts = [
        Chart(Area.parse("G16:L35"), "Rolling beta", _QUARTERS, Axis("Beta", "0.0"), series)
    ]
    return page


def price_channel() -> Page:
    page = titled_page(
        "Price channel", "Paste dates and prices under the headers in columns A and B."
    )
    page.set_widths("A1", 12, 11, 3, 34, *[13] * 5)
    data = page.pasted("A", "B", "M2")
    page.paste_area("A1", ("Date", "Price"), samples.trending_price(), (_DATE, _PRICE))
    page.input("E5", "Trend", "trend_model", "linear", choices=("linear", "exp"))
    page.input("E6", "Width, in standard errors", "width", 2.0)
    page.figure("E8", "Latest price", "=INDEX(B:B,K2)", _PRICE)
    for index, label in enumerate(("Trend on that date", "Lower edge", "Upper edge"), start=1):
        page.figure(
            f"E{8 + index}",
            label,
            f"=INDEX(LSQ_CHANNEL({data},trend_model,width),K2,{index})",
            _PRICE,
        )
    page.figure("E12", "Standard errors above the trend", "=width*(E8-E9)/(E11-E9)", "0.0")
    page.figure("E13", "Growth a year", f"=LSQ_CAGR({data})", _PERCENT)
    dates, _ = plotted(page, _DATE)
    page.array(f"Q3:Q{END}", f"=LSQ_PREDICT(L3:L{END},{data},trend_model)", "N3", styles.ASIDE)
    page.fill(f"O3:O{END}", "=N{row}-($E$11-$E$9)")
    page.fill(f"P3:P{END}", "=N{row}+($E$11-$E$9)")
    series = [
        line("Price", dates, f"M3:M{END}", styles.NAVY),
        line("Trend", dates, f"N3:N{END}"),
        *_band("Channel", dates, f"O3:O{END}", f"P3:P{END}"),
    ]
    page.charts = [
        Chart(
            Area.parse("D15:I36"),
            "The price in its trend channel",
            _QUARTERS,
            Axis("Price"),
            series,
        )
    ]
    return page


def cost_behaviour() -> Page:
    page = titled_page(
        "Cost behaviour", "Paste activity and total cost under the headers in columns A and B."
    )
    page.set_widths("A1", 11, 13, 3, 34, *[13] * 5)
    data = page.pasted("A", "B", "M2")
    page.paste_area("A1", ("Units", "Total cost"), samples.production_costs(), (_MONEY, _MONEY))
    page.input("E5", "Planned activity", "planned", 700.0, _MONEY)
    section(page, "D7:F7", "Estimate", "Regression", "High-low")
    for letter, function in (("E", "LSQ_FIT"), ("F", "LSQ_HIGH_LOW")):
        rows = {
            "Fixed cost": (f"=INDEX({function}({data}),1,1)", _MONEY),
            "Variable cost, a unit": (f"=INDEX({function}({data}),1,2)", _PRICE),
            "Cost at the planned activity": (f"={letter}8+{letter}9*planned", _MONEY),
            "Typical miss (root mean square)": (
                f'=SQRT(LSQ_LINE_SSE({letter}9,{letter}8,{data})/LSQ_STAT("n",{data}))',
                _MONEY,
            ),
        }
        for row, (label, (formula, number_format)) in enumerate(rows.items(), start=8):
            page.put(f"D{row}", label, styles.TEXT)
            page.put(f"{letter}{row}", formula, formatted(styles.FIGURE, number_format))
    page.figure("E12", "R²", f"=LSQ_RSQ({data})", "0.000")
    points = plotted(page, "General")
    for row, end in ((3, "0"), (4, "MAX(A:A)")):
        page.row(
            f"N{row}:P{row}", (f"={end}", f"=$E$8+$E$9*N{row}", f"=$F$8+$F$9*N{row}"), styles.ASIDE
        )
    series = [
        Series("Data", *points, styles.NAVY, size=6),
        line("High-low", "N3:N4", "P3:P4", styles.SILVER),
        line("Regression", "N3:N4", "O3:O4"),
    ]
    title = "Regression beside high-low"
    page.charts = [
        Chart(
            Area.parse("D14:I34"),
            title,
            Axis("Activity", _MONEY),
            Axis("Total cost", _MONEY),
            series,
        )
    ]
    return page
