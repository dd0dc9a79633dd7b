"""Opening and raising windows. The desktop entry yantrik-NAME.desktop names an app's program."""

import configparser
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from yantrik.host.paths import Paths
from yantrik.shell.apps.support.environment import inherited
from yantrik.surface.wire import Refusal

_TIMEOUT_SECONDS = 10
_UNWATCHED_SECONDS = 2  # if the window cannot be detected, wait this long for a failure
_POLL_SECONDS = 0.25
_PREFIX = "yantrik-"
_FIELD_CODE = re.compile(r"%[a-zA-Z]")  # stands for the files to open, and there are none
# In a unit of its own, a window outlives the shell and is free of its limits, so sudo works.
# Its output is kept out of the journal, because it could name the open documents.
_AS_A_UNIT = (
    *("systemd-run", "--user", "--quiet", "--collect", "--wait", "--expand-environment=no"),
    *("--property=ExitType=cgroup", "--property=StandardOutput=null", "--"),
)


@dataclass(frozen=True)
class Launcher:
    file: Path
    summary: str
    command: list[str]
    window: str | None  # the Wayland app id by which to find the window


def desktop_entries() -> dict[str, Path]:
    """Return each app's desktop entry. The person's own override the system's."""
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return {
        file.stem.removeprefix(_PREFIX).lower(): file
        for folder in reversed([own, *filter(None, shared.split(":"))])
        for file in Path(folder, "applications").glob(f"{_PREFIX}*.desktop")
    }


def read_launcher(file: Path) -> Launcher:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=["="])
    try:
        parser.read_string(file.read_text(encoding="utf-8-sig"))
        entry = parser["Desktop Entry"]
        words = shlex.split(entry["Exec"].replace("\\\\", "\\"))
    except (OSError, ValueError, KeyError, configparser.Error):
        words = []
    command = [word.replace("%%", "%") for word in words if not _FIELD_CODE.fullmatch(word)]
    if not command:
        raise Refusal(f"{file} cannot be read. It needs [Desktop Entry] and an Exec= line.")
    summary = entry.get("Comment") or entry.get("Name") or command[0]
    return Launcher(file, summary, command, entry.get("StartupWMClass"))


class Window(StrEnum):
    OPENED = "opened"
    RAISED = "raised"
    STARTING = "starting"  # its program was started, and no window has been seen yet


class Screen:
    def __init__(self, paths: Paths) -> None:
        self._under_systemd = paths.system
        self._variables = _session_variables() if paths.system else inherited()

    def is_there(self) -> bool:
        if not (display := self._variables.get("WAYLAND_DISPLAY")):
            return bool(self._variables.get("DISPLAY"))
        # A compositor that crashes leaves its socket behind.
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.settimeout(_TIMEOUT_SECONDS)
            probe.connect(str(Path(self._variables.get("XDG_RUNTIME_DIR", "/"), display)))
            return True
        return False

    def show(self, launcher: Launcher) -> Window:
        window = launcher.window if self._has("wlrctl") else None
        if window and self._focus(window):
            return Window.RAISED
        process = self._start(launcher)
        deadline = time.monotonic() + (_TIMEOUT_SECONDS if window else _UNWATCHED_SECONDS)
        while time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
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
        """Raise a window, and return whether it exists."""
        command = ["wlrctl", "toplevel", "focus", f"app_id:{window}"]
        with suppress(subprocess.TimeoutExpired):
            done = subprocess.run(
                command, env=self._variables, capture_output=True, timeout=_TIMEOUT_SECONDS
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


def _session_variables() -> dict[str, str]:
    """Ask systemd for the desktop's variables: the desktop may have started after this service."""
    command = ["systemctl", "--user", "show-environment", "--output=json"]
    try:
        shown = subprocess.check_output(command, env=inherited(), timeout=3 * _TIMEOUT_SECONDS)
    except (OSError, subprocess.SubprocessError):  # without a user manager there is no desktop
        return {}
    return dict(json.loads(shown))
