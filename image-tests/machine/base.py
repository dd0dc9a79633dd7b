"""What a test can do with a booted system, whatever runs it."""

import json
import re
import select
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

PERSON = "yantrik"
READY = b"\x06"  # what agent.sh sends first
DEAD_END = re.compile("No bootable|Kernel panic")
AGENT_UNIT = """\
[Unit]
Description=Test driver
[Service]
Environment=HOME=/root LANG=C.UTF-8
ImportCredential=test-driver.sh
ExecStart=bash %d/test-driver.sh
StandardInput=file:{channel}
StandardOutput=file:{channel}
StandardError=journal
"""


class HarnessError(Exception):
    """The machine or the driver broke, as opposed to an assertion about the product."""


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def output(self) -> str:
        return self.stdout + self.stderr


class Machine(ABC):
    """Use it in a `with` block: it boots on entry, and leaves its logs in `logs` on exit."""

    patience: float  # seconds to wait for a boot, a command or a condition
    channel: str  # the guest's path to the driver's socket

    def __init__(self, logs: Path) -> None:
        self.logs = logs
        self._cleanup = ExitStack()

    @abstractmethod
    def _command(self, credentials: dict[str, str]) -> list[str]:
        """The command that boots the system and connects `channel` to scratch/driver.sock."""

    def _answer_the_boot(self) -> None:  # noqa: B027
        """Type whatever the boot asks for before systemd starts."""

    def __enter__(self) -> Self:
        self.logs.mkdir(parents=True, exist_ok=True)
        with self._cleanup:
            self.scratch = Path(tempfile.mkdtemp(prefix="yantrik-machine-"))
            self._cleanup.callback(shutil.rmtree, self.scratch)
            self._boot()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def run(self, command: str, user: str = "root") -> Result:
        """Run a bash command in the user's home folder. A failure anywhere in it ends it."""
        shell = ["bash", "-euo", "pipefail", "-c", f"cd ~ 2>/dev/null || cd /\n{command}"]
        if user != "root":
            # Not runuser, whose PAM session would put the command line in the journal.
            ids = [f"--reuid={user}", f"--regid={user}", "--init-groups"]
            shell = ["setpriv", *ids, "--reset-env", "env", "LANG=C.UTF-8", *shell]
        # setsid, or in QEMU the driver's serial port would be the command's terminal.
        limit = ["timeout", "--kill-after=5", str(self.patience)]
        line = shlex.join(["setsid", "--wait", *limit, *shell])
        try:
            self._socket.sendall(b64encode(line.encode()) + b"\n")
        except OSError as error:
            raise HarnessError(f"the machine is gone ({error}); see {self.logs}") from None
        status, *streams = self._read_line().split(b",")
        result = Result(int(status), *(b64decode(s).decode(errors="replace") for s in streams))
        if result.status == 124:  # so that a hang never passes for a refusal
            raise HarnessError(f"timed out: {command}\n{result.output}")
        return result

    def succeed(self, command: str, user: str = "root") -> str:
        """The standard output of a command that must succeed."""
        result = self.run(command, user)
        assert result.status == 0, f"exit {result.status} from: {command}\n{result.output}"
        return result.stdout.strip()

    def fail(self, command: str, user: str = "root") -> str:
        """All the output of a command that must exist and fail."""
        result = self.run(command, user)
        assert result.status not in (0, 127), f"exit {result.status}: {command}\n{result.output}"
        return result.output

    def yantrik(self, *arguments: str, user: str = PERSON) -> Any:
        """The parsed result of `yantrik ARGUMENTS --json`."""
        return json.loads(self.succeed(shlex.join(["yantrik", *arguments, "--json"]), user))

    def unit_property(self, unit: str, name: str) -> str:
        return self.succeed(f"systemctl show --value --property={name} {unit}")

    def failed_units(self) -> str:
        return self.succeed("systemctl list-units --failed --plain --no-legend")

    def console(self) -> str:
        """All that the serial port or the container's console has shown so far."""
        return (self.logs / "console.log").read_text(errors="replace")

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + self.patience
        while not condition():
            assert time.monotonic() < deadline, f"waited {self.patience} s for {what}"
            time.sleep(self.patience / 600)

    def wait_for_console(self, text: str) -> None:
        self.wait_until(lambda: text in self.console(), f"{text!r} on the console")

    def wait_for_unit(self, unit: str) -> None:
        def is_active() -> bool:
            # SubState, because ActiveState is also "failed" just before an automatic restart.
            if self.unit_property(unit, "SubState") == "failed":
                raise AssertionError(self.run(f"systemctl status {unit}").output)
            return self.unit_property(unit, "ActiveState") == "active"

        self.wait_until(is_active, f"{unit} to be active")

    def _boot(self) -> None:
        credentials = {
            "test-driver.sh": Path(__file__).with_name("agent.sh").read_text(),
            "systemd.extra-unit.test-driver.service": AGENT_UNIT.format(channel=self.channel),
            "systemd.unit-dropin.multi-user.target": "[Unit]\nWants=test-driver.service\n",
        }
        listener = self._cleanup.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(self.scratch / "driver.sock"))
        listener.listen()
        self.powered_on = time.monotonic()
        self._boot_deadline = self.powered_on + self.patience
        with (self.logs / "console.log").open("wb") as log:
            self._process = subprocess.Popen(
                self._command(credentials), stdin=subprocess.PIPE, stdout=log, stderr=log
            )
        self._cleanup.callback(self._stop)
        self._accept(listener)
        self._answer_the_boot()
        self._wait_for_guest()
        self._cleanup.callback(self._save_journal)
        self.run("systemctl is-system-running --wait")

    def _accept(self, listener: socket.socket) -> None:
        listener.settimeout(0.2)
        while self._process.poll() is None and time.monotonic() < self._boot_deadline:
            with suppress(TimeoutError):
                self._socket = self._cleanup.enter_context(listener.accept()[0])
                self._socket.settimeout(self.patience + 30)
                self._replies = self._cleanup.enter_context(self._socket.makefile("rb"))
                return
        raise HarnessError(f"the machine did not start:\n{self.console()[-2000:]}")

    def _wait_for_guest(self) -> None:
        """Give up as soon as the console shows that the boot cannot succeed."""
        while not select.select([self._socket], [], [], 1)[0] or not self._skip_to_ready():
            if DEAD_END.search(self.console()) or time.monotonic() > self._boot_deadline:
                raise HarnessError(f"the machine did not boot:\n{self.console()[-2000:]!r}")

    def _skip_to_ready(self) -> bool:
        # Firmware writes to every serial port, so other bytes may come first.
        heard = self._socket.recv(65536)
        if not heard:
            raise HarnessError(f"the machine stopped:\n{self.console()[-2000:]!r}")
        return heard.endswith(READY)

    def _read_line(self) -> bytes:
        try:
            line = self._replies.readline()
        except OSError as error:
            raise HarnessError(f"no answer from the machine ({error}); see {self.logs}") from None
        if not line:
            raise HarnessError(f"the machine stopped:\n{self.console()[-2000:]}")
        return line.strip()

    def _save_journal(self) -> None:
        with suppress(HarnessError):  # it may be off already
            journal = self.run("journalctl --boot --no-hostname --output=short-monotonic")
            (self.logs / "journal.log").write_text(journal.output)

    def _stop(self) -> None:
        self._process.terminate()
        try:
            self._process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()
