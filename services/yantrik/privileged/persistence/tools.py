"""Running the system's disk tools."""

import os
import subprocess
from pathlib import Path

from yantrik.errors import YantrikError

_ENVIRONMENT = {"LC_ALL": "C.UTF-8", "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}


def run(*command: str | Path, given: str = "", fine: tuple[int, ...] = (0,)) -> str:
    """Run a tool and return its output. `given` is its stdin; `fine` lists harmless exit codes."""
    done = subprocess.run(
        command, input=given.encode(), capture_output=True, env=_ENVIRONMENT, check=False
    )
    if done.returncode not in fine:
        said = " ".join(os.fsdecode(done.stderr).split()) or f"exit code {done.returncode}"
        raise YantrikError(f"{command[0]} failed: {said.rstrip('.')}.")
    return os.fsdecode(done.stdout)


def settle() -> None:
    """Wait until udev, which opens each device that changes, has let go."""
    if Path("/run/udev/control").exists():
        run("udevadm", "settle")
