"""Tools that change or forget memories. Changing what the person said needs their consent."""

import hashlib
from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from yantrik.policy.rights import COMPANION, RECALL, REMEMBER
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.conversations import NoisePreview
from yantrik.shell.companion.scene import Scene, Written
from yantrik.shell.companion.tools.base import FORGET, ToolArguments, shown, with_approval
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


class NoiseApproval(Arguments):
    """What the person is asked to approve."""

    captures: int
    older_than_days: int
    examples: list[str]
    fingerprint: str


class Proposed(TypedDict):
    outcome: str
    note: str


class Forgotten(TypedDict):
    outcome: str
    forgotten: int


class Conflicts(TypedDict):
    total: int
    conflicts: list[dict[str, str]]


class NoiseOutcome(TypedDict, total=False):
    outcome: str
    would_drop: int
    examples: list[str]
    dropped: int


@action(Grade.STANDARD, REMEMBER)
def update_memory(scene: Scene, args: Update) -> Written:
    """Correct a memory that you wrote. The old text stays in its history."""
    memory = scene.services.memory("get_memory", id=args.id)
    if args.text is not None:
        _refuse_hiding(scene, memory, args.text)
    # Keep the class: raising it would hide the memory from other minds.
    change = args.model_dump() | {"id": memory["id"], "keep_class": True}
    outcome = scene.services.memory("correct", **change)
    scene.exchange.written.add(outcome["id"] or memory["id"])
    return Written(outcome=outcome["outcome"], id=outcome["id"], reason=outcome["reason"])


@action(Grade.SENSITIVE, FORGET)
def forget_memory(scene: Scene, args: OneMemory) -> Forgotten | Proposed:
    """Delete one memory by its id. Unless it is your own, the person is asked."""
    revisions = scene.services.memory("history", id=args.id)["revisions"]
    if not all(map(_is_companions, revisions)):
        return _proposed(scene, scene.services.memory("propose_forgetting", id=args.id))
    scene.exchange.read.update(revision["id"] for revision in revisions)
    gone = scene.services.memory("forget_memory", id=args.id)
    return {"outcome": "forgotten", "forgotten": gone["forgotten"]}


@action(Grade.DANGEROUS, FORGET)
def forget_topic(scene: Scene, args: Topic) -> Proposed:
    """Ask the person to have everything on a topic deleted."""
    return _proposed(scene, scene.services.memory("propose_forgetting", topic=args.topic))


@action(Grade.STANDARD, RECALL)
def resolve_conflicts(scene: Scene, args: Settlement) -> Conflicts | Proposed:
    """List memories that contradict each other, or propose to the person how to settle a pair."""
    if args.id is not None:
        return _proposed(scene, scene.services.memory("propose_resolution", **args.model_dump()))
    found = scene.services.memory("conflicts", limit=_CONFLICTS)
    listed = [
        {"id": c["id"][:8]} | dict(zip("ab", shown(scene, c["memories"].values()), strict=True))
        for c in found["conflicts"]
    ]
    return {"total": found["total"], "conflicts": listed}


@action(Grade.DANGEROUS, FORGET)
def purge_system_noise(scene: Scene, args: Noise) -> NoiseOutcome:
    """Preview old, unimportant captures from hooks; then with confirm, drop those."""
    conversation = scene.conversation
    if args.confirm:
        if conversation.noise is None:
            raise Refusal("Preview first: call it without confirm.")
        result = _forget_noise(scene, conversation.noise)
        conversation.noise = None
        return result
    found = scene.services.memory("noise", days=args.days, limit=_NOISE_AT_ONCE)
    ids = [capture["id"] for capture in found["captures"]]
    examples = shown(scene, found["captures"][:_EXAMPLES])
    conversation.noise = NoisePreview(ids, args.days, examples)
    return {"outcome": "previewed", "would_drop": len(ids), "examples": examples}


def _proposed(scene: Scene, proposal: Json) -> Proposed:
    scene.propose(proposal)
    return {"outcome": "proposed", "note": "Nothing has changed yet. The person must confirm it."}


def _forget_noise(scene: Scene, preview: NoisePreview) -> NoiseOutcome:
    ids, days, examples = preview
    if not ids:
        return {"outcome": "nothing to drop", "dropped": 0}
    digest = hashlib.sha256("".join(ids).encode()).hexdigest()[:16]
    asked = NoiseApproval(
        captures=len(ids), older_than_days=days, examples=examples, fingerprint=digest
    )

    def attempt(approval: str | None) -> Json:
        scene.parts.permits.check(
            "memory", purge_system_noise, scene.services.caller, asked, approval
        )
        return scene.services.as_person("memory", "drop_noise", ids=ids, days=days)

    return {"outcome": "dropped", "dropped": with_approval(scene, attempt)["dropped"]}


def _is_companions(memory: Json) -> bool:
    """Return whether a memory is the companion's own note or guess, not the person's word."""
    guessed = memory["provisional"] and memory["source"] is None
    unconfirmed = memory["writer"] == COMPANION and memory["confirmed_at"] is None
    return bool(unconfirmed and (guessed or lines.is_own_note(memory)))


def _refuse_hiding(scene: Scene, memory: Json, text: str) -> None:
    """Refuse an edit that replaces a memory's subject: that would forget it without asking."""
    old, new = grounding.stems(memory["text"]), grounding.stems(text)
    if 2 * len(old & new) < min(len(old), len(new)) or not old & new:
        raise Refusal("That text is about something else. Use remember, or forget_memory.")
    said = (exchange.said for exchange in (*scene.earlier, scene.exchange))
    if not _is_companions(memory) and not any(
        grounding.is_grounded_change(memory["text"], text, message) for message in said
    ):
        raise Refusal(
            "The person has stated nothing that changes this memory so. Ask them first; to take "
            "something out, use forget_memory."
        )
