"""Ordering the two sides of a conflict among the hits. Every hit keeps its own score.

The overruled side goes behind the other. For "where do I live?" the scores may give "I live in
Leeds", "My sister lives in Hull", then the newer "I moved to York". York is closer in meaning than
Hull, so the order becomes York, Leeds, Hull. If it were not, it would be Hull, York, Leeds.
"""

from collections.abc import Iterable
from functools import cache

from yantrik.memory.access.view import View
from yantrik.memory.conflicts.precedence import overrules

_MAX_STEPS = 100


def overruling(view: View, positions: Iterable[int]) -> dict[int, list[int]]:
    """For each of these memories that is overruled, the positions of those that overrule it."""

    @cache
    def directly(position: int) -> list[int]:
        """The newest first."""
        if not (opponents := view.opponents(view.id_at(position))):
            return []
        memory = view.memory(position)
        stronger = [rival for rival in opponents if overrules(rival, memory)]
        stronger.sort(key=lambda rival: rival.last_said, reverse=True)
        rows = view.rows_of([rival.id for rival in stronger])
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


def ordered(similarity: dict[int, float], behind: dict[int, set[int]]) -> list[int]:
    """The positions in `similarity`, which are best first, each after those that it is `behind`."""
    placed: dict[int, None] = {}
    waiting: list[int] = []
    for position, own in similarity.items():
        awaited = {rival for row in waiting for rival in behind.get(row, ())}
        closer = [row for row in awaited if similarity[row] > own]
        waiting += sorted(closer, key=lambda row: -similarity[row])
        waiting = [row for row in dict.fromkeys([*waiting, position]) if row not in placed]
        while ready := [row for row in waiting if behind.get(row, set()) <= placed.keys()]:
            placed[ready[0]] = None
            waiting.remove(ready[0])
    return [*placed, *waiting]  # those still waiting overrule one another in a ring
