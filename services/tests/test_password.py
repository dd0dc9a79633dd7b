"""Against a stand-in for passwd. The image tests use the real one."""

import json
import os

import pytest
from click.testing import CliRunner

from yantrik.cli.password import has_password, own_account, password
from yantrik.errors import YantrikError
from yantrik.host import persistence


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Put a shell script on an otherwise empty PATH. Gives the file that logs its arguments."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, body=""):
        calls = tmp_path / f"{name}.calls"
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$*" >>"{calls}"\n{body}\n')
        (tmp_path / name).chmod(0o755)
        return calls

    return install


def test_it_runs_passwd_for_this_account_and_makes_sudo_ask_again(program):
    passwd, sudo = program("passwd", "echo chatter"), program("sudo")
    result = CliRunner().invoke(password, ["--json"])
    assert json.loads(result.stdout)["account"] == own_account()
    assert passwd.read_text() == f"{own_account()}\n"
    assert sudo.read_text() == "--remove-timestamp\n"


@pytest.mark.parametrize(("persistent", "said"), [(True, "from now on"), (False, "until shutdown")])
def test_it_says_how_long_the_password_lasts(program, monkeypatch, persistent, said):
    program("passwd")
    monkeypatch.setattr(persistence, "describe", lambda _: persistence.Persistence(persistent, ""))
    assert said in CliRunner().invoke(password).stdout


def test_a_refusal_by_passwd_is_an_error(program):
    program("passwd", "exit 10")
    with pytest.raises(YantrikError, match="not changed"):
        password.main([], standalone_mode=False)


def test_a_missing_passwd_names_the_package(program):
    with pytest.raises(YantrikError, match="Install the passwd package"):
        password.main([], standalone_mode=False)


def test_under_sudo_the_account_is_the_callers(monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 0)
    monkeypatch.setenv("SUDO_USER", "caller")
    assert own_account() == "caller"
    monkeypatch.delenv("SUDO_USER")
    assert own_account() == "root"


@pytest.mark.parametrize(
    ("script", "expected"),
    [("echo a NP 2026", False), ("echo a P 2026", True), ("echo a L", True), ("exit 1", None)],
)
def test_only_an_empty_password_counts_as_none(program, script, expected):
    program("passwd", script)
    assert has_password() is expected
