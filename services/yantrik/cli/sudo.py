"""Doing something as root once the person has typed their password.

Any program that runs as the person can use the person's sockets, so the password is the only
proof that the person is asking.
"""

import json
import os
import shutil
import subprocess
import sys
from typing import Any

import click

from yantrik.cli import password
from yantrik.cli.connection import ask
from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import locate
from yantrik.surface.wire import Json

# The package's own Python, isolated: root must run nothing that the person's uid can write.
_PYTHON = ("/usr/lib/yantrik/bin/python", "-I", "-m")


class _Failure(YantrikError):
    def __init__(self, message: str, exit_code: Exit) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def insist_on_password() -> None:
    """Under systemd, have the person choose a password now if their account has none."""
    if not locate().system or password.has_password() is not False:
        return
    why = "This account has no password, so any program could grant itself access."
    if not sys.stdin.isatty():
        raise _Failure(f"{why} Choose one first with: yantrik password", Exit.DENIED)
    click.echo(f"{why}\nChoose one now. Approving grants will ask for it.", err=True)
    password.choose(password.own_account())


def as_root(action: str, /, **args: Any) -> Json:
    """Run a grants action as uid 0. sudo logs the arguments, so they must hold no secret."""
    # A command that carries a token is that mind's, and gets the mind's answer.
    if os.getuid() == 0 or not locate().system or "YANTRIK_TOKEN" in os.environ:
        return ask("grants", action, **args)
    piped = not sys.stdin.isatty()
    command = sudo("yantrik.privileged.grants", action, json.dumps(args), piped=piped)
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        how = "Run it at a terminal, or pipe the password in." if piped else "Nothing was granted."
        raise _Failure(f"This needs your password, and sudo refused. {how}", Exit.DENIED)
    reply = json.loads(done.stdout)
    if "error" in reply:
        raise _Failure(reply["error"], Exit(reply["exit_code"]))
    result: Json = reply["result"]
    return result


def sudo(module: str, *arguments: str, piped: bool) -> list[str]:
    """Return the command to run a module as root. With `piped`, the password comes from stdin."""
    command = [*_PYTHON, module, *arguments]
    if os.getuid() == 0:
        return command
    if not shutil.which("sudo"):
        raise _Failure("This needs root, and sudo is not installed. Run it as root.", Exit.DENIED)
    asking = ["--stdin", "--prompt="] if piped else ["--prompt=Password of %p: "]
    # Neither trust an earlier sudo, nor leave a ticket that another program could use.
    return ["sudo", "--reset-timestamp", *asking, "--", *command]
