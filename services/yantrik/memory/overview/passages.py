"""Searching the sources alone, and reading a file or a conversation around one passage."""

from collections.abc import Callable
from functools import partial

import numpy as np

from yantrik.contracts.memory.passages import (
    Documents,
    Excerpt,
    FoundPassages,
    ShownDocument,
    ShownPassage,
)
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.arrays import Rows, top
from yantrik.memory.model.records import Memory, Passage, highest
from yantrik.memory.overview.excerpts import Marker
from yantrik.memory.search import hits
from yantrik.memory.search.completion import complete
from yantrik.memory.search.relevance import is_about
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.text.terms import term_set

_NEAREST, _SPARE_HITS = 5, 20
_BEFORE = 6  # passages that are shown ahead of the one that was asked for


def of_source(source_id: str | None = None) -> Scope:
    labels = (("source_id", source_id),) if source_id else ()
    return Scope(passages=True, memories=False, labels=labels)


def search(searcher: Searcher, call: Call, typed: str, scope: Scope, page: slice) -> FoundPassages:
    """Return a page of the passages that are about a half-typed query, or else the nearest few."""
    text, completed = complete(searcher.gate, call, typed, scope)
    query, words = searcher.read_query(call, text, scope), set(completed)
    with searcher.gate.read(call, scope) as view:
        found = hits.with_passages(view, query, searcher.embedder, page.stop + _SPARE_HITS, [])
        about = [h for h in found if is_about(h, query) or words.difference(h.ranked.lacking)]
        excerpt = partial(Marker(query.words.keys()).excerpt, closest="")
        chosen = about[page] if about else found[:_NEAREST]
        return {
            "passages": _shown(view, [hit.memory for hit in chosen], excerpt),
            "more": len(about) > page.stop,
            "nearest": not about,
            "incognito": view.incognito,
        }


def around(view: View, passage_id: str, query: str, start: int | None, count: int) -> Excerpt:
    """Return a run of the passages that share this one's file and session."""
    row = view.row_of(passage_id)
    if row is None or not isinstance(passage := view.memory(row), Passage):
        return {"passages": [], "start": 0, "total": 0, "incognito": view.incognito}
    together = view.having("document", passage.document) & view.having("session", passage.session)
    rows = _in_order(view, view.rows(together))
    if start is None or start >= len(rows):
        start = max(int(np.flatnonzero(rows == row)[0]) - min(_BEFORE, count // 2), 0)
    return {
        "passages": _shown(
            view, view.memories(rows[start : start + count]), Marker(term_set(query)).whole
        ),
        "start": start,
        "total": len(rows),
        "incognito": False,
    }


def documents(view: View, page: slice) -> Documents:
    """Return a page of the files and conversations, the latest first."""
    rows = view.rows()
    file, session = (view.values(name, rows).astype(np.int64) for name in ("document", "session"))
    keys, places, sizes = np.unique((file << 32) + session, return_inverse=True, return_counts=True)
    latest = np.zeros(len(keys))
    np.maximum.at(latest, places, view.values("at", rows))
    found = list[ShownDocument]()
    for place in top(latest, page.stop)[page]:
        opening = view.memories(_in_order(view, rows[places == place])[:1])
        first = _shown(view, opening, lambda text: [text])[0]
        found.append(
            {"first": first, "passages": int(sizes[place]), "at": view.call.iso(latest[place])}
        )
    return {"documents": found, "total": len(keys), "incognito": view.incognito}


def _in_order(view: View, rows: Rows) -> Rows:
    """With the companion, positions start again at each step of a turn."""
    return rows[np.lexsort([view.values(name, rows) for name in ("position", "step", "turn")])]


def _shown(
    view: View, memories: list[Memory], cut: Callable[[str], list[str]]
) -> list[ShownPassage]:
    return [_one(view, one, cut(one.text)) for one in memories if isinstance(one, Passage)]


def _one(view: View, passage: Passage, pieces: list[str]) -> ShownPassage:
    source = view.source_of(passage)
    return {
        "id": passage.id,
        "pieces": pieces,
        "at": view.call.iso(passage.at),
        "source": passage.source_id or "",
        "path": view.path_of(passage),
        "project": passage.project,
        "heading": passage.heading,
        "line": passage.line,
        "page": passage.page,
        "role": passage.role,
        "turn": passage.turn,
        "is_code": passage.is_code,
        "sensitivity": highest(passage.sensitivity, source.sensitivity if source else "ordinary"),
    }
