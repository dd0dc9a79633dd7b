"""Running a command in a terminal."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.support.machine import BIN


def in_terminal(machine, *args, typed="", **env):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = {k: v for k, v in machine.env.items() if k != "NO_COLOR"} | env
    with subprocess.Popen([BIN / "yantrik", *args], env=env, **streams):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with suppress(OSError):  # how a terminal says that its program has ended
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    return shown.decode()
