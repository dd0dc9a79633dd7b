"""Ordering the two sides of a conflict among the hits.

The side that is overruled moves down to just behind the other. Nothing moves up, and every hit
keeps its own score. With scores of 0.9 for "I live in Leeds", 0.6 for "My sister lives in Hull"
and 0.7 for the newer "I moved to York", the order is York, Leeds, Hull.
"""

from collections.abc import Iterable
from functools import cache

from yantrik.memory import present
from yantrik.memory.gate import View
from yantrik.memory.precedence import overrules

_MAX_STEPS = 100


def overruling(view: View, positions: Iterable[int]) -> dict[int, list[int]]:
    """For each of these memories that is overruled, the positions of those that overrule it."""
    catalog, conflicts = view.index.catalog, view.index.links.conflicts

    @cache
    def directly(position: int) -> list[int]:
        """The newest first."""
        if not conflicts.under(catalog.id(position)):
            return []
        memory = view.memory(position)
        stronger = [rival for rival in present.rivals(view, memory) if overrules(rival, memory)]
        stronger.sort(key=lambda rival: rival.last_said, reverse=True)
        rows = catalog.positions([rival.id for rival in stronger])
        return [rows[rival.id] for rival in stronger]

    def latest(position: int) -> int:
        """A value that changed many times is in conflict with only its next few."""
        passed = {position}
        while (
            (rivals := directly(position)) and rivals[0] not in passed and len(passed) < _MAX_STEPS
        ):
            passed.add(position := rivals[0])
        return position

    return {row: [latest(row), *directly(row)] for row in positions if directly(row)}


def ordered(positions: list[int], behind: dict[int, set[int]]) -> list[int]:
    """The same order, except that each comes after all that `behind` names for it."""
    placed: dict[int, None] = {}
    waiting: list[int] = []
    for position in positions:
        waiting.append(position)
        while ready := [p for p in waiting if behind.get(p, set()) <= placed.keys()]:
            placed |= dict.fromkeys(ready)
            waiting = [p for p in waiting if p not in placed]
    return [*placed, *waiting]  # those still waiting overrule one another in a ring
