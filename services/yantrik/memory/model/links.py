"""The small records in RAM, each findable by its id and by what it points to."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from yantrik.memory.model.records import (
    Checkout,
    Conflict,
    Consolidation,
    Decision,
    Derivation,
    Document,
    Fix,
    Link,
    Proposal,
    Source,
    Triple,
)
from yantrik.memory.text.fingerprints import of_line
from yantrik.memory.text.terms import terms

Item = TypeVar(
    "Item",
    Triple,
    Conflict,
    Proposal,
    Decision,
    Fix,
    Consolidation,
    Derivation,
    Source,
    Document,
    Checkout,
)


def name_terms(text: str) -> list[str]:
    """Return a name's terms, which are the same for John_Smith and John Smith."""
    return [term for term, _ in terms(text.replace("_", " "))]


def entity_key(name: str) -> str:
    return " ".join(name_terms(name))


class Table(Generic[Item]):
    """Records of one type, by id and under each of the keys that `keys` returns for them."""

    def __init__(self, keys: Callable[[Item], Iterable[str | None]]) -> None:
        self._keys: Callable[[Item], Iterable[str | None]] = keys
        self._items: dict[str, Item] = {}
        self._by_key: dict[str | None, dict[str, Item]] = {}

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items.values())

    def __reversed__(self) -> Iterator[Item]:
        return reversed(self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def get(self, item_id: str) -> Item | None:
        return self._items.get(item_id)

    def under(self, key: str) -> list[Item]:
        return list(self._by_key.get(key, {}).values())

    def keys_with(self, part: str) -> list[str]:
        return [key for key in self._by_key if key and part in key]

    def save(self, item: Item) -> None:
        self.remove(item.id)
        self._items[item.id] = item
        for key in self._keys(item):
            self._by_key.setdefault(key, {})[item.id] = item

    def remove(self, item_id: str) -> None:
        if item := self._items.pop(item_id, None):
            for key in set(self._keys(item)):
                del self._by_key[key][item_id]
                if not self._by_key[key]:
                    del self._by_key[key]


class Links:
    def __init__(self, records: Iterable[Link | Derivation] = ()) -> None:
        self.triples = Table[Triple](
            lambda t: (t.memory_id, f"is {entity_key(t.subject)}", f"is {entity_key(t.object)}")
        )
        self.conflicts = Table[Conflict](lambda c: (c.a, c.b))
        self.proposals = Table[Proposal](lambda p: (p.conflict_id or p.memory_id, p.closed_by))
        self.decisions = Table[Decision](lambda decision: decision.subjects.split())
        self.fixes = Table[Fix](lambda fix: map(of_line, fix.error.split("\n")))
        self.consolidations = Table[Consolidation](lambda step: (step.a, step.b, step.merged))
        self.derivations = Table[Derivation](lambda derivation: (derivation.child,))
        self.sources = Table[Source](lambda source: (source.path,))
        self.documents = Table[Document](lambda one: (one.source_id, f"{one.source_id}/{one.path}"))
        self.checkouts = Table[Checkout](lambda one: (one.path, *one.keys.split()))
        self._tables: dict[type, Table[Any]] = {
            Triple: self.triples,
            Conflict: self.conflicts,
            Proposal: self.proposals,
            Decision: self.decisions,
            Fix: self.fixes,
            Consolidation: self.consolidations,
            Derivation: self.derivations,
            Source: self.sources,
            Document: self.documents,
            Checkout: self.checkouts,
        }
        for record in records:
            self.save(record)

    def all(self) -> list[Link]:
        tables = (table for kind, table in self._tables.items() if kind is not Derivation)
        return [link for table in tables for link in table]

    def document_at(self, source_id: str, path: str) -> Document | None:
        return next(iter(self.documents.under(f"{source_id}/{path}")), None)

    def paths_of(self, project: str) -> frozenset[str]:
        """Return every path of the project's repository, and of one that it is a submodule of."""
        paths, waiting = set[str](), [project]
        while waiting:
            if (path := waiting.pop()) not in paths:
                paths.add(path)
                for one in self.checkouts.under(path):
                    waiting += [
                        o.path for key in one.keys.split() for o in self.checkouts.under(key)
                    ]
                    # Another clone may be a submodule of something that this one has no part in.
                    is_inside = one.parent and f"{project}/".startswith(f"{one.path}/")
                    waiting += [one.parent] if one.parent and is_inside else []
        return frozenset(paths)

    def about(self, key: str) -> list[Triple]:
        """Return the triples whose subject or object has this entity_key."""
        return self.triples.under(f"is {key}")

    def entities_like(self, key: str) -> list[str]:
        """Return the entity_keys that have `key` at the start of a word, shortest first."""
        found = self.triples.keys_with(f" {key}")
        return sorted((one.removeprefix("is ") for one in found), key=len)

    def save(self, link: Link | Derivation) -> None:
        self._tables[type(link)].save(link)

    def remove(self, link: Link) -> None:
        self._tables[type(link)].remove(link.id)

    def depending_on(self, memory_id: str) -> list[Link]:
        """Return the links that must be removed when this memory is."""
        conflicts = self.conflicts.under(memory_id)
        subjects = memory_id, *(conflict.id for conflict in conflicts)
        proposals = [p for subject in subjects for p in self.proposals.under(subject)]
        steps = self.consolidations.under(memory_id)
        decided = [one for d in self.decisions.under(memory_id) for one in self.with_proposals(d)]
        return [*self.triples.under(memory_id), *conflicts, *proposals, *steps, *decided]

    def with_proposals(self, decision: Decision) -> list[Link]:
        """Return a decision and the proposals that it closed, which are only removed together."""
        return [decision, *self.proposals.under(decision.id)]
