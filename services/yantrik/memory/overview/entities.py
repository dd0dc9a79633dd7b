"""The entity graph: a part of the triples that is small enough to draw."""

from collections import Counter
from functools import cache

from yantrik.memory.access.view import View
from yantrik.memory.model.links import entity_key
from yantrik.memory.model.records import Triple

MAX_EDGES = 200

_CONSIDERED = 5000  # triples

Edge = tuple[str, str, Triple]  # with the keys of its subject and object


def nearby(view: View, focus: str | None) -> list[Triple]:
    """Return the triples within two steps of an entity or part of its name, or else the newest."""
    if focus is None:
        return sorted(view.triples(), key=lambda triple: -triple.recorded_at)[:_CONSIDERED]
    first = view.triples_about([entity_key(focus)], _CONSIDERED)
    if not first:
        typed, newest = focus.strip().casefold(), nearby(view, None)
        first = [t for t in reversed(newest) if typed in f"{t.subject}\n{t.object}".casefold()]
    names = dict.fromkeys(name for t in first[-MAX_EDGES:] for name in (t.subject, t.object))
    second = view.triples_about(map(entity_key, names), _CONSIDERED)[:_CONSIDERED]
    return list(dict.fromkeys([*first[::-1], *second]))


def choose(
    triples: list[Triple], focus: str | None, limit: int
) -> tuple[dict[str, str], list[Edge]]:
    """Return at most `limit` entities, as names by key, and the triples between them."""
    key = cache(entity_key)
    edges = [(key(triple.subject), key(triple.object), triple) for triple in triples]
    if focus is None:
        degrees = Counter(end for edge in edges for end in edge[:2])
        edges.sort(key=lambda edge: -(degrees[edge[0]] + degrees[edge[1]]))
    names: dict[str, str] = {}
    kept: list[Edge] = []
    for source, target, triple in edges:
        if len(kept) < MAX_EDGES and len(names.keys() | {source, target}) <= limit:
            names.setdefault(source, triple.subject)
            names.setdefault(target, triple.object)
            kept.append((source, target, triple))
    return names, kept
