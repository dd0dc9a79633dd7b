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


def overruling(view: View, rows: Iterable[int]) -> dict[int, list[int]]:
    """Map each of these rows that is overruled to the rows of the memories that overrule it."""

    @cache
    def directly(row: int) -> list[int]:
        """Return the rows that overrule this one, newest first."""
        if not (opponents := view.opponents(view.id_at(row))):
            return []
        memory = view.memory(row)
        stronger = [other for other in opponents if overrules(other, memory)]
        stronger.sort(key=lambda other: other.last_said, reverse=True)
        rows = view.rows_of([other.id for other in stronger])
        return [rows[other.id] for other in stronger]

    def latest(row: int) -> int:
        """Follow the conflicts to the newest value, since each is flagged only against a few."""
        passed = {row}
        while (others := directly(row)) and others[0] not in passed and len(passed) < _MAX_STEPS:
            passed.add(row := others[0])
        return row

    return {row: [latest(row), *directly(row)] for row in rows if directly(row)}


def ordered(similarity: dict[int, float], behind: dict[int, set[int]]) -> list[int]:
    """Reorder the rows in `similarity` (best first), so that each follows those it is `behind`."""
    placed: dict[int, None] = {}
    waiting: list[int] = []
    for row, own in similarity.items():
        awaited = {other for held in waiting for other in behind.get(held, ())}
        closer = [other for other in awaited if similarity[other] > own]
        waiting += sorted(closer, key=lambda other: -similarity[other])
        waiting = [other for other in dict.fromkeys([*waiting, row]) if other not in placed]
        while ready := [other for other in waiting if behind.get(other, set()) <= placed.keys()]:
            placed[ready[0]] = None
            waiting.remove(ready[0])
    return [*placed, *waiting]  # those still waiting overrule one another in a ring
