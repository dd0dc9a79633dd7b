"""What the person's own tools report: a command from the shell, and a commit from git."""

from __future__ import annotations

import os

from yantrik.hooks.events import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

_GIT_SECONDS = 0.2
_STOPPED_BY_HAND = (130, 148)  # Ctrl-C and Ctrl-Z, which say nothing of how it would have ended


def shell_events(report: bytes) -> list[Json]:
    """Parse the shell's report: status, milliseconds, folder and command, separated by NULs."""
    status, took, folder, line = os.fsdecode(report).removesuffix("\0").split("\0", 3)
    known = None if int(status) in _STOPPED_BY_HAND else int(status)
    return Scene(folder).command(line, known, seconds=int(took) / 1000 if took else None)


def git_events() -> list[Json]:
    """Return the event for the commit that was just made in this folder."""
    import subprocess

    def log(*options: str) -> str:
        command = ["git", "log", "-1", "-z", "--no-show-signature", "--no-renames", *options]
        done = subprocess.run(command, capture_output=True, check=True, timeout=_GIT_SECONDS)
        return os.fsdecode(done.stdout)

    try:
        heading, *files = log("--format=%H %s", "--numstat").split("\0")
    except subprocess.TimeoutExpired:  # a very large commit goes without its sizes
        heading, files = log("--format=%H %s").rstrip("\0"), []
    name, _, subject = heading.partition(" ")
    rows = (entry.strip("\n").split("\t", 2) for entry in files if "\t" in entry)
    changes = [(_count(added), _count(removed), path) for added, removed, path in rows]
    return Scene(os.curdir, call=name).commit(name, subject, changes)


def _count(lines: str) -> int:
    return int(lines) if lines.isdecimal() else 0  # a binary file has a dash
