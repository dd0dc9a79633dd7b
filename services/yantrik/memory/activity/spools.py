"""Taking in what hooks left while the service was away."""

import fcntl
import json
import logging
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from yantrik.contracts.grants import Decision
from yantrik.errors import Exit, YantrikError, cannot
from yantrik.hooks import spool
from yantrik.memory.activity import leftovers, recorder
from yantrik.memory.activity.reports import Report
from yantrik.memory.core import Call, Core
from yantrik.policy.rights import REMEMBER
from yantrik.purge.shred import shred
from yantrik.surface.actions import parse
from yantrik.surface.arbitration import as_caller
from yantrik.surface.callers import Caller
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Refusal

log = logging.getLogger(__name__)

_TAKEN = ".taken"
_PATIENCE_SECONDS = 2


def catch_up(core: Core) -> str | None:
    """For a read or a purge, which must go ahead even while writes fail. Returns as `drain`.

    Held events of a newer format lose what has been forgotten since they came.
    """
    try:
        obstacle = drain(core)
        for path in _held(core, readable=False):
            with suppress(FileNotFoundError), _only_if_a_hooks(path):  # another call may empty it
                leftovers.screen(core, path)
    except YantrikError as error:  # upkeep meets the same fault, and shows it in the status
        return str(error)
    except OSError as error:
        return str(cannot(f"search {core.paths.spool}", error))
    return "Turn incognito off." if core.incognito and _held(core, readable=False) else obstacle


def warning(core: Core) -> str | None:
    """For the service's health: events that were dropped, or that wait for a newer release."""
    full = any(map(spool.is_full, _files(core, spool.SUFFIX) + _files(core, _TAKEN)))
    lines = [
        leftovers.loss_warning(core) or "The spool is full, so hooks' events are dropped." * full,
        *(
            f"A spool holds events from a newer Yantrik. Upgrade, or delete {path}"
            for path in _held(core, readable=False)[:3]
        ),
    ]
    return "\n".join(filter(None, lines)) or None


def drain(core: Core, stop: threading.Event | None = None) -> str | None:
    """Returns what must be done before the files can be taken in, if anything.

    A file goes only once all of it is in. After a kill it is read again, and ids match.
    """
    if not (_files(core, spool.SUFFIX) or _files(core, _TAKEN) or _held(core, readable=True)):
        return None
    if core.incognito:
        return "Turn incognito off."
    # A call with expect_revision arrives holding the writing lock, and so must not wait.
    if not core.draining.acquire(blocking=not core.library.writing.held):
        return None
    try:
        for path in _waiting(core):
            with suppress(BlockingIOError):  # a hook is writing
                _take_in(core, path, stop)
    except Unavailable:
        return "Start the grants arbiter, which tells whose they are."
    except OSError as error:
        raise cannot(f"empty {core.paths.spool}", error) from error
    finally:
        core.draining.release()
    return None


def _files(core: Core, suffix: str) -> list[Path]:
    return sorted(path for path in core.paths.spool.glob(f"*{suffix}") if _is_a_spool(path))


def _held(core: Core, *, readable: bool) -> list[Path]:
    """The files whose events were too new for the release that met them."""
    awaited = {path: leftovers.format_awaited(path) for path in _files(core, ".v*")}
    return [path for path, v in awaited.items() if v and (v <= spool.FORMAT) == readable]


def _is_a_spool(path: Path) -> bool:
    """Any account may put anything in the folder."""
    try:
        found = path.lstat()
    except FileNotFoundError:
        return False
    named_for_its_owner = path.name.partition(".")[0] == str(found.st_uid)
    return stat.S_ISREG(found.st_mode) and found.st_nlink == 1 and named_for_its_owner


def _waiting(core: Core) -> Iterator[Path]:
    """An account's newer file is left to grow, within its bound, until its older one is in."""
    yield from _held(core, readable=True)
    yield from _files(core, _TAKEN)
    for path in _files(core, spool.SUFFIX):
        taken = path.with_suffix(_TAKEN)
        if not _is_a_spool(taken) and not taken.is_dir():
            with suppress(FileNotFoundError):
                path.rename(taken)
            yield from filter(_is_a_spool, [taken])


def _take_in(core: Core, path: Path, stop: threading.Event | None) -> None:
    with _opened(path) as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        found, content = os.fstat(file.fileno()), file.read(spool.MOST_READ)
    lines = list(filter(None, content.split(b"\n")))
    newer = {line: version for line in lines if (version := leftovers.newer_format(line))}
    if len(content) >= spool.MAX_BYTES and not leftovers.format_awaited(path):
        leftovers.note_loss(core, found.st_mtime, lines.count(spool.DROPPED))
    events = [line for line in lines if line != spool.DROPPED and line not in newer]
    if _record(core, found.st_uid, events, stop):
        with _only_if_a_hooks(path):
            leftovers.hold(path, min(newer.values())) if newer else shred(path)


@contextmanager
def _only_if_a_hooks(path: Path) -> Iterator[None]:
    """A hook lets the service's group write its file. Any other file is simply removed."""
    try:
        yield
    except PermissionError:
        path.unlink()


def _record(core: Core, uid: int, lines: list[bytes], stop: threading.Event | None) -> bool:
    """Return False if it had to stop early."""
    callers, dropped = dict[str, Caller | None](), 0
    for token_hash, report in _reports(lines):
        if core.incognito or (stop and stop.is_set()):
            return False
        if report and token_hash not in callers:
            callers[token_hash] = _writer(core, uid, token_hash)
        try:
            if report and (caller := callers[token_hash]):
                recorder.record(Call(core, caller, "capture", core.zone()), report.tidied())
                continue
        except Refusal:
            pass  # counted below
        dropped += 1
    if dropped:
        log.warning("Dropped %d spooled events that were damaged or not allowed.", dropped)
    return True


def _reports(lines: list[bytes]) -> Iterator[tuple[str, Report | None]]:
    for line in lines:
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
            return as_caller(
                arbiter.act_typed(Decision, "decide", uid=uid, token_hash=token_hash, **asked)
            )
        except RemoteError as error:
            if error.exit_code in (Exit.DENIED, Exit.USAGE):
                return None
            raise Unavailable(str(error)) from error


def _opened(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
