"""Taking in what hooks left while the service was away."""

import fcntl
import json
import logging
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from yantrik.capture import spool
from yantrik.erasure.shred import shred
from yantrik.errors import Exit, YantrikError, cannot
from yantrik.memory.activity import recording
from yantrik.memory.activity.reports import Report
from yantrik.memory.core import Call, Core
from yantrik.policy.rights import REMEMBER
from yantrik.surface.actions import parse
from yantrik.surface.arbitration import as_caller
from yantrik.surface.callers import Caller
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Refusal

log = logging.getLogger(__name__)

_TAKEN = ".taken"
_MOST_READ = spool.MAX_BYTES + (1 << 20)
_PATIENCE_SECONDS = 2


def catch_up(core: Core) -> str | None:
    """For a read or a purge, which must go ahead even while writes fail. Returns as `drain`."""
    try:
        return drain(core)
    except YantrikError as error:  # upkeep meets the same fault, and shows it in the status
        return str(error)


def drain(core: Core, stop: threading.Event | None = None) -> str | None:
    """Returns what must be done before the files can be taken in, if anything.

    A file goes only once all of it is in. After a kill it is read again, and ids match.
    """
    if not _files(core, spool.SUFFIX) and not _files(core, _TAKEN):
        return None
    if core.incognito:
        return "Turn incognito off."
    # A call with expect_revision arrives holding the writing lock, and so must not wait.
    if not core.draining.acquire(blocking=not core.library.writing.held):
        return None
    try:
        for path in _waiting(core):
            with suppress(BlockingIOError):  # a hook is writing
                if _take_in(core, path, stop):
                    _discard(path)
    except Unavailable:
        return "Start the grants arbiter, which tells whose they are."
    except OSError as error:
        raise cannot(f"empty {core.paths.spool}", error) from error
    finally:
        core.draining.release()
    return None


def _files(core: Core, suffix: str) -> list[Path]:
    return sorted(path for path in core.paths.spool.glob(f"*{suffix}") if _is_a_spool(path))


def _is_a_spool(path: Path) -> bool:
    """Any account may put anything in the folder."""
    try:
        found = path.lstat()
    except FileNotFoundError:
        return False
    return stat.S_ISREG(found.st_mode) and found.st_nlink == 1 and path.stem == str(found.st_uid)


def _waiting(core: Core) -> Iterator[Path]:
    """An account's newer file is left to grow, within its bound, until its older one is in."""
    yield from _files(core, _TAKEN)
    for path in _files(core, spool.SUFFIX):
        taken = path.with_suffix(_TAKEN)
        if not _is_a_spool(taken) and not taken.is_dir():
            with suppress(FileNotFoundError):
                path.rename(taken)
            yield from filter(_is_a_spool, [taken])


def _take_in(core: Core, path: Path, stop: threading.Event | None) -> bool:
    with _opened(path) as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        uid, content = os.fstat(file.fileno()).st_uid, file.read(_MOST_READ)
    callers, dropped = dict[str, Caller | None](), 0
    for token_hash, report in _reports(content):
        if core.incognito or (stop and stop.is_set()):
            return False
        if report and token_hash not in callers:
            callers[token_hash] = _writer(core, uid, token_hash)
        try:
            if report and (caller := callers[token_hash]):
                recording.record(Call(core, caller, "capture", core.zone()), report.tidied())
                continue
        except Refusal:
            pass  # counted below
        dropped += 1
    if dropped:
        log.warning("Dropped %d spooled events that were damaged or not allowed.", dropped)
    if len(content) >= spool.MAX_BYTES:
        log.warning("The spool of uid %d was full, so later events were not kept.", uid)
    return True


def _reports(content: bytes) -> Iterator[tuple[str, Report | None]]:
    for line in filter(None, content.split(b"\n")):
        try:
            entry = json.loads(line)
            report = parse(Report, entry["event"]) if entry["format"] == spool.FORMAT else None
            token_hash = str(entry["token_hash"])[:64]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, Refusal):
            token_hash, report = "", None
        yield token_hash, report


def _writer(core: Core, uid: int, token_hash: str) -> Caller | None:
    """By its grants of now."""
    with Client(core.paths.socket("grants"), timeout=_PATIENCE_SECONDS) as arbiter:
        try:
            asked = {"action": "capture", "needs": [REMEMBER]}
            return as_caller(arbiter.act("decide", uid=uid, token_hash=token_hash, **asked))
        except RemoteError as error:
            if error.exit_code in (Exit.DENIED, Exit.USAGE):
                return None
            raise Unavailable(str(error)) from error


def _opened(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def _discard(path: Path) -> None:
    try:
        shred(path)
    except PermissionError:  # not a hook's file, which would let the service's group write
        path.unlink()
