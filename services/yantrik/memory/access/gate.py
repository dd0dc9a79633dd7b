"""The gate: the only way to the stored records.

with gate.read(call, scope) as view:    # what this caller may see
    view.find(some_id)

with gate.write(call) as editor:        # one writer at a time
    editor.commit(Change(...))
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from yantrik.host.auditlog import AuditLog, Event
from yantrik.memory.access.audit import events_of
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.view import UnfilteredView, View
from yantrik.memory.access.visibility import CURRENT, Scope
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import new_id
from yantrik.memory.storage.incognito import Incognito
from yantrik.memory.storage.repository import Repository
from yantrik.memory.storage.store.errors import StoreError
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.surface.wire import Refusal

# Editor is the gate's other half, and shares its private parts.
# ruff: noqa: SLF001


class Gate:
    def __init__(
        self, repository: Repository, audit: AuditLog, incognito: Incognito, witness: WitnessLog
    ) -> None:
        self._repository, self._audit = repository, audit
        self._incognito, self._witness = incognito, witness
        self._callers_writing = 0
        self.revision = new_id()  # changes with everything that is audited

    @contextmanager
    def read(self, call: Call, scope: Scope = CURRENT) -> Iterator[View]:
        with self._repository.reading():
            yield self._view(call, scope)

    @contextmanager
    def read_unfiltered(self, *, passages: bool = True) -> Iterator[UnfilteredView]:
        with self._repository.reading():
            yield UnfilteredView(self._repository, self._witness, passages=passages)

    @contextmanager
    def write(self, call: Call) -> Iterator["Editor"]:
        """Take the writing lock. `write` and `read` may nest in it, but no `write` in a `read`."""
        for_a_caller = call.caller is not SERVICE
        with self._repository.writing():
            self._callers_writing += for_a_caller
            try:
                yield Editor(self, call)
            finally:
                self._callers_writing -= for_a_caller

    def turn(self) -> AbstractContextManager[None]:
        """Hold the reading lock across several reads, or take it briefly to let readers in."""
        return self._repository.reading()

    def maintenance(self) -> AbstractContextManager[None]:
        """Hold this, outside any `write`, to back up, restore or purge."""
        return self._repository.maintaining()

    def record(self, call: Call, *events: Event) -> None:
        """Audit something that changed outside the store."""
        self.revision = new_id()
        self._audit.record(call.caller.name, call.action, events)

    @property
    def incognito(self) -> bool:
        return self._incognito.on

    def refuse_in_incognito(self) -> None:
        if self.incognito:
            raise Refusal("Incognito is on. Turn it off first: yantrik incognito off")

    @property
    def failure(self) -> StoreError | None:
        """Why the last write failed."""
        return self._repository.failure

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside `write`."""
        return self._repository.is_writing

    @property
    def is_busy(self) -> bool:
        """Whether a caller is inside `write`. The service's own chores do not count."""
        return self._callers_writing > 0

    @property
    def unchecked(self) -> int:
        """How many memories wait to be checked for conflicts."""
        return len(self._repository.unchecked)

    @property
    def unjudged_through(self) -> int:
        """The memories up to this seq wait to be classed by new rules, so few minds see them."""
        return self._repository.unjudged_through

    @unjudged_through.setter
    def unjudged_through(self, seq: int) -> None:
        if seq != self._repository.unjudged_through:
            self._repository.unjudged_through, self.revision = seq, new_id()

    @property
    def rules(self) -> str:
        """A name for the present rules. Few minds see a passage until these have classed it."""
        return self._repository.rules

    @rules.setter
    def rules(self, name: str) -> None:
        self._repository.rules = name

    @property
    def origin(self) -> str | None:
        """An id of the store's history, which changes when the store is restored or lost."""
        return self._repository.origin

    @property
    def path(self) -> Path:
        return self._repository.store.path

    @property
    def raw_file(self) -> BinaryIO:
        """The store's bytes, for a search. Hold `maintenance`, and do not close it."""
        return self._repository.store.bytes

    def open_backup(self, path: Path) -> "Gate":
        """Open another store file, to prepare it for `Editor.replace_store`."""
        other = Repository(path, self._repository.embedder)
        return Gate(other, self._audit, self._incognito, self._witness)

    def save_bookkeeping(self) -> None:
        self._repository.save_bookkeeping()

    def close(self) -> None:
        self._repository.close()

    def _view(self, call: Call, scope: Scope) -> View:
        return View(self._repository, self._witness, call, scope, self.incognito)


class Editor:
    """The right to change the store. A function that takes one runs under the writing lock."""

    def __init__(self, gate: Gate, call: Call) -> None:
        self._gate, self._repository = gate, gate._repository
        self.call = call
        self.amend: Callable[[Change], Change] | None = None  # see review/decisions.py

    def view(self, scope: Scope = CURRENT) -> View:
        return self._gate._view(self.call, scope)

    def unfiltered(self, *, passages: bool = True) -> UnfilteredView:
        return UnfilteredView(self._repository, self._gate._witness, passages=passages)

    def commit(self, change: Change) -> None:
        """Make a change and audit it. It is refused in incognito."""
        if change:
            self._gate.refuse_in_incognito()
            change = self.amend(change) if self.amend else change
            self._repository.commit(change)
            self.record(*events_of(change))

    def commit_unaudited(self, change: Change) -> None:
        """Make a change that is bookkeeping, or that the caller audits, even in incognito."""
        self._repository.commit(change)

    def record(self, *events: Event) -> None:
        self._gate.record(self.call, *events)

    @property
    def next_stamp(self) -> tuple[str | None, int]:
        """The origin and counter of the next change, if that adds no memory."""
        return self._repository.origin, self._repository.store.changes + 1

    def newest_unchecked(self, count: int) -> list[str]:
        return list(islice(reversed(self._repository.unchecked), count))

    def mark_checked(self, memory_ids: list[str]) -> None:
        for memory_id in memory_ids:
            self._repository.unchecked.pop(memory_id, None)  # a restore may have come between

    def copy_store_to(self, path: Path) -> None:
        self._repository.store.copy_to(path)

    def rewrite_store(self) -> None:
        """Move to a fresh file, which holds none of the bytes of what was deleted."""
        self._repository.rewrite()

    def replace_store(self, closed: Gate) -> None:
        self._repository.replace_with(closed._repository)

    def reindex(self) -> None:
        self._repository.reindex()
