"""Chains of revisions: each superseded memory points to what replaced it."""

from dataclasses import replace

import numpy as np

from yantrik.memory.access.gate import View
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import MERGE_SOURCE, Memory, now


def chain(view: View, memory: Memory) -> list[Memory]:
    """Every revision of a memory, oldest first and the current one last. Needs WITH_REVISIONS."""
    members, waiting = {memory.id: memory}, [memory]
    while waiting:
        member = waiting.pop()
        replaced = np.flatnonzero(view.index.catalog.having("superseded_by", member.id))
        successor = view.get(member.superseded_by) if member.superseded_by else None
        for linked in (*view.memories(replaced), successor):
            if linked and linked.id not in members:
                members[linked.id] = linked
                waiting.append(linked)
    return sorted(members.values(), key=lambda m: (m.superseded_by is None, m.at, m.recorded_at))


def leads_to(view: View, start: str | None, goal: str) -> bool:
    """Whether following successors from one id reaches another."""
    while start is not None and start != goal:
        memory = view.get(start)
        start = memory.superseded_by if memory else None
    return start == goal


def versions(view: View, memory: Memory) -> list[Memory]:
    """Return its chain, oldest first. The chain of a loser does not include the winner."""
    members = chain(view, memory)
    for member in members:  # oldest first, so the nearest such loser
        if _lost(view, member) and leads_to(view, memory.id, member.id):
            return [other for other in members if leads_to(view, other.id, member.id)]
    return members


def _lost(view: View, memory: Memory) -> bool:
    if memory.superseded_by is None:
        return False
    links, successor = view.index.links, view.get(memory.superseded_by)
    return outvoted(links, memory) or was_merged(links, memory, successor)


def was_merged(links: Links, memory: Memory, successor: Memory | None) -> bool:
    """Whether its successor is a merge of it with another memory."""
    steps = links.consolidations.under(memory.id)
    if memory.superseded_by and any(step.merged == memory.superseded_by for step in steps):
        return True
    # The step goes when either side is forgotten, so the source must tell too.
    return successor is not None and successor.source == MERGE_SOURCE != memory.source


def outvoted(links: Links, memory: Memory) -> bool:
    """Whether its successor is a memory that was there before, and was chosen over it."""
    settled = (c for c in links.conflicts.under(memory.id) if c.resolution in ("keep_a", "keep_b"))
    applied = (step for step in links.consolidations.under(memory.id) if step.successor)
    return any(memory.superseded_by in (pair.a, pair.b) for pair in settled) or any(
        memory.superseded_by in (pair.a, pair.b) for pair in applied
    )


def reinstate(memory: Memory) -> Memory:
    return replace(memory, superseded_by=None, valid_until=None, superseded_at=None)


def retire(memory: Memory, successor_id: str, at: float) -> Memory:
    """A memory that was wrong from the start ends up true for no time at all."""
    return replace(
        memory,
        superseded_by=successor_id,
        valid_until=max(memory.at, at),
        superseded_at=memory.superseded_at or now(),
    )


def splice(new: Memory, members: list[Memory]) -> tuple[Memory, list[Memory]]:
    """Place a new revision by when it was true. Returns it, and the members that it cuts short.

    An old fact that arrives late becomes history: it never supersedes a newer one.
    """
    cut = [
        retire(member, new.id, new.at)
        for member in members
        if member.at <= new.at and (member.valid_until is None or member.valid_until > new.at)
    ]
    later = [m for m in members if m.at > new.at and m.valid_until != m.at]
    if not later:
        return new, cut
    following = min(later, key=lambda member: member.at)
    return retire(new, following.id, following.at), cut
