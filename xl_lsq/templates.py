"""The workbook templates that come with the package."""

from pathlib import Path

from .core.errors import Refusal, quoted

TEMPLATES = {
    "worked-table": "The worked least-squares table, in native formulas",
    "line-explorer": "Try your own line against the best one, in native formulas",
    "revenue-forecast": "Revenue forecast, with its bands, its backtest and growth",
    "stock-beta": "A stock's beta, with a rolling beta chart",
    "price-channel": "A price's trend channel",
    "cost-behaviour": "Fixed and variable cost: regression beside high-low",
    "curve-fitting": "Five models compared, the named curves, and calibration",
    "standard-curve": "An assay's standard curve, with unknowns read off it",
}


def template_path(name: str) -> Path:
    if (key := name.lower().removesuffix(".xlsx")) not in TEMPLATES:
        raise Refusal(f"There is no template {quoted(name)}. There are: {', '.join(TEMPLATES)}.")
    # The wheel holds them in the package, and a checkout beside it.
    folders = (parent / "workbook_templates" for parent in Path(__file__).parents[:2])
    return next(filter(Path.is_dir, folders)) / f"{key}.xlsx"
