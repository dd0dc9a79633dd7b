"""The console's search: by words as one types them, or by an id."""

from contextlib import suppress

from yantrik.contracts.memory.reads import Browsed, MarkedHit
from yantrik.contracts.memory.records import ShownMemory
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.records import Memory
from yantrik.memory.overview.excerpts import Marker
from yantrik.memory.search.completion import complete
from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.memory.search.relevance import is_about, keep
from yantrik.memory.search.searcher import Searcher, real_then_samples
from yantrik.surface.wire import NotFound, Refusal

BY_ID = Scope(revisions=True, passages=True, talk="none")

_NEAREST = 5
_TAIL = 20  # this many hits in a row that are not about the query end the search
_SURELY_AN_ID = 8  # characters. Fewer may be a year or a word, such as "face"


def as_typed(searcher: Searcher, call: Call, typed: str, scope: Scope, limit: int) -> Browsed:
    """Return the hits that are about a half-typed query, or if there are none, the nearest few."""
    searcher.checker.await_recent()
    text, completed = complete(searcher.gate, call, typed, scope)
    query = searcher.read_query(call, text, scope)
    nearest, about = list[Hit](), list[Hit]()
    for part in real_then_samples(call, scope):
        hits, relevant = _search(searcher, call, query, part, limit, set(completed))
        nearest += hits[:_NEAREST]
        about += relevant
    named = []
    if not about or len(typed.strip()) >= _SURELY_AN_ID:
        with searcher.gate.read(call, BY_ID) as view, suppress(NotFound, Refusal):
            named = latest(view, [view.find(typed)])
    marker, taken = Marker(query.words.keys()), {one["id"] for one in named}
    others = [hit for hit in about if hit.memory.id not in taken][: limit - len(named)]
    marked: list[MarkedHit] = [
        {**hit.shown(), "excerpt": marker.excerpt(hit.memory.text, hit.excerpt)}
        for hit in (others if about or named else nearest[:_NEAREST])
    ]
    return {
        "memories": [*named, *marked],
        "total": len(named) + len(others),
        "more": len(about) > limit,
        "completed": [] if named else completed,
        "incognito": searcher.gate.incognito,
    }


def latest(view: View, memories: list[Memory]) -> list[ShownMemory]:
    """Show each memory as it now stands, however often it was corrected."""
    current, newest = view.under(), (view.lineage.revisions(memory)[-1] for memory in memories)
    return [presentation.memory(current, memory) for memory in dict.fromkeys(newest)]


def _search(
    searcher: Searcher, call: Call, query: Query, scope: Scope, limit: int, meant: set[str]
) -> tuple[list[Hit], list[Hit]]:
    """Return the hits, and those about the query: over `limit` of them if there are more.

    Any one of the words in `meant` is what the half-typed word stands for.
    """
    for depth in (limit + _TAIL, 3 * limit + _TAIL):
        hits = searcher.search(call, query, scope, depth, deep=False)
        about = keep(hits, lambda hit: is_about(hit, query) or meant.difference(hit.ranked.lacking))
        tail = {hit.memory.id for hit in hits[depth - _TAIL :]}
        if len(about) > limit or tail.isdisjoint(hit.memory.id for hit in about):
            break
    return hits, about
