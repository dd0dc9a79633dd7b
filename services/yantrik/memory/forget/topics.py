"""Finding the records that are about a topic, by its words and by its meaning."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import may_change
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.records import Memory, Passage, Record
from yantrik.memory.model.user_text import SIDE_FIELDS, side_texts
from yantrik.memory.text.terms import STOP_WORDS, fold, terms
from yantrik.models.runtime import Embedder
from yantrik.purge import forget_requests
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Refusal

CLOSENESS = 0.45

_NEAR_FROM = 0.3
_MAX_BY_MEANING = 10_000
_EVERYTHING = STOP_WORDS | {"all", "every", "everything", "anything", "memory", "memories"}


@dataclass(frozen=True)
class Matches:
    chosen: dict[Record, str]  # each with the reason, the best first
    near: dict[Memory, str]  # not close enough to be forgotten, but worth a look


def check(untrusted: str) -> str:
    """Return the topic itself: "Chen Wei" for "all that you know about Chen Wei". Refuse "all"."""
    topic = forget_requests.subject(" ".join(strip_controls(untrusted).split()))
    if "*" in topic or _EVERYTHING.issuperset(word.lower() for _, word in terms(topic)):
        raise Refusal("Name a topic, such as 'dentist'. An empty one or a wildcard is refused.")
    return topic


def find(view: View, embedder: Embedder, topic: str, closeness: float) -> Matches:
    """Return the matches among what the caller may forget. `view` must include revisions."""
    caller, wanted, mask = view.call.caller, {term for term, _ in terms(topic)}, view.mask
    if not caller.is_person:
        mask = view.having("writer", caller.name) & view.where("confirmed_at", np.isnan)

    def mentions(text: str) -> bool:
        return wanted.issubset(term for term, _ in terms(text))

    chosen: dict[Record, str] = dict.fromkeys(_by_words(view, mask, wanted, mentions), "words")
    near: dict[Memory, str] = {}
    for memory, similarity in _by_meaning(view, embedder, mask, topic, min(closeness, _NEAR_FROM)):
        if similarity >= closeness:
            chosen.setdefault(memory, f"meaning {similarity:.2f}")
        elif memory not in chosen:
            near[memory] = f"meaning {similarity:.2f}"
    chosen |= {t: "words" for t in view.triples() if may_change(caller, t) and mentions(t.text)}
    return Matches(chosen, near)


def _by_words(
    view: View, mask: Mask, wanted: set[str], mentions: Callable[[str], bool]
) -> list[Memory]:
    """Return the memories that have every term of the topic in their text or in one side field."""
    rows = reduce(np.intersect1d, map(view.rows_with, wanted))
    found = [memory for memory in view.memories(rows[mask[rows]]) if mentions(_searched(memory))]
    hint = max(wanted, key=len)[:3]  # a cheap first test, so that few texts need stemming
    hinted = [view.matching(name, lambda text: hint in fold(text)) for name in SIDE_FIELDS]
    others = view.memories(np.flatnonzero(np.logical_or.reduce(hinted) & mask))
    return found + [memory for memory in others if any(map(mentions, side_texts(memory)))]


def _searched(memory: Memory) -> str:
    return memory.in_context if isinstance(memory, Passage) else memory.text


def _by_meaning(
    view: View, embedder: Embedder, mask: Mask, topic: str, least: float
) -> list[tuple[Memory, float]]:
    """Return the memories whose similarity to the topic is at least `least`, best first."""
    if not embedder.reads(topic):  # its similarity to anything would be noise
        return []
    query = embedder.query(topic)
    rows = view.nearest(query, _MAX_BY_MEANING, mask)
    similarity = embedder.similarity(view.cosines(query, rows))
    close = similarity >= least
    found = zip(view.memories(rows[close]), similarity[close].tolist(), strict=True)
    return [(memory, score) for memory, score in found if embedder.reads(memory.text)]
