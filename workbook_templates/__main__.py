from pathlib import Path

from . import business, curves, teaching

BUILDERS = {
    "worked-table": teaching.worked_table,
    "line-explorer": teaching.line_explorer,
    "revenue-forecast": business.revenue_forecast,
    "stock-beta": business.stock_beta,
    "price-channel": business.price_channel,
    "cost-behaviour": business.cost_behaviour,
    "curve-fitting": curves.curve_fitting,
    "standard-curve": curves.standard_curve,
}

if __name__ == "__main__":
    for name, build in BUILDERS.items():
        Path(__file__).with_name(f"{name}.xlsx").write_bytes(build().workbook())
