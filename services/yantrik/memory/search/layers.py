"""What a recall gives beside its hits: triples and working memory."""

from yantrik.contracts.memory.reads import WorkingItem
from yantrik.contracts.memory.records import ShownTriple
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.model.links import name_terms
from yantrik.memory.search.query import Query
from yantrik.memory.storage.working_memory import MAX_ITEMS, WorkingMemory
from yantrik.surface.callers import SAMPLE_NAMESPACE

_MAX_TRIPLES = 20
_MAX_ENTITY_TERMS = 8
_MAX_QUERY_TERMS = 64


def triples(view: View, query: Query, hit_ids: list[str]) -> list[ShownTriple]:
    """Return the triples that came from a hit, then those about anything that the query names."""
    said = name_terms(query.text)[:_MAX_QUERY_TERMS]
    names = (
        " ".join(said[start:end])
        for start in range(len(said))
        for end in range(start + 1, min(start + _MAX_ENTITY_TERMS, len(said)) + 1)
    )
    related = dict.fromkeys([*view.triples_of(hit_ids), *view.triples_about(names)])
    found = sorted(related, key=lambda triple: triple.namespace == SAMPLE_NAMESPACE)
    return [presentation.triple(view.call, triple) for triple in found[:_MAX_TRIPLES]]


def working(
    view: View, memory: WorkingMemory, query: Query, session: str | None
) -> list[WorkingItem]:
    """Return the named session's items, or else those that share a word with the query."""
    items = [
        item
        for item in memory.of(view.call.caller.name)
        if view.admits(item.namespace, item.project, item.at)
        and (item.session == session if session else not item.terms.isdisjoint(query.words))
    ]
    return [
        {"text": i.text, "session": i.session, "at": view.call.iso(i.at)} for i in items[:MAX_ITEMS]
    ]
