"""The command that lists and copies the templates."""

from argparse import Namespace
from pathlib import Path

from ..output import check_output, write_whole
from ..templates import TEMPLATES, template_path


def template(options: Namespace) -> None:
    if options.name is None:
        print("\n".join(f"{name:<18}{summary}" for name, summary in TEMPLATES.items()))
        return
    source = template_path(options.name)
    output = options.output or Path(source.name)
    check_output(output, ".xlsx", force=options.force, source=source)
    write_whole(output, source.read_bytes())
    print(f"Wrote {output}")
