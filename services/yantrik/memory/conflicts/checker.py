"""Finding conflicts: after a write, the new memory is compared with its nearest neighbours.

A background thread does the checking, and holds no lock while the judge reads. A read never checks:
it asks that thread, and waits for it. An action that shows or orders by conflicts calls
`await_recent`. One that only counts need not.
"""

import threading
import time
from collections.abc import Callable

from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts import neighbours
from yantrik.memory.conflicts.detector import USUAL_CLOSENESS, Detector, Pair, Side, in_order
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Conflict, Memory, now
from yantrik.memory.text import differences

_CALL = Call(SERVICE, "check_conflicts")
_BATCH = 8
_AWAITED_BY_A_READ, _AWAITED_BY_A_LISTING = 8, 256
_SMALL_STORE = 1000
_TIMEOUT_SECONDS, _POLL_SECONDS = 10, 0.02
_MAX_CONFLICTS = 4  # a value that changes daily must not be flagged against its whole past
_MAX_STEPS = 100


class ConflictChecker:
    def __init__(self, gate: Gate, detector: Detector) -> None:
        self._gate, self._detector, self._embedder = gate, detector, detector.reader.embedder
        self.wanted = threading.Event()  # wakes the background thread
        self._progress = threading.Condition()
        self._checked = 0  # how many memories have been tried, with success or not

    def check_batch(self) -> None:
        """Check some of the waiting memories, newest first."""
        if not self._gate.unchecked:
            return
        with self._gate.write(_CALL) as editor:
            memory_ids = editor.newest_unchecked(_BATCH)
        try:
            found = [pair for one in reversed(memory_ids) for pair in self.clashes_of(one)]
            self.save(found, checked=memory_ids)
        finally:
            with self._progress:
                self._checked += len(memory_ids)
                self._progress.notify_all()

    def clashes_of(self, memory_id: str) -> list[Pair]:
        with self._gate.read(_CALL) as view:
            memory, row = view.get(memory_id), view.row_of(memory_id)
            passages = None if row is None else view.passages(row)
        if memory is None:  # forgotten or superseded meanwhile
            return []
        passages = self._embedder.passages(memory.text) if passages is None else passages
        scope = Scope(namespace=memory.namespace, project=memory.project)
        with self._gate.read(_CALL, scope) as view:
            pairs = neighbours.of(view, self._embedder, memory, passages)
        found = self._detector.clashing(pairs)[:_MAX_CONFLICTS]
        further = self._with_the_latest(memory, found, [pair for pair, _ in pairs])
        return found + self._detector.clashing([(pair, USUAL_CLOSENESS) for pair in further])

    def save(self, found: list[Pair], checked: list[str]) -> None:
        """Store the pairs as conflicts, unless a side has gone or changed since it was read."""
        with self._gate.write(_CALL) as editor:
            if self._gate.incognito:
                return
            view, known = editor.view(), editor.unfiltered().links.conflicts
            new = {
                conflict.id: conflict
                for conflict, pair in zip(map(_conflict, found), found, strict=True)
                if known.get(conflict.id) is None
                and all(
                    (kept := view.get(s.memory.id)) and kept.text == s.memory.text for s in pair
                )
            }
            editor.commit(Change(saved=list(new.values())))
            editor.mark_checked(checked)

    def await_recent(self) -> None:
        """Let a read see the conflicts of the last few writes, unless another caller is writing."""
        self._wait(_AWAITED_BY_A_READ, give_up=lambda: self._gate.is_busy)

    def await_batch(self) -> None:
        """Wait for the pending checks, unless there are many, as during an import."""
        self._wait(_AWAITED_BY_A_LISTING, give_up=lambda: False)

    def await_import(self) -> None:
        """Let an import into a small store end with its conflicts found. Others run ahead."""
        with self._gate.read_unfiltered(passages=False) as view:
            is_small = view.count() <= _SMALL_STORE
        self._wait(_SMALL_STORE * is_small, give_up=lambda: False)

    def _wait(self, most: int, give_up: Callable[[], bool]) -> None:
        gate, deadline = self._gate, time.monotonic() + _TIMEOUT_SECONDS
        with self._progress:
            # A batch that began before the last write may end first.
            enough = self._checked + gate.unchecked + _BATCH
            while 0 < gate.unchecked <= most and self._checked < enough:
                stuck = gate.failure or gate.incognito or gate.is_writing
                if stuck or give_up() or time.monotonic() > deadline:
                    return
                self.wanted.set()
                self._progress.wait(_POLL_SECONDS)

    def _with_the_latest(self, memory: Memory, found: list[Pair], seen: list[Pair]) -> list[Pair]:
        """Pair the memory with the newest value of the fact that it changes, if that is unseen.

        "I live in York" may resemble "I live in Leeds" more than the later "moved to Hull".
        """
        if not found or found[0][1].memory.id != memory.id:
            return []
        latest, own = found[0][0].memory, found[0][1]
        with self._gate.read(_CALL) as view:
            for _ in range(_MAX_STEPS):
                others = (m for m in view.opponents(latest.id) if m.last_said < memory.last_said)
                if (newer := max([latest, *others], key=lambda m: m.last_said)) is latest:
                    break
                latest = newer
        is_seen = any(side.memory.id == latest.id for pair in seen for side in pair)
        return [] if is_seen else [in_order(Side(latest, 0, None), own)]


def _conflict(pair: Pair) -> Conflict:
    older, newer = pair
    a, b, reason = older.memory.id, newer.memory.id, differences.describe(older.text, newer.text)
    return Conflict(id=Conflict.id_of(a, b), a=a, b=b, reason=reason, detected_at=now())
