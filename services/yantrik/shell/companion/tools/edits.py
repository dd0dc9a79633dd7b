"""Tools that change or remove what is stored. What is the person's waits for the person."""

import hashlib
from typing import Literal

from pydantic import Field

from yantrik.policy.rights import COMPANION, RECALL, REMEMBER
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.base import FORGET, ToolArguments, proposed, shown, with_approval
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json, Refusal

_EXAMPLES, _CONFLICTS, _NOISE_AT_ONCE = 5, 5, 2000


class OneMemory(ToolArguments):
    id: str


class Update(OneMemory):
    text: str | None = Field(None, description="The corrected sentence")
    importance: float | None = Field(None, ge=0.3, le=1)


class Topic(ToolArguments):
    topic: str


class Settlement(ToolArguments):
    id: str | None = Field(None, description="Leave out to list the conflicts")
    resolution: Literal["keep_a", "keep_b", "keep_both", "rewrite"] | None = None
    text: str | None = Field(None, description="For a rewrite")


class Noise(ToolArguments):
    days: int = Field(30, ge=1, description="Older than this")
    confirm: bool = Field(False, description="Only after a preview")


class Dropping(Arguments):
    """What the person is asked to approve."""

    captures: int
    older_than_days: int
    examples: list[str]
    fingerprint: str


@action(Grade.STANDARD, REMEMBER)
def update_memory(scene: Scene, args: Update) -> Json:
    """Correct a memory that you wrote. The old text stays in its history."""
    memory = scene.reach.memory("get_memory", id=args.id)
    if args.text is not None:
        _refuse_hiding(scene, memory, args.text)
    # A higher class would take it out of the sight of other minds.
    wish = args.model_dump() | {"id": memory["id"], "keep_class": True}
    outcome = scene.reach.memory("correct", **wish)
    scene.exchange.written.add(outcome["id"] or memory["id"])
    return {key: outcome[key] for key in ("outcome", "id", "reason")}


@action(Grade.SENSITIVE, FORGET)
def forget_memory(scene: Scene, args: OneMemory) -> Json:
    """Delete one memory by its id. Unless it is your own, the person is asked."""
    revisions = scene.reach.memory("history", id=args.id)["revisions"]
    if not all(map(_is_its_own, revisions)):
        return proposed(scene, scene.reach.memory("propose_forgetting", id=args.id))
    scene.exchange.read.update(revision["id"] for revision in revisions)
    gone = scene.reach.memory("forget_memory", id=args.id)
    return {"outcome": "forgotten", "forgotten": gone["forgotten"]}


@action(Grade.DANGEROUS, FORGET)
def forget_topic(scene: Scene, args: Topic) -> Json:
    """Ask the person to have everything on a topic deleted."""
    return proposed(scene, scene.reach.memory("propose_forgetting", topic=args.topic))


@action(Grade.STANDARD, RECALL)
def resolve_conflicts(scene: Scene, args: Settlement) -> Json:
    """List memories that contradict each other, or propose to the person how to settle a pair."""
    if args.id is not None:
        return proposed(scene, scene.reach.memory("propose_resolution", **args.model_dump()))
    found = scene.reach.memory("conflicts", limit=_CONFLICTS)
    listed = [
        {"id": c["id"][:8]} | dict(zip("ab", shown(scene, c["memories"].values()), strict=True))
        for c in found["conflicts"]
    ]
    return {"total": found["total"], "conflicts": listed}


@action(Grade.DANGEROUS, FORGET)
def purge_system_noise(scene: Scene, args: Noise) -> Json:
    """Preview old, unimportant captures from hooks; then with confirm, drop those."""
    conversation = scene.conversation
    if args.confirm:
        if conversation.noise is None:
            raise Refusal("Preview first: call it without confirm.")
        dropped = _drop(scene, conversation.noise)
        conversation.noise = None
        return dropped
    found = scene.reach.memory("noise", days=args.days, limit=_NOISE_AT_ONCE)
    ids = [capture["id"] for capture in found["captures"]]
    examples = shown(scene, found["captures"][:_EXAMPLES])
    conversation.noise = {"ids": ids, "days": args.days, "examples": examples}
    return {"outcome": "previewed", "would_drop": len(ids), "examples": examples}


def _drop(scene: Scene, preview: Json) -> Json:
    if not (ids := preview["ids"]):
        return {"outcome": "nothing to drop", "dropped": 0}
    wish = Dropping(
        captures=len(ids),
        older_than_days=preview["days"],
        examples=preview["examples"],
        fingerprint=hashlib.sha256("".join(ids).encode()).hexdigest()[:16],
    )

    def attempt(approval: str | None) -> Json:
        scene.parts.permits.check("memory", purge_system_noise, scene.reach.caller, wish, approval)
        return scene.reach.as_person("memory", "drop_noise", ids=ids, days=preview["days"])

    return {"outcome": "dropped", "dropped": with_approval(scene, attempt)["dropped"]}


def _is_its_own(memory: Json) -> bool:
    """Its notes and guesses, as against what the person told it."""
    guessed = memory["provisional"] and memory["source"] is None
    unconfirmed = memory["writer"] == COMPANION and memory["confirmed_at"] is None
    return bool(unconfirmed and (guessed or lines.is_own_note(memory)))


def _refuse_hiding(scene: Scene, memory: Json, text: str) -> None:
    """Writing something else over a memory would forget it without asking."""
    old, new = grounding.stems(memory["text"]), grounding.stems(text)
    if 2 * len(old & new) < min(len(old), len(new)) or not old & new:
        raise Refusal("That text is about something else. Use remember, or forget_memory.")
    said = (exchange.said for exchange in (*scene.earlier, scene.exchange))
    if not _is_its_own(memory) and not any(
        grounding.is_grounded_change(memory["text"], text, message) for message in said
    ):
        raise Refusal(
            "The person has stated nothing that changes this memory so. Ask them first; to take "
            "something out, use forget_memory."
        )
