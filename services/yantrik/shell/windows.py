"""Opening and raising windows on the person's desktop."""

import json
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from yantrik.host.paths import Paths
from yantrik.shell.apps.support.environment import inherited
from yantrik.shell.launchers import Launcher
from yantrik.surface.wire import Refusal

_PATIENCE_SECONDS = 10
_UNWATCHED_SECONDS = 2  # for a window that cannot be looked for: time enough to fail
_LOOK_SECONDS = 0.25
# In a unit of its own, a window outlives the shell and is free of its limits, so sudo works.
# What it prints could name what it shows, and so stays out of the journal.
_AS_A_UNIT = (
    *("systemd-run", "--user", "--quiet", "--collect", "--wait", "--expand-environment=no"),
    *("--property=ExitType=cgroup", "--property=StandardOutput=null", "--"),
)


class Window(StrEnum):
    OPENED = "opened"
    RAISED = "raised"
    STARTING = "starting"  # its program was started, and no window has been seen yet


class Screen:
    def __init__(self, paths: Paths) -> None:
        self._under_systemd = paths.system
        self._variables = _of_the_session() if paths.system else inherited()

    def is_there(self) -> bool:
        if not (display := self._variables.get("WAYLAND_DISPLAY")):
            return bool(self._variables.get("DISPLAY"))
        # A compositor that crashes leaves its socket behind.
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.settimeout(_PATIENCE_SECONDS)
            probe.connect(str(Path(self._variables.get("XDG_RUNTIME_DIR", "/"), display)))
            return True
        return False

    def show(self, launcher: Launcher) -> Window:
        window = launcher.window if self._has("wlrctl") else None
        if window and self._focus(window):
            return Window.RAISED
        process = self._start(launcher)
        deadline = time.monotonic() + (_PATIENCE_SECONDS if window else _UNWATCHED_SECONDS)
        while time.monotonic() < deadline:
            time.sleep(_LOOK_SECONDS)
            if window and self._focus(window):
                return Window.OPENED
            if process.returncode:
                raise Refusal(
                    f"{launcher.command[0]} ended with code {process.returncode} and opened no "
                    f"window. To see why, run the Exec= line of {launcher.file} in a terminal."
                )
        return Window.STARTING

    def _has(self, program: str) -> bool:
        return shutil.which(program, path=self._variables.get("PATH")) is not None

    def _focus(self, window: str) -> bool:
        """Whether there was such a window."""
        command = ["wlrctl", "toplevel", "focus", f"app_id:{window}"]
        with suppress(subprocess.TimeoutExpired):
            done = subprocess.run(
                command, env=self._variables, capture_output=True, timeout=_PATIENCE_SECONDS
            )
            return done.returncode == 0
        return False

    def _start(self, launcher: Launcher) -> subprocess.Popen[bytes]:
        if not self._has(program := launcher.command[0]):
            raise Refusal(f"{program} is not installed. Install it, or change {launcher.file}.")
        process = subprocess.Popen(
            [*(_AS_A_UNIT if self._under_systemd else ()), *launcher.command],
            cwd=Path.home(),
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            umask=0o022,
        )
        threading.Thread(target=process.wait, daemon=True).start()
        return process


def _of_the_session() -> dict[str, str]:
    """The desktop may be younger than this service. It tells systemd where its screen is."""
    command = ["systemctl", "--user", "show-environment", "--output=json"]
    try:
        shown = subprocess.check_output(command, env=inherited(), timeout=3 * _PATIENCE_SECONDS)
    except (OSError, subprocess.SubprocessError):  # no user manager, and so no desktop of its
        return {}
    return dict(json.loads(shown))
