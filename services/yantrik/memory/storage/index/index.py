"""The indexes together, kept in step with the store."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Change, Link, Memory
from yantrik.memory.storage.index.catalog import Catalog
from yantrik.memory.storage.index.vectors import VectorIndex
from yantrik.memory.storage.index.words import WordIndex
from yantrik.memory.storage.store.database import Store
from yantrik.models.library import Card


class Index:
    def __init__(self, store: Store, embedder: Card) -> None:
        room = store.count()
        self._model = embedder.fingerprint
        self.catalog = Catalog(room)
        self.vectors = VectorIndex(embedder.dimensions, room)
        self.words = WordIndex(room)
        self.links = Links()
        for columns in store.scan():
            self._extend(columns)
        self.words.finish_loading()
        for link in store.links():
            self.links.save(link)

    def awaiting_vectors(self) -> Mask:
        """The memories that the present embedder has yet to embed."""
        waiting: Mask = self.catalog["present"] & ~self.vectors.embedded
        return waiting

    def records(self, ids: list[str]) -> list[Memory | Link]:
        """Those of any sort that are there."""
        wanted = set(ids)
        memories = map(self.catalog.memory, self.catalog.positions(ids).values())
        return [*memories, *(link for link in self.links.all() if link.id in wanted)] if ids else []

    def apply(self, change: Change, seqs: range) -> None:
        removed = [item.id for item in change.removed if isinstance(item, Memory)]
        for position in self.catalog.positions(removed).values():
            self.catalog.remove(position)
            self.vectors.remove(position)
        if change.added:
            rows = [vars(memory) | vars(derived) for memory, derived in change.added]
            self._extend({"seq": seqs} | {name: [row[name] for row in rows] for name in rows[0]})
        where = self.catalog.positions([*change.rederived, *(m.id for m in change.updated)])
        for memory in change.updated:
            self.catalog.update(where[memory.id], memory)
        if change.rederived:
            positions = np.array([where[memory_id] for memory_id in change.rederived])
            self.vectors.put(positions, [derived.vectors for derived in change.rederived.values()])
        for link in change.saved:
            self.links.save(link)
        for item in change.removed:
            if not isinstance(item, Memory):
                self.links.remove(item)

    def _extend(self, columns: Mapping[str, Any]) -> None:
        start = len(self.catalog)
        self.catalog.extend(columns)
        self.words.extend(columns["terms"])
        self.vectors.grow(len(columns["id"]))
        # Another model's vectors never enter the index; those memories wait to be embedded again.
        ours = np.flatnonzero(np.asarray(columns["model"], object) == self._model)
        self.vectors.put(start + ours, [columns["vectors"][row] for row in ours.tolist()])
