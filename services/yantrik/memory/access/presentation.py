"""Records as callers see them, with their flags and trust."""

from yantrik.host.projects import grounding
from yantrik.memory.access.gate import View
from yantrik.memory.core import Call
from yantrik.memory.model import metadata
from yantrik.memory.model.records import DAY, IMPORTED, KINDS, Conflict, Link, Memory, now
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Json

_TRUST_BY_WRITER = {PERSON.name: 0.8, IMPORTED: 0.7}
_AGENT_TRUST = 0.6
_CONFIRMED_TRUST = 1.0
_DISPUTED_SHARE = 0.6
_PROVISIONAL_SHARE = 0.75

TIMES = (
    *("at", "event_start", "event_end", "recorded_at", "valid_until", "superseded_at"),
    *("restated_at", "confirmed_at", "used_at", "detected_at", "resolved_at", "tried_at"),
    "undone_at",
)


def record(call: Call, item: Memory | Link) -> Json:
    """Every field, with times in ISO 8601."""
    fields = vars(item)
    if isinstance(item, Memory) and item.metadata:
        fields = fields | {"metadata": metadata.unpack(item.metadata)}
    times = {name: moment for name in TIMES if (moment := fields.get(name)) is not None}
    spelled = {moment: call.iso(moment) for moment in set(times.values())}  # most are the same
    return fields | {name: spelled[moment] for name, moment in times.items()}


def memory(call: Call, view: View, item: Memory) -> Json:
    against = [rival.id for rival in rivals(view, item)]
    shown = record(call, item)
    del shown["salt"], shown["retry_key"]
    if item.superseded_by and not view.may_name(item.superseded_by):
        shown["superseded_by"] = None
    return shown | {
        "trust": trust(item, disputed=bool(against)),
        "flags": _flags(call, view, item, disputed=bool(against)),
        "disputed_by": against,
    }


def conflict(call: Call, view: View, item: Conflict) -> Json:
    sides = {side: memory(call, view, view.find(vars(item)[side])) for side in "ab"}
    proposals = view.index.links.proposals.under(item.id)
    own = [p for p in proposals if call.caller.is_person or p.writer == call.caller.name]
    return record(call, item) | {"memories": sides, "proposals": [record(call, p) for p in own]}


def rivals(view: View, item: Memory) -> list[Memory]:
    """The visible memories that this one is in open conflict with."""
    conflicts = view.index.links.conflicts.under(item.id)
    others = (c.b if c.a == item.id else c.a for c in conflicts if c.resolution is None)
    return [rival for other in others if (rival := view.get(other))]


def trust(item: Memory, *, disputed: bool = False) -> float:
    level = (
        _CONFIRMED_TRUST if item.confirmed_at else _TRUST_BY_WRITER.get(item.writer, _AGENT_TRUST)
    )
    level *= _PROVISIONAL_SHARE if item.provisional else 1
    return round(level * _DISPUTED_SHARE if disputed else level, 2)


def _flags(call: Call, view: View, item: Memory, *, disputed: bool) -> list[str]:
    vouched_at = max(t for t in (item.at, item.restated_at, item.confirmed_at) if t is not None)
    age = (view.scope.as_of or now()) - vouched_at
    signed = call.core.witness.has_signed(item)
    flags = {
        "disputed": disputed,
        "superseded": item.superseded_by is not None,
        "stale": age > KINDS[item.kind].stale_days * DAY,
        "provisional": item.provisional,
        "signed": signed,
        "confirmed": item.confirmed_at is not None and not signed,  # on another machine
    }
    # A system service cannot see the person's files; the command line checks them instead.
    if item.file and item.file_hash and not call.core.paths.system:
        flags[grounding(item.file, item.file_hash)] = True
    return [flag for flag, raised in flags.items() if raised]
