"""The spool: files in which hooks leave events while the memory service is down.

Each account appends to one file, UID.jsonl, under a shared lock. The service renames the file, and
reads it once it can lock it alone. So a hook never waits, however busy the machine is.
"""

import fcntl
import hashlib
import json
import os
import stat
from pathlib import Path

from yantrik.hooks.redaction import redact_event
from yantrik.host.files import closing_descriptor, read_edited
from yantrik.surface.wire import Json

FORMAT = 1
MAX_BYTES = 4 << 20
MOST_READ = MAX_BYTES + (2 << 20)  # leaves room for the last events and the DROPPED lines
SUFFIX = ".jsonl"
DROPPED = b"-"  # the line that a full spool gets in place of an event

_TRIES = 10
_APPENDING = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK


def leave(folder: str | Path, token: str, events: list[Json], config: str | None = None) -> None:
    """Append the events, except those on the blocklist in `config`. Raises OSError.

    Once the file is full, newer events are only counted.
    """
    head = {"format": FORMAT, "token_hash": hashlib.sha256(token.encode()).hexdigest()}
    allowed = _allowed([redact_event(event) for event in events], config)
    entries = [head | {"event": event} for event in allowed]
    if not entries:
        return
    # A newline first, so that a line which a full disk cut short spoils no other.
    lines = "".join("\n" + json.dumps(entry, ensure_ascii=False) for entry in entries)
    path = Path(folder, f"{os.getuid()}{SUFFIX}")
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    for _ in range(_TRIES):
        with closing_descriptor(os.open(path, _APPENDING, 0o600)) as descriptor:
            if _append(descriptor, path, lines.encode(errors="replace")):
                return
    raise TimeoutError(f"{path} stayed locked")


def is_full(path: Path) -> bool:
    try:
        return path.lstat().st_size >= MAX_BYTES
    except FileNotFoundError:
        return False


def _allowed(events: list[Json], config: str | None) -> list[Json]:
    if not config or not (path := Path(config, "blocklist.txt")).exists():
        return events
    from yantrik.host.blocklist import Blocklist

    blocklist = Blocklist.parse(read_edited(path))

    def texts(event: Json) -> list[str]:
        within = event.get("folder", "").partition(f"{event['project']}/")[2]
        return [event.get("text", ""), event.get("error", ""), event.get("diff", ""), within]

    return [event for event in events if not any(map(blocklist.match, texts(event)))]


def _append(descriptor: int, path: Path, content: bytes) -> bool:
    """Append the content. Return False if the caller must reopen the file and try again."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        found = os.fstat(descriptor)
        if not os.path.samestat(found, path.lstat()):
            return False
    except (BlockingIOError, FileNotFoundError):  # the service took it
        return False
    if found.st_uid != os.getuid() or not stat.S_ISREG(found.st_mode):
        raise PermissionError(f"{path} belongs to another account")
    # Under systemd the folder hands on the service's group, which must overwrite the file.
    if path.parent.stat().st_mode & stat.S_ISGID:
        os.fchmod(descriptor, 0o660)
    if found.st_size < MAX_BYTES:
        os.write(descriptor, content)
    elif found.st_size < MOST_READ:
        os.write(descriptor, (b"\n" + DROPPED) * content.count(b"\n"))
    return True
