"""Listing and counting memories."""

from collections import Counter
from dataclasses import replace

from yantrik.contracts.memory.reads import Memories, ReadRecord, Stats
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import top
from yantrik.memory.text.wording import line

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


def commonest(view: View, column: str) -> dict[str, int]:
    counts = view.tally(column, ~view.having(column, None))
    return dict(sorted(counts.items(), key=lambda item: -item[1])[:_MAX_CHOICES])


def classes(view: View) -> dict[str, int]:
    """Count the memories of each class. One of two classes counts for both."""
    counts = Counter[str]()
    for sensitivity, count in view.tally("sensitivity").items():
        counts.update(dict.fromkeys(sensitivity.split("+"), count))
    return dict(counts.most_common())


def openings(view: View, ids: list[str]) -> dict[str, ReadRecord]:
    """Return the start of each of these memories and fixes that is not forgotten."""
    found = [("memory", m.id, m.text) for m in map(view.memory, view.rows_of(ids).values())]
    found += [("fix", fix.id, fix.text) for fix in view.fixes_with(ids)]
    return {key: ReadRecord(id=key, record=sort, text=line(text, 200)) for sort, key, text in found}
