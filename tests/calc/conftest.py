import sys

import pytest

from tests.support.calc import Calc, ordinary_user
from tests.support.shared import require


@pytest.fixture(scope="package")
def user():
    require(sys.platform == "linux", "Linux")
    with ordinary_user() as user:
        require(user.has_tools(), "LibreOffice with python3-uno, for an ordinary user,")
        assert user.xl_lsq("install", "--calc").returncode == 0
        require("older than" not in user.xl_lsq("doctor", "--calc").stdout, "LibreOffice 25.2")
        yield user


@pytest.fixture(scope="package")
def office(user):
    with Calc(user) as calc:
        yield calc


@pytest.fixture
def calc(office):
    office.open()
    return office
