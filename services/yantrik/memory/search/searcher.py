"""From a caller's words to hits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.search import hits, query, relevance, successors
from yantrik.memory.search.hits import Hit, Overruling
from yantrik.memory.search.query import Query
from yantrik.memory.search.reranker import Rerankers
from yantrik.memory.text.labels.reader import Reader
from yantrik.models.runtime import Embedder, Reranker
from yantrik.surface.callers import SAMPLE_NAMESPACE

_RERANKED, _LEADING = 20, 8
_SPARE_HITS = 10  # a recent or important memory may outrank one that is about the query
_USED_FROM_SIMILARITY = 0.35


@dataclass(frozen=True)
class Searcher:
    gate: Gate
    reader: Reader
    rerankers: Rerankers
    checker: ConflictChecker

    @property
    def embedder(self) -> Embedder:
        return self.reader.embedder

    def read_query(self, call: Call, untrusted: str, scope: Scope) -> Query:
        return query.read(self.gate, self.reader, call, untrusted, scope)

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

    def candidates(
        self, call: Call, query: Query, scope: Scope, count: int, *, deep: bool
    ) -> tuple[list[Hit], Overruling]:
        """Return at least `count` hits by their scores, before conflicts are put in order."""
        with self.gate.read(call, replace(scope, passages=False)) as view:
            leads = successors.leads(view, query, self.embedder) if deep else set()
            wanted = max(count, _RERANKED) if deep else count
            found, overruling = hits.best(view, query, self.embedder, wanted, leads)
            if scope.passages and view.has_sources:
                documents = view.under(_passages_in(call, scope))
                found = hits.with_passages(documents, query, self.embedder, wanted, found)
        model = self._reranker_for(query, found[:_RERANKED]) if deep else None
        if model is None:
            return found, overruling
        rows = {hit.ranked.row for hit in found[:_RERANKED]}
        rows |= {newer for row in rows for newer in overruling.get(row, ())} | leads
        # Slow, so outside the lock.
        first = hits.reranked(model, query, [hit for hit in found if hit.ranked.row in rows])
        rest = [hit for hit in found if hit.ranked.row not in rows]
        return sorted(first + rest, key=lambda hit: -hit.ranked.score), overruling

    def _search(
        self, call: Call, query: Query, scope: Scope, count: int, *, deep: bool
    ) -> list[Hit]:
        found, overruling = self.candidates(call, query, scope, count, deep=deep)
        return hits.by_time(self.embedder, query, found, overruling)[:count]

    def _reranker_for(self, query: Query, found: list[Hit]) -> Reranker | None:
        """Return the multilingual reranker if the query or a leading hit is not English."""
        texts = [(query.text, query.vector)]
        texts += [(hit.excerpt, hit.window.vector) for hit in found[:_LEADING]]
        is_foreign = query.readable and not all(self.reader.is_english(*one) for one in texts)
        model = (is_foreign and self.rerankers.multilingual.get()) or self.rerankers.chosen.get()
        return model if model and model.literacy.knows_the_script(query.text) else None


def _passages_in(call: Call, scope: Scope) -> Scope:
    """A project's sources are seen only in it, so a mind that names no project gets none."""
    outside = scope.project is None and not call.caller.is_person
    return replace(scope, memories=False, labels=scope.labels + (("project", None),) * outside)


def real_then_samples(call: Call, scope: Scope) -> Iterator[Scope]:
    """Yield a scope for real memories and then one for samples, so no sample outranks them."""
    if scope.namespace is not None:
        yield scope
        return
    yield replace(scope, samples=False)
    if scope.samples and call.caller.is_person:
        yield replace(scope, namespace=SAMPLE_NAMESPACE, passages=False)
