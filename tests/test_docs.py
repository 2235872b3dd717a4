import re
import shlex
import shutil

import pytest

from docs.make_reference import PAGE, reference
from tests.support.shared import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
COMMANDS = {
    line.partition("  #")[0]
    for page in PAGES
    for line in re.findall(r"^xl-lsq (?!install|uninstall|doctor).*", page.read_text("utf-8"), re.M)
}


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run python docs/make_reference.py"


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_every_command_runs(command, run, tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "workbook_templates", tmp_path / "workbook_templates")
    monkeypatch.chdir(tmp_path)
    code, _, error = run(*shlex.split(command)[1:])
    assert (code, error) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
