"""One run of the engine: a user unit under systemd, and otherwise a child of this thread."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from yantrik.host.paths import Paths
from yantrik.host.text import decode
from yantrik.llm.errors import ModelError
from yantrik.llm.local import confine
from yantrik.llm.local.engine import SOCKET
from yantrik.surface.wire import Json, address

_UNIT = "yantrik-llm.service"
_OUTPUT = "output"  # the unit names it too
_POLL_SECONDS = 0.05
_QUOTED_CHARACTERS = 300


class Process:
    def __init__(self, paths: Paths) -> None:
        self._is_unit = paths.system
        runtime = Path(f"/run/user/{os.getuid()}") if paths.system else paths.run
        self._folder = runtime / "yantrik-llm"
        self._child: subprocess.Popen[bytes] | None = None
        self._output: int | None = None
        self._said = b""
        self.socket = self._folder / SOCKET

    def start(self, job: Json) -> None:
        """Its output goes to a pipe that is closed before any prompt is sent, so none is logged."""
        self.stop()
        self._folder.mkdir(mode=0o700)
        (self._folder / confine.JOB).write_text(json.dumps(job))
        os.mkfifo(pipe := self._folder / _OUTPUT, 0o600)
        self._output, self._said = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), b""
        if self._is_unit:
            if _systemctl("start"):
                raise ModelError(
                    f"The local model did not start. See: journalctl --user -u {_UNIT}"
                )
            return
        with pipe.open("wb") as output:
            self._child = subprocess.Popen(
                [sys.executable, "-I", confine.__file__],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def has_loaded(self) -> bool:
        """Wait a moment for the model to load. Raise ModelError if the engine has ended."""
        assert self._output is not None
        if select.select([self._output], [], [], _POLL_SECONDS)[0]:
            if not (more := os.read(self._output, 1 << 16)):
                raise self._failure()
            self._said = (self._said + more)[: 1 << 16]
        if not self.answers():
            return False
        self._close_output()
        (self._folder / confine.JOB).unlink()  # so that nobody restarts it with another output
        return True

    def answers(self) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as server, address(self.socket) as at:
            server.settimeout(10)
            server.connect(at)
            server.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            return server.recv(1024).startswith(b"HTTP/1.1 200")
        return False

    def stop(self) -> None:
        if self._is_unit:
            _systemctl("stop")
        elif self._child:
            self._child.kill()  # it has nothing to save
            self._child.wait()
        self._child = None
        self._close_output()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _close_output(self) -> None:
        if self._output is not None:
            os.close(self._output)
            self._output = None

    def _failure(self) -> ModelError:
        first = next((line for line in decode(self._said).splitlines() if line.strip()), "")
        quoted = "".join(filter(str.isprintable, first))[:_QUOTED_CHARACTERS].rstrip(".")
        cause = f"It said: {quoted}." if quoted else "It may have run out of RAM."
        return ModelError(
            f"llama-server could not load the model. {cause} "
            "Choose another with: yantrik setup local"
        )


def _systemctl(verb: str) -> int:
    command = ["systemctl", "--user", verb, _UNIT]
    return subprocess.run(command, capture_output=True, check=False).returncode
