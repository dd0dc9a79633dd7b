"""A caller's view of the memories. view.py adds the other records.

Each memory has a row in the indexes, and a mask has a flag for each row. Every method here gives
only visible rows, and raises if it is handed a hidden one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.access import visibility
from yantrik.memory.access.call import Call
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.arrays import Floats, Mask, Rows
from yantrik.memory.model.lineage import Lineage
from yantrik.memory.model.records import Memory
from yantrik.memory.storage.index.catalog import Test
from yantrik.memory.storage.index.index import Index
from yantrik.memory.storage.index.vectors import Window
from yantrik.memory.storage.index.words import Bm25, counts_at
from yantrik.memory.storage.repository import Repository
from yantrik.policy.rights import RECALL
from yantrik.surface.ids import find_by_prefix
from yantrik.surface.wire import Refusal

__all__ = ["Bm25", "MemoryView", "Window"]

_IS_A_PASSAGE = (
    "That is a passage of a source, which stands as its file has it. Edit the file, or keep the "
    "fact with: yantrik remember"
)


class MemoryView:
    def __init__(self, repository: Repository, call: Call, scope: Scope, incognito: bool) -> None:
        self._repository = repository
        if scope.project is not None:
            scope = replace(scope, paths=repository.paths_of(scope.project))
        self.call, self.scope, self.incognito = call, scope, incognito
        self.is_open = (scope.own or call.caller.may(RECALL)) and not incognito

    @property
    def _index(self) -> Index:
        return self._repository.index

    @property
    def layout(self) -> str:
        """An id of the row numbering. Rows from an earlier view with this layout still hold."""
        return self._repository.layout

    @cached_property
    def mask(self) -> Mask:
        catalog = self._index.catalog
        if not self.is_open:
            return np.zeros(len(catalog), np.bool_)
        judged = visibility.Judged(self._repository.unjudged_through, self._repository.rules)
        mask = visibility.visible_rows(catalog, self.call.caller, self.scope, judged)
        if self.call.caller.is_person or not len(self._index.links.sources):
            return mask
        return mask & catalog.passing("source_id", self._may_open)

    def _may_open(self, source_id: str | None) -> bool:
        """Return whether the caller may see what belongs to this source, or to none."""
        source = self._index.links.sources.get(source_id or "")
        return source_id is None or visibility.may_open(self.call.caller, source)

    # By id.

    def get(self, memory_id: str) -> Memory | None:
        row = self.row_of(memory_id)
        return None if row is None else self.memory(row)

    def find(self, untrusted_id: str) -> Memory:
        """Return the memory whose id is or starts with this. A hidden one looks missing."""

        def starting_with(prefix: str) -> list[Memory]:
            rows = self._index.catalog.starting_with(prefix)
            if self.call.caller.is_person and self.is_open and not self.scope.passages:
                is_passage = self._index.catalog["is_passage"][rows]
                if len(rows) and is_passage.all():
                    raise Refusal(_IS_A_PASSAGE)
            return self.memories(rows)

        return find_by_prefix(untrusted_id, starting_with, "memory", "yantrik list")

    def row_of(self, memory_id: str) -> int | None:
        row = self._index.catalog.row(memory_id)
        return row if row is not None and self.mask[row] else None

    def rows_of(self, memory_ids: Sequence[str]) -> dict[str, int]:
        """Look up many whole ids in one pass. Hidden and unknown ones are left out."""
        rows = self._index.catalog.rows(memory_ids)
        return {memory_id: row for memory_id, row in rows.items() if self.mask[row]}

    def may_name(self, memory_id: str) -> bool:
        """Return whether the caller could see this memory under some other scope."""
        catalog, caller = self._index.catalog, self.call.caller
        if caller.is_person or (row := catalog.row(memory_id)) is None:
            return caller.is_person
        memory = catalog.memory(row)
        is_cleared = caller.cleared(memory.namespace, memory.sensitivity)
        return is_cleared and self._may_open(memory.source_id)

    @property
    def lineage(self) -> Lineage:
        """Superseded memories are in it only if the scope includes revisions."""
        return Lineage(self.get, self._index.links.derivations)

    # By row.

    def rows(self, among: Mask | None = None) -> Rows:
        return np.flatnonzero(self._within(among))

    def count(self, among: Mask | None = None) -> int:
        return int(np.count_nonzero(self._within(among)))

    def memory(self, row: int) -> Memory:
        memory = self._index.catalog.memory(self._checked_row(row))
        if not self.call.caller.is_person:
            self.call.opened[memory.id] = memory.text
        return memory

    def memories(self, rows: Rows) -> list[Memory]:
        """Return the memories in those of these rows that are visible."""
        return list(map(self.memory, self._visible(rows).tolist()))

    def id_at(self, row: int) -> str:
        return self._index.catalog.id(self._checked_row(row))

    def values(self, column: str, rows: Rows) -> NDArray[Any]:
        """Return one field of many memories. None comes as NaN, and a label as its number."""
        values: NDArray[Any] = self._index.catalog[column][self._checked(rows)]
        return values

    def count_use(self, memory_id: str) -> None:
        if (row := self.row_of(memory_id)) is not None:
            self._repository.count_use(row)

    # By the value of a field.

    def having(self, column: str, label: str | None) -> Mask:
        return self._within(self._index.catalog.having(column, label))

    def has_label(self, column: str, label: str, rows: Rows) -> Mask:
        """Return a flag for each of these rows, which is quicker than `having` for a few."""
        return self._index.catalog.having(column, label, self._checked(rows))

    def where(self, column: str, test: Callable[[NDArray[Any]], Mask]) -> Mask:
        """Compare a whole numeric column at once: where("at", lambda at: at > cutoff)."""
        return self._within(test(self._index.catalog[column]))

    def matching(self, column: str, test: Test, screen: Test = bool) -> Mask:
        """Test each memory's text or label in turn. This is too slow for a recall."""
        return self._within(self._index.catalog.matching(column, test, screen))

    def tally(self, column: str, among: Mask | None = None) -> dict[str, int]:
        return self._index.catalog.tally(column, self._within(among))

    # By words.

    def search_words(self, terms: Iterable[str], among: Mask | None = None) -> Bm25:
        return self._index.words.search(terms, self._within(among))

    def rows_with(self, term: str) -> Rows:
        """Return the rows that hold the term, or another term with the same hash."""
        return self._visible(self._index.words.holding(term))

    def rows_with_digest(self, digest: int) -> Rows:
        """Return the rows whose text may be the same."""
        return self._visible(np.flatnonzero(self._index.catalog["digest"] == digest))

    def term_counts(self, term: str, rows: Rows) -> Floats:
        return counts_at(self._index.words.postings(term), self._checked(rows))

    def lengths(self, rows: Rows) -> Floats:
        """Return how many terms each of these memories has."""
        return self._index.words.lengths[self._checked(rows)]

    # By meaning.

    def nearest(self, vector: Floats, count: int, among: Mask | None = None) -> Rows:
        return self._index.vectors.nearest(vector, self._within(among), count)

    def cosines(self, vector: Floats, rows: Rows) -> Floats:
        return self._index.vectors.cosines(vector, self._checked(rows))

    def best_window(self, vector: Floats, row: int) -> Window:
        return self._index.vectors.best_window(vector, self._checked_row(row))

    def passages(self, row: int) -> Floats | None:
        """Return the vector of each of the memory's windows, or None if it awaits them."""
        return self._index.vectors.passages(self._checked_row(row))

    def awaiting_vectors(self) -> Mask:
        """Return the memories that the present embedder has yet to embed."""
        return self._within(~self._index.vectors.embedded)

    def _within(self, among: Mask | None) -> Mask:
        return self.mask if among is None else self.mask & among

    def _visible(self, rows: Rows) -> Rows:
        return rows[self.mask[rows]] if len(rows) else rows  # with no rows, skip computing the mask

    def _checked(self, rows: Rows) -> Rows:
        if not self.mask[rows].all():
            raise LookupError("a hidden memory was read")
        return rows

    def _checked_row(self, row: int) -> int:
        if not self.mask[row]:
            raise LookupError("a hidden memory was read")
        return row
