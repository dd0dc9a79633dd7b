"""Which two memories are worth a verdict."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import WITHOUT_SAMPLES
from yantrik.memory.conflicts import origins
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.records import Conflict, Consolidation, Memory
from yantrik.memory.text.overlap import overlap
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder

_OWN_NOTES = "self"  # the domain of the companion's notes on itself
_FILING = ("namespace", "project", "sensitivity")
_NEIGHBOURS = 4
_MEMORIES_A_TURN = 8
_READ_CHARACTERS = 1000
# Short facts in the first person are all somewhat alike: "I work at Brightmoor" has 0.42 with
# "I live in Leeds", and 0.50 with "I now work at Calloway". So below _SIMILAR a second sign is
# needed: a shared word, or a word of change in the newer one.
_SIMILAR, _SIMILAR_WITH_A_SIGN = 0.62, 0.38
_SIMILAR_BY_WORDS = 0.4  # in a language that the embedder cannot read
_OF_ANYONE = {term for term, _ in terms("user person")}
_CHANGE = re.compile(r"(?i)\b(?:no longer|any ?more|instead|moved|switched|changed|quit|stopped)\b")


class Pair(NamedTuple):
    a: Memory  # the older
    b: Memory

    @classmethod
    def of(cls, one: Memory, other: Memory) -> "Pair":
        return cls(*sorted((one, other), key=lambda memory: (memory.last_said, memory.id)))

    @property
    def id(self) -> str:
        return Consolidation.id_of(self.a.id, self.b.id)

    @property
    def conflict_id(self) -> str:
        return Conflict.id_of(self.a.id, self.b.id)


def obstacle(pair: Pair) -> str | None:
    """Return why neither of the pair may replace the other, or None if one may."""
    if pair.a.id == pair.b.id:
        return "they are one memory"
    if _OWN_NOTES in (pair.a.domain, pair.b.domain):
        return "the companion's notes on itself are left alone"
    if any(vars(pair.a)[name] != vars(pair.b)[name] for name in _FILING):
        return "they differ in namespace, project or class"
    if origins.belong_together(pair.a, pair.b):
        return "they are parts of one file, list or summary"
    return None


def related(gate: Gate, embedder: Embedder, call: Call, look: int, enough: int) -> list[Pair]:
    """Return pairs, newest first. It stops once it has enough, and lets writers in as it goes."""
    found = dict[str, Pair]()
    with gate.read(call, WITHOUT_SAMPLES) as view:
        newest = list(map(view.id_at, view.rows()[::-1][:look].tolist()))
    for start in range(0, len(newest), _MEMORIES_A_TURN):
        with gate.read(call, WITHOUT_SAMPLES) as view:
            turn = _similar(view, embedder, newest[start : start + _MEMORIES_A_TURN])
            found |= {pair.id: pair for pair in turn}
        if len(found) >= enough:
            break
    with gate.read(call, WITHOUT_SAMPLES) as view:
        found |= {pair.id: pair for pair in _in_conflict(view, enough)}
    return sorted(found.values(), key=_when_written, reverse=True)


def _when_written(pair: Pair) -> list[float]:
    return sorted((memory.recorded_at for memory in pair), reverse=True)


def _can_be_judged(view: View, pair: Pair) -> bool:
    return obstacle(pair) is None and not view.is_judged(pair.a.id, pair.b.id)


def _in_conflict(view: View, enough: int) -> list[Pair]:
    conflicts = sorted(view.open_conflicts(), key=lambda c: c.detected_at, reverse=True)
    rows = view.rows_of([side for c in conflicts for side in (c.a, c.b)])
    unjudged = (c for c in conflicts if not view.is_judged(c.a, c.b))
    pairs = (Pair.of(view.memory(rows[c.a]), view.memory(rows[c.b])) for c in unjudged)
    return list(islice((pair for pair in pairs if obstacle(pair) is None), enough))


def _similar(view: View, embedder: Embedder, memory_ids: list[str]) -> Iterator[Pair]:
    for row in view.rows_of(memory_ids).values():
        if (passages := view.passages(row)) is None:
            continue
        memory, vector = view.memory(row), passages[0]
        nearest = view.nearest(vector, _NEIGHBOURS, _filed_with(view, memory, row))
        similarities = embedder.similarity(view.cosines(vector, nearest))
        for other, similarity in zip(nearest.tolist(), similarities.tolist(), strict=True):
            if similarity >= _SIMILAR_WITH_A_SIGN:
                pair = Pair.of(memory, view.memory(other))
                if _can_be_judged(view, pair) and _is_related(embedder, pair, similarity):
                    yield pair


def _is_related(embedder: Embedder, pair: Pair, similarity: float) -> bool:
    older, newer = (memory.text[:_READ_CHARACTERS] for memory in pair)
    if not embedder.reads(older, newer):
        return overlap(dict(terms(older)), dict(terms(newer))) >= _SIMILAR_BY_WORDS
    shared = dict(terms(older)).keys() & dict(terms(newer)).keys()
    return similarity >= _SIMILAR or bool(shared - _OF_ANYONE or _CHANGE.search(newer))


def _filed_with(view: View, memory: Memory, row: int) -> Mask:
    mask = ~view.having("domain", _OWN_NOTES)
    for name in _FILING:
        mask &= view.having(name, vars(memory)[name])
    mask[row] = False
    return mask
