"""The entity graph: a part of the triples that is small enough to draw, and its memories."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, reduce
from itertools import chain, zip_longest

import numpy as np

from yantrik.contracts.memory.reads import GraphMemories
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import Rows, top
from yantrik.memory.model.links import entity_key, name_terms
from yantrik.memory.model.records import Triple

MAX_EDGES = 400

_CONSIDERED = 5000  # triples

Edge = tuple[str, str, Triple]  # with the keys of its subject and object


def best_connected(view: View) -> list[Edge]:
    """Return the latest triples, those between the best connected entities first."""
    edges = _edges(view.latest_triples(_CONSIDERED))
    degrees = Counter(end for edge in edges for end in edge[:2])
    # By the weaker end first, or one hub's leaves would fill the picture.
    return sorted(edges, key=lambda e: sorted((degrees[e[0]], degrees[e[1]])), reverse=True)


def named(view: View, typed: str, limit: int) -> list[str]:
    """Return the keys of the entities whose names contain `typed`, the closest first."""
    key, part = entity_key(typed), typed.strip().casefold()
    by_word = view.entities_like(key, limit) if key else []
    # A key holds stems, so "runni" is found only in the name itself.
    names = {name for t in view.latest_triples(_CONSIDERED) for name in (t.subject, t.object)}
    by_part = sorted((name for name in names if part in name.casefold()), key=lambda n: (len(n), n))
    return list(dict.fromkeys([*by_word, *map(entity_key, by_part[:limit])]))[:limit]


def near(view: View, keys: list[str]) -> list[Edge]:
    """Return the triples within two steps of these entities, the nearest first."""
    first = _in_turns(view, keys)
    neighbours = dict.fromkeys(end for edge in first[:MAX_EDGES] for end in edge[:2])
    return list(dict.fromkeys([*first, *_in_turns(view, list(neighbours))]))


def choose(edges: list[Edge], limit: int) -> tuple[dict[str, str], list[Edge]]:
    """Return the first `limit` entities, as names by key, and the triples between them."""
    names: dict[str, str] = {}
    placing: list[Edge] = []  # each brings a new entity, so none is left without a link
    others: list[Edge] = []
    for edge in edges:
        source, target, triple = edge
        new = {source, target}.difference(names)
        if len(names) + len(new) <= limit:
            names.setdefault(source, triple.subject)
            names.setdefault(target, triple.object)
            (placing if new else others).append(edge)
    kept = set([*placing, *others][:MAX_EDGES])
    return names, [edge for edge in edges if edge in kept]


def memories_of_entity(view: View, name: str, offset: int, limit: int) -> GraphMemories:
    """Return the memories that have every word of the name, or that its triples came from."""
    triples = view.triples_about([entity_key(name)], _CONSIDERED)
    sources = view.rows_of([triple.memory_id for triple in triples if triple.memory_id])
    rows = np.union1d(_naming(view, name), np.fromiter(sources.values(), np.intp))
    return _page(view, None, rows, offset, limit)


def memories_of_triple(view: View, triple_id: str, offset: int, limit: int) -> GraphMemories:
    """Return the memory that the triple came from, then those that name both its ends."""
    triple = next(iter(view.triples_with([triple_id])), None)
    rows = _naming(view, f"{triple.subject} {triple.object}" if triple else "")
    return _page(view, triple.memory_id if triple else None, rows, offset, limit)


def _edges(triples: Iterable[Triple]) -> list[Edge]:
    key = cache(entity_key)
    return [(key(triple.subject), key(triple.object), triple) for triple in triples]


def _in_turns(view: View, keys: list[str]) -> list[Edge]:
    """Return each entity's latest triple, then each one's second, so that a hub hides no other."""
    share = _CONSIDERED // max(len(keys), 1)
    turns = zip_longest(*(view.triples_about([key], share)[::-1] for key in keys))
    return _edges(dict.fromkeys(filter(None, chain.from_iterable(turns))))


def _naming(view: View, name: str) -> Rows:
    found = [view.rows_with(term) for term in set(name_terms(name))]
    return reduce(np.intersect1d, found) if found else np.empty(0, np.intp)


def _page(view: View, source: str | None, rows: Rows, offset: int, limit: int) -> GraphMemories:
    first = np.fromiter(view.rows_of([source] if source else []).values(), np.intp)
    rows = np.setdiff1d(rows, first)
    newest = rows[top(view.values("at", rows), offset + limit)]
    page = np.concatenate([first, newest])[offset : offset + limit]
    return {
        "memories": [presentation.memory(view, memory) for memory in view.memories(page)],
        "total": len(first) + len(rows),
        "source": source,
        "incognito": view.incognito,
    }
