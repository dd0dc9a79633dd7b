"""The indexes together, kept in step with the store."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from yantrik.memory.model.change import Change
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Memory
from yantrik.memory.storage.index.catalog import Catalog
from yantrik.memory.storage.index.vectors import VectorIndex
from yantrik.memory.storage.index.words import WordIndex
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.schema import NO_PASSAGE
from yantrik.models.library import Card


class Index:
    def __init__(self, store: Store, embedder: Card) -> None:
        room = store.count()
        self._model = embedder.fingerprint
        self.catalog = Catalog(room)
        self.vectors = VectorIndex(embedder.dimensions, room)
        self.words = WordIndex(room)
        self.links = Links(store.links())
        for columns in store.scan():
            self._extend(columns)
        self.words.finish_loading()

    def apply(self, change: Change, seqs: range) -> None:
        removed = [item.id for item in change.removed if isinstance(item, Memory)]
        for row in self.catalog.rows(removed).values():
            self.catalog.remove(row)
            self.vectors.remove(row)
        if change.added:
            added = [NO_PASSAGE | vars(memory) | vars(data) for memory, data in change.added]
            self._extend({"seq": seqs} | {name: [one[name] for one in added] for name in added[0]})
        where = self.catalog.rows([*change.embedded, *(m.id for m in change.updated)])
        for memory in change.updated:
            self.catalog.update(where[memory.id], memory)
        if change.embedded:
            rows = np.array([where[memory_id] for memory_id in change.embedded])
            self.vectors.replace(rows, [data.vectors for data in change.embedded.values()])
        for memory_id in change.underived:
            self.links.derivations.remove(memory_id)
        for derivation in change.derivations:
            self.links.save(derivation)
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
