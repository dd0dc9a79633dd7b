"""Finding conflicts: each new memory is compared with its nearest neighbours, after the write."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from yantrik.memory.access.gate import Scope
from yantrik.memory.conflicts import origins
from yantrik.memory.core import SERVICE, Call, Core
from yantrik.memory.model.arrays import union
from yantrik.memory.model.records import Change, Conflict, Memory, derived_id, now
from yantrik.memory.text.conflict_rules import Claims, read_claims
from yantrik.memory.text.terms import terms

BATCH = 32
_SETTLED_BY_A_READ = 8
_CHECKS_A_TURN = 2
_NEIGHBOURS = 12
_SEARCHED_CHARACTERS = 500
_LEAST_LIKENESS = 0.25
_MAX_RIVALS = 4  # a value that changes daily must not be flagged against its whole past


def conflict_id(one: str, other: str) -> str:
    return derived_id(*sorted((one, other)))


def check_some(core: Core) -> None:
    """Check a batch of the waiting memories, newest first."""
    call = Call(core, SERVICE, "check_conflicts")
    with core.library.writing:
        if core.incognito:
            return
        batch, claims = list(islice(reversed(core.unchecked), BATCH)), cache(read_claims)
        found: dict[str, Conflict] = {}
        for start in range(0, len(batch), _CHECKS_A_TURN):
            # Not for safety: so it takes turns with readers, and does not fight them for the GIL.
            with core.library.reading:
                for memory_id in batch[start : start + _CHECKS_A_TURN]:
                    found |= {c.id: c for c in _clashes(call, memory_id, claims)}
        call.commit(Change(saved=list(found.values())))
        for memory_id in batch:
            del core.unchecked[memory_id]


def settle(core: Core) -> None:
    """Let a read see the conflicts of the writes just before it. It waits for no other caller.

    It does wait for the upkeep thread, which may be making this very check.
    """
    lock = core.library.writing
    if not 0 < len(core.unchecked) <= _SETTLED_BY_A_READ or core.library.failure:
        return
    if lock.acquire(blocking=False) or lock.acquire(blocking=lock.held_by(core.upkeep_thread)):
        try:
            check_some(core)
        finally:
            lock.release()


def await_checks(core: Core) -> None:
    """For a caller that asks for the conflicts themselves. The backlog of an import is left."""
    if 0 < len(core.unchecked) <= BATCH and not core.library.failure:
        check_some(core)


def _clashes(call: Call, memory_id: str, claims: Callable[[str], Claims]) -> list[Conflict]:
    memory = call.view().get(memory_id)
    if memory is None:  # forgotten or superseded meanwhile
        return []
    found = []
    for other in sorted(_neighbours(call, memory), key=lambda m: m.last_said, reverse=True):
        older, newer = sorted((memory, other), key=lambda m: m.last_said)
        if clash := origins.clash(older, newer, claims):
            pair = conflict_id(older.id, newer.id)
            found.append(
                Conflict(id=pair, a=older.id, b=newer.id, reason=clash.reason, detected_at=now())
            )
    known = call.core.library.index.links.conflicts
    return [conflict for conflict in found[:_MAX_RIVALS] if known.get(conflict.id) is None]


def _neighbours(call: Call, memory: Memory) -> list[Memory]:
    view = call.view(Scope(namespace=memory.namespace, project=memory.project))
    vectors, position = view.index.vectors, view.position(memory.id)
    vector = None if position is None else vectors.vector(position)
    if vector is None:  # it waits for the new embedder
        vector = call.core.embedder.passages(memory.text)[0]
    nearest = vectors.nearest(vector, view.mask, _NEIGHBOURS + 1)
    close = nearest[
        call.core.embedder.similarity(vectors.cosines(vector, nearest)) >= _LEAST_LIKENESS
    ]
    if (waiting := view.mask & view.index.awaiting_vectors()).any():  # those are met by their words
        said = dict(terms(memory.text[:_SEARCHED_CHARACTERS]))
        close = union([close, view.index.words.search(said, waiting).best(_NEIGHBOURS)])
    return [other for other in view.memories(close) if other.id != memory.id]
