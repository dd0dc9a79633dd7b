"""Running a shell command with a timeout and bounded output, and killing all that it started."""

import atexit
import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

SHELL = shutil.which("bash", path=os.defpath) or "/bin/sh"
KEPT_BYTES = 128 << 10  # of the output's start, and as many of its end
TIMED_OUT = 124  # the exit code that timeout(1) gives
_GRACE_SECONDS = 0.5
_POLL_SECONDS = 0.02

_sessions: set[int] = set()


@dataclass
class Outcome:
    exit_code: int = 0
    timed_out: bool = False
    head: bytearray = field(default_factory=bytearray)
    tail: bytearray = field(default_factory=bytearray)
    gap: bool = False  # output was dropped between the head and the tail

    def keep(self, chunk: bytes) -> None:
        room = KEPT_BYTES - len(self.head)
        self.head += chunk[:room]
        self.tail += chunk[room:]
        if len(self.tail) > KEPT_BYTES:
            del self.tail[:-KEPT_BYTES]
            self.gap = True


def run(command: str, folder: Path, variables: dict[str, str], seconds: float) -> Outcome:
    outcome = Outcome()
    process = subprocess.Popen(
        [SHELL, "-c", "--", command],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        umask=0o022,
    )
    _sessions.add(process.pid)
    assert process.stdout
    with process.stdout as output:
        try:
            _watch(process.pid, output.fileno(), outcome, seconds)
        finally:
            _signal(process.pid, signal.SIGKILL)
            _sessions.discard(process.pid)
    with suppress(subprocess.TimeoutExpired):  # one that became root cannot be killed
        process.wait(_GRACE_SECONDS)
    code = TIMED_OUT if outcome.timed_out else process.returncode
    outcome.exit_code = code if code >= 0 else 128 - code
    return outcome


def _watch(pid: int, output: int, outcome: Outcome, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not _has_ended(pid):
        if time.monotonic() >= deadline:
            outcome.timed_out = True
            _signal(pid, signal.SIGTERM)
            break
        if not _read(output, outcome):
            time.sleep(_POLL_SECONDS / 4)
    # A job in the background may hold the pipe open for ever.
    deadline = time.monotonic() + _GRACE_SECONDS
    while _read(output, outcome) and time.monotonic() < deadline:
        pass


def _read(output: int, outcome: Outcome) -> bool:
    """Keep any output that is waiting, and return whether more may come."""
    poller = select.poll()
    poller.register(output, select.POLLIN)
    if not poller.poll(_POLL_SECONDS * 1000):
        return True
    outcome.keep(chunk := os.read(output, 1 << 16))
    return bool(chunk)


def _has_ended(pid: int) -> bool:
    """Check without reaping, so that the pid is not reused before the last signal."""
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _signal(session: int, how: signal.Signals) -> None:
    """Signal every process group of the session: `timeout` and job control start their own."""
    groups = {session}
    for pid in (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()):
        with suppress(OSError):  # it has ended
            if os.getsid(pid) == session:
                groups.add(os.getpgid(pid))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, how)


@atexit.register
def _end_all() -> None:
    for session in list(_sessions):
        _signal(session, signal.SIGKILL)
