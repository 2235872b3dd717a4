"""The commands, from the wheel, on Windows Python."""

from tests.support.shared import PROJECT, SAMPLE, SHARED
from tests.support.wine import windows_path


def links(wine):
    result = wine.xl_lsq("doctor")
    lines = [line.split(maxsplit=2) for line in result.stdout.splitlines()]
    return {name: finding for state, name, finding in lines if state != "ok"}, len(lines)


def test_install_upgrade_and_uninstall(wine):
    assert wine.xl_lsq("install").returncode == 0
    [addin] = wine.installed_addins()
    broken, checked = links(wine)
    assert (list(broken), checked) == (["Excel"], 5)

    assert (
        wine.xl_lsq(
            "build", windows_path(addin), "--force", "--python", r"C:\old\python.exe"
        ).returncode
        == 0
    )
    assert links(wine)[0]["Version"].endswith("Run xl-lsq install.")
    assert wine.xl_lsq("install").returncode == 0
    assert list(links(wine)[0]) == ["Excel"]

    assert wine.xl_lsq("uninstall").returncode == 0
    assert wine.installed_addins() == []
    assert wine.run("reg", "query", r"HKCU\Software\VB and VBA Program Settings\xl_lsq").returncode
    assert "Run xl-lsq install" in links(wine)[0]["Add-in"]


def test_doctor_names_a_missing_dll(wine, without):
    without("xlwings32-*.dll")
    assert "Reinstall xlwings" in links(wine)[0]["DLL"]


def test_doctor_names_why_the_server_cannot_start(wine, without):
    without("Lib/site-packages/xlwings")
    assert "No module named 'xlwings'" in links(wine)[0]["Server"]


def test_the_self_test_says_when_excel_does_not_start(wine):
    program = "from xl_lsq.excel.self_test import *; run_self_test(Path('xl_lsq.xlam'))"
    assert "Refusal: Excel failed while starting: (-" in wine.run(wine.python, "-c", program).stderr


def test_the_main_job(wine):
    result = wine.xl_lsq("table", windows_path(SAMPLE))
    assert "Σ  40.7  249.5  1148.57  200.45" in result.stdout


def test_the_wheel_holds_the_templates(wine, tmp_path):
    assert (
        wine.xl_lsq("template", "stock-beta", "-o", windows_path(tmp_path / "beta.xlsx")).returncode
        == 0
    )
    assert (tmp_path / "beta.xlsx").read_bytes() == (SAMPLE.parent / "stock-beta.xlsx").read_bytes()


def test_the_core_is_as_accurate(wine):
    options = ["-q", "-p", "no:cacheprovider", "--noconftest", "--rootdir", windows_path(PROJECT)]
    tests = [
        windows_path(PROJECT / "tests" / "core" / "solver" / f"test_{name}.py")
        for name in ("accuracy", "rank")
    ]
    result = wine.run(wine.python, "-B", "-m", "pytest", *options, *tests)
    assert result.returncode == 0, result.stdout
    assert "SKIPPED" not in result.stdout or not SHARED.exists()
