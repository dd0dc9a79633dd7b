"""Reaching a machine's vault by its socket, and by a terminal."""

import os
import pty
import secrets
import select
import subprocess
from contextlib import suppress

from tests.support.machine import BIN, Memory, eventually

PASSPHRASE = f"horse {secrets.token_hex(6)} staple"


class Vault(Memory):
    def store(self, **args):
        """The action, in place of memory's shorthand of that name."""
        return self.__getattr__("store")(**args)


def vault_of(machine, token=None):
    return Vault(machine.home / "run/vault.sock", token=token)


def vault_file(machine):
    return machine.home / "state/vault/vault.enc"


def fresh():
    return secrets.token_urlsafe(12).replace("-", "x")


class Terminal:
    """A shell command on a pty, which is its controlling terminal."""

    def __init__(self, machine, command):
        self._master, slave = pty.openpty()
        self.screen, self._read = "", 0
        self._process = subprocess.Popen(
            ["setsid", "--ctty", "--wait", "sh", "-c", command],
            env=machine.env | {"PATH": f"{BIN}:{os.environ['PATH']}"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
        )
        os.close(slave)

    def answer(self, prompt, keys):
        eventually(lambda: self._look() or prompt in self.screen[self._read :])
        self._read = len(self.screen)
        os.write(self._master, keys.encode())
        return self

    def finish(self, code=0):
        eventually(lambda: self._look() or self._process.poll() is not None)
        self._look()
        os.close(self._master)
        assert self._process.returncode == code, self.screen
        assert "Traceback" not in self.screen
        return self.screen

    def _look(self):
        with suppress(OSError):  # the command has closed its side
            while select.select([self._master], [], [], 0)[0]:
                self.screen += os.read(self._master, 1 << 16).decode()
