"""Forgetting memories and topics, and lifting a tombstone."""

from pydantic import Field

from yantrik.memory import present, revisions, topics
from yantrik.memory.actions.arguments import FORGET, OneMemory
from yantrik.memory.core import Call
from yantrik.memory.forgetting import forget, going_with, may_forget, traces_of
from yantrik.memory.gate import TO_CHANGE, WITH_REVISIONS
from yantrik.memory.records import MAX_TEXT_BYTES, Memory, derived_id
from yantrik.memory.tombstones import Tombstone
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Denied, Json, NotFound, Refusal

_MAX_SHOWN = 500


class Forgetting(OneMemory):
    reason: str | None = Field(None, description="Never stored: it could repeat what is forgotten")


class Topic(Zoned):
    topic: str = Field(max_length=500)
    confirm: bool = Field(False, description="Without it, nothing is forgotten")
    closeness: float = Field(
        topics.CLOSENESS, ge=0.2, le=1, description="How close in meaning counts; 1: words only"
    )
    keep: list[Id] = Field([], max_length=_MAX_SHOWN, description="Matches to spare")
    seen: str | None = Field(None, description="The preview's `fingerprint`, to forget only that")


class Sought(Zoned):
    text: str | None = Field(
        None, max_length=MAX_TEXT_BYTES, description="Only those that stop this"
    )


class OneTombstone(Zoned):
    id: Id


@action(Grade.SENSITIVE, FORGET)
def forget_memory(call: Call, args: Forgetting) -> Json:
    """Delete a memory with its revisions, triples and conflicts. An agent: only its own."""
    call.refuse_in_incognito()
    with call.core.library.writing:
        view = call.view(TO_CHANGE)
        chain = revisions.versions(view, view.find(args.id))
        if not all(may_forget(call, memory) for memory in chain):
            raise Denied(
                "an agent may forget only what it wrote, and the person has not confirmed."
            )
        gone = [*chain, *going_with(call, view, chain)]
        return _done(gone, forget(call, "memory", gone))


@action(Grade.DANGEROUS, FORGET)
def forget_topic(call: Call, args: Topic) -> Json:
    """Preview what matches a topic by word or meaning; with `confirm`, delete it for good."""
    call.refuse_in_incognito()
    topic, library = topics.check(args.topic), call.core.library
    with library.writing if args.confirm else library.reading:
        view = call.view(TO_CHANGE)
        found, kept = topics.find(call, view, topic, args.closeness), set(map(view.find, args.keep))
        chosen = [memory for memory in found.why if memory not in kept]
        fingerprint = derived_id(*sorted([m.id for m in found.why] + [t.id for t in found.triples]))
        if args.seen not in (None, fingerprint):
            raise Refusal("STALE: what matches has changed since the preview. Look again.")
        result = {"confirmed": args.confirm, "total": len(chosen), "triples": len(found.triples)}
        fixes, events = traces_of(call, [*chosen, *found.triples], topic)
        result |= {"fixes": len(fixes), "activity": len(events)}
        if args.confirm:
            return result | _done(
                chosen, forget(call, "topic", [*chosen, *found.triples], topic, kept)
            )
        triples = call.view(WITH_REVISIONS).triples(found.triples[:_MAX_SHOWN])
        return result | {
            "forgotten": 0,
            "matches": _preview(
                call, {memory: found.why[memory] for memory in chosen[:_MAX_SHOWN]}
            ),
            "matching_triples": [present.record(call, triple) for triple in triples],
            "near": _preview(call, found.near),
            "fingerprint": fingerprint,
        }


@action(Grade.SAFE)
def list_forgotten(call: Call, args: Sought) -> Json:
    """The tombstones, newest first. They hold no text, so give one to see which stop it."""
    tombstones = call.core.tombstones
    stones = [stone for stone in tombstones.all() if stone.wholes or stone.topic]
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


def _done(gone: list[Memory], warnings: list[str]) -> Json:
    return {"forgotten": len(gone), "ids": [memory.id for memory in gone], "warnings": warnings}


def _preview(call: Call, why: dict[Memory, str]) -> list[Json]:
    """A mind may forget what it wrote and may not recall, but is not shown its text."""
    visible = call.view(WITH_REVISIONS)
    return [
        {
            "id": memory.id,
            "text": memory.text if visible.get(memory.id) else None,
            "at": call.iso(memory.at),
            "why": reason,
        }
        for memory, reason in why.items()
    ]


def _shown(call: Call, stone: Tombstone) -> Json:
    named = {name: getattr(stone, name) for name in ("id", "who", "subject", "only_from")}
    return named | {"at": call.iso(stone.at), "records": len(stone.ids)}
