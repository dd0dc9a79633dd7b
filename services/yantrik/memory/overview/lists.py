"""Listing and counting memories, and the console's search as one types."""

from dataclasses import replace

from yantrik.contracts.memory.reads import Browsed, Memories, ReadRecord, Stats
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.arrays import top
from yantrik.memory.search.completion import complete
from yantrik.memory.search.relevance import is_about, keep
from yantrik.memory.search.searcher import Searcher, real_then_samples
from yantrik.memory.text.wording import line

_NEAREST = 5
_MAX_CHOICES = 200


def newest(view: View, offset: int, limit: int) -> Memories:
    rows = view.rows()
    page = rows[top(view.values("at", rows), offset + limit)][offset:]
    shown = [presentation.memory(view, memory) for memory in view.memories(page)]
    return {"memories": shown, "total": len(rows), "incognito": view.incognito}


def stats(view: View, embedder: str) -> Stats:
    whole = view.under(replace(view.scope, revisions=True))
    return {
        "active": view.count(),
        "superseded": whole.count() - view.count(),
        "triples": len(view.triples()),
        "open_conflicts": len(view.open_conflicts()),
        "kinds": view.tally("kind"),
        "namespaces": view.tally("namespace"),
        "embedder": embedder,
        "awaiting_vectors": whole.count(whole.awaiting_vectors()),
        "incognito": view.incognito,
    }


def as_typed(searcher: Searcher, call: Call, typed: str, scope: Scope, limit: int) -> Browsed:
    """Return the hits that are about a half-typed query, or if there are none, the nearest few."""
    searcher.checker.await_recent()
    text, completed = complete(searcher.gate, call, typed, scope)
    query, parts = searcher.read_query(call, text, scope), real_then_samples(call, scope)
    hits = [hit for part in parts for hit in searcher.search(call, query, part, limit, deep=False)]
    words = set(completed)  # any one of them is what was meant
    about = keep(hits, lambda hit: is_about(hit, query) or words.difference(hit.ranked.lacking))
    about = about[:limit]
    return {
        "memories": [hit.shown() for hit in about or hits[:_NEAREST]],
        "total": len(about),
        "completed": completed,
        "incognito": searcher.gate.incognito,
    }


def commonest(view: View, column: str) -> dict[str, int]:
    counts = view.tally(column, ~view.having(column, None))
    return dict(sorted(counts.items(), key=lambda item: -item[1])[:_MAX_CHOICES])


def openings(view: View, ids: list[str]) -> dict[str, ReadRecord]:
    """Return the start of each of these memories and fixes that is not forgotten."""
    found = [("memory", m.id, m.text) for m in map(view.memory, view.rows_of(ids).values())]
    found += [("fix", fix.id, fix.text) for fix in view.fixes_with(ids)]
    return {key: ReadRecord(id=key, record=sort, text=line(text, 200)) for sort, key, text in found}
