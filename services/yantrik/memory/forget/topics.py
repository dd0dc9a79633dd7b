"""Finding all that is about a topic, by its words and by its meaning."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from yantrik.memory.access.gate import View
from yantrik.memory.core import Call
from yantrik.memory.forget import may_forget
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.fields import ASIDES, asides
from yantrik.memory.model.records import Memory, Triple
from yantrik.memory.text.terms import STOP_WORDS, fold, terms
from yantrik.purge import forget_requests
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Refusal

CLOSENESS = 0.45

_NEAR_FROM = 0.3
_MAX_BY_MEANING = 10_000
_EVERYTHING = STOP_WORDS | {"all", "every", "everything", "anything", "memory", "memories"}


@dataclass(frozen=True)
class Matches:
    why: dict[Memory, str]  # the best first
    triples: list[Triple]
    near: dict[Memory, str]  # not close enough to be forgotten, but worth a look


def check(untrusted: str) -> str:
    """Return the thing that is named: "all that you know about Chen Wei" names Chen Wei."""
    topic = forget_requests.subject(" ".join(strip_controls(untrusted).split()))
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
    triples = [
        triple for triple in view.triples() if may_forget(call, triple) and mentions(triple.text)
    ]
    return Matches(why, triples, near)


def _by_words(
    view: View, mask: Mask, wanted: set[str], mentions: Callable[[str], bool]
) -> list[Memory]:
    """In its text, or in the fields where a writer's own words may be."""
    rows = reduce(np.intersect1d, map(view.index.words.holding, wanted))
    found = [memory for memory in view.memories(rows[mask[rows]]) if mentions(memory.text)]
    hint = max(wanted, key=len)[:3]  # a stem starts as its word does, which spares most the stemmer
    hinted = [view.index.catalog.matching(name, lambda text: hint in fold(text)) for name in ASIDES]
    others = view.memories(np.flatnonzero(np.logical_or.reduce(hinted) & mask))
    return found + [memory for memory in others if any(map(mentions, asides(memory)))]


def _by_meaning(
    call: Call, view: View, mask: Mask, topic: str, least: float
) -> list[tuple[Memory, float]]:
    embedder, vectors = call.core.embedder, view.index.vectors
    if not embedder.reads(topic):  # its likeness to anything would be noise
        return []
    query = embedder.query(topic)
    rows = vectors.nearest(query, mask, _MAX_BY_MEANING)
    likeness = embedder.similarity(vectors.cosines(query, rows))
    close = likeness >= least
    found = zip(view.memories(rows[close]), likeness[close].tolist(), strict=True)
    return [(memory, how_alike) for memory, how_alike in found if embedder.reads(memory.text)]
