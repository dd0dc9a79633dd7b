"""Which two memories are worth a verdict."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yantrik.memory.access.gate import Scope, View
from yantrik.memory.conflicts import origins
from yantrik.memory.conflicts.checker import conflict_id
from yantrik.memory.core import Call
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Memory, derived_id
from yantrik.memory.text.overlap import overlap
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder

_REAL = Scope(samples=False)
_OWN_NOTES = "self"  # the domain of the companion's notes on itself
_FILING = ("namespace", "project", "sensitivity")
_NEIGHBOURS = 4
_MEMORIES_A_TURN = 8
_READ_CHARACTERS = 1000
# Short facts in the first person are all somewhat alike: "I work at Brightmoor" has 0.42 with
# "I live in Leeds", and 0.50 with "I now work at Calloway". So below _ALIKE it takes a second sign:
# a shared word, or a word of change in the newer one.
_ALIKE, _ALIKE_WITH_A_SIGN = 0.62, 0.38
_ALIKE_BY_WORDS = 0.4  # in a language that the embedder cannot read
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
        return step_id(self.a.id, self.b.id)

    @property
    def conflict_id(self) -> str:
        return conflict_id(self.a.id, self.b.id)


def step_id(one: str, other: str) -> str:
    return derived_id("consolidation", *sorted((one, other)))


def obstacle(pair: Pair) -> str | None:
    """Why one of these may never replace the other."""
    if pair.a.id == pair.b.id:
        return "they are one memory"
    if _OWN_NOTES in (pair.a.domain, pair.b.domain):
        return "the companion's notes on itself are left alone"
    if any(vars(pair.a)[name] != vars(pair.b)[name] for name in _FILING):
        return "they differ in namespace, project or class"
    if origins.belong_together(pair.a, pair.b):
        return "they are parts of one file, list or summary"
    return None


def is_judged(links: Links, pair: Pair) -> bool:
    conflict = links.conflicts.get(pair.conflict_id)
    return bool(links.consolidations.get(pair.id) or (conflict and conflict.resolution))


def related(call: Call, look: int, enough: int) -> list[Pair]:
    """Newest first. It stops once it has enough, and lets writers in between its turns."""
    reading, found = call.core.library.reading, dict[str, Pair]()
    with reading:
        view = call.view(_REAL)
        newest = list(map(view.index.catalog.id, np.flatnonzero(view.mask)[::-1][:look].tolist()))
    for start in range(0, len(newest), _MEMORIES_A_TURN):
        with reading:
            turn = _alike(call, call.view(_REAL), newest[start : start + _MEMORIES_A_TURN])
            found |= {pair.id: pair for pair in turn}
        if len(found) >= enough:
            break
    with reading:
        found |= {pair.id: pair for pair in _disputed(call.view(_REAL), enough)}
    return sorted(found.values(), key=_when_written, reverse=True)


def _when_written(pair: Pair) -> list[float]:
    return sorted((memory.recorded_at for memory in pair), reverse=True)


def _is_open(view: View, pair: Pair) -> bool:
    return obstacle(pair) is None and not is_judged(view.index.links, pair)


def _disputed(view: View, enough: int) -> list[Pair]:
    conflicts = sorted(view.open_conflicts(), key=lambda c: c.detected_at, reverse=True)
    where = view.index.catalog.positions([side for c in conflicts for side in (c.a, c.b)])
    found: list[Pair] = []
    for conflict in conflicts:
        if view.index.links.consolidations.get(step_id(conflict.a, conflict.b)):
            continue  # spares reading both, as most of a long list is judged already
        pair = Pair.of(view.memory(where[conflict.a]), view.memory(where[conflict.b]))
        found += [pair] * _is_open(view, pair)
        if len(found) == enough:
            break
    return found


def _alike(call: Call, view: View, memory_ids: list[str]) -> Iterator[Pair]:
    vectors = view.index.vectors
    for position in view.index.catalog.positions(memory_ids).values():
        if not view.mask[position] or (vector := vectors.vector(position)) is None:
            continue
        memory = view.memory(position)
        nearest = vectors.nearest(vector, _filed_with(view, position), _NEIGHBOURS)
        likenesses = call.core.embedder.similarity(vectors.cosines(vector, nearest))
        for row, likeness in zip(nearest.tolist(), likenesses.tolist(), strict=True):
            if likeness >= _ALIKE_WITH_A_SIGN:
                pair = Pair.of(memory, view.memory(row))
                if _is_open(view, pair) and _is_related(call.core.embedder, pair, likeness):
                    yield pair


def _is_related(embedder: Embedder, pair: Pair, likeness: float) -> bool:
    older, newer = (memory.text[:_READ_CHARACTERS] for memory in pair)
    if not embedder.reads(older, newer):
        return overlap(dict(terms(older)), dict(terms(newer))) >= _ALIKE_BY_WORDS
    shared = dict(terms(older)).keys() & dict(terms(newer)).keys()
    return likeness >= _ALIKE or bool(shared - _OF_ANYONE or _CHANGE.search(newer))


def _filed_with(view: View, position: int) -> Mask:
    catalog = view.index.catalog
    mask = view.mask & ~catalog.having("domain", _OWN_NOTES)
    for name in _FILING:
        mask &= catalog[name] == catalog[name][position]
    mask[position] = False
    return mask
