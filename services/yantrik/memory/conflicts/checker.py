"""Finding conflicts: after a write, the new memory is compared with its nearest neighbours.

A background thread does the checking. A read never does: it asks that thread, and waits for it.
An action that shows or orders by conflicts calls `await_recent`. One that only counts need not.
"""

import threading
import time
from collections.abc import Callable
from functools import cache

from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts import origins
from yantrik.memory.model.arrays import union
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Conflict, Memory, now
from yantrik.memory.text.conflict_rules import Claims, read_claims
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder

BATCH = 32
_AWAITED_BY_A_READ = 8
_TIMEOUT_SECONDS, _POLL_SECONDS = 10, 0.02
_CHECKS_A_TURN = 2
_NEIGHBOURS = 12
_SEARCHED_CHARACTERS = 500
_LEAST_SIMILARITY = 0.25
_MAX_CONFLICTS = 4  # a value that changes daily must not be flagged against its whole past


class ConflictChecker:
    def __init__(self, gate: Gate, embedder: Embedder) -> None:
        self._gate, self._embedder = gate, embedder
        self.wanted = threading.Event()  # wakes the background thread
        self._progress = threading.Condition()
        self._batches = 0  # how many have ended, well or badly

    def check_batch(self) -> None:
        """Check some of the waiting memories, newest first."""
        if not self._gate.unchecked:
            return
        with self._gate.write(Call(SERVICE, "check_conflicts")) as editor:
            try:
                if not self._gate.incognito:
                    self._check(editor, editor.newest_unchecked(BATCH))
            finally:
                with self._progress:
                    self._batches += 1
                    self._progress.notify_all()

    def await_recent(self) -> None:
        """Let a read see the conflicts of the last few writes, unless another caller is writing."""
        self._wait(_AWAITED_BY_A_READ, give_up=lambda: self._gate.is_busy)

    def await_batch(self) -> None:
        """Wait for the pending checks, unless there is more than a batch, as during an import."""
        self._wait(BATCH, give_up=lambda: False)

    def _wait(self, most: int, give_up: Callable[[], bool]) -> None:
        gate, deadline = self._gate, time.monotonic() + _TIMEOUT_SECONDS
        with self._progress:
            before = self._batches
            while 0 < gate.unchecked <= most and self._batches == before:
                stuck = gate.failure or gate.incognito or gate.is_writing
                if stuck or give_up() or time.monotonic() > deadline:
                    return
                self.wanted.set()
                self._progress.wait(_POLL_SECONDS)

    def _check(self, editor: Editor, memory_ids: list[str]) -> None:
        found, claims = dict[str, Conflict](), cache(read_claims)
        for start in range(0, len(memory_ids), _CHECKS_A_TURN):
            with self._gate.turn():  # so that it does not fight the readers for the GIL
                for memory_id in memory_ids[start : start + _CHECKS_A_TURN]:
                    found |= {c.id: c for c in self._new_conflicts(editor, memory_id, claims)}
        editor.commit(Change(saved=list(found.values())))
        editor.mark_checked(memory_ids)

    def _new_conflicts(
        self, editor: Editor, memory_id: str, claims: Callable[[str], Claims]
    ) -> list[Conflict]:
        memory = editor.view().get(memory_id)
        if memory is None:  # forgotten or superseded meanwhile
            return []
        found = []
        neighbours = self._neighbours(editor, memory)
        for other in sorted(neighbours, key=lambda m: m.last_said, reverse=True):
            a, b = sorted((memory, other), key=lambda m: m.last_said)
            if why := origins.contradiction(a, b, claims):
                pair = Conflict.id_of(a.id, b.id)
                found.append(
                    Conflict(id=pair, a=a.id, b=b.id, reason=why.reason, detected_at=now())
                )
        known = editor.unfiltered().links.conflicts
        return [conflict for conflict in found[:_MAX_CONFLICTS] if known.get(conflict.id) is None]

    def _neighbours(self, editor: Editor, memory: Memory) -> list[Memory]:
        view = editor.view(Scope(namespace=memory.namespace, project=memory.project))
        row = view.row_of(memory.id)
        passages = None if row is None else view.passages(row)
        vector = (self._embedder.passages(memory.text) if passages is None else passages)[0]
        nearest = view.nearest(vector, _NEIGHBOURS + 1)
        similarity = self._embedder.similarity(view.cosines(vector, nearest))
        close = nearest[similarity >= _LEAST_SIMILARITY]
        if (waiting := view.awaiting_vectors()).any():  # those can be found only by their words
            said = dict(terms(memory.text[:_SEARCHED_CHARACTERS]))
            close = union([close, view.search_words(said, waiting).best(_NEIGHBOURS)])
        return [other for other in view.memories(close) if other.id != memory.id]
