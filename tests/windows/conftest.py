import pytest

from tests.support.simulated_excel import SimulatedExcel
from tests.support.wine import RemoteWindows, Wine


@pytest.fixture(scope="session")
def wine():
    wine = Wine()
    # Wine shuts its COM service down when its last program ends, under the next one's feet.
    keeper = RemoteWindows(wine)
    keeper.current_folder()
    yield wine
    keeper.close()


@pytest.fixture(scope="session")
def installed(wine, tmp_path_factory):
    """A copy of the add-in that `xl-lsq install` made under Wine."""
    assert wine.xl_lsq("install").returncode == 0
    [path] = wine.installed_addins()
    copy = tmp_path_factory.mktemp("installed") / path.name
    copy.write_bytes(path.read_bytes())
    return copy


@pytest.fixture
def excel(wine, installed):
    """The installed VBA in the interpreter, calling the real DLL and server under Wine."""
    windows = RemoteWindows(wine)
    yield (excel := SimulatedExcel(installed, windows))
    print(*excel.messages)  # which pytest shows for a failure
    windows.close()


@pytest.fixture
def without(wine):
    """Break the install, by moving a file or folder of it aside for one test."""
    moved = []

    def move(pattern):
        [path] = wine.venv.glob(pattern)
        moved.append((path, path.rename(path.with_name("set aside"))))

    yield move
    for path, aside in moved:
        aside.rename(path)
