"""Run the request that process PID holds open as descriptor FD, for as long as PID lives."""

import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from yantrik.errors import YantrikError
from yantrik.host.paths import SYSTEM_STATE
from yantrik.privileged.confinement import Request, unit
from yantrik.privileged.confinement.loans import Ledger
from yantrik.privileged.grants import ask_grants
from yantrik.terminal import output


@click.command()
@click.argument("pid", type=int)
@click.argument("fd", type=int)
def confine(pid: int, fd: int) -> None:
    os.umask(0o022)
    endings = [os.pidfd_open(pid), _signals()]
    request = Request(*json.loads(Path(f"/proc/{pid}/fd/{fd}").read_text()))
    ledger = Ledger(SYSTEM_STATE / "minds/loans", output.warn)
    with _identity(request.mind) as (uid, token):
        unit.make_account(uid)
        with ledger.lend(Path(request.project), request.person, uid):
            status = unit.run(request, uid, token, endings)
    sys.exit(status)


def _signals() -> int:
    """Return a descriptor on which signals arrive, so that none can interrupt the clean-up."""
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writer)
    for signum in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(signum, lambda *_: None)
    return reader


@contextmanager
def _identity(mind: str) -> Iterator[tuple[int, str]]:
    """Yield the mind's uid, and a token that ends with the run."""
    opened = ask_grants("open_run", name=mind)
    try:
        yield opened["uid"], opened["token"]
    finally:
        try:
            ask_grants("close_run", token=opened["token"])
        except YantrikError as error:
            output.warn(f"This run's token could not be withdrawn: {error}")


output.run(confine)
