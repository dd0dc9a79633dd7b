"""Running the worker, and going on with the next file when one has killed or stalled it."""

import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress

from yantrik.sources.worker import Job
from yantrik.surface.wire import Json

_PIPE_BYTES = 1 << 20  # so that the worker reads on while the memory service stores
_PATIENCE = 4  # times a file's CPU time: how long the worker may be silent
_POLL_SECONDS = 0.2
_TOO_SLOW = "Reading it took over {} s. Split it, or save it in a simpler form."
_CRASHED = "It is damaged, or too large: its reader crashed. Save it again, or split it."


def parts_of(jobs: list[Job], stop: threading.Event) -> Generator[Json]:
    """Yield each file's parts in order. Every file gets a last part, unless `stop` is set."""
    done = 0
    while done < len(jobs) and not stop.is_set():
        with _start(jobs[done:]) as worker:
            try:
                for part in _output(worker, jobs[done:], stop):
                    yield part
                    done += part["last"]
            finally:
                was_silent = worker.poll() is None
                worker.kill()
        if done < len(jobs) and not stop.is_set():
            is_slow = was_silent or worker.returncode == -signal.SIGXCPU
            problem = _TOO_SLOW.format(jobs[done].seconds) if is_slow else _CRASHED
            yield {"path": jobs[done].path, "last": True, "failed": True, "problem": problem}
            done += 1


def _start(jobs: list[Job]) -> subprocess.Popen[bytes]:
    # Both flags keep modules in the present folder, which may be the source, from being imported.
    command = [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "yantrik.sources.worker"]
    worker = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a library's warnings may quote the file
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert worker.stdin and worker.stdout  # noqa: PT018
    with suppress(OSError):
        fcntl.fcntl(worker.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    with suppress(BrokenPipeError), worker.stdin:
        worker.stdin.write(json.dumps(jobs).encode())
    return worker


def _output(
    worker: subprocess.Popen[bytes], jobs: list[Job], stop: threading.Event
) -> Iterator[Json]:
    assert worker.stdout
    pipe, rest, done, heard_at = worker.stdout.fileno(), b"", 0, time.monotonic()
    while done < len(jobs) and not stop.is_set():
        if not select.select([pipe], [], [], _POLL_SECONDS)[0]:
            if time.monotonic() - heard_at > _PATIENCE * jobs[done].seconds:
                return
            continue
        if not (more := os.read(pipe, _PIPE_BYTES)):
            worker.wait()
            return
        *lines, rest = (rest + more).split(b"\n")
        for part in map(json.loads, lines):
            yield part
            done += part["last"]
        heard_at = time.monotonic()
