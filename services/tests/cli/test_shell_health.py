"""What is said of the shell under systemd, from the files that its units keep."""

import getpass
import os
from pathlib import Path

import pytest

from yantrik.cli import connection, health
from yantrik.host.paths import Paths
from yantrik.surface import apps


@pytest.mark.parametrize(
    ("there", "ok", "words"),
    [
        ([], False, "Run: systemctl restart yantrik-apps"),
        (["apps"], True, f"waits for {getpass.getuser()} to log in"),
        (["apps", "login"], False, "Run: systemctl restart yantrik-apps"),
        (["apps", "login", "apps/app-shell.sock"], True, "starts when an app"),
        (["apps", "apps/app-shell.sock", "apps/awake"], False, "systemctl --user status"),
    ],
)
def test_the_shell_fails_only_when_it_should_answer(tmp_path, monkeypatch, there, ok, words):
    paths = Paths(True, Path(), Path(), Path(), tmp_path)
    monkeypatch.setattr(apps, "_LOGINS", tmp_path)
    for module in (connection, health):
        monkeypatch.setattr(module, "locate", lambda: paths)
    for name in there:
        (tmp_path / name.replace("login", str(os.getuid()))).mkdir()
    [finding] = health.service_health(names=["shell"])
    assert finding.ok is ok
    assert words in finding.summary
