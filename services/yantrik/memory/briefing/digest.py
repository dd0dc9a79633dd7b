"""The digest: the briefing's subjects as data, for a client that words its own prompt."""

import numpy as np

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import View
from yantrik.memory.core import Call
from yantrik.memory.model.arrays import Mask, top
from yantrik.memory.model.records import DAY, KINDS, Memory, now
from yantrik.memory.text import wording
from yantrik.surface.wire import Json

_RECENT = 3
_IMPORTANT = 0.7  # what a decision has by default; some clients cannot name a kind


def recent(view: View) -> list[Memory]:
    """The last few things said, oldest first."""
    said = view.index.catalog["at"]
    rows = np.flatnonzero(view.mask & (said <= now()))
    return view.memories(rows[top(said[rows], _RECENT)])[::-1]


def decisions(view: View, count: int) -> list[Memory]:
    catalog = view.index.catalog
    by_kind = catalog.having("kind", "decision") | catalog.having("kind", "preference")
    return weightiest(view, by_kind | (catalog["importance"] >= _IMPORTANT), count)


def stale(view: View, count: int) -> list[Memory]:
    """Those that present.memory flags as stale."""
    catalog = view.index.catalog
    vouched_at = np.fmax.reduce([catalog[t] for t in ("at", "restated_at", "confirmed_at")])
    days, old = (now() - vouched_at) / DAY, np.zeros(len(catalog), np.bool_)
    for kind, rules in KINDS.items():
        old |= catalog.having("kind", kind) & (days > rules.stale_days)
    return weightiest(view, old, count)


def conflicts(view: View, count: int, characters: int) -> list[Json]:
    shown = []
    for conflict in sorted(view.open_conflicts(), key=lambda c: -c.detected_at)[:count]:
        older, newer = sorted(map(view.find, (conflict.a, conflict.b)), key=lambda m: m.last_said)
        sides = {
            "older": wording.line(older.text, characters),
            "newer": wording.line(newer.text, characters),
        }
        shown.append({"id": conflict.id, "a": conflict.a, "b": conflict.b} | sides)
    return shown


def item(call: Call, view: View, memory: Memory, characters: int) -> Json:
    shown = presentation.memory(call, view, memory)
    brief = {name: shown[name] for name in ("id", "at", "writer", "flags")}
    return brief | {"text": wording.line(memory.text, characters)}


def weightiest(view: View, among: Mask, count: int) -> list[Memory]:
    catalog, rows = view.index.catalog, np.flatnonzero(view.mask & among)
    said = np.fmax(catalog["at"][rows], catalog["restated_at"][rows])
    years = np.maximum(now() - said, 0) / (365 * DAY)
    worth = catalog["importance"][rows] / (1 + years)
    return view.memories(rows[top(worth, count)]) if count else []
