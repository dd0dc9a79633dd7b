"""The arbiter's two logs: changes of rights, kept for ever, and the latest decisions."""

import heapq
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import Entry
from yantrik.host.auditlog import UNWRITABLE, AuditLog

ALLOWED = "allowed"
# Any local account can make the arbiter decide, so this log must not be able to fill the disk.
MAX_DECISION_BYTES = 8 << 20


class Audit:
    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        self._changes = AuditLog(folder / "audit.log")
        self._latest, self._earlier = folder / "decisions.log", folder / "decisions.log.old"
        self._decisions = AuditLog(self._latest, synced=False)
        self.failure: str | None = None  # why the last entry could not be written

    @property
    def damage(self) -> list[str]:
        return [log.damage for log in (self._changes, self._decisions) if log.damage]

    def change(self, who: str, action: str, mind: str | None, outcome: str) -> None:
        with self._writing():
            self._changes.record(who, action, [(mind, outcome)])

    def note_edit(self, mind: str | None, outcome: str) -> None:
        """Log an edit of the file. The edit applies even if this fails, which the health shows."""
        with suppress(YantrikError):
            self.change("person", "edit_grants", mind, outcome)

    def decision(self, who: str, action: str, outcome: str) -> None:
        with self._writing():
            if self._decisions.size > MAX_DECISION_BYTES:
                self._rotate()
            self._decisions.record(who, action, [(None, outcome)])

    def newest_first(self) -> Iterator[Entry]:
        older = [AuditLog(self._earlier)] if self._earlier.exists() else []
        decisions = chain.from_iterable(log.newest_first() for log in (self._decisions, *older))
        logs = self._changes.newest_first(), decisions
        return heapq.merge(*logs, key=lambda entry: entry["at"], reverse=True)

    def _rotate(self) -> None:
        if self._latest.exists():  # else an earlier try got this far
            self._latest.replace(self._earlier)
        self._decisions = AuditLog(self._latest, synced=False)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (YantrikError, OSError) as error:
                self.failure = f"{UNWRITABLE} {error}"
                raise YantrikError(self.failure) from error
            self.failure = None
