"""A view: the records that one caller may see under one scope. Only the gate makes one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from yantrik.memory.access import visibility
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.memory_view import MemoryView
from yantrik.memory.access.visibility import CURRENT, Scope
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.fields import TEXT, names_with
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import (
    Activity,
    Conflict,
    Consolidation,
    Document,
    Fix,
    Memory,
    Passage,
    Proposal,
    Record,
    Source,
    Triple,
)
from yantrik.memory.model.user_text import texts_of
from yantrik.memory.storage.repository import Repository
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.surface.ids import find_by_prefix


class View(MemoryView):
    """Use a view only inside the `with` block that gave it, and take a new one after a commit."""

    def __init__(
        self, repository: Repository, witness: WitnessLog, call: Call, scope: Scope, incognito: bool
    ) -> None:
        super().__init__(repository, call, scope, incognito)
        self._witness = witness

    def under(self, scope: Scope = CURRENT) -> "View":
        """Return the same caller's view under another scope."""
        return View(self._repository, self._witness, self.call, scope, self.incognito)

    def is_signed(self, memory: Memory) -> bool:
        return self._witness.has_signed(memory)

    def admits(self, namespace: str, project: str | None, at: float) -> bool:
        """Return whether a record with this namespace, project and time is in scope. No lock."""
        return self.is_open and visibility.admits(
            self.call.caller, self.scope, namespace, project, at
        )

    def triples(self, among: Iterable[Triple] | None = None) -> list[Triple]:
        """Return the triples whose own class and whose memory are both visible."""
        triples = self._index.links.triples if among is None else among
        cleared = list(filter(self._is_cleared, triples))
        seen = self.rows_of([triple.memory_id for triple in cleared if triple.memory_id])
        return [
            triple
            for triple in cleared
            if (triple.memory_id in seen)
            or (not triple.memory_id and self.admits(triple.namespace, None, triple.recorded_at))
        ]

    def triples_of(self, memory_ids: Iterable[str]) -> list[Triple]:
        table = self._index.links.triples
        return self.triples(t for memory_id in memory_ids for t in table.under(memory_id))

    def triples_about(self, entity_keys: Iterable[str], limit: int | None = None) -> list[Triple]:
        """Return the triples that name these entities: of each, the latest `limit`."""
        links, start = self._index.links, -(limit or 0)
        return self.triples(
            dict.fromkeys(t for key in entity_keys for t in links.about(key)[start:])
        )

    def triples_with(self, ids: Iterable[str]) -> list[Triple]:
        return self.triples(filter(None, map(self._index.links.triples.get, ids)))

    def latest_triples(self, limit: int) -> list[Triple]:
        """Return the visible triples that were stored last, the latest first."""
        rest, found = reversed(self._index.links.triples), list[Triple]()
        while len(found) < limit and (some := list(islice(rest, limit))):
            found += self.triples(some)
        return found[:limit]

    def entities_like(self, key: str, limit: int) -> list[str]:
        """Return the keys of visible entities that have `key` at the start of a word."""
        found = self._index.links.entities_like(key)
        return list(islice((one for one in found if self.triples_about([one])), limit))

    def conflicts(self, among: Iterable[Conflict] | None = None) -> list[Conflict]:
        """Return the conflicts whose sides are both visible, so that none reveals a hidden one."""
        conflicts = list(self._index.links.conflicts if among is None else among)
        seen = self.rows_of([side for conflict in conflicts for side in (conflict.a, conflict.b)])
        return [conflict for conflict in conflicts if conflict.a in seen and conflict.b in seen]

    def conflicts_starting_with(self, prefix: str) -> list[Conflict]:
        table = self._index.links.conflicts
        whole = table.get(prefix)
        return self.conflicts([whole] if whole else (c for c in table if c.id.startswith(prefix)))

    def open_conflicts(self, among: Iterable[Conflict] | None = None) -> list[Conflict]:
        return [conflict for conflict in self.conflicts(among) if conflict.resolution is None]

    @property
    def may_have_conflicts(self) -> bool:
        """Whether the store has any conflict at all, even a hidden or settled one."""
        return bool(len(self._index.links.conflicts))

    def opponents(self, memory_id: str) -> list[Memory]:
        """Return the visible memories that this one is in open conflict with."""
        conflicts = self._index.links.conflicts.under(memory_id)
        others = (c.b if c.a == memory_id else c.a for c in conflicts if c.resolution is None)
        return list(filter(None, map(self.get, others)))

    def consolidations(self) -> list[Consolidation]:
        """Return the consolidation steps whose sides are both visible."""
        steps = list(self._index.links.consolidations)
        seen = self.rows_of([side for step in steps for side in (step.a, step.b)])
        return [step for step in steps if step.a in seen and step.b in seen]

    def is_judged(self, one: str, other: str) -> bool:
        """Return whether a consolidation or the person has decided on two visible memories."""
        conflict = self._index.links.conflicts.get(Conflict.id_of(one, other))
        step = self._index.links.consolidations.get(Consolidation.id_of(one, other))
        return bool(step or (conflict and conflict.resolution))

    def proposals(self, conflict: Conflict | None = None) -> list[Proposal]:
        """Return all open proposals, or those on one conflict. A mind sees only its own."""
        table, caller = self._index.links.proposals, self.call.caller
        found = (p for p in (table.under(conflict.id) if conflict else table) if not p.closed_by)
        return [p for p in found if self.is_open and (caller.is_person or p.writer == caller.name)]

    def fixes(self, among: Iterable[Fix] | None = None) -> list[Fix]:
        fixes = self._index.links.fixes if among is None else among
        in_scope = (fix for fix in fixes if self.admits(fix.namespace, fix.project, fix.tried_at))
        return [fix for fix in in_scope if self._is_cleared(fix) and self._may_open(fix.source_id)]

    def fixes_for(self, fingerprint: str) -> list[Fix]:
        return self.fixes(self._index.links.fixes.under(fingerprint))

    def fixes_with(self, ids: Iterable[str]) -> list[Fix]:
        return self.fixes(filter(None, map(self._index.links.fixes.get, ids)))

    def find_fix(self, untrusted_id: str) -> Fix:
        def starting_with(prefix: str) -> list[Fix]:
            return self.fixes(fix for fix in self._index.links.fixes if fix.id.startswith(prefix))

        return find_by_prefix(untrusted_id, starting_with, "fix", "yantrik fix")

    @property
    def has_sources(self) -> bool:
        """Whether the store has any source at all, even a hidden one."""
        return bool(len(self._index.links.sources))

    def source_of(self, memory: Memory) -> Source | None:
        return self._index.links.sources.get(memory.source_id or "")

    def path_of(self, passage: Passage) -> str:
        source, document = (
            self.source_of(passage),
            self._index.links.documents.get(passage.document),
        )
        return "/".join(part.path for part in (source, document) if part and part.path)

    def activity(self, among: Iterable[Activity]) -> list[Activity]:
        """Return the visible events. A mind sees only its own, but not its prompts. No lock."""
        caller = self.call.caller
        own = (
            e
            for e in among
            if caller.is_person
            or (e.writer == caller.name and (self.scope.own or e.kind != "prompt"))
        )
        return self.shared_activity(own)

    def shared_activity(self, among: Iterable[Activity]) -> list[Activity]:
        """Return the events of all writers that a handoff may tell of. No lock."""
        return [
            e for e in among if self.admits(e.namespace, e.project, e.at) and self._is_cleared(e)
        ]

    def _is_cleared(self, item: Triple | Fix | Activity) -> bool:
        return visibility.is_cleared(self.call.caller, self.scope, item)


class UnfilteredView(View):
    """Every record, whoever is calling and even in incognito. Nothing from it may reach a mind.

    It is for work that must miss nothing, such as forgetting, purging and upgrading.
    """

    def __init__(self, repository: Repository, witness: WitnessLog, *, passages: bool) -> None:
        scope = Scope(revisions=True, passages=passages)
        super().__init__(repository, witness, Call(SERVICE, ""), scope, incognito=False)

    @property
    def links(self) -> Links:
        return self._index.links

    def ids(self) -> set[str]:
        """Return the ids of all rows."""
        return {f"{number:016x}" for number in self.values("id", self.rows()).tolist()}

    def holding(self, test: Callable[[str], object]) -> list[Record]:
        """Return the records of any sort in which some text passes the test."""
        columns = [self.matching(column, test) for column in names_with(Passage, TEXT)]
        links = [link for link in self.links.all() if any(map(test, texts_of(link)))]
        return [*self.memories(self.rows(np.logical_or.reduce(columns))), *links]

    def having_passages(self) -> Mask:
        return self.where("is_passage", lambda flags: flags)

    def passages_of(self, document: Document) -> list[Passage]:
        found = self.memories(self.rows(self.having("document", document.id)))
        return [passage for passage in found if isinstance(passage, Passage)]

    def belongings(self, source: Source) -> list[Record]:
        """Return a source's passages and files, and the memories and fixes drawn from it."""
        fixes = (fix for fix in self.links.fixes if fix.source_id == source.id)
        rows = self.rows(self.having("source_id", source.id))
        return [*self.memories(rows), *self.links.documents.under(source.id), *fixes]

    def records(self, ids: Sequence[str]) -> list[Record]:
        """Return the records of any sort that have these ids."""
        wanted, memories = set(ids), map(self.memory, self.rows_of(ids).values())
        return [*memories, *(link for link in self.links.all() if link.id in wanted)] if ids else []
