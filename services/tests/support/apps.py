"""A machine that serves the apps from a temporary home, and ways to call them."""

import secrets
import shutil

import pytest

from tests.support.machine import BIN, Memory
from tests.support.results import CheckedClient
from yantrik.surface.client import RemoteError


def fake_token():
    return "ghp_" + secrets.token_hex(18)


def fake_key():
    body = "\n".join(secrets.token_hex(32) for _ in range(6))
    kind = "OPENSSH PRIVATE KEY"
    return f"-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n"


def refusal(call, /, *args, **named):
    with pytest.raises(RemoteError) as raised:
        call(*args, **named)
    assert "hit a fault" not in str(raised.value)
    return raised.value


class App(Memory):
    """Calls an action by its name, or with the parameters that go beside its arguments."""

    def call(self, action, args, **params):
        with CheckedClient(self._path, token=self._token) as client:
            return client.call("app.act", action=action, args=args, **params)["result"]

    def describe(self):
        with CheckedClient(self._path, token=self._token) as client:
            return client.call("app.describe")


class Seat:
    """One caller's apps: seat.notes.list_notes()."""

    def __init__(self, machine, token=None, name="person"):
        self._run, self._token, self.name = machine.home / "run", token, name

    def __getattr__(self, app):
        return App(self._run / f"app-{app}.sock", self._token)


class Desk:
    def __init__(self, machine, home=None):
        self.machine, self.person = machine, Seat(machine)
        self.home = home or machine.home.with_name(f"{machine.home.name}-person")
        self.notes = machine.home / "notes"
        self.trash = self.home / ".local/share/Trash/files"
        self.programs = self.home / ".bin"
        self.home.mkdir(exist_ok=True)
        machine.env |= {
            "HOME": str(self.home),
            "XDG_DATA_HOME": str(self.home / ".local/share"),
            "PATH": f"{self.programs}:{BIN}:{machine.env['PATH']}",
        }

    def start(self, *more):
        self.machine.launch("grants", "shell", *more)
        return self

    def clear(self):
        for folder in (self.home, self.notes):
            shutil.rmtree(folder, ignore_errors=True)
        self.home.mkdir()
        self.settings("")
        for request in self.waiting():
            self.person.shell.decline(id=request["id"])
        return self

    def mind(self, *grants):
        name = f"mind-{secrets.token_hex(3)}"
        return Seat(self.machine, self.machine.token(name, *grants or ["act"]), name)

    def put(self, path, content=""):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def program(self, name, script):
        self.put(self.programs / name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def settings(self, lines):
        (self.machine.config / "yantrik.toml").write_text(f"[shell]\n{lines}\n")

    def waiting(self):
        return self.person.shell.approvals()["approvals"]

    def approval(self, app, action, args):
        """Make a mind's call, approve it as the person, and return the approval's id."""
        asked = refusal(app.call, action, args)
        assert asked.approval, asked
        self.person.shell.approve(id=asked.approval)
        return asked.approval

    def approved(self, app, action, /, **args):
        return app.call(action, args, grant=self.approval(app, action, args))
