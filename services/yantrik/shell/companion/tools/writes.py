"""Tools that only write, and so tell the model nothing of what memory holds."""

from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from yantrik.policy.rights import REMEMBER
from yantrik.shell.companion.grounding import is_grounded, is_not_to_keep
from yantrik.shell.companion.lines import FROM_THE_PERSON
from yantrik.shell.companion.scene import Scene, Written
from yantrik.shell.companion.tools.base import BELIEVE, ToolArguments
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Json, Refusal


class Note(ToolArguments):
    text: str = Field(description="One sentence that stands alone")
    importance: float | None = Field(None, ge=0.1, le=1)


class UserFact(ToolArguments):
    text: str = Field(description="Such as: The user lives in Leeds")
    kind: Literal["identity", "preference"] = "identity"


class Relation(ToolArguments):
    subject: str
    predicate: str
    object: str


class Reminder(ToolArguments):
    text: str
    at: str = Field(description="In the person's words: 'Friday 9am', 'every day at 8'")


class Related(TypedDict):
    outcome: str
    reason: str | None


class ReminderSet(TypedDict):
    outcome: str
    text: str
    due: str
    repeats: str | None


@action(Grade.STANDARD, REMEMBER)
def remember(scene: Scene, args: Note) -> Written:
    """Keep a fact in long-term memory."""
    return _keep(scene, args.text, {"importance": args.importance})


@action(Grade.STANDARD, REMEMBER)
def save_user_fact(scene: Scene, args: UserFact) -> Written:
    """Keep a fact about who the person is or what they prefer."""
    return _keep(scene, args.text, {"kind": args.kind})


@action(Grade.STANDARD, BELIEVE)
def relate_entities(scene: Scene, args: Relation) -> Related:
    """Keep how two people or things are related."""
    _respect_privacy(scene, f"{args.subject} {args.object}")
    outcome = scene.services.memory("relate_entities", **args.model_dump())
    scene.exchange.quoted.append(f"{args.subject} {args.predicate} {args.object}")
    return {"outcome": outcome["outcome"], "reason": outcome["reason"]}


@action(Grade.STANDARD, REMEMBER)
def set_reminder(scene: Scene, args: Reminder) -> ReminderSet:
    """Remind the person of something, once or repeatedly."""
    reminder = scene.services.brain("set_reminder", text=args.text, at=args.at)
    scene.conversation.reminder = reminder["id"]
    due, repeats = reminder["due"], reminder["repeats"]
    return {"outcome": "set", "text": reminder["text"], "due": due, "repeats": repeats}


def _respect_privacy(scene: Scene, text: str) -> None:
    """Refuse a text if this message is off the record, or if it repeats an earlier such message."""
    private = [e.said for e in scene.earlier if e.off_the_record or is_not_to_keep(e.said)]
    restated = is_grounded(text, scene.exchange.said)
    is_closed = scene.exchange.off_the_record or is_not_to_keep(scene.exchange.said)
    if is_closed or (not restated and any(is_grounded(text, said) for said in private)):
        raise Refusal("The person said that this is not to be kept.")


def _keep(scene: Scene, text: str, filing: Json) -> Written:
    """Store a text. If the person did not say it, it may be a guess, and so is provisional."""
    _respect_privacy(scene, text)
    said = (exchange.said for exchange in (*scene.earlier, scene.exchange))
    theirs = any(is_grounded(text, message) for message in said)
    origin = {"source": FROM_THE_PERSON} if theirs else {"provisional": True}
    return scene.wrote(scene.services.memory("remember", text=text, **filing, **origin))
