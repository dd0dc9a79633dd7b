"""From a query to hits: rank, rerank if asked, and put the newer side of a conflict first."""

from dataclasses import dataclass, replace

from yantrik.memory import disputes, present
from yantrik.memory.core import Call
from yantrik.memory.gate import Scope, View
from yantrik.memory.index.vectors import Window
from yantrik.memory.recall import reranking
from yantrik.memory.recall.query import Query
from yantrik.memory.recall.ranking import Ranked, rank
from yantrik.memory.records import Memory, now
from yantrik.models.runtime import Reranker
from yantrik.surface.wire import Json

_RERANKED = 20
_RERANKER_WEIGHT = 0.02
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
    disputes.settle(call.core)
    with call.core.library.reading:
        view = call.view(scope)
        best = rank(view, query, call.core.embedder, max(count, _RERANKED) if reranker else count)
        hits = [_hit(call, view, query, ranked) for ranked in best]
    if reranker:  # slow, so outside the lock
        hits = _rerank(reranker, query, hits[:_RERANKED]) + hits[_RERANKED:]
    return _newer_first(hits)[:count]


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
    newer = [r for r in present.rivals(view, memory) if r.last_said > memory.last_said]
    newer.sort(key=lambda rival: rival.last_said, reverse=True)
    rivals = [(rival, present.memory(call, view, rival)) for rival in newer]
    window = view.index.vectors.best_window(query.vector, ranked.position)
    return Hit(memory, present.memory(call, view, memory), ranked, rivals, window)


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


def _newer_first(hits: list[Hit]) -> list[Hit]:
    """A disputed hit never comes before, or without, the newer memory that disputes it."""
    found = {hit.memory.id: hit for hit in hits}
    placed: dict[str, Hit] = {}

    def place(hit: Hit) -> None:
        for rival, shown in hit.newer_rivals:
            if rival.id not in placed:
                # It answers whatever its rival answers, so it takes over that one's standing.
                why = [f"newer than {hit.memory.id[:8]}, which it conflicts with", *hit.ranked.why]
                beyond = found[rival.id].newer_rivals if rival.id in found else []
                ranked = replace(hit.ranked, why=why)
                place(replace(hit, memory=rival, shown=shown, ranked=ranked, newer_rivals=beyond))
        placed.setdefault(hit.memory.id, hit)

    for hit in hits:
        place(hit)
    return list(placed.values())
