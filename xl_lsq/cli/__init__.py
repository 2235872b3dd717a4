"""The `xl-lsq` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ..cells.collector import uncollected
from ..core.budget import patiently
from ..core.errors import Refusal


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"xl-lsq: {message}. See {self.prog} --help.\n")


def _add_file(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="a CSV file or a workbook")
    command.add_argument("--sheet", help="the sheet's name (default: the first with numbers)")
    command.add_argument(
        "--decimal", choices=("point", "comma"), help="the decimal mark, where 1,234 is in doubt"
    )
    command.add_argument(
        "--dates", choices=("dmy", "mdy"), help="day or month first, where 01/02/2024 is in doubt"
    )


def _add_force(command: argparse.ArgumentParser) -> None:
    command.add_argument("--force", action="store_true", help="replace the file if it exists")


def _add_selection(command: argparse.ArgumentParser, x_help: str) -> None:
    _add_file(command)
    command.add_argument("--x", action="append", help=x_help)
    command.add_argument("--y", help="y's header or column letter")
    command.add_argument("--range", help="the cells to look in, such as A3:C40")
    command.add_argument("-o", "--output", type=Path, metavar="OUT.xlsx", help="the new workbook")
    _add_force(command)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="xl-lsq", description="Exact least squares for spreadsheets.")
    parser.add_argument("--version", action="version", version=f"xl-lsq {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def add(name: str, runner: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.set_defaults(runner=runner)
        return command

    table = add("table", "data.table", "print the worked table, or write it to a workbook")
    _add_selection(table, "x's header or column letter")
    table.add_argument(
        "--form",
        choices=("basic", "full", "centred", "periods", "quadratic", "exp", "power"),
        default="basic",
        help="which columns to work out",
    )

    report = add("report", "data.report", "print the regression report, or write it to a workbook")
    _add_selection(report, "the x columns, split by commas (default: all but y)")
    report.add_argument(
        "--model", default="linear", help='such as exp or "poly 4" (default: linear)'
    )
    report.add_argument(
        "--errors", default="classic", help='classic (the default), hc1, hc3, hac, "hac 4" or known'
    )
    report.add_argument(
        "--weights", help="the weights' header or column letter, or 1/x, 1/x^2, 1/y or 1/y^2"
    )

    forecast = add("forecast", "data.forecast", "print a forecast, or write it to a workbook")
    _add_selection(forecast, "the header or column letter of the dates or periods")
    for name, about in {
        "horizon": "how many periods ahead (default: by the calendar, such as 12 months)",
        "model": "auto (the default), or a plain trend such as linear or exp",
        "season": "how many periods make a cycle, or 0 for none (default: auto finds it)",
    }.items():
        forecast.add_argument(f"--{name}", default="auto", help=about)

    evaluate = add("eval", "data.evaluate", "evaluate a formula against a file")
    _add_file(evaluate)
    evaluate.add_argument("formula", metavar="FORMULA", help='such as "=LSQ_SLOPE(A2:B11)"')
    evaluate.add_argument("--json", action="store_true", help="print the result as JSON")

    template = add("template", "templates.template", "list the workbook templates, or copy one")
    template.add_argument("name", nargs="?", metavar="NAME")
    template.add_argument(
        "-o", "--output", type=Path, metavar="OUT.xlsx", help="default: NAME.xlsx"
    )
    _add_force(template)

    build = add("build", "addin.build", "build the add-in file")
    build.add_argument(
        "output", type=Path, metavar="OUT", help="an .xlam for Excel, or an .oxt for Calc"
    )
    build.add_argument("--python", help="the full path of the Python to start (default: this one)")
    _add_force(build)

    for name, summary in {
        "install": "install or upgrade the add-in for the current user",
        "uninstall": "remove the add-in",
        "doctor": "check each link from the spreadsheet to Python",
    }.items():
        command = add(name, f"addin.{name}", summary)
        command.add_argument("--calc", action="store_true", help="for LibreOffice Calc, not Excel")
    return parser


@patiently
def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = _parser().parse_args(arguments)
    module, function = options.runner.split(".")
    try:
        uncollected(lambda: getattr(import_module(f".{module}", __name__), function)(options))
        sys.stdout.flush()
    except Refusal as refusal:
        print("xl-lsq:", " ".join(str(refusal).split()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"xl-lsq: {error.filename or 'The output'}: {error.strerror}.", file=sys.stderr)
        # As Python's docs advise, so that the flush at exit does not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0
