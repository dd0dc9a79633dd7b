"""What remains after a spool is taken in: a note that it was full, and events of a newer format.

Newer events stay in their own file, whose owner shows whose they are. The other lines are
overwritten, and the file is renamed UID.INODE.vN, for the first release that reads format N.
"""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from yantrik.hooks import spool
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.records import DAY

_HELD = re.compile(r"\.v(\d{1,6})")
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"')
_LOSSES = "spool-losses"  # a folder of empty files, each named SECONDS-COUNT
_LOSS = re.compile(r"(\d+)-(\d+)")
_DAYS_TOLD = 7


def newer_format(line: bytes) -> int | None:
    """Return the line's format number if it is newer than this release reads, else None."""
    try:
        version = json.loads(line)["format"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return min(version, 999_999) if type(version) is int and version > spool.FORMAT else None


def format_awaited(path: Path) -> int:
    """Return the format that a held file waits for, or 0 for any other file."""
    return int(found[1]) if (found := _HELD.fullmatch(path.suffix)) else 0


def hold(path: Path, version: int) -> None:
    """Keep only the newer events of a spool, under a name that this release passes over."""
    _overwrite(path, lambda line: not newer_format(line))
    found = path.lstat()
    path.rename(path.with_name(f"{found.st_uid}.{found.st_ino}.v{version}"))


def screen(pipeline: Pipeline, path: Path) -> None:
    """Overwrite the held events in which any string is forgotten or on the blocklist."""
    with pipeline.intake(Call(SERVICE, "capture")) as intake:

        def ruled_out(line: bytes) -> bool:
            return any(intake.screen(text, imported=True) for text in _strings(line))

        if not pipeline.gate.incognito and not _overwrite(path, ruled_out):
            path.unlink()


def note_loss(state: Path, at: float, count: int) -> None:
    """Record that a full spool dropped events. Doing so twice for one spool leaves one note."""
    folder = state / _LOSSES
    folder.mkdir(exist_ok=True)
    for old in set(folder.iterdir()) - _losses(state).keys():
        old.unlink()
    (folder / f"{max(int(at), 0)}-{count}").touch()


def loss_warning(state: Path) -> str | None:
    if not (losses := _losses(state)):
        return None
    count = sum(losses.values())  # 0 if a hook of an earlier release filled the spool
    dropped = f"{count:,} of the hooks' events" if count else "the hooks' later events"
    return (
        f"The spool was full in the last {_DAYS_TOLD} days, and dropped {dropped}. "
        "Keep the services running while agents work."
    )


def _losses(state: Path) -> dict[Path, int]:
    notes = ((path, _LOSS.fullmatch(path.name)) for path in (state / _LOSSES).glob("*"))
    return {
        path: int(note[2])
        for path, note in notes
        if note and abs(time.time() - int(note[1])) < _DAYS_TOLD * DAY
    }


def _strings(line: bytes) -> Iterator[str]:
    for quoted in _STRING.findall(line):
        try:
            yield json.loads(quoted).encode(errors="replace").decode()
        except ValueError:
            yield quoted.decode(errors="replace")


def _overwrite(path: Path, goes: Callable[[bytes], bool]) -> bool:
    """Blank the chosen lines in place, so a crash harms no other. Return whether any is left."""
    with os.fdopen(os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK), "r+b") as file:
        old = file.read(spool.MOST_READ)
        lines = old.split(b"\n")
        new = b"\n".join(b"\n" * len(line) if line and goes(line) else line for line in lines)
        if new != old:
            file.seek(0)
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
    return bool(new.strip())
