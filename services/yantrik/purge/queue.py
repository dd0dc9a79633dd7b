"""A store's queue of purge jobs, and calling the purger when one is due."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yantrik.errors import cannot
from yantrik.purge import jobs
from yantrik.purge.jobs import Job, JobEntry

UNPURGED = "What was forgotten may still be in the files. Run: yantrik purge"

_GATHER_SECONDS = 20  # forgets that come close together share one rewrite
_CALL_AGAIN_SECONDS = 10
_OVERDUE_SECONDS = 300


class JobQueue:
    def __init__(self, owner: Path) -> None:
        self.folder = owner / jobs.FOLDER
        self.folder.mkdir(exist_ok=True)
        jobs.destroy_leftovers(self.folder)
        self._lock = threading.Lock()
        self._open: Job | None = None
        self.rewritten: set[str] = set()  # ids of jobs that only wait for the purger's search
        self._call_at = time.monotonic() + _GATHER_SECONDS if self.pending() else None

    def pending(self) -> list[Job]:
        return jobs.pending(self.folder)

    def add(self, entry: JobEntry) -> None:
        """Add an entry before changing the store, so that no deletion is ever without its job."""
        with self.adding(entry):
            pass

    @contextmanager
    def adding(self, entry: JobEntry, patience: float = 0) -> Iterator[None]:
        """The entry is on disk within the block, and is taken back if the block raises.

        With `patience`, the purge may wait that many seconds, unless another entry wants it sooner.
        """
        with self._lock:
            size = self._open.size if self._open else 0
            try:
                self._append(entry)
                yield
            except Exception:
                if self._open:
                    with suppress(OSError):
                        self._open.cut_back(size)
                self._open = self._open if size else None
                raise
        self.want_purge(patience)

    def _append(self, entry: JobEntry) -> None:
        try:
            self._open = self._open or Job.open(self.folder)
            self._open.add(entry)
        except OSError as error:
            raise cannot(f"write in {self.folder}", error) from error

    def add_apart(self, entry: JobEntry) -> Job:
        """Put what a running purge finds in a job of its own, apart from newer forgets."""
        job = Job.open(self.folder)
        job.add(entry)
        return job

    def seal(self) -> list[Job]:
        """Return the pending jobs. What is forgotten from now on goes into a new job."""
        with self._lock:
            self._open = None
            return self.pending()

    def end(self, job_ids: list[str]) -> list[str]:
        """Destroy those of these jobs that are `rewritten`, and return their ids."""
        ended = [job for job in self.pending() if job.id in self.rewritten.intersection(job_ids)]
        for job in ended:
            job.destroy()
        self.rewritten.difference_update(job_ids)
        return [job.id for job in ended]

    def want_purge(self, patience: float = 0) -> None:
        due = time.monotonic() + max(_GATHER_SECONDS, patience)
        self._call_at = min(self._call_at or due, due)

    def purger_came(self) -> None:
        """Stop calling the purger. If this run fails, the purger's timer tries again."""
        self._call_at = None

    def call_purger_if_due(self) -> None:
        """Rewrite the file `due`, which a path unit or else purger/schedule.py watches."""
        if (due := self._call_at) is not None and due <= time.monotonic():
            self._call_at = time.monotonic() + _CALL_AGAIN_SECONDS
            (self.folder / jobs.DUE).write_text(f"{time.time():.0f}\n")

    def overdue(self) -> bool:
        """Whether the purger has come and not finished, or a job has waited too long for it."""
        late = time.time() - _OVERDUE_SECONDS
        is_planned = (self._call_at or 0) > time.monotonic() + _GATHER_SECONDS
        waiting = () if is_planned else self.pending()
        return any(self._call_at is None or job.opened_at < late for job in waiting)
