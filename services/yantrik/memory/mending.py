"""Mending the chains of revisions from which some members are forgotten."""

from dataclasses import replace

import numpy as np

from yantrik.memory import revisions
from yantrik.memory.consolidation import merges
from yantrik.memory.consolidation.pairs import step_id
from yantrik.memory.gate import View
from yantrik.memory.records import Change, Consolidation, Memory, now


def mended(view: View, gone: list[Memory]) -> Change:
    """Where only a middle revision goes, the one before it points to the one after."""
    change = Change(updated=list(map(revisions.reinstate, merges.stranded(view, gone))))
    successors = {memory.id: memory.superseded_by for memory in gone}
    for memory in gone:
        after = revisions.survivor(successors, memory.id)
        if after is None:
            continue
        rows = np.flatnonzero(view.index.catalog.having("superseded_by", memory.id))
        for before in (m for m in view.memories(rows) if m.id not in successors):
            change.updated.append(replace(before, superseded_by=after))
            if _loses_on_the_way(view, before, after):
                change.saved.append(_verdict(before.id, after))
    return change


def _loses_on_the_way(view: View, memory: Memory | None, goal: str) -> bool:
    """Whether it, or a successor before the goal, lost an update to another memory."""
    while memory and memory.superseded_by and memory.id != goal:
        steps = view.index.links.consolidations.under(memory.id)
        if any(memory.id in step.losers and not step.merged for step in steps):
            return True
        memory = view.get(memory.superseded_by)
    return False


def _verdict(loser: str, winner: str) -> Consolidation:
    """In place of a step that goes. Without one, forgetting the loser would take the winner."""
    return Consolidation(
        id=step_id(loser, winner),
        a=loser,
        b=winner,
        verdict="update",
        outcome="applied",
        successor=winner,
        recorded_at=now(),
    )
