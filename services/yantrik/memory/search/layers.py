"""The two layers that come with the facts: triples and working memory."""

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import View
from yantrik.memory.core import Call
from yantrik.memory.model.links import name_terms
from yantrik.memory.search.query import Query
from yantrik.memory.storage.working_memory import MAX_ITEMS
from yantrik.surface.callers import SAMPLE_NAMESPACE
from yantrik.surface.wire import Json

_MAX_TRIPLES = 20
_MAX_ENTITY_TERMS = 8
_MAX_QUERY_TERMS = 64


def triples(call: Call, view: View, query: Query, hit_ids: list[str]) -> list[Json]:
    """Those that came from a hit, then those about anything that the query names."""
    links = view.index.links
    related = [triple for memory_id in hit_ids for triple in links.triples.under(memory_id)]
    said = name_terms(query.text)[:_MAX_QUERY_TERMS]
    for start in range(len(said)):
        for end in range(start + 1, min(start + _MAX_ENTITY_TERMS, len(said)) + 1):
            related += links.about(" ".join(said[start:end]))
    found = sorted(
        view.triples(dict.fromkeys(related)), key=lambda t: t.namespace == SAMPLE_NAMESPACE
    )
    return [presentation.record(call, triple) for triple in found[:_MAX_TRIPLES]]


def working(call: Call, view: View, query: Query, session: str | None) -> list[Json]:
    """All of the named session's items; with none named, those that share a word with the query."""
    items = [
        item
        for item in call.core.working.of(call.caller.name)
        if view.admits(item.namespace, item.project, item.at)
        and (item.session == session if session else not item.terms.isdisjoint(query.words))
    ]
    return [{"text": i.text, "session": i.session, "at": call.iso(i.at)} for i in items[:MAX_ITEMS]]
