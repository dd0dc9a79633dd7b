"""From a query to hits: rank, rerank if asked, and put the newer side of a conflict first."""

from dataclasses import dataclass, replace

from yantrik.memory import present
from yantrik.memory.core import Call
from yantrik.memory.gate import Scope, View
from yantrik.memory.index.vectors import Window
from yantrik.memory.language.terms import terms
from yantrik.memory.recall import reranking
from yantrik.memory.recall.query import Query
from yantrik.memory.recall.ranking import Ranked, rank
from yantrik.memory.records import Memory, now
from yantrik.models.runtime import Reranker
from yantrik.surface.wire import Json

_RERANKED = 20
_RERANKER_WEIGHT = 0.02
_MAX_RIVAL_STEPS = 100
_USED_FROM_LIKENESS = 0.35


@dataclass(frozen=True)
class Hit:
    memory: Memory
    shown: Json
    ranked: Ranked
    newer_rivals: list[tuple[Memory, Json]]
    window: Window  # the part of it that is closest to the query
    logit: float | None = None  # the reranker's, for how well it answers

    def as_json(self) -> Json:
        return self.shown | {"score": round(self.ranked.score, 4), "why": self.ranked.why}


def search(call: Call, query: Query, scope: Scope, count: int, *, deep: bool) -> list[Hit]:
    reranker = call.core.reranker() if deep else None
    with call.core.library.reading:
        view = call.view(scope)
        best = rank(view, query, call.core.embedder, max(count, _RERANKED) if reranker else count)
        hits = [_hit(call, view, query, ranked) for ranked in best]
    if reranker:  # slow, so outside the lock
        hits = _rerank(reranker, query, hits[:_RERANKED]) + hits[_RERANKED:]
    return _newer_first(query, hits)[:count]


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


def _hit(call: Call, view: View, query: Query, ranked: Ranked) -> Hit:
    memory = view.memory(ranked.position)
    newer = _newer_rivals(view, memory)
    # A value that changed many times is in conflict with only its next few; find the last.
    latest, steps = newer[:1], _MAX_RIVAL_STEPS
    while latest and steps and (beyond := _newer_rivals(view, latest[0])):
        latest, steps = beyond[:1], steps - 1
    rivals = [(rival, present.memory(call, view, rival)) for rival in dict.fromkeys(latest + newer)]
    window = view.index.vectors.best_window(query.vector, ranked.position)
    return Hit(memory, present.memory(call, view, memory), ranked, rivals, window)


def _newer_rivals(view: View, memory: Memory) -> list[Memory]:
    """Newest first."""
    newer = [rival for rival in present.rivals(view, memory) if rival.last_said > memory.last_said]
    return sorted(newer, key=lambda rival: rival.last_said, reverse=True)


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


def _newer_first(query: Query, hits: list[Hit]) -> list[Hit]:
    """A disputed hit never comes without the newer memory that disputes it, and comes after it.

    The exception is a query that looks up an identifier which only the older one holds.
    """
    placed: dict[str, Hit] = {}
    for hit in hits:
        for rival, shown in hit.newer_rivals:
            if query.exact and query.exact & (_terms_of(hit.memory) - _terms_of(rival)):
                placed.setdefault(hit.memory.id, hit)
            # It answers whatever its rival answers, so it takes over that one's standing.
            why = f"newer side of a conflict with {hit.memory.id[:8]} {hit.ranked.score:+.2f}"
            ranked = replace(hit.ranked, why=[why])
            placed.setdefault(rival.id, replace(hit, memory=rival, shown=shown, ranked=ranked))
        placed.setdefault(hit.memory.id, hit)
    return list(placed.values())


def _terms_of(memory: Memory) -> set[str]:
    return {term for term, _ in terms(memory.text)}
