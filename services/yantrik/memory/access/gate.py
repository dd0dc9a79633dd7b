"""The one gate. Every read of memories, and of what rests on them, goes through a View."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from yantrik.memory.model.arrays import Mask, Positions
from yantrik.memory.model.records import Activity, Conflict, Consolidation, Fix, Memory, Triple
from yantrik.memory.storage.index.index import Index
from yantrik.policy.rights import HOUSEHOLD, RECALL, spell_namespace
from yantrik.surface.callers import SAMPLE_NAMESPACE, Caller
from yantrik.surface.wire import NotFound, Refusal

_ID_PREFIX = re.compile(r"[0-9a-f]{4,16}")


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What a read asks for. Apart from `own`, it can only narrow what the caller may see."""

    namespace: str | None = None
    project: str | None = None
    since: float | None = None
    until: float | None = None
    as_of: float | None = None
    by_event: bool = True  # since and until look at when it happened, not when it was said
    revisions: bool = False  # superseded memories too
    labels: tuple[tuple[str, str], ...] = ()  # columns, and the value that each must have
    samples: bool = True  # off for what an agent is told unasked
    own: bool = False  # also what a mind wrote and may not recall: for changing, never for showing


CURRENT = Scope()
WITH_REVISIONS = Scope(revisions=True)
TO_CHANGE = Scope(revisions=True, own=True)


def _is_household(namespace: str) -> bool:
    return spell_namespace(namespace) == HOUSEHOLD


def _includes(wanted: str, sensitivity: str) -> bool:
    return set(wanted.split("+")) <= set(sensitivity.split("+"))


class View:
    """What one caller sees under one scope. Valid while a lock of the library is held."""

    def __init__(
        self,
        index: Index,
        caller: Caller,
        scope: Scope,
        *,
        incognito: bool,
        opened: dict[str, str] | None = None,
    ) -> None:
        """`opened` is given the id and text of each memory that is taken out."""
        self.index = index
        self.scope = scope
        self.open = (scope.own or caller.may(RECALL)) and not incognito
        self._caller, self._opened = caller, opened
        self.mask: Mask = self._visible() if self.open else np.zeros(len(index.catalog), np.bool_)

    def memory(self, position: int) -> Memory:
        if not self.mask[position]:
            raise LookupError("a hidden memory was read")
        memory = self.index.catalog.memory(position)
        if self._opened is not None:
            self._opened[memory.id] = memory.text
        return memory

    def memories(self, positions: Positions) -> list[Memory]:
        return [self.memory(position) for position in positions[self.mask[positions]].tolist()]

    def position(self, memory_id: str) -> int | None:
        position = self.index.catalog.position(memory_id)
        return position if position is not None and self.mask[position] else None

    def get(self, memory_id: str) -> Memory | None:
        position = self.position(memory_id)
        return None if position is None else self.memory(position)

    def seen(self, memory_ids: list[str]) -> set[str]:
        """Those of these whole ids that are in sight, in one pass."""
        positions = self.index.catalog.positions(memory_ids)
        return {memory_id for memory_id, position in positions.items() if self.mask[position]}

    def find(self, untrusted_id: str) -> Memory:
        """The memory with this id or unambiguous start of one. A hidden one looks missing."""
        prefix = untrusted_id.strip().lower()
        valid = _ID_PREFIX.fullmatch(prefix)
        found = self.memories(self.index.catalog.starting_with(prefix)) if valid else []
        if not found:
            raise NotFound(
                "No memory has that id. Give at least its first 4 characters, as "
                "`yantrik list` or `yantrik recall` shows them."
            )
        if len(found) > 1:
            raise Refusal(f"{len(found)} ids start with {prefix}. Give more of the id.")
        return found[0]

    def may_name(self, memory_id: str) -> bool:
        """Whether the caller could see this memory under some other scope."""
        catalog = self.index.catalog
        if self._caller.is_person or (position := catalog.position(memory_id)) is None:
            return self._caller.is_person
        memory = catalog.memory(position)
        return self._caller.cleared(memory.namespace, memory.sensitivity)

    def open_conflicts(self, among: Iterable[Conflict] | None = None) -> list[Conflict]:
        return [conflict for conflict in self.conflicts(among) if conflict.resolution is None]

    def conflicts(self, among: Iterable[Conflict] | None = None) -> list[Conflict]:
        """Only those with both sides in sight: one side must not betray the other."""
        conflicts = list(self.index.links.conflicts if among is None else among)
        seen = self.seen([side for conflict in conflicts for side in (conflict.a, conflict.b)])
        return [conflict for conflict in conflicts if conflict.a in seen and conflict.b in seen]

    def consolidations(self) -> list[Consolidation]:
        """Like conflicts, only those with both sides in sight."""
        steps = list(self.index.links.consolidations)
        seen = self.seen([side for step in steps for side in (step.a, step.b)])
        return [step for step in steps if step.a in seen and step.b in seen]

    def triples(self, among: Iterable[Triple] | None = None) -> list[Triple]:
        """A triple has a class of its own, and is never more visible than its memory."""
        triples = list(filter(self._covers, self.index.links.triples if among is None else among))
        seen = self.seen([triple.memory_id for triple in triples if triple.memory_id])
        return [
            triple
            for triple in triples
            if (triple.memory_id in seen)
            or (not triple.memory_id and self.admits(triple.namespace, None, triple.recorded_at))
        ]

    def fixes(self, among: Iterable[Fix] | None = None) -> list[Fix]:
        fixes = self.index.links.fixes if among is None else among
        return [
            f for f in fixes if self.admits(f.namespace, f.project, f.tried_at) and self._covers(f)
        ]

    def find_fix(self, untrusted_id: str) -> Fix:
        """A hidden one looks missing."""
        prefix = untrusted_id.strip().lower()
        found = self.fixes(fix for fix in self.index.links.fixes if fix.id.startswith(prefix))
        if not found or not _ID_PREFIX.fullmatch(prefix):
            raise NotFound(
                "No fix has that id. Give at least its first 4 characters, as `yantrik fix` "
                "shows them."
            )
        if len(found) > 1:
            raise Refusal(f"{len(found)} ids start with {prefix}. Give more of the id.")
        return found[0]

    def activity(self, among: Iterable[Activity]) -> list[Activity]:
        """A mind sees only its own, and no prompt, which is read as a memory. It needs no lock."""
        caller = self._caller
        own = (
            e
            for e in among
            if caller.is_person
            or (e.writer == caller.name and (self.scope.own or e.kind != "prompt"))
        )
        return [e for e in own if self.admits(e.namespace, e.project, e.at) and self._covers(e)]

    def admits(self, namespace: str, project: str | None, at: float) -> bool:
        """The same rule but for classes, for what has no row in the catalog."""
        scope = self.scope
        return (
            self.open
            and self._caller.reaches(namespace)
            and scope.namespace in (None, namespace)
            and (scope.samples or namespace != SAMPLE_NAMESPACE)
            and (project is None or scope.project in (None, project))
            and (scope.since is None or at >= scope.since)
            and all(limit is None or at <= limit for limit in (scope.until, scope.as_of))
        )

    def _covers(self, item: Triple | Fix | Activity) -> bool:
        caller = self._caller
        own = self.scope.own and item.writer == caller.name
        return caller.is_person or own or caller.cleared(item.namespace, item.sensitivity)

    def _visible(self) -> Mask:
        catalog, scope = self.index.catalog, self.scope
        past = scope.as_of is not None
        mask: Mask = catalog["present" if scope.revisions or past else "current"].copy()
        if scope.as_of is not None:
            mask &= (catalog["at"] <= scope.as_of) & ~(catalog["valid_until"] <= scope.as_of)
        if scope.namespace is not None:
            mask &= catalog.having("namespace", scope.namespace)
        if not scope.samples:
            mask &= ~catalog.having("namespace", SAMPLE_NAMESPACE)
        if scope.project is not None:  # what belongs to no project holds in all of them
            mask &= catalog.having("project", scope.project) | catalog.having("project", None)
        if scope.since is not None:
            mask &= catalog["event_end" if scope.by_event else "at"] >= scope.since
        if scope.until is not None:
            mask &= catalog["event_start" if scope.by_event else "at"] <= scope.until
        for column, label in scope.labels:
            if column == "sensitivity":  # "private" also finds "health+private"
                mask &= catalog.passing(column, partial(_includes, label))
            else:
                mask &= catalog.having(column, label)
        return mask if self._caller.is_person else mask & self._granted()

    def _granted(self) -> Mask:
        """`Caller.cleared`, for every row at once."""
        catalog, caller = self.index.catalog, self._caller
        mask = catalog.passing("sensitivity", caller.may_recall)
        if caller.may(HOUSEHOLD):
            ordinary = catalog.having("sensitivity", "ordinary")
            mask |= ordinary & catalog.passing("namespace", _is_household)
        if self.scope.own:
            mask |= catalog.having("writer", caller.name)
        return mask & catalog.passing("namespace", caller.reaches)
