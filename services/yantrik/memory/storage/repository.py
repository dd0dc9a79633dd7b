"""The store and its indexes, changed together. This is the only holder of their locks."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import numpy as np

from yantrik.errors import YantrikError
from yantrik.host.files import move_into_place
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Passage, new_id, now
from yantrik.memory.storage.fair_lock import FairLock
from yantrik.memory.storage.index.index import Index
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import StoreError
from yantrik.memory.storage.store.watermark import Watermark
from yantrik.models.library import Card

LEAST_DEAD_ROWS = 200
_READERS_AT_ONCE = 2  # one in numpy while one is in Python; more only fight for the GIL


class Repository:
    """The store with its indexes. Take the locks in this order: maintaining, writing, reading.

    A writer shuts readers out only while it changes RAM, never while it waits for the disk. Only
    the live store has a watermark.
    """

    def __init__(self, path: Path, embedder: Card, watermark: Watermark | None = None) -> None:
        self._maintaining = threading.RLock()
        self._writing = FairLock()
        self._reading = FairLock(_READERS_AT_ONCE)
        self._watermark, self.embedder = watermark, embedder
        self.store = Store(path, (watermark and watermark.read()) or 0)
        with self.store.untouched_on_failure():
            self._index = Index(self.store, embedder)
        self._unsaved_uses: set[str] = set()
        self.unchecked = self._find_unchecked()  # for conflicts: each memory's id and seq
        self.unjudged_through = 0  # see Gate
        self.rules = ""  # see Gate
        self.failure: StoreError | None = None  # why the last write failed
        self.layout = new_id()  # changes whenever memories get other rows in the index

    def reading(self) -> AbstractContextManager[None]:
        return self._reading

    def writing(self) -> AbstractContextManager[None]:
        return self._writing

    @contextmanager
    def maintaining(self) -> Iterator[None]:
        """Keep backups, restores and purges apart from one another."""
        # A call with expect_revision arrives holding the writing lock, and so must not wait.
        if not self._maintaining.acquire(blocking=not self.is_writing):
            raise YantrikError("A purge, backup or restore is still running. Try again later.")
        try:
            yield
        finally:
            self._maintaining.release()

    @property
    def is_writing(self) -> bool:
        """Whether this thread holds the writing lock."""
        return self._writing.held

    @property
    def index(self) -> Index:
        if not (self._reading.held or self._writing.held):
            raise RuntimeError("a view was used after its `with` block had ended")
        return self._index

    def paths_of(self, project: str) -> frozenset[str]:
        """This needs no lock: it takes each list of checkouts in one step."""
        return self._index.links.paths_of(project)

    @property
    def origin(self) -> str | None:
        return self._watermark.origin if self._watermark else None

    def commit(self, change: Change) -> None:
        """Apply a change. When this returns, it is on disk and every later read sees it."""
        if not change:
            return
        with self._writing:
            self._check_derivations(change)
            try:
                seqs = self.store.apply(change, self.origin)
            except StoreError as error:
                self.failure = self.failure if self.failure and self.failure.fatal else error
                raise
            self.failure = None
            self._raise_watermark()
            with self._reading.alone():
                self._index.apply(change, seqs)
            self._queue_checks(change, seqs)

    def count_use(self, row: int) -> None:
        """Count a use in RAM. `save_bookkeeping` writes it later."""
        catalog = self.index.catalog
        catalog["uses"][row] += 1
        catalog["used_at"][row] = now()
        self._unsaved_uses.add(catalog.id(row))

    def save_bookkeeping(self) -> None:
        """Save the use counts, and how far the conflict checks have come."""
        with self._writing:
            with self._reading.alone():
                used, self._unsaved_uses = list(self._unsaved_uses), set()
                catalog = self._index.catalog
                memories = [catalog.memory(row) for row in catalog.rows(used).values()]
            done = min(self.unchecked.values(), default=self.store.last_seq + 1) - 1
            moved = done > self.store.checked_through
            self.commit(Change(used=memories, checked_through=done if moved else None))

    def replace_with(self, other: "Repository") -> None:
        """Take over a closed repository's file and contents. Reads go on until the last moment."""
        with self._writing:
            if self._watermark:
                self._watermark.reset()
            move_into_place(other.store.path, swap.successor_of(self.store.path))
            self._reopen()
            with self._reading.alone():
                self._index, self.layout = other._index, new_id()  # noqa: SLF001
            self.unchecked = self._find_unchecked()

    def rewrite(self) -> None:
        """Move to a fresh copy of the file, which holds nothing that was deleted. Reads go on."""
        with self._writing:
            self.store.copy_to(swap.successor_of(self.store.path))
            self._reopen()
            rows, live = len(self._index.catalog), int(self._index.catalog["present"].sum())
            if rows - live >= max(LEAST_DEAD_ROWS, live // 4):
                self.reindex()

    def reindex(self) -> None:
        """Build the indexes anew from the file. Reads go on."""
        with self._writing:
            old, fresh = self._index.catalog, Index(self.store, self.embedder)
            with self._reading.alone():
                places = fresh.catalog.rows(list(self._unsaved_uses))
                for memory_id, row in old.rows(list(places)).items():
                    fresh.catalog.update(places[memory_id], old.memory(row))
                self._index, self.layout = fresh, new_id()

    def close(self) -> None:
        with self._writing:
            self.store.close()

    def _check_derivations(self, change: Change) -> None:
        """Refuse a change that sets `superseded_by` without saying why."""
        stored = self._index.links.derivations
        children: dict[str, str | None] = dict.fromkeys(change.reinstated)
        children |= {derivation.parent: derivation.child for derivation in change.derivations}
        written = {m.id: m for m in (*(memory for memory, _ in change.added), *change.updated)}
        for memory in written.values():
            before = stored.get(memory.id)
            if memory.superseded_by != children.get(memory.id, before and before.child):
                raise RuntimeError("use Change.supersede or Change.reinstate")

    def _queue_checks(self, change: Change, seqs: range) -> None:
        """Queue new memories, and those that missed the writes made while they were superseded."""
        catalog, redacted = self._index.catalog, {item.id for item in change.removed}
        for (memory, _), seq in zip(change.added, seqs, strict=True):
            if memory.id not in redacted and not isinstance(memory, Passage):
                self.unchecked[memory.id] = seq
        back = catalog.rows([*change.reinstated, *change.recheck])
        self.unchecked |= {memory_id: int(catalog["seq"][row]) for memory_id, row in back.items()}

    def _find_unchecked(self) -> dict[str, int]:
        catalog = self._index.catalog
        later = catalog["seq"] > self.store.checked_through
        waiting = np.flatnonzero(catalog["current"] & later & ~catalog["is_passage"])
        return {catalog.id(row): int(catalog["seq"][row]) for row in waiting.tolist()}

    def _raise_watermark(self) -> None:
        if self._watermark:
            self._watermark.raise_to(self.store.changes)

    def _reopen(self) -> None:
        """Close the file, and open the successor that has been put beside it."""
        old = self.store
        try:
            old.hold_checkpoints()
            old.close()
            self.store = Store(old.path)
        except StoreError as error:  # the successor is whole, and a restart takes it up
            self.failure = StoreError(str(error), fatal=True)
            raise
        self.store.last_seq = max(self.store.last_seq, old.last_seq)
        self._raise_watermark()
