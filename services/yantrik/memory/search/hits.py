"""A hit, and putting hits in their final order: reranking, and the two sides of each conflict."""

from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np

from yantrik.contracts.memory.records import ShownHit, ShownMemory
from yantrik.memory.access import presentation
from yantrik.memory.access.memory_view import Window
from yantrik.memory.access.view import View
from yantrik.memory.model.records import Memory, Passage
from yantrik.memory.search import conflicts, passages, reranker
from yantrik.memory.search.query import Query
from yantrik.memory.search.ranking import LEAST_SHOWN, Ranked, rank
from yantrik.memory.text.terms import normalise, terms
from yantrik.models import windows
from yantrik.models.runtime import Embedder, Reranker

_RERANKER_WEIGHT = 0.02
_EARLIER = 0.5  # times its similarity
_SPARE_HITS = 10  # to take the places of overruled hits that move down
# The other side of a conflict is about the query if its similarity is this share of the overruled
# hit's. Less will do when the two sides are alike themselves, as the query may quote the old value.
_LEAST_SHARE, _LEAST_SHARE_IF_SIMILAR, _SIMILAR_SIDES = 0.75, 0.35, 0.4

Overruling = dict[int, list[int]]
"""For the row of each overruled memory, the rows of the memories that overrule it."""


@dataclass(frozen=True)
class Hit:
    memory: Memory
    fields: ShownMemory
    ranked: Ranked
    window: Window  # the part of the memory that is closest to the query
    logit: float | None = None  # the reranker's score for how well it answers
    behind: frozenset[str] = frozenset()  # the ids of the hits that overrule it

    is_successor: bool = False  # a memory that it replaced fits the query
    earlier: bool = False  # a newer memory has changed what it says

    @property
    def excerpt(self) -> str:
        if isinstance(self.memory, Passage):
            return self.memory.text
        return windows.window(self.memory.text, self.window.number)

    def with_signal(self, name: str, value: float) -> "Hit":
        if abs(value) < LEAST_SHOWN:
            return self
        why = [*self.ranked.why, f"{name} {value:+.2f}"]
        return replace(self, ranked=replace(self.ranked, score=self.ranked.score + value, why=why))

    def shown(self) -> ShownHit:
        score, why = round(self.ranked.score, 4), self.ranked.why
        return {**self.fields, "score": score, "why": why, "earlier": self.earlier}


def best(
    view: View, query: Query, embedder: Embedder, count: int, successors: Set[int] = frozenset()
) -> tuple[list[Hit], Overruling]:
    """Return the best memories, any that overrule one of them, and the rows in `successors`."""
    wanted = count + (_SPARE_HITS if view.may_have_conflicts else 0)
    found = rank(view, query, embedder, wanted, also=successors)
    overruling = conflicts.overruling(view, (ranked.row for ranked in found))
    if not any(ranked.row in overruling for ranked in found[:count]):
        found = [one for place, one in enumerate(found) if place < count or one.row in successors]
    elif missing := set[int]().union(*overruling.values()) - {r.row for r in found}:
        found = rank(view, query, embedder, wanted, also=missing | successors)
        overruling = conflicts.overruling(view, (ranked.row for ranked in found))
    made = (_hit(view, query, ranked) for ranked in found)
    return [
        replace(h, is_successor=True) if h.ranked.row in successors else h for h in made
    ], overruling


def with_passages(
    view: View, query: Query, embedder: Embedder, count: int, found: list[Hit]
) -> list[Hit]:
    """Merge in the view's best passages. Of a turn and what was drawn from it, the better stays."""
    ranked = passages.rank(view, query, embedder, count)
    merged, seen = list[Hit](), set[int]()
    texts = {normalise(hit.memory.text) for hit in found if not hit.memory.drawn_from}
    new = (_cited(_hit(view, query, one), query) for one in ranked)
    new = (hit for hit in new if normalise(hit.memory.text) not in texts)
    for hit in sorted([*found, *new], key=lambda hit: -hit.ranked.score):
        drawn_from = hit.memory.drawn_from
        turn = passages.turn_of(view, drawn_from) if drawn_from else hit.ranked.turn
        if turn is None or turn not in seen:
            merged.append(hit)
        seen |= set() if turn is None else {turn}
    return merged


def _cited(hit: Hit, query: Query) -> Hit:
    """Have a document's hit cite the line that has the most of the query's words."""
    place, lines = hit.fields["source"], hit.memory.text.split("\n")
    if isinstance(place, dict) and "line" in place and "role" not in place and lines[1:]:
        counts = [len(query.words.keys() & dict(terms(line))) for line in lines]
        place["line"] += counts.index(max(counts))
    return hit


def reranked(model: Reranker, query: Query, hits: list[Hit]) -> list[Hit]:
    texts = [
        reranker.Text(hit.memory.in_context, None)
        if isinstance(hit.memory, Passage)
        else reranker.Text(hit.memory.text, hit.window.number)
        for hit in hits
    ]
    logits = reranker.logits(model.score, query, texts)
    lowest = min(logits, default=0.0)
    # Only ever added, so that the judged hits stay ahead of those beyond them.
    return [
        replace(hit.with_signal("reranker", _RERANKER_WEIGHT * (logit - lowest)), logit=logit)
        for hit, logit in zip(hits, logits, strict=True)
    ]


def by_time(
    embedder: Embedder,
    query: Query,
    hits: list[Hit],
    overruling: Overruling,
    answering: Set[int] = frozenset(),
) -> list[Hit]:
    """Put each overruled hit behind the newer one, or ahead if the query asks how things were.

    `answering` are rows that are known to be about the query, however unlike it they are.
    """
    by_row, behind = {hit.ranked.row: hit for hit in hits}, {}
    for row in overruling.keys() & by_row.keys():
        behind[row] = {
            other
            for other in (by_row.keys() & overruling[row]) - {row}
            if _goes_behind(embedder, query, by_row[row], by_row[other], other in answering)
        }
        ids = frozenset(by_row[other].memory.id for other in behind[row])
        by_row[row] = replace(by_row[row], behind=ids, earlier=bool(ids))
    by_row |= {r: replace(h, earlier=True) for r, h in by_row.items() if h.memory.superseded_by}
    if query.asks_earlier:
        favoured = (_favoured(hit, overruling) for hit in by_row.values())
        return sorted(favoured, key=lambda hit: -hit.ranked.score)
    closeness = {row: hit.ranked.similarity + (row in answering) for row, hit in by_row.items()}
    return [by_row[row] for row in conflicts.ordered(closeness, behind)]


def _favoured(hit: Hit, overruling: Overruling) -> Hit:
    if not (hit.earlier or hit.ranked.row in overruling):
        return hit
    gain = _EARLIER * max(hit.ranked.similarity, 0)
    return replace(hit.with_signal("an earlier state", gain), earlier=True)


def _hit(view: View, query: Query, ranked: Ranked) -> Hit:
    memory, window = view.memory(ranked.row), view.best_window(query.vector, ranked.row)
    return Hit(memory, presentation.memory(view, memory), ranked, window)


def _goes_behind(embedder: Embedder, query: Query, hit: Hit, stronger: Hit, answers: bool) -> bool:
    """Return False if `stronger` is off the subject, or lacks an identifier that the hit has."""
    if query.exact and query.exact & (_terms_of(hit.memory) - _terms_of(stronger.memory)):
        return False
    cosine = np.array([hit.window.vector @ stronger.window.vector])
    similar = embedder.similarity(cosine)[0] >= _SIMILAR_SIDES
    share = _LEAST_SHARE_IF_SIMILAR if similar else _LEAST_SHARE
    return answers or stronger.ranked.similarity >= share * hit.ranked.similarity


def _terms_of(memory: Memory) -> set[str]:
    return {term for term, _ in terms(memory.text)}
