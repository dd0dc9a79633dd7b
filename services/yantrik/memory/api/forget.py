"""Forgetting memories and topics, and lifting a tombstone."""

from collections.abc import Collection, Mapping

from pydantic import Field

from yantrik.memory.access.gate import TO_CHANGE
from yantrik.memory.access.hashes import SWEEPING, Tombstone
from yantrik.memory.api.arguments import FORGET, OneMemory
from yantrik.memory.core import Call
from yantrik.memory.forget import preview as showing
from yantrik.memory.forget import topics
from yantrik.memory.forget.forgetter import carry_out
from yantrik.memory.forget.live import may_forget, plan_forgetting
from yantrik.memory.forget.plan import Plan
from yantrik.memory.model.records import MAX_TEXT_BYTES, Link, Memory
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Denied, Json, NotFound, Refusal

_MAX_NAMED = 500
_MAX_NEAR = 5
_ONLY_IN_PREVIEW = ("matches", "matching_triples", "others", "fingerprint")


class Choices(Arguments):
    keep: list[Id] = Field([], max_length=_MAX_NAMED, description="Memories to spare")
    also: list[Id] = Field(
        [], max_length=_MAX_NAMED, description="Memories to take too, from `stays` or `returns`"
    )
    seen: str | None = Field(None, description="The preview's `fingerprint`, to forget only that")
    limit: int = Field(500, ge=1, le=1_000_000, description="Of each list in the result")
    elsewhere: list[str] = Field(
        [], description="Notes or reminders; the result says which repeat it. Only for the person"
    )
    in_notes: bool = Field(False, description="A note holds it too, which the receipt is to say")


class Forgetting(Choices, OneMemory):
    reason: str | None = Field(None, description="Never stored: it could repeat what is forgotten")
    dry_run: bool = Field(False, description="Only show what would go")


class Topic(Choices, Zoned):
    topic: str = Field(max_length=500)
    confirm: bool = Field(False, description="Without it, nothing is forgotten")
    closeness: float = Field(
        topics.CLOSENESS, ge=0.2, le=1, description="How close in meaning counts; 1: words only"
    )


class Sought(Zoned):
    text: str | None = Field(
        None, max_length=MAX_TEXT_BYTES, description="Only those that stop this"
    )


class OneTombstone(Zoned):
    id: Id


@action(Grade.SENSITIVE, FORGET)
def forget_memory(call: Call, args: Forgetting) -> Json:
    """Delete a memory with its revisions, copies, triples and conflicts. An agent: only its own."""
    call.refuse_in_incognito()
    with call.core.library.reading if args.dry_run else call.core.library.writing:
        plan, result = _planned(call, args, {}, named=args.id)
        return result if args.dry_run else _done(call, args, plan, result)


@action(Grade.DANGEROUS, FORGET)
def forget_topic(call: Call, args: Topic) -> Json:
    """Preview what matches a topic by word or meaning; with `confirm`, delete it for good."""
    call.refuse_in_incognito()
    topic, library = topics.check(args.topic), call.core.library
    with library.writing if args.confirm else library.reading:
        found = topics.find(call, call.view(TO_CHANGE), topic, args.closeness)
        matches = dict[Memory | Link, str](found.why.items())
        matches.update(dict.fromkeys(found.triples, "words"))
        plan, result = _planned(call, args, matches, topic=topic)
        if args.confirm:
            return _done(call, args, plan, result, topic)
        near = [memory for memory in found.near if memory not in plan.memories][:_MAX_NEAR]
        return result | {
            "topic": topic,
            "near": showing.rows(call, {m: found.near[m] for m in near}),
        }


@action(Grade.SAFE)
def list_forgotten(call: Call, args: Sought) -> Json:
    """The tombstones, newest first. They hold no text, so give one to see which stop it."""
    tombstones = call.core.tombstones
    stones = [stone for stone in tombstones.all() if stone.wholes or stone.topic or stone.topic_set]
    if args.text is not None:
        writers = {stone.who for stone in stones}
        stopping = {s.id for writer in writers for s in tombstones.covering(args.text, writer)}
        stones = [stone for stone in stones if stone.id in stopping]
    return {"tombstones": [_shown(call, stone) for stone in reversed(stones)]}


@action(Grade.SENSITIVE)
def lift_tombstone(call: Call, args: OneTombstone) -> Json:
    """Let agents, imports and restores bring that fact or topic back. It restores nothing."""
    prefix, tombstones = args.id.strip().lower(), call.core.tombstones
    with call.core.library.writing:
        found = [stone for stone in tombstones.all() if stone.id.startswith(prefix)]
        if len(prefix) < 4 or len(found) != 1:
            raise NotFound("No one tombstone has that id. See them with: yantrik forgotten")
        tombstones.lift(found[0])
        call.record((found[0].id, "lifted"))
    return {"lifted": found[0].id}


def _planned(
    call: Call,
    args: Choices,
    matches: Mapping[Memory | Link, str],
    named: str = "",
    topic: str = "",
) -> tuple[Plan, Json]:
    """The plan, and its preview. The fingerprint is of the plan before `keep` and `also`."""
    view = call.view(TO_CHANGE)
    if (args.elsewhere or args.in_notes) and not call.caller.is_person:
        raise Denied("`elsewhere` and `in_notes` are for the person.")
    first = [view.find(named)] if not topic else []
    keep, also = {view.find(one).id for one in args.keep}, list(map(view.find, args.also))
    if keep.intersection(memory.id for memory in (*first, *also)):
        raise Refusal("A memory cannot be both forgotten and kept. Leave it out of one of the two.")
    plan = plain = _plan_for(call, first, matches, topic=topic)
    if keep or also:
        plan = _plan_for(call, [*first, *also], matches, keep, topic)
    fingerprint = showing.fingerprint(call, plain)
    if args.seen not in (None, fingerprint):
        raise Refusal("STALE: what matches has changed since the preview. Look again.")
    found = (plan.search.in_document(text) for text in args.elsewhere)
    return plan, {
        "confirmed": False,
        "forgotten": 0,
        **showing.counts(call, plan),
        **showing.going(call, plan, args.limit),
        **showing.staying(call, plan, args.limit),
        "elsewhere": [("repeats" if h & SWEEPING else "mentions") if h else None for h in found],
        "warnings": showing.warnings(call, plan),
        "fingerprint": fingerprint,
    }


def _plan_for(
    call: Call,
    named: list[Memory],
    matches: Mapping[Memory | Link, str],
    keep: Collection[str] = (),
    topic: str = "",
) -> Plan:
    """A named memory goes with all its revisions, and a match with only its earlier ones."""
    chosen = {item: why for item, why in matches.items() if item.id not in keep}
    chosen |= dict.fromkeys(named, "chosen")
    plan = plan_forgetting(call, chosen, whole={m.id for m in named}, keep=keep, topic=topic)
    refused = call.view(TO_CHANGE).seen([memory.id for memory in plan.refused])
    if refused or not all(may_forget(call, memory) for memory in named):
        raise Denied("an agent may forget only what it wrote, and the person has not confirmed.")
    return plan


def _done(call: Call, args: Choices, plan: Plan, preview: Json, topic: str = "") -> Json:
    """The texts that went are left out, so that no log or transcript gets them once more."""
    ids = showing.ids(call, plan)
    carry_out(call, "topic" if topic else "memory", plan, topic, in_notes=args.in_notes)
    result = {name: part for name, part in preview.items() if name not in _ONLY_IN_PREVIEW}
    return result | {"confirmed": True, "forgotten": len(ids), "ids": ids}


def _shown(call: Call, stone: Tombstone) -> Json:
    named = {name: getattr(stone, name) for name in ("id", "who", "subject", "only_from")}
    return named | {"at": call.iso(stone.at), "records": len(stone.ids)}
