"""A hit, and putting hits in their final order: reranking, and the two sides of each conflict."""

from dataclasses import dataclass, replace

import numpy as np

from yantrik.contracts.memory.records import ShownHit, ShownMemory
from yantrik.memory.access import presentation
from yantrik.memory.access.memory_view import Window
from yantrik.memory.access.view import View
from yantrik.memory.model.records import Memory
from yantrik.memory.search import conflicts, reranker
from yantrik.memory.search.query import Query
from yantrik.memory.search.ranking import Ranked, rank
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder, Reranker

_RERANKER_WEIGHT = 0.02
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

    def shown(self) -> ShownHit:
        return {**self.fields, "score": round(self.ranked.score, 4), "why": self.ranked.why}


def best(view: View, query: Query, embedder: Embedder, count: int) -> tuple[list[Hit], Overruling]:
    """Return the best memories and any that overrule one of them, each with its own score."""
    wanted = count + (_SPARE_HITS if view.may_have_conflicts else 0)
    found = rank(view, query, embedder, wanted)
    overruling = conflicts.overruling(view, (ranked.row for ranked in found))
    if not any(ranked.row in overruling for ranked in found[:count]):
        found = found[:count]
    elif missing := set[int]().union(*overruling.values()) - {r.row for r in found}:
        found = rank(view, query, embedder, wanted, also=missing)
        overruling = conflicts.overruling(view, (ranked.row for ranked in found))
    return [_hit(view, query, ranked) for ranked in found], overruling


def reranked(model: Reranker, query: Query, hits: list[Hit]) -> list[Hit]:
    logits = reranker.logits(model, query, [(h.memory.text, h.window.number) for h in hits])
    lowest, judged = min(logits, default=0.0), []
    for hit, logit in zip(hits, logits, strict=True):
        # Only ever added, so that the judged hits stay ahead of those beyond them.
        gain = _RERANKER_WEIGHT * (logit - lowest)
        why = [*hit.ranked.why, f"reranker {gain:+.2f}"]
        ranked = replace(hit.ranked, score=hit.ranked.score + gain, why=why)
        judged.append(replace(hit, ranked=ranked, logit=logit))
    return sorted(judged, key=lambda hit: hit.ranked.score, reverse=True)


def overruled_last(
    embedder: Embedder, query: Query, hits: list[Hit], overruling: Overruling
) -> list[Hit]:
    by_row, behind = {hit.ranked.row: hit for hit in hits}, {}
    for row in overruling.keys() & by_row.keys():
        found = (by_row.keys() & overruling[row]) - {row}
        behind[row] = {r for r in found if _goes_behind(embedder, query, by_row[row], by_row[r])}
        ids = frozenset(by_row[other].memory.id for other in behind[row])
        by_row[row] = replace(by_row[row], behind=ids)
    similarity = {row: hit.ranked.similarity for row, hit in by_row.items()}
    return [by_row[row] for row in conflicts.ordered(similarity, behind)]


def _hit(view: View, query: Query, ranked: Ranked) -> Hit:
    memory, window = view.memory(ranked.row), view.best_window(query.vector, ranked.row)
    return Hit(memory, presentation.memory(view, memory), ranked, window)


def _goes_behind(embedder: Embedder, query: Query, hit: Hit, stronger: Hit) -> bool:
    """Return False if `stronger` is off the subject, or lacks an identifier that the hit has."""
    if query.exact and query.exact & (_terms_of(hit.memory) - _terms_of(stronger.memory)):
        return False
    cosine = np.array([hit.window.vector @ stronger.window.vector])
    similar = embedder.similarity(cosine)[0] >= _SIMILAR_SIDES
    share = _LEAST_SHARE_IF_SIMILAR if similar else _LEAST_SHARE
    return stronger.ranked.similarity >= share * hit.ranked.similarity


def _terms_of(memory: Memory) -> set[str]:
    return {term for term, _ in terms(memory.text)}
