"""Carrying out a plan in the live store. All of this needs the writing lock."""

from contextlib import suppress
from dataclasses import replace

from yantrik.errors import YantrikError
from yantrik.memory.access.audit import events_of
from yantrik.memory.access.hashes import Subject, Tombstone
from yantrik.memory.core import Call
from yantrik.memory.forget import activity
from yantrik.memory.forget.job_notes import note_of_removal
from yantrik.memory.forget.live import plan_forgetting, plan_removal
from yantrik.memory.forget.plan import Plan
from yantrik.memory.model.records import Activity, Conflict, Consolidation, Fix, Proposal, Triple
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.store.errors import StoreError
from yantrik.purge.jobs import Note


def forget(call: Call, subject: Subject, triples: list[Triple]) -> None:
    """Forget triples, whose memories stay."""
    carry_out(call, subject, plan_forgetting(call, dict.fromkeys(triples, "chosen")))


def carry_out(
    call: Call, subject: Subject, plan: Plan, topic: str = "", *, in_notes: bool = False
) -> None:
    """Take out what the plan names, and leave a tombstone for its texts."""
    tombstones = call.core.tombstones
    triples = [link for link in plan.links if isinstance(link, Triple)]
    stone = tombstones.carve(call.caller.name, subject, [*plan.said, *triples], topic)
    # A mixed merge is stopped only whole, or its sentences would stop the side that stays.
    wholes = {*stone.wholes, *(tombstones.hasher.whole(merge.text) for merge in plan.mixed)}
    staying = (*plan.holders, *plan.vouched)
    spared = plan.left | {
        i.id for i in staying if not isinstance(i, Activity | working_memory.Item)
    }
    note = Note(said=[memory.text for memory in plan.said], in_notes=in_notes)
    note.topics = {stone.id: topic} if topic else {}
    _remove(call, plan, replace(stone, wholes=sorted(wholes), spared=sorted(spared)), note)


def forget_one_fix(call: Call, fix: Fix) -> None:
    """Only this attempt against this error is kept out, not its parts."""
    tombstones = call.core.tombstones
    stone = tombstones.carve(call.caller.name, "fix", [])
    _remove(call, Plan(links=[fix]), replace(stone, wholes=[tombstones.hasher.whole(fix.text)]))


def discard(call: Call, plan: Plan) -> None:
    """The tombstone holds only ids: it stops a restore, and no writer."""
    _remove(call, plan, call.core.tombstones.carve(call.caller.name, "memory", []))


def finish_interrupted(call: Call) -> None:
    """Remove what has a tombstone and is still there: a kill or damage undid its removal."""
    core = call.core
    with core.library.writing:
        ids = core.tombstones.marks.ids
        activity.remove(call, [event for event in core.activity.stored() if event.id in ids])
        if found := core.library.index.records(list(ids)):
            change = plan_removal(core, found).change()
            core.erasures.add(note_of_removal(change.removed))
            core.library.commit(change)
            call.record(*events_of(change))


def _remove(call: Call, plan: Plan, stone: Tombstone, sought: Note | None = None) -> None:
    """On a full disk it raises with nothing changed. After a kill, the tombstone finishes it."""
    core, change = call.core, plan.change()
    events = [trace for trace in plan.traces if isinstance(trace, Activity)]
    stone = replace(
        stone, ids=[item.id for item in (*change.removed, *events) if _is_kept_out(item)]
    )
    note = note_of_removal(change.removed)
    note.absorb(activity.note_of(events))
    note.absorb(sought or Note())
    if events:
        core.activity.change()  # the same again: it fails now if there is no room for the new file
    fatal = None
    with core.erasures.adding(note), core.tombstones.burying(stone):
        try:
            core.library.commit(change)
        except StoreError as error:
            if not error.fatal:
                raise
            fatal = error  # the commit may have reached the disk, so the tombstone must stay
    if fatal:
        raise fatal
    _tidy_up(call, plan, events)
    audited = [*events_of(change), *[(stone.id, "topic forgotten")] * bool(note.topics)]
    with suppress(YantrikError):  # it is done, and the service's health tells of the audit log
        call.record(*audited, *activity.audited(events))


def _tidy_up(call: Call, plan: Plan, events: list[Activity]) -> None:
    core, recent = call.core, set(plan.traces)
    for store in (core.working, core.gaps):
        store.drop(recent.__contains__)
    catalog = core.library.index.catalog
    # They may conflict with what was written while they were superseded.
    back = catalog.positions([memory.id for memory in plan.returns])
    core.unchecked |= {memory_id: int(catalog["seq"][row]) for memory_id, row in back.items()}
    if events:
        with suppress(YantrikError):  # the disk has filled just now; the purge tries again
            core.activity.change(gone=events)


def _is_kept_out(item: object) -> bool:
    """The other links go with what they rest on, and a conflict's id may be used again."""
    return not isinstance(item, Conflict | Consolidation | Proposal)
