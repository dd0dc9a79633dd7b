"""The parts of the running service, and one caller's handle on them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

import numpy as np

from yantrik.dates import Span, parse_time
from yantrik.errors import YantrikError, cannot
from yantrik.host import folders
from yantrik.host.blocklist import Blocklist
from yantrik.host.files import claim, read_edited, sync
from yantrik.host.mounts import bound_from
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.memory.access.audit import Audit, Event, events_of
from yantrik.memory.access.gate import CURRENT, Scope, View
from yantrik.memory.access.reads import Reads
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.activity.sessions import Sessions
from yantrik.memory.ingest.vault_redaction import Concealer
from yantrik.memory.model.records import Change, new_id
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.damage import Damage
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.memory.storage.working_memory import WorkingMemory
from yantrik.memory.watch.commitments import Commitments
from yantrik.models import library as models
from yantrik.models.runtime import Embedder, Reranker
from yantrik.purge.queue import JobQueue
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Refusal

SERVICE = Caller("service", is_person=True)  # its own chores see all that the person does


class Core:
    def __init__(self, paths: Paths, settings: Settings) -> None:
        self.paths = paths
        self.settings = settings
        self.person_config = find_person(paths, settings)[1]
        self._bound = bound_from(self.person_config) if paths.system else None
        self._config_moved = False
        self.folder: Path = paths.state / "memory"
        self.claim = claim(self.folder, "memory")
        self.embedder = Embedder(models.need(settings.memory.embedder, "embedder", paths))
        self.audit = Audit(self.folder / "audit.log")
        self.tombstones = Tombstones(self.folder)
        self.witness = WitnessLog(self.folder)
        self.classes = ClassLog(self.folder)
        self.damage = Damage(self.folder / "memory.duckdb")
        self.library = self.damage.open_library(self.embedder.card)
        self.backup_failure: str | None = None  # why the last backup could not be made
        self.erasures = JobQueue(self.folder)
        self.concealer = Concealer(paths, settings.surface.stall_seconds)
        self._keeping = threading.RLock()
        self.working = WorkingMemory()
        self.gaps = WorkingMemory()  # questions that found no confident answer
        self.reads = Reads()
        self.unchecked: dict[str, int] = {}  # id to seq, of memories not yet checked for conflicts
        self.upkeep_thread: int | None = None  # its ident, once it runs
        self.unsaved_uses: set[str] = set()
        self.incognito = (self.folder / "incognito").exists()
        self.incognito_at: float | None = None  # when it was last switched, if in this run
        self.activity = ActivityLog(self.folder / "activity", settings.activity)
        self.sessions = Sessions()
        self.draining = threading.Lock()  # of the spool; taken before the writing lock
        paths.spool.mkdir(exist_ok=True)
        _flag(paths.spool / folders.INCOGNITO, self.incognito)
        self.commitments = Commitments()
        self._reranker: Reranker | None = None
        self._loading = threading.Lock()
        self._blocklist = "", Blocklist.parse("")
        self.resume_checks()

    def resume_checks(self) -> None:
        """Queue what was written after the last conflict check that reached the disk."""
        catalog = self.library.index.catalog
        waiting = np.flatnonzero(
            catalog["current"] & (catalog["seq"] > self.library.store.checked_through)
        )
        self.unchecked = {catalog.id(row): int(catalog["seq"][row]) for row in waiting.tolist()}

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Held to back up, restore or erase, and taken before the writing lock."""
        # A call with expect_revision arrives holding the writing lock, and so must not wait.
        if not self._keeping.acquire(blocking=not self.library.writing.held):
            raise YantrikError("A purge, backup or restore is still running. Try again later.")
        try:
            yield
        finally:
            self._keeping.release()

    def set_incognito(self, on: bool) -> None:
        """Kept on disk, so that neither a restart nor a spool quietly starts recording again."""
        _flag(self.folder / "incognito", on)
        _flag(self.paths.spool / folders.INCOGNITO, on)
        self.incognito = on
        self.incognito_at = time.time()

    def zone(self, name: str = "") -> tzinfo:
        return find_zone(name or self.settings.timezone or local_zone_name())

    def reranker(self) -> Reranker | None:
        """Loaded at first use, which keeps start-up quick and an idle service small."""
        name = self.settings.memory.reranker
        with self._loading:
            if self._reranker is None and name and models.find(name, self.paths.model_folders()):
                self._reranker = Reranker(models.need(name, "reranker", self.paths))
            return self._reranker

    def blocklist(self) -> Blocklist:
        """Read at every write, so that an edit applies at once."""
        if fault := self._unseen_blocklist():
            raise YantrikError(fault)
        text = read_edited(self.person_config / "blocklist.txt")
        if text != self._blocklist[0]:
            self._blocklist = text, Blocklist.parse(text)
        return self._blocklist[1]

    def check_blocklist(self) -> str | None:
        """For the health, which is asked every second: why writes are refused, if they are."""
        self._config_moved = bool(self._bound) and bound_from(self.person_config) != self._bound
        try:
            return self._unseen_blocklist()
        except OSError as error:
            return str(cannot(f"read {self.person_config}", error))

    def _unseen_blocklist(self) -> str | None:
        """A blocklist that the sandbox hides must not pass for an empty one."""
        path = self.person_config / "blocklist.txt"
        if self._config_moved:
            return f"{path.parent} was moved or replaced. Run: systemctl restart yantrik.target"
        if path.is_symlink() and not path.exists():
            return f"{path} is a symlink that cannot be followed. Replace it with the file itself."
        return None


@dataclass(frozen=True)
class Call:
    """One action, by one caller."""

    core: Core
    caller: Caller
    action: str
    zone: tzinfo = UTC
    opened: dict[str, str] = field(default_factory=dict)  # ids and texts that a mind's call met

    @property
    def zone_name(self) -> str:
        return getattr(self.zone, "key", None) or datetime.now(self.zone).strftime("%z")

    def view(self, scope: Scope = CURRENT) -> View:
        index, opened = self.core.library.index, None if self.caller.is_person else self.opened
        return View(index, self.caller, scope, incognito=self.core.incognito, opened=opened)

    def commit(self, change: Change) -> None:
        """Make a change that the audit log and the revision show."""
        if change:
            self.refuse_in_incognito()
            seqs = self.core.library.commit(change)
            self.core.unchecked |= {m.id: n for (m, _), n in zip(change.added, seqs, strict=True)}
            self.record(*events_of(change))

    def record(self, *events: Event) -> None:
        self.core.library.note_change()
        self.core.audit.record(self.caller.name, self.action, events)

    def refuse_in_incognito(self) -> None:
        if self.core.incognito:
            raise Refusal("Incognito is on. Turn it off first: yantrik incognito off")

    def period(self, name: str, untrusted: str) -> Span:
        try:
            return parse_time(untrusted, self.zone, datetime.now(self.zone))
        except YantrikError as error:
            raise Refusal(f"Bad argument {name!r}: {error}") from None

    def start_of(self, name: str, untrusted: str | None) -> float | None:
        return None if untrusted is None else self.period(name, untrusted).start.timestamp()

    def end_of(self, name: str, untrusted: str | None) -> float | None:
        """A bare day or month counts up to its last moment."""
        return None if untrusted is None else last_moment(self.period(name, untrusted))

    def iso(self, moment: float | None) -> str | None:
        return None if moment is None else datetime.fromtimestamp(moment, self.zone).isoformat()


def _flag(path: Path, on: bool) -> None:
    """Made afresh, since another account may have put something under that name."""
    if path.is_dir() and not path.is_symlink():
        path.rename(path.with_name(new_id()))
    path.unlink(missing_ok=True)
    if on:
        path.touch(exist_ok=False)
    sync(path.parent)


def last_moment(span: Span) -> float:
    return max(span.start.timestamp(), round(span.end.timestamp() - 1e-6, 6))
