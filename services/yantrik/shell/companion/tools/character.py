"""The companion's notes on itself. They are ordinary memories, so the person can forget them."""

from collections import Counter
from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from yantrik.policy.rights import COMPANION, RECALL, REMEMBER
from yantrik.shell.companion.lines import JOKE, OPINION, OWN_DOMAIN, shortened
from yantrik.shell.companion.scene import Scene, Written
from yantrik.shell.companion.tools.base import BELIEVE, ToolArguments, shown
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Json

_PAGE, _SHOWN, _AUDITED = 1000, 15, 100_000
_FEEDBACK = ("accepted", "dismissed", "ignored")

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Opinion(ToolArguments):
    topic: Words = Field(max_length=100)
    stance: Words = Field(max_length=330)
    confidence: float = Field(0.5, ge=0, le=1)


class Joke(ToolArguments):
    text: Words = Field(max_length=400, description="The joke, and how it came about")


class Character(TypedDict):
    grants: list[str]
    opinions: list[str]
    inside_jokes: list[str]


class BondCounts(TypedDict):
    days_known: int
    turns: int
    shared_references: int
    feedback_on_notices: dict[str, int]


@action(Grade.STANDARD, BELIEVE)
def form_opinion(scene: Scene, args: Opinion) -> Written:
    """Note your own opinion. It replaces your earlier one on that topic."""
    topic = shortened(args.topic)
    earlier = [
        note["id"]
        for note in _own_notes(scene, OPINION)
        if str((note["metadata"] or {}).get("topic")).casefold() == topic.casefold()
    ]
    text = f"The companion's opinion on {topic}, with confidence {args.confidence:g}: {args.stance}"
    filing = {"metadata": {"topic": topic}, "supersedes": earlier[0] if earlier else None}
    return _note(scene, text, OPINION, filing)


@action(Grade.STANDARD, REMEMBER)
def create_inside_joke(scene: Scene, args: Joke) -> Written:
    """Note a joke or reference that you and the person share."""
    return _note(scene, f"The companion and the user share an inside joke: {args.text}", JOKE, {})


@action(Grade.SAFE, RECALL)
def introspect(scene: Scene, args: ToolArguments) -> Character:
    """Your own opinions and inside jokes, and what you are allowed to do."""
    return {
        "grants": sorted(scene.services.caller.grants),
        "opinions": shown(scene, _own_notes(scene, OPINION)[:_SHOWN]),
        "inside_jokes": shown(scene, _own_notes(scene, JOKE)[:_SHOWN]),
    }


@action(Grade.SAFE, RECALL)
def check_bond(scene: Scene, args: ToolArguments) -> BondCounts:
    """Counts of your history with the person: days, turns, shared references and feedback."""
    record, answers = scene.parts.bond.read(), Counter[str]()
    if scene.parts.paths.has_run("brain"):
        entries = scene.services.as_person("brain", "audit", limit=_AUDITED)["entries"]
        answers.update(entry["outcome"] for entry in entries)
    return {
        "days_known": max((datetime.now(UTC) - record.first_met).days, 0),
        "turns": record.turns,
        "shared_references": len(_own_notes(scene, JOKE)),
        "feedback_on_notices": {outcome: answers[outcome] for outcome in _FEEDBACK},
    }


def _note(scene: Scene, text: str, subtype: str, filing: Json) -> Written:
    own = {"kind": "insight", "domain": OWN_DOMAIN, "subtype": subtype}
    return scene.wrote(scene.services.memory("remember", text=text, **own, **filing))


def _own_notes(scene: Scene, subtype: str) -> list[Json]:
    """Return the companion's notes of one subtype, newest first."""
    notes: list[Json] = []
    while scene.services.caller.may(RECALL):
        page = scene.services.memory(
            "list_memories", writer=COMPANION, domain=OWN_DOMAIN, limit=_PAGE, offset=len(notes)
        )["memories"]
        notes += page
        if len(page) < _PAGE:
            break
    return [note for note in notes if note["subtype"] == subtype]
