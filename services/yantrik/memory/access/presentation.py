"""Turning records into what callers get, with their flags and trust."""

from typing import cast

from yantrik.contracts.memory.records import (
    Citation,
    ShownConflict,
    ShownMemory,
    ShownProposal,
    ShownTriple,
)
from yantrik.host.projects import grounding
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.model import metadata
from yantrik.memory.model.fields import TIME, fields_of, names_with
from yantrik.memory.model.records import (
    DAY,
    IMPORTED,
    KINDS,
    LOCAL_FIELDS,
    Activity,
    Conflict,
    Memory,
    Passage,
    Proposal,
    Record,
    Triple,
    highest,
    now,
)
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Json

NOT_MERGED = "tried, not merged"

_TRUST_BY_WRITER = {PERSON.name: 0.8, IMPORTED: 0.7}
_AGENT_TRUST = 0.6
_CONFIRMED_TRUST = 1.0
_SHARE_IN_CONFLICT = 0.6
_PROVISIONAL_SHARE = 0.75
_SHOWN = [field.name for field in fields_of(Memory) if field.name in ShownMemory.__annotations__]


def fields(call: Call, item: Record | Activity) -> Json:
    """Return every field of a record, with times in ISO 8601."""
    own = vars(item)
    if isinstance(item, Memory) and item.metadata:
        own = own | {"metadata": metadata.unpack(item.metadata)}
    times = {name: own[name] for name in names_with(type(item), TIME) if own[name] is not None}
    spelled = {moment: call.iso(moment) for moment in set(times.values())}  # most are the same
    shown = own | {name: spelled[moment] for name, moment in times.items()}
    for name in LOCAL_FIELDS:
        shown.pop(name, None)
    return shown


def memory(view: View, item: Memory) -> ShownMemory:
    """Return a memory as callers see it. Only the conflicts that are visible in `view` count."""
    against = [opponent.id for opponent in view.opponents(item.id)]
    shown = fields(view.call, item)
    shown = {name: shown[name] for name in _SHOWN}
    if source := view.source_of(item):
        shown["sensitivity"] = highest(item.sensitivity, source.sensitivity)
    if isinstance(item, Passage):
        shown["source"] = _citation(view, item)
    if item.superseded_by and not view.may_name(item.superseded_by):
        shown["superseded_by"] = None
    shown["trust"] = trust(item, in_conflict=bool(against))
    shown["flags"] = _flags(view, item, in_conflict=bool(against))
    shown["disputed_by"] = against
    return cast(ShownMemory, shown)


def _citation(view: View, passage: Passage) -> Citation:
    place = {name: vars(passage)[name] for name in ("line", "page", "heading", "role")}
    known = {name: value for name, value in place.items() if value}
    return cast(Citation, {"id": passage.source_id, "path": view.path_of(passage), **known})


def triple(call: Call, item: Triple) -> ShownTriple:
    return cast(ShownTriple, fields(call, item))


def proposal(call: Call, item: Proposal) -> ShownProposal:
    return cast(ShownProposal, fields(call, item))


def conflict(view: View, item: Conflict) -> ShownConflict:
    shown = fields(view.call, item)
    shown["memories"] = {"a": memory(view, view.find(item.a)), "b": memory(view, view.find(item.b))}
    shown["proposals"] = [proposal(view.call, one) for one in view.proposals(item)]
    return cast(ShownConflict, shown)


def trust(item: Memory, *, in_conflict: bool = False) -> float:
    by_writer = _TRUST_BY_WRITER.get(item.writer, _AGENT_TRUST)
    if isinstance(item, Passage) and item.role == "assistant":
        by_writer = _AGENT_TRUST
    level = _CONFIRMED_TRUST if item.confirmed_at else by_writer
    level *= _PROVISIONAL_SHARE if item.provisional else 1
    return round(level * _SHARE_IN_CONFLICT if in_conflict else level, 2)


def _flags(view: View, item: Memory, *, in_conflict: bool) -> list[str]:
    vouched_at = max(t for t in (item.at, item.restated_at, item.confirmed_at) if t is not None)
    age = (view.scope.as_of or now()) - vouched_at
    signed = view.is_signed(item)
    flags = {
        "disputed": in_conflict,
        "superseded": item.superseded_by is not None,
        "stale": age > KINDS[item.kind].stale_days * DAY,
        "provisional": item.provisional,
        "signed": signed,
        "confirmed": item.confirmed_at is not None and not signed,  # on another machine
    }
    # Where the service cannot see the person's files, the command line checks them instead.
    if item.file and item.file_hash and view.call.sees_files:
        flags[grounding(item.file, item.file_hash)] = True
    if item.branch:
        flags |= {f"branch:{item.branch}": True, NOT_MERGED: item.dropped_at is not None}
    return [flag for flag, raised in flags.items() if raised]
