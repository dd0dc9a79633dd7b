"""What an export started from, so that its pages agree although writes go on between them.

A snapshot holds ids and which memory replaced which. Each page reads the rest from the live
index, so a memory that is forgotten meanwhile is left out.
"""

import threading
import zlib
from dataclasses import replace
from typing import Any

from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.model.records import Link, Memory, Why
from yantrik.surface.wire import Refusal

_PAGE = 500
_KEPT = 8
_TOKEN_BITS, _OFFSET_BITS = 21, 32  # together they fit a JavaScript number
_CURRENT: dict[str, Any] = {"superseded_by": None, "valid_until": None, "superseded_at": None}


class Snapshot:
    def __init__(self, view: UnfilteredView, origin: str | None) -> None:
        self.origin = origin
        self._ids = view.values("id", view.rows())
        self._superseded = {
            memory.id: ({name: vars(memory)[name] for name in _CURRENT}, view.lineage.why(memory))
            for memory in view.memories(view.rows(~view.having("superseded_by", None)))
        }
        self._links = {link.id: link for link in view.links.all()}

    def __len__(self) -> int:
        return len(self._ids)

    def page(self, view: UnfilteredView, offset: int) -> list[tuple[Memory, Why | None]]:
        """Return memories as they were, each with why it was superseded."""
        ids = [f"{number:016x}" for number in self._ids[offset : offset + _PAGE].tolist()]
        then = [self._superseded.get(memory_id, (_CURRENT, None)) for memory_id in ids]
        successors = [fields["superseded_by"] for fields, _ in then if fields["superseded_by"]]
        rows, page = view.rows_of([*ids, *successors]), []
        for memory_id, (fields, why) in zip(ids, then, strict=True):
            if memory_id in rows:
                memory, successor = view.memory(rows[memory_id]), fields["superseded_by"]
                if successor and successor not in rows:  # forgotten meanwhile
                    page.append((memory, view.lineage.why(memory)))
                else:
                    page.append((replace(memory, **fields), why))
        return page

    def as_they_were(self, live: list[Link]) -> list[Link]:
        return [self._links[link.id] for link in live if link.id in self._links]


class Snapshots:
    """The snapshots of the last few exports. A cursor names a snapshot and an offset in it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_token: dict[int, Snapshot] = {}

    def start(self, view: UnfilteredView, revision: str, origin: str | None) -> int:
        """Return the cursor of the first page. Exports of one revision share a snapshot."""
        token = zlib.crc32(revision.encode()) % ((1 << _TOKEN_BITS) - 1) + 1
        with self._lock:
            if token not in self._by_token:
                self._by_token[token] = Snapshot(view, origin)
            while len(self._by_token) > _KEPT:
                del self._by_token[next(iter(self._by_token))]
        return token << _OFFSET_BITS

    def find(self, cursor: int, origin: str | None) -> tuple[Snapshot, int, int | None]:
        """Return the cursor's snapshot and offset, and the next cursor: None past the last page."""
        token, offset = divmod(cursor, 1 << _OFFSET_BITS)
        snapshot = self._by_token.get(token)
        if snapshot is None or snapshot.origin != origin:
            raise Refusal(
                "STALE: the memory was restored or restarted during this export. Export again."
            )
        return snapshot, offset, cursor + _PAGE if offset < len(snapshot) else None
