"""install, doctor and uninstall with --calc, and the life of the child process."""

import os
import signal
import time

import pytest

from tests.support.calc import Calc, ordinary_user
from xl_lsq import CellError

pytestmark = pytest.mark.usefixtures("user")


def test_from_install_to_uninstall():
    with ordinary_user() as user:
        assert "Run xl-lsq install --calc" in user.xl_lsq("doctor", "--calc").stderr
        assert user.xl_lsq("install", "--calc").returncode == 0
        doctor = user.xl_lsq("doctor", "--calc")
        assert (doctor.returncode, doctor.stdout.count("ok  ")) == (0, 4)
        with Calc(user) as calc:
            calc.open()
            assert calc.array("A1", "=LSQ_SLOPE({1;3;5})") == [[2]]
            os.kill(*calc.processes("soffice.bin"), signal.SIGKILL)
            assert any(time.sleep(0.1) or not calc.processes("calc.worker") for _ in range(300))
        assert "Removed" in user.xl_lsq("uninstall", "--calc").stdout
        assert "was not installed" in user.xl_lsq("uninstall", "--calc").stdout


def test_an_extension_whose_python_is_gone():
    with ordinary_user() as user:
        user.xl_lsq("build", "xl_lsq.oxt", "--python", "/moved/python")
        assert user.run("unopkg", "add", "xl_lsq.oxt").returncode == 0
        assert "not built for this" in user.xl_lsq("doctor", "--calc").stderr
        with Calc(user) as calc:
            calc.open()
            assert calc.array("A1", "=LSQ_SLOPE({1;3;5})") == [[CellError("#VALUE!")]]
            assert "Run xl-lsq doctor --calc" in calc.press("WorkedTable", "A1")


def test_the_doctor_says_what_an_old_version_cannot_do(run, tmp_path, monkeypatch):
    (tmp_path / "soffice").write_text("#!/bin/sh\necho LibreOffice 7.4.7.2\n")
    (tmp_path / "soffice").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    code, _, error = run("doctor", "--calc")
    assert (code, "7.4 is older than 25.2" in error, ".xlsx" in error) == (1, True, True)
