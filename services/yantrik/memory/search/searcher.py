"""From a caller's words to hits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.search import hits, query, relevance
from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.models.runtime import Embedder, Reranker
from yantrik.surface.callers import SAMPLE_NAMESPACE

_RERANKED = 20
_SPARE_HITS = 10  # a recent or important memory may outrank one that is about the query
_USED_FROM_SIMILARITY = 0.35


@dataclass(frozen=True)
class Searcher:
    gate: Gate
    embedder: Embedder
    load_reranker: Callable[[], Reranker | None]
    checker: ConflictChecker

    def read_query(self, call: Call, untrusted: str, scope: Scope) -> Query:
        return query.read(self.gate, self.embedder, call, untrusted, scope)

    def search(
        self, call: Call, query: Query, scope: Scope, count: int, *, deep: bool
    ) -> list[Hit]:
        """Return the best hits. With `deep` they are reranked, which is better and slower."""
        found: list[Hit] = []
        for part in real_then_samples(call, scope):
            if len(found) < count:
                found += self._search(call, query, part, count - len(found), deep=deep)
        return found

    def search_relevant(
        self, call: Call, query: Query, scope: Scope, count: int, *, deep: bool
    ) -> list[Hit]:
        """As `search`, but return only hits that are about the query, which may be none."""
        if relevance.is_pleasantry(query):
            return []
        found = self.search(call, query, scope, count + _SPARE_HITS, deep=deep)
        return relevance.keep(found, lambda hit: relevance.is_about(hit, query))[:count]

    def count_use(self, call: Call, found: list[Hit]) -> None:
        """Count a use of the first hit, if that is about the query."""
        if found and found[0].ranked.similarity >= _USED_FROM_SIMILARITY:
            with self.gate.read(call) as view:
                view.count_use(found[0].memory.id)

    def _search(
        self, call: Call, query: Query, scope: Scope, count: int, *, deep: bool
    ) -> list[Hit]:
        reranker = self.load_reranker() if deep else None
        with self.gate.read(call, scope) as view:
            wanted = max(count, _RERANKED) if reranker else count
            found, overruling = hits.best(view, query, self.embedder, wanted)
        if reranker and reranker.literacy.knows_the_script(query.text):  # slow, so outside the lock
            found = hits.reranked(reranker, query, found[:_RERANKED]) + found[_RERANKED:]
        return hits.overruled_last(self.embedder, query, found, overruling)[:count]


def real_then_samples(call: Call, scope: Scope) -> Iterator[Scope]:
    """Yield a scope for real memories and then one for samples, so no sample outranks them."""
    if scope.namespace is not None:
        yield scope
        return
    yield replace(scope, samples=False)
    if scope.samples and call.caller.is_person:
        yield replace(scope, namespace=SAMPLE_NAMESPACE)
