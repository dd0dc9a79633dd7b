"""Following derivations: which memories are revisions of one another, and which were merged.

Say "tea at 4" is corrected to "tea at 5", which then loses a conflict to "tea at 6". The chain of
each is all three. The revisions of "tea at 4" are only the first two: a loser is no revision of
the winner.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from yantrik.memory.model.links import Links, Table
from yantrik.memory.model.records import MERGE_SOURCE, Derivation, Memory, Why


@dataclass(frozen=True)
class Lineage:
    """Follows derivations among the memories that `get` returns. A chain stops at any other."""

    get: Callable[[str], Memory | None]
    _derivations: Table[Derivation]

    def why(self, memory: Memory) -> Why | None:
        """Return why the memory was superseded, or None if it is current."""
        derivation = self._derivations.get(memory.id)
        return derivation.why if derivation else None

    def lost(self, memory: Memory) -> bool:
        """Return whether a memory that already existed was chosen over this one."""
        return self.why(memory) in ("conflict", "consolidation")

    def successor(self, memory: Memory) -> Memory | None:
        return self.get(memory.superseded_by) if memory.superseded_by else None

    def has_predecessors(self, memory_id: str) -> bool:
        """Return whether the memory replaced any other, even a hidden one."""
        return bool(self._derivations.under(memory_id))

    def predecessors(self, memory_id: str) -> list[Memory]:
        found = (self.get(derivation.parent) for derivation in self._derivations.under(memory_id))
        return sorted(filter(None, found), key=lambda memory: memory.recorded_at)

    def chain(self, memory: Memory) -> list[Memory]:
        """Return all that is linked to the memory, oldest first and the current one last."""
        members, waiting = {memory.id: memory}, [memory]
        while waiting:
            member = waiting.pop()
            for linked in (*self.predecessors(member.id), self.successor(member)):
                if linked and linked.id not in members:
                    members[linked.id] = linked
                    waiting.append(linked)
        return sorted(
            members.values(), key=lambda m: (m.superseded_by is None, m.at, m.recorded_at)
        )

    def revisions(self, memory: Memory) -> list[Memory]:
        """Return the memory's chain up to the point where it lost or was merged, oldest first."""
        members = self.chain(memory)
        for member in members:
            if self.why(member) not in (None, "correction") and self.leads_to(memory.id, member.id):
                return [other for other in members if self.leads_to(other.id, member.id)]
        return members

    def split(self, chain: list[Memory], at: float) -> tuple[list[Memory], list[Memory]]:
        """Return the members that a new revision from `at` ends, and those that may follow it.

        A later member may have lost to an ended one. It cannot follow, as that would close a loop.
        """
        ended = [m for m in chain if m.at <= at and (m.valid_until is None or m.valid_until > at)]
        later = (m for m in chain if m.at > at and m.valid_until != m.at)
        return ended, [m for m in later if not any(self.leads_to(m.id, e.id) for e in ended)]

    def leads_to(self, start: str | None, goal: str) -> bool:
        """Return whether following successors from one id reaches another."""
        while start is not None and start != goal:
            memory = self.get(start)
            start = memory.superseded_by if memory else None
        return start == goal

    def is_merge(self, memory: Memory) -> bool:
        """Return whether the memory is a merge, or a correction of one."""
        waiting = [memory.id]
        while waiting:
            parents = self._derivations.under(waiting.pop())
            if any(derivation.why == "merge" for derivation in parents):
                return True
            waiting += [d.parent for d in parents if d.why == "correction"]
        return False

    def merges_of(self, sides: Iterable[Memory]) -> list[Memory]:
        """Return the merges made from these memories, with their corrections and later merges."""
        given, found = {side.id: side for side in sides}, dict[str, Memory]()
        for memory in given.values():
            while not self.lost(memory) and (merge := self.successor(memory)):
                if not self.is_merge(merge) or merge.id in given or merge.id in found:
                    break
                found[merge.id] = memory = merge
        return list(found.values())


def infer_why(memory: Memory, successor: Memory | None, links: Links) -> Why:
    """Work out why a memory was superseded, for a store or export that does not say."""
    winner, steps = memory.superseded_by, links.consolidations.under(memory.id)
    settled = (c for c in links.conflicts.under(memory.id) if c.resolution in ("keep_a", "keep_b"))
    if any(winner in (conflict.a, conflict.b) for conflict in settled):
        return "conflict"
    if any(step.successor and winner in (step.a, step.b) for step in steps):
        return "consolidation"
    # A step goes when either side is forgotten, and then only `source` shows a merge.
    by_source = successor and successor.source == MERGE_SOURCE and memory.source != MERGE_SOURCE
    return "merge" if by_source or any(step.merged == winner for step in steps) else "correction"
