import pytest

from tests.support.simulated_excel import SimulatedExcel
from xl_lsq.cli import main


@pytest.fixture(scope="session")
def addin(tmp_path_factory):
    path = tmp_path_factory.mktemp("addin") / "xl_lsq.xlam"
    assert main(["build", str(path), "--python", r"C:\R&D 日本\Scripts\python.exe"]) == 0
    return path


@pytest.fixture
def excel(addin):
    return SimulatedExcel(addin)
