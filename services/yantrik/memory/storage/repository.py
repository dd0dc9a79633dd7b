"""The store and its indexes, changed together."""

from collections.abc import Collection
from pathlib import Path

from yantrik.host.files import move_into_place
from yantrik.memory.model.records import Change, new_id
from yantrik.memory.storage.fair_lock import FairLock
from yantrik.memory.storage.index.index import Index
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import StoreError
from yantrik.memory.storage.store.watermark import Watermark
from yantrik.memory.transfer.snapshots import Snapshots
from yantrik.models.library import Card

LEAST_DEAD_ROWS = 200

_READERS_AT_ONCE = 2  # one in numpy while one is in Python; more only fight for the GIL


class Library:
    """Hold `reading` or `writing` to look at the index, and `writing` to change anything.

    A writer shuts readers out only for the moment that it changes RAM, never for the disk.
    """

    def __init__(self, path: Path, embedder: Card, watermark: Watermark | None = None) -> None:
        self.reading = FairLock(_READERS_AT_ONCE)
        self.writing = FairLock()
        self._watermark = watermark
        self.store = Store(path, (watermark and watermark.read()) or 0)
        with self.store.untouched_on_failure():
            self.index = Index(self.store, embedder)
        self.revision = new_id()
        self.exports = Snapshots()
        self.failure: StoreError | None = None  # why the last write failed

    def commit(self, change: Change) -> range:
        """When this returns, the change is on disk and every later read sees it.

        Returns the seqs of the added memories.
        """
        if not change:
            return range(0)
        with self.writing:
            try:
                seqs = self.store.apply(change)
            except StoreError as error:
                self.failure = self.failure if self.failure and self.failure.fatal else error
                raise
            self.failure = None
            self._mark()
            with self.reading.alone():
                self.index.apply(change, seqs)
        return seqs

    def note_change(self) -> None:
        self.revision = new_id()

    def replace_with(self, other: "Library") -> None:
        """Take over a closed library's file and contents. Reads go on until the last moment."""
        with self.writing:
            if self._watermark:
                self._watermark.reset()
            move_into_place(other.store.path, swap.successor_of(self.store.path))
            self._swap()
            with self.reading.alone():
                self.index, self.exports = other.index, other.exports

    def rewrite(self) -> None:
        """Move to a fresh copy, which holds nothing that was deleted. Reads go on."""
        with self.writing:
            self.store.copy_to(swap.successor_of(self.store.path))
            self._swap()

    def compact(self, embedder: Card, unsaved: set[str]) -> None:
        """Build the indexes anew once many of their rows are deleted ones. Reads go on.

        `unsaved` names the memories whose use counts are only in RAM.
        """
        with self.writing:
            old = self.index.catalog
            live = int(old["present"].sum())
            if len(old) - live < max(LEAST_DEAD_ROWS, live // 4):
                return
            self.reindex(embedder, unsaved)

    def reindex(self, embedder: Card, unsaved: Collection[str] = ()) -> None:
        with self.writing:
            old, fresh = self.index.catalog, Index(self.store, embedder)
            with self.reading.alone():
                places = fresh.catalog.positions(list(unsaved))
                for memory_id, row in old.positions(list(places)).items():
                    fresh.catalog.update(places[memory_id], old.memory(row))
                self.index = fresh

    def _mark(self) -> None:
        if self._watermark:
            self._watermark.raise_to(self.store.changes)

    def _swap(self) -> None:
        old = self.store
        try:
            old.hold_checkpoints()
            old.close()
            self.store = Store(old.path)
        except StoreError as error:  # the successor is whole, and a restart takes it up
            self.failure = StoreError(str(error), fatal=True)
            raise
        self.store.last_seq = max(self.store.last_seq, old.last_seq)
        self._mark()

    def close(self) -> None:
        with self.writing:
            self.store.close()
