"""The queue of purge jobs, and calling the purger when one is due."""

import hashlib
import threading
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from yantrik import redaction
from yantrik.erasure import jobs
from yantrik.erasure.jobs import Job, Note
from yantrik.errors import YantrikError
from yantrik.host.files import write_whole
from yantrik.memory.records import Memory, Proposal, Triple
from yantrik.memory.scrubbing import Record, texts_of

_GATHER_SECONDS = 20  # forgets that come close together share one rewrite
_CALL_AGAIN_SECONDS = 10
_OVERDUE_SECONDS = 300


def note_of_removal(items: Iterable[Record]) -> Note:
    note, counts = Note(), Counter[str]()
    for item in items:
        note.ids.append(item.id)
        counts["memories" if isinstance(item, Memory) else f"{type(item).__name__.lower()}s"] += 1
        if isinstance(item, Triple):
            note.texts += [item.subject, item.object]
        elif isinstance(item, Memory):
            note.texts += filter(None, (item.text, item.ref, item.metadata))
        elif isinstance(item, Proposal) and item.text:
            note.texts.append(item.text)
    note.counts = dict(counts)
    return note


def note_of_redaction(pairs: Iterable[tuple[Record, Record]]) -> Note:
    """The old texts are searched for. What the new ones still hold is no hit."""
    note = Note()
    for old, new in pairs:
        note.absorb(Note({"redacted": 1}, texts=sorted({*texts_of(old)} - {*texts_of(new)})))
    return note


class Erasures:
    def __init__(self, owner: Path) -> None:
        self.folder = owner / jobs.FOLDER
        self.folder.mkdir(exist_ok=True)
        jobs.destroy_leftovers(self.folder)
        self._lock = threading.Lock()
        self._open: Job | None = None
        self.erased: set[str] = set()  # the jobs that only wait for the search
        self._scanned = self.folder / "scanned"
        self._rules = _rules()  # now, since an upgrade replaces the source under a running service
        self._call_at = time.monotonic() + _GATHER_SECONDS if self.pending() else None

    def pending(self) -> list[Job]:
        return jobs.pending(self.folder)

    def add(self, note: Note) -> None:
        """Before the store changes, so that no deletion is ever without its job."""
        with self._lock:
            try:
                self._open = self._open or Job.open(self.folder)
                self._open.add(note)
            except OSError as error:
                raise YantrikError(f"Cannot write in {self.folder}: {error.strerror}.") from error
        self.want_purge()

    def add_apart(self, note: Note) -> Job:
        """For what a purge finds along the way, while newer forgets gather in the open job."""
        job = Job.open(self.folder)
        job.add(note)
        return job

    def seal(self) -> list[Job]:
        """The jobs so far. What is forgotten from now on goes into a new one."""
        with self._lock:
            self._open = None
            return self.pending()

    def end(self, job_ids: list[str]) -> list[str]:
        """Only jobs whose files have been rewritten since the service started."""
        ended = [job for job in self.pending() if job.id in self.erased.intersection(job_ids)]
        for job in ended:
            job.destroy()
        self.erased.difference_update(job_ids)
        return [job.id for job in ended]

    def want_purge(self) -> None:
        self._call_at = self._call_at or time.monotonic() + _GATHER_SECONDS

    def purger_came(self) -> None:
        """If it then fails, its timer tries again."""
        self._call_at = None

    def call_purger_if_due(self) -> None:
        if (due := self._call_at) is not None and due <= time.monotonic():
            self._call_at = time.monotonic() + _CALL_AGAIN_SECONDS
            (self.folder / jobs.DUE).write_text(f"{time.time():.0f}\n")

    def overdue(self) -> bool:
        """The purger has come and not finished, or is long in coming."""
        late = time.time() - _OVERDUE_SECONDS
        return any(self._call_at is None or job.opened_at < late for job in self.pending())

    @property
    def rescan_due(self) -> bool:
        """What came in under the present secret rules has passed them, and needs no second look."""
        return not self._scanned.exists() or self._scanned.read_bytes() != self._rules

    def note_rescan(self) -> None:
        write_whole(self._scanned, self._rules)

    def want_rescan(self) -> None:
        self._scanned.unlink(missing_ok=True)
        self.want_purge()


def _rules() -> bytes:
    """Taken from their source, so that no change to a rule can forget to bump a version."""
    sources = sorted(Path(redaction.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest().encode()
