"""Building the .xlam file, on any system."""

import re
import tempfile
from importlib import resources
from pathlib import Path
from xml.sax.saxutils import quoteattr

from pyopenvba import ExcelFile

from ..package import read_parts, zipped
from ..reports.buttons import CHOICES
from ..templates import TEMPLATES
from .environment import Environment
from .launch import FILE_NAME, TITLE
from .vba_source import modules

_RIBBON_PART = "customUI/customUI14.xml"
_RIBBON_RELATIONSHIP = (
    '<Relationship Id="ribbon" '
    'Type="http://schemas.microsoft.com/office/2007/relationships/ui/extensibility" '
    f'Target="{_RIBBON_PART}"/></Relationships>'
)


def build_addin(environment: Environment) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, FILE_NAME)
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            for name, source in modules(environment).items():
                if name in project.module_names():
                    addin.set_module(name, source)
                else:
                    project.add_module(name, source)
            project.delete_module("Module1")
            addin.save()
        parts = read_parts(path)
    parts[_RIBBON_PART] = _ribbon().encode()
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(
        b"</Relationships>", _RIBBON_RELATIONSHIP.encode()
    )
    # The empty file that pyOpenVBA starts from names its own author.
    parts["docProps/core.xml"] = re.sub(
        rb"<dc:creator>.*</cp:lastModifiedBy>",
        f"<dc:title>{TITLE}</dc:title><dc:creator>xl_lsq</dc:creator>".encode(),
        parts["docProps/core.xml"],
    )
    return zipped(parts)


def _ribbon() -> str:
    items = {
        name: "".join(f'<item id="{name}{i}" label={quoteattr(w)}/>' for i, w in enumerate(words))
        for name, words in CHOICES.items()
    }
    templates = "".join(
        f'<button id="Template{i}" tag="{name}" label={quoteattr(summary)} '
        'onAction="LsqTemplatePressed"/>'
        for i, (name, summary) in enumerate(TEMPLATES.items())
    )
    first = {name: words[0] for name, words in CHOICES.items()}
    ribbon = resources.files(__package__).joinpath("ribbon.xml").read_text("utf-8")
    return ribbon.format(items=items, first=first, templates=templates)
