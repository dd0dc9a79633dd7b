"""Choosing the memories that a briefing or a digest tells of."""

import numpy as np

from yantrik.contracts.memory.reads import DigestConflict, DigestItem
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import Mask, top
from yantrik.memory.model.records import DAY, KINDS, Memory, now
from yantrik.memory.text import wording

_RECENT = 3
_IMPORTANT = 0.7  # what a decision has by default; some clients cannot name a kind


def recent(view: View) -> list[Memory]:
    """Return the last few things said, oldest first."""
    rows = view.rows(view.where("at", lambda at: at <= now()))
    return view.memories(rows[top(view.values("at", rows), _RECENT)])[::-1]


def decisions(view: View, count: int) -> list[Memory]:
    by_kind = view.having("kind", "decision") | view.having("kind", "preference")
    return most_important(
        view, by_kind | view.where("importance", lambda value: value >= _IMPORTANT), count
    )


def stale(view: View, count: int) -> list[Memory]:
    """Return the most important of the memories that are shown with the flag `stale`."""
    old = np.zeros_like(view.mask)
    for kind, rules in KINDS.items():
        rows = view.rows(view.having("kind", kind))
        vouched_at = np.fmax.reduce(
            [view.values(t, rows) for t in ("at", "restated_at", "confirmed_at")]
        )
        old[rows] = now() - vouched_at > rules.stale_days * DAY
    return most_important(view, old, count)


def conflicts(view: View, count: int, characters: int) -> list[DigestConflict]:
    shown = []
    here = (c for c in view.open_conflicts() if _holds_here(view, view.find(c.a)))
    for conflict in sorted(here, key=lambda c: -c.detected_at)[:count]:
        sides = sorted(map(view.find, (conflict.a, conflict.b)), key=lambda m: m.last_said)
        older, newer = (wording.line(side.text, characters) for side in sides)
        shown.append(
            DigestConflict(id=conflict.id, a=conflict.a, b=conflict.b, older=older, newer=newer)
        )
    return shown


def _holds_here(view: View, memory: Memory) -> bool:
    return not memory.dropped_at and memory.branch in (None, view.scope.branch)


def items(view: View, memories: list[Memory], characters: int) -> list[DigestItem]:
    return [
        DigestItem(
            id=m["id"],
            at=m["at"],
            writer=m["writer"],
            flags=m["flags"],
            text=wording.line(m["text"], characters),
        )
        for m in (presentation.memory(view, memory) for memory in memories)
    ]


def most_important(view: View, among: Mask, count: int) -> list[Memory]:
    """Return the most important memories. One that is a year old counts half."""
    rows = view.rows(among)
    said = np.fmax(view.values("at", rows), view.values("restated_at", rows))
    years = np.maximum(now() - said, 0) / (365 * DAY)
    worth = view.values("importance", rows) / (1 + years)
    return view.memories(rows[top(worth, count)]) if count else []
