"""Reading the spools: the files in which hooks leave events while the service is not running."""

import fcntl
import json
import logging
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import tzinfo
from pathlib import Path

from yantrik.contracts.grants import Decision
from yantrik.errors import Exit, YantrikError, cannot
from yantrik.hooks import spool
from yantrik.host.paths import Paths
from yantrik.memory.access.call import Call
from yantrik.memory.activity import leftovers
from yantrik.memory.activity.recorder import Recorder
from yantrik.memory.activity.reports import Report
from yantrik.policy.rights import REMEMBER
from yantrik.purge.shred import shred
from yantrik.surface.actions import parse
from yantrik.surface.arbitration import as_caller
from yantrik.surface.callers import Caller
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Refusal

log = logging.getLogger(__name__)

_TAKEN = ".taken"
_TIMEOUT_SECONDS = 2


class Spools:
    def __init__(self, paths: Paths, recorder: Recorder, zone: Callable[[], tzinfo]) -> None:
        self.folder, self._state = paths.spool, paths.state / "memory"
        self._arbiter, self._zone = paths.socket("grants"), zone
        self._recorder, self._gate = recorder, recorder.pipeline.gate
        self._draining = threading.Lock()  # taken before the writing lock

    def catch_up(self) -> str | None:
        """As `drain`, but return a failure instead of raising it, so that a read can go ahead.

        It also removes forgotten texts from the events that are held for a newer release.
        """
        try:
            obstacle = self.drain()
            for path in self._held(readable=False):
                # Another call may have removed the file meanwhile.
                with suppress(FileNotFoundError), _removed_if_unwritable(path):
                    leftovers.screen(self._recorder.pipeline, path)
        except YantrikError as error:  # the background thread reports it in the status too
            return str(error)
        except OSError as error:
            return str(cannot(f"search {self.folder}", error))
        if self._gate.incognito and self._held(readable=False):
            return "Turn incognito off."
        return obstacle

    def warning(self) -> str | None:
        """Return a warning of events that were dropped, or that wait for a newer release."""
        lines = [
            f"A spool holds events from a newer Yantrik. Upgrade, or delete {path}"
            for path in self._held(readable=False)[:3]
        ]
        if lost := leftovers.loss_warning(self._state):
            lines.insert(0, lost)
        elif any(map(spool.is_full, self._files(spool.SUFFIX) + self._files(_TAKEN))):
            lines.insert(0, "The spool is full, so hooks' events are dropped.")
        return "\n".join(lines) or None

    def drain(self, stop: threading.Event | None = None) -> str | None:
        """Record the spooled events. Return what the person must do first, if anything.

        A file is deleted only once all of it is recorded. After a crash it is read again, and its
        events get the same ids, so none is recorded twice.
        """
        if not (self._files(spool.SUFFIX) or self._files(_TAKEN) or self._held(readable=True)):
            return None
        if self._gate.incognito:
            return "Turn incognito off."
        # A call with expect_revision arrives holding the writing lock, and so must not wait.
        if not self._draining.acquire(blocking=not self._gate.is_writing):
            return None
        try:
            for path in self._waiting():
                with suppress(BlockingIOError):  # a hook is writing
                    self._take_in(path, stop)
        except Unavailable:
            return "Start the grants arbiter, which tells whose they are."
        except OSError as error:
            raise cannot(f"empty {self.folder}", error) from error
        finally:
            self._draining.release()
        return None

    def _files(self, suffix: str) -> list[Path]:
        return sorted(path for path in self.folder.glob(f"*{suffix}") if _is_a_spool(path))

    def _held(self, *, readable: bool) -> list[Path]:
        """Return the files whose events were too new for the release that met them."""
        awaited = {path: leftovers.format_awaited(path) for path in self._files(".v*")}
        return [path for path, v in awaited.items() if v and (v <= spool.FORMAT) == readable]

    def _waiting(self) -> Iterator[Path]:
        """Yield the files to read. An account's new spool waits until its older one is recorded."""
        yield from self._held(readable=True)
        yield from self._files(_TAKEN)
        for path in self._files(spool.SUFFIX):
            taken = path.with_suffix(_TAKEN)
            if not _is_a_spool(taken) and not taken.is_dir():
                with suppress(FileNotFoundError):
                    path.rename(taken)
                yield from filter(_is_a_spool, [taken])

    def _take_in(self, path: Path, stop: threading.Event | None) -> None:
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            found, content = os.fstat(file.fileno()), file.read(spool.MOST_READ)
        lines = list(filter(None, content.split(b"\n")))
        newer = {line: version for line in lines if (version := leftovers.newer_format(line))}
        if len(content) >= spool.MAX_BYTES and not leftovers.format_awaited(path):
            leftovers.note_loss(self._state, found.st_mtime, lines.count(spool.DROPPED))
        events = [line for line in lines if line != spool.DROPPED and line not in newer]
        if self._record(found.st_uid, events, stop):
            with _removed_if_unwritable(path):
                if newer:
                    leftovers.hold(path, min(newer.values()))
                else:
                    shred(path)

    def _record(self, uid: int, lines: list[bytes], stop: threading.Event | None) -> bool:
        """Record one account's events. Return False if that had to stop early."""
        callers, dropped = dict[str, Caller | None](), 0
        for token_hash, report in _reports(lines):
            if self._gate.incognito or (stop and stop.is_set()):
                return False
            if report and token_hash not in callers:
                callers[token_hash] = self._caller(uid, token_hash)
            with suppress(Refusal):
                if report and (caller := callers[token_hash]):
                    self._recorder.record(Call(caller, "capture", self._zone()), report.redacted())
                    continue
            dropped += 1
        if dropped:
            log.warning("Dropped %d spooled events that were damaged or not allowed.", dropped)
        return True

    def _caller(self, uid: int, token_hash: str) -> Caller | None:
        """Ask the arbiter who left an event, and whether they may write now."""
        with Client(self._arbiter, timeout=_TIMEOUT_SECONDS) as arbiter:
            try:
                asked = {"action": "capture", "needs": [REMEMBER]}
                return as_caller(
                    arbiter.act_typed(Decision, "decide", uid=uid, token_hash=token_hash, **asked)
                )
            except RemoteError as error:
                if error.exit_code in (Exit.DENIED, Exit.USAGE):
                    return None
                raise Unavailable(str(error)) from error


def _is_a_spool(path: Path) -> bool:
    """Return whether this is a plain file named for its owner. Any account can write here."""
    try:
        found = path.lstat()
    except FileNotFoundError:
        return False
    named_for_its_owner = path.name.partition(".")[0] == str(found.st_uid)
    return stat.S_ISREG(found.st_mode) and found.st_nlink == 1 and named_for_its_owner


@contextmanager
def _removed_if_unwritable(path: Path) -> Iterator[None]:
    """Delete the file if the block may not write it. A real hook's file is always writable."""
    try:
        yield
    except PermissionError:
        path.unlink()


def _reports(lines: list[bytes]) -> Iterator[tuple[str, Report | None]]:
    for line in lines:
        try:
            entry = json.loads(line)
            report = parse(Report, entry["event"]) if entry["format"] == spool.FORMAT else None
            token_hash = str(entry["token_hash"])[:64]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, Refusal):
            token_hash, report = "", None
        yield token_hash, report
