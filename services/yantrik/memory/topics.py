"""Finding all that is about a topic, by its words and by its meaning."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from yantrik.memory import revisions
from yantrik.memory.core import Call
from yantrik.memory.forgetting import going_with, holding, may_forget
from yantrik.memory.gate import View
from yantrik.memory.index.arrays import Mask
from yantrik.memory.language.terms import STOP_WORDS, fold, terms
from yantrik.memory.records import Memory, Triple
from yantrik.memory.scrubbing import ASIDES, asides
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Refusal

CLOSENESS = 0.45

_NEAR_FROM = 0.3
_MAX_NEAR = 5
_MAX_BY_MEANING = 10_000
_EVERYTHING = STOP_WORDS | {"all", "every", "everything", "anything", "memory", "memories"}


@dataclass(frozen=True)
class Matches:
    why: dict[Memory, str]  # the best first
    triples: list[Triple]
    near: dict[Memory, str]  # not close enough to be forgotten, but worth a look


def check(untrusted: str) -> str:
    topic = " ".join(strip_controls(untrusted).split())
    if "*" in topic or _EVERYTHING.issuperset(word.lower() for _, word in terms(topic)):
        raise Refusal("Name a topic, such as 'dentist'. An empty one or a wildcard is refused.")
    return topic


def find(call: Call, view: View, topic: str, closeness: float) -> Matches:
    """Among the caller's own. `view` must include revisions."""
    wanted, mask = {term for term, _ in terms(topic)}, view.mask
    if not call.caller.is_person:
        mask = mask & view.index.catalog.having("writer", call.caller.name)
        mask &= np.isnan(view.index.catalog["confirmed_at"])

    def mentions(text: str) -> bool:
        return wanted.issubset(term for term, _ in terms(text))

    why = dict.fromkeys(_by_words(view, mask, wanted, mentions), "words")
    near: dict[Memory, str] = {}
    for memory, likeness in _by_meaning(call, view, mask, topic, min(closeness, _NEAR_FROM)):
        if memory not in why:
            (why if likeness >= closeness else near)[memory] = f"meaning {likeness:.2f}"
    for memory in [memory for memory in why if memory.superseded_by is None]:
        for earlier in revisions.versions(view, memory):
            if may_forget(call, earlier):
                why.setdefault(earlier, f"revision of {memory.id[:8]}")
    why |= going_with(call, view, list(why))
    triples = [
        triple for triple in view.triples() if may_forget(call, triple) and mentions(triple.text)
    ]
    return Matches(
        why, triples, {m: near[m] for m in [m for m in near if m not in why][:_MAX_NEAR]}
    )


def _by_words(
    view: View, mask: Mask, wanted: set[str], mentions: Callable[[str], bool]
) -> list[Memory]:
    """In its text, or in the fields where a writer's own words may be."""
    rows = holding(view.index, wanted)
    found = [memory for memory in view.memories(rows[mask[rows]]) if mentions(memory.text)]
    hint = max(wanted, key=len)[:3]  # a stem starts as its word does, which spares most the stemmer
    hinted = [view.index.catalog.matching(name, lambda text: hint in fold(text)) for name in ASIDES]
    others = view.memories(np.flatnonzero(np.logical_or.reduce(hinted) & mask))
    return found + [memory for memory in others if any(map(mentions, asides(memory)))]


def _by_meaning(
    call: Call, view: View, mask: Mask, topic: str, least: float
) -> list[tuple[Memory, float]]:
    embedder, vectors = call.core.embedder, view.index.vectors
    query = embedder.query(topic)
    rows = vectors.nearest(query, mask, _MAX_BY_MEANING)
    likeness = embedder.likeness(vectors.cosines(query, rows))
    close = likeness >= least
    return list(zip(view.memories(rows[close]), likeness[close].tolist(), strict=True))
