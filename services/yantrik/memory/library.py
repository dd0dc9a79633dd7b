"""The store and its indexes, changed together."""

from pathlib import Path

from yantrik.host.files import move_into_place
from yantrik.memory.fair_lock import FairLock
from yantrik.memory.index.whole import Index
from yantrik.memory.records import Change, new_id
from yantrik.memory.store.database import Store, StoreError
from yantrik.models.library import Card

_READERS_AT_ONCE = 2  # one in numpy while one is in Python; more only fight for the GIL


class Library:
    """Hold `reading` or `writing` to look at the index, and `writing` to change anything.

    A writer shuts readers out only for the moment that it changes RAM, never for the disk.
    """

    def __init__(self, path: Path, embedder: Card) -> None:
        self.reading = FairLock(_READERS_AT_ONCE)
        self.writing = FairLock()
        self.store = Store(path)
        self.index = Index(self.store, embedder)
        self.revision = new_id()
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
                self.failure = error
                raise
            self.failure = None
            with self.reading.alone():
                self.index.apply(change, seqs)
        return seqs

    def note_change(self) -> None:
        self.revision = new_id()

    def replace_with(self, other: "Library") -> None:
        """Take over a closed library's file and contents. Reads go on until the last moment."""
        with self.writing:
            path = self.store.path
            self.store.close()  # which empties the write-ahead log into the old file
            try:
                move_into_place(other.store.path, path)
                with self.reading.alone():
                    self.index = other.index
            finally:
                self.store = Store(path)

    def close(self) -> None:
        with self.writing:
            self.store.close()
