"""From a query to hits: rank, rerank if asked, and order the two sides of each conflict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import Scope, View
from yantrik.memory.core import Call
from yantrik.memory.model.records import Memory, now
from yantrik.memory.search import conflicts
from yantrik.memory.search import reranker as reranking
from yantrik.memory.search.query import Query
from yantrik.memory.search.ranking import Ranked, rank
from yantrik.memory.storage.index.vectors import Window
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder, Reranker
from yantrik.surface.callers import SAMPLE_NAMESPACE
from yantrik.surface.wire import Json

_RERANKED = 20
_RERANKER_WEIGHT = 0.02
_SPARE_HITS = 10  # to take the places of overruled hits that move down
# A rival is about the query if its likeness is this share of the overruled hit's. Less will do when
# the two sides are alike themselves, as the query may quote the old value.
_LEAST_SHARE, _LEAST_SHARE_IF_ALIKE, _SIDES_ALIKE = 0.75, 0.35, 0.4
_USED_FROM_LIKENESS = 0.35


@dataclass(frozen=True)
class Hit:
    memory: Memory
    shown: Json
    ranked: Ranked
    window: Window  # the part of it that is closest to the query
    logit: float | None = None  # the reranker's, for how well it answers
    behind: frozenset[str] = frozenset()  # the ids of the hits that overrule it

    def as_json(self) -> Json:
        return self.shown | {"score": round(self.ranked.score, 4), "why": self.ranked.why}


def search(call: Call, query: Query, scope: Scope, count: int, *, deep: bool) -> list[Hit]:
    hits: list[Hit] = []
    for part in real_then_samples(call, scope):
        if len(hits) < count:
            hits += _search(call, query, part, count - len(hits), deep=deep)
    return hits


def real_then_samples(call: Call, scope: Scope) -> Iterator[Scope]:
    """The samples are searched apart, so that none can outrank a real memory."""
    if scope.namespace is not None:
        yield scope
        return
    yield replace(scope, samples=False)
    if scope.samples and call.caller.is_person:
        yield replace(scope, namespace=SAMPLE_NAMESPACE)


def note_use(call: Call, hits: list[Hit]) -> None:
    """Only a first hit that is about the query counts as used; filling a list does not."""
    if not hits or hits[0].ranked.likeness < _USED_FROM_LIKENESS:
        return
    library, memory_id = call.core.library, hits[0].memory.id
    with library.reading:
        if (position := call.view().position(memory_id)) is not None:
            library.index.catalog["uses"][position] += 1
            library.index.catalog["used_at"][position] = now()
            call.core.unsaved_uses.add(memory_id)


def _search(call: Call, query: Query, scope: Scope, count: int, *, deep: bool) -> list[Hit]:
    reranker = call.core.reranker() if deep else None
    with call.core.library.reading:
        view = call.view(scope)
        wanted = max(count, _RERANKED) if reranker else count
        best, rivals = _rank_with_rivals(view, query, call.core.embedder, wanted)
        hits = [_hit(call, view, query, ranked) for ranked in best]
    if reranker and reranker.literacy.knows_the_script(query.text):  # slow, so outside the lock
        hits = _rerank(reranker, query, hits[:_RERANKED]) + hits[_RERANKED:]
    return _overruled_last(call.core.embedder, query, hits, rivals)[:count]


def _rank_with_rivals(
    view: View, query: Query, embedder: Embedder, count: int
) -> tuple[list[Ranked], dict[int, list[int]]]:
    """The best memories and any that overrule one of them, each with its own score."""
    spare = _SPARE_HITS if len(view.index.links.conflicts) else 0
    best = rank(view, query, embedder, count + spare)
    rivals = conflicts.overruling(view, (ranked.position for ranked in best))
    if not any(ranked.position in rivals for ranked in best[:count]):
        return best[:count], rivals
    if missing := set[int]().union(*rivals.values()) - {ranked.position for ranked in best}:
        best = rank(view, query, embedder, count + spare, also=missing)
        rivals = conflicts.overruling(view, (ranked.position for ranked in best))
    return best, rivals


def _hit(call: Call, view: View, query: Query, ranked: Ranked) -> Hit:
    memory = view.memory(ranked.position)
    window = view.index.vectors.best_window(query.vector, ranked.position)
    return Hit(memory, presentation.memory(call, view, memory), ranked, window)


def _rerank(reranker: Reranker, query: Query, hits: list[Hit]) -> list[Hit]:
    logits = reranking.logits(reranker, query, [(h.memory.text, h.window.number) for h in hits])
    lowest, judged = min(logits, default=0.0), []
    for hit, logit in zip(hits, logits, strict=True):
        # Only ever added, so that the judged hits stay ahead of those beyond them.
        gain = _RERANKER_WEIGHT * (logit - lowest)
        why = [*hit.ranked.why, f"reranker {gain:+.2f}"]
        ranked = replace(hit.ranked, score=hit.ranked.score + gain, why=why)
        judged.append(replace(hit, ranked=ranked, logit=logit))
    return sorted(judged, key=lambda hit: hit.ranked.score, reverse=True)


def _overruled_last(
    embedder: Embedder, query: Query, hits: list[Hit], rivals: dict[int, list[int]]
) -> list[Hit]:
    by_row, behind = {hit.ranked.position: hit for hit in hits}, {}
    for row in rivals.keys() & by_row.keys():
        found = (by_row.keys() & rivals[row]) - {row}
        behind[row] = {
            other for other in found if _yields(embedder, query, by_row[row], by_row[other])
        }
        ids = frozenset(by_row[other].memory.id for other in behind[row])
        by_row[row] = replace(by_row[row], behind=ids)
    likeness = {row: hit.ranked.likeness for row, hit in by_row.items()}
    return [by_row[row] for row in conflicts.ordered(likeness, behind)]


def _yields(embedder: Embedder, query: Query, hit: Hit, rival: Hit) -> bool:
    """Not to a rival that is about something else, or lacks an identifier that the query seeks."""
    if query.exact and query.exact & (_terms_of(hit.memory) - _terms_of(rival.memory)):
        return False
    alike = (
        embedder.similarity(np.array([hit.window.vector @ rival.window.vector]))[0] >= _SIDES_ALIKE
    )
    share = _LEAST_SHARE_IF_ALIKE if alike else _LEAST_SHARE
    return rival.ranked.likeness >= share * hit.ranked.likeness


def _terms_of(memory: Memory) -> set[str]:
    return {term for term, _ in terms(memory.text)}
