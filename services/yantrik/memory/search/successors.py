"""Finding today's fact by way of the one that it replaced.

"which instrument do I play?" finds "I play the violin" more easily than "on cello now". So a
superseded memory that fits the query brings in its successor.
"""

from dataclasses import replace

from yantrik.memory.access.view import View
from yantrik.memory.model.records import Memory
from yantrik.memory.search.query import Query
from yantrik.models.runtime import Embedder

_FOLLOWED = 3
_LEAST_SIMILARITY = 0.3


def leads(view: View, query: Query, embedder: Embedder) -> set[int]:
    """Return the rows of such successors."""
    if view.scope.revisions or view.scope.as_of is not None:
        return set()
    past = view.under(replace(view.scope, revisions=True))
    rows = past.nearest(query.vector, _FOLLOWED, ~view.mask)
    close = embedder.similarity(past.cosines(query.vector, rows)) >= _LEAST_SIMILARITY
    current = [past.lineage.chain(memory)[-1].id for memory in past.memories(rows[close])]
    return set(view.rows_of(current).values())


def beaten_by(view: View, memory: Memory) -> Memory | None:
    """Return the latest older memory that lost a conflict to this one."""
    lineage = view.under(replace(view.scope, revisions=True)).lineage
    losers = (old for old in lineage.predecessors(memory.id) if lineage.why(old) == "conflict")
    return max((old for old in losers if old.at <= memory.at), key=lambda m: m.at, default=None)
