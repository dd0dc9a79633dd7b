"""Forgetting memories, topics and noise, and lifting a tombstone."""

from pydantic import Field

from yantrik.contracts.memory.forget import (
    Dropped,
    Forgetting,
    Lifted,
    ShownTombstone,
    TombstoneList,
)
from yantrik.contracts.memory.reads import Noise
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.api.arguments import FORGET, ById
from yantrik.memory.forget import topics
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.forget.noise import find_noise, remove_noise
from yantrik.memory.forget.selection import MAX_NAMED, Choices, Selector, Target
from yantrik.memory.model.records import MAX_TEXT_BYTES
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.ids import find_among

_MAX_NOISE = 2000


class OneMemory(Choices, ById):
    more: list[Id] = Field(
        [], max_length=MAX_NAMED, description="The rest of a selection; `seen` covers these too"
    )
    reason: str | None = Field(None, description="Never stored: it could repeat what is forgotten")
    dry_run: bool = Field(False, description="Only show what would go")


class Topic(Choices, Zoned):
    topic: str = Field(max_length=500)
    confirm: bool = Field(False, description="Without it, nothing is forgotten")
    closeness: float = Field(
        topics.CLOSENESS, ge=0.2, le=1, description="How close in meaning counts; 1: words only"
    )


class TombstoneListing(Zoned):
    text: str | None = Field(
        None, max_length=MAX_TEXT_BYTES, description="Only those that block this"
    )


class NoiseAge(Zoned):
    days: int = Field(30, ge=1, le=100_000, description="Neither said nor recalled for this long")


class NoiseListing(NoiseAge):
    limit: int = Field(200, ge=1, le=_MAX_NOISE)


class ChosenNoise(NoiseAge):
    ids: list[str] = Field(max_length=_MAX_NOISE, description="Whole ids, as `noise` gave them")


@action(Grade.SENSITIVE, FORGET)
def forget_memory(call: Call, args: OneMemory, gate: Gate, selector: Selector) -> Forgetting:
    """Delete a memory with its revisions, copies, triples and conflicts. An agent: only its own."""
    gate.refuse_in_incognito()
    run = selector.preview if args.dry_run else selector.forget
    return run(call, Target(memory_ids=(args.id, *args.more)), args)


@action(Grade.DANGEROUS, FORGET)
def forget_topic(call: Call, args: Topic, gate: Gate, selector: Selector) -> Forgetting:
    """Preview what matches a topic by word or meaning; with `confirm`, delete it for good."""
    gate.refuse_in_incognito()
    run = selector.forget if args.confirm else selector.preview
    return run(call, Target(topic=topics.check(args.topic), closeness=args.closeness), args)


@action(Grade.SAFE)
def list_forgotten(call: Call, args: TombstoneListing, tombstones: Tombstones) -> TombstoneList:
    """The tombstones, newest first. They hold no text: pass `text` to see which ones block it."""
    found = [t for t in tombstones.all() if t.wholes or t.topic or t.topic_set]
    if args.text is not None:
        stopping = {
            t.id for who in {t.who for t in found} for t in tombstones.covering(args.text, who)
        }
        found = [tombstone for tombstone in found if tombstone.id in stopping]
    shown = [
        ShownTombstone(
            id=t.id,
            who=t.who,
            subject=t.subject,
            only_from=t.only_from,
            at=call.iso(t.at),
            records=len(t.ids),
        )
        for t in reversed(found)
    ]
    return {"tombstones": shown}


@action(Grade.SENSITIVE)
def lift_tombstone(call: Call, args: ById, gate: Gate, tombstones: Tombstones) -> Lifted:
    """Let agents, imports and restores bring that fact or topic back. It restores nothing."""
    with gate.write(call) as editor:
        tombstone = find_among(args.id, tombstones.all(), "tombstone", "yantrik forgotten")
        tombstones.lift(tombstone)
        editor.record((tombstone.id, "lifted"))
    return {"lifted": tombstone.id}


@action(Grade.SAFE, RECALL)
def noise(call: Call, args: NoiseListing, gate: Gate) -> Noise:
    """Old captures of low importance that nobody has confirmed or recalled, oldest first."""
    with gate.read(call) as view:
        rows = find_noise(view, args.days)
        shown = [presentation.memory(view, memory) for memory in view.memories(rows[: args.limit])]
    return {"captures": shown, "total": len(rows)}


@action(Grade.DANGEROUS)
def drop_noise(call: Call, args: ChosenNoise, gate: Gate, forgetter: Forgetter) -> Dropped:
    """Delete those of these captures that are still noise. Their words may be remembered again."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        return {"dropped": remove_noise(forgetter, editor, set(args.ids), args.days)}
