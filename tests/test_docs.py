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
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_example_runs():
    [code] = re.findall(
        r"```python\n(.*?)```", (PROJECT / "docs/commands.md").read_text("utf-8"), re.S
    )
    exec(code, scope := {})
    assert scope["fit"].coefficients.tolist() == [1.25, 1.9]


# The reference's examples, the recipes and the three-factor regression have tests of their own.
FORMULAS = {
    formula
    for page in PAGES
    for formula in re.findall(
        r"(?:`|^)=?(LSQ_\w+\([^`…\n]*\))(?:`|$)", page.read_text("utf-8"), re.M
    )
    if page.name not in (PAGE.name, "recipes.md") and "F:J" not in formula and "M999" not in formula
}


@pytest.mark.parametrize("formula", sorted(FORMULAS))
def test_every_formula_runs(formula, run, tmp_path):
    rows = [
        f"{45000 + 9 * i},{50 + i % 7},{i % 5},{45000 + 9 * i},{90 + i % 4},1,2,3"
        for i in range(50)
    ]
    (tmp_path / "data.csv").write_text("\n".join(rows))
    ranges = {"y": "B1:B50", "x": "C1:C50", "new_x": "C1:C3"}
    formula = re.sub(r"(?<=[( ])(y|x|new_x)\b", lambda name: ranges[name[0]], formula)
    code, output, _ = run("eval", tmp_path / "data.csv", formula)
    assert (code, bool(re.search(r"\d", output))) == (0, True)
