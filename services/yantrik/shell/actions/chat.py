"""Talking with the companion, as the person or as a program."""

import threading
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from yantrik.contracts import shell as results
from yantrik.hooks.private_marks import without_private
from yantrik.host.zones import local_zone_name
from yantrik.llm.choice import Choosing, settings_for
from yantrik.llm.errors import ModelError
from yantrik.policy.rights import ACT
from yantrik.redaction import strip_controls
from yantrik.shell import output
from yantrik.shell.companion import chat as chatting
from yantrik.shell.companion import prompts, retraction, transcript
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import NotFound, Refusal

MAX_MESSAGE_CHARACTERS = 16_000
MAX_ASKED_AT_ONCE = 4

_ALL_PRIVATE = (
    "All of that is marked <private>, so it was not read. To talk with nothing kept, run: "
    "yantrik incognito on"
)
_NO_MODEL = (
    "No model is set up, and a program's turn gets no memories, so there is nothing to answer "
    "with. The person can choose a model with: yantrik setup"
)
_asking = threading.BoundedSemaphore(MAX_ASKED_AT_ONCE)


def _not_blank(text: str) -> str:
    if not strip_controls(text).strip():
        raise ValueError("it is empty, so say something")
    return text


Text = Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS), AfterValidator(_not_blank)]
SessionName = Annotated[str, Field(max_length=100, description="Names a conversation that goes on")]


class Question(Arguments):
    text: Text


class Session(Arguments):
    session: SessionName = ""


class Resuming(Choosing):
    session: SessionName
    offset: int = Field(0, ge=0, description="How many of the latest kept exchanges to pass over")


class Message(Choosing):
    text: Text
    session: SessionName = ""
    wait: bool = Field(True, description="If false, give a `turn` to follow at once")
    attended: bool = Field(False, description="Wait for the person's approvals within the turn")


class OneTurn(Arguments):
    turn: str = Field(max_length=64)


class Following(OneTurn):
    after: int = Field(0, ge=0, description="How many events the caller has had")
    seconds: float = Field(1, ge=0, le=30, description="How long to wait for one")


@action(Grade.STANDARD, ACT)
def ask(call: Call, args: Question) -> results.ProgramAnswer:
    """Answer a program with the model. It gets no memories or tools, and nothing is kept."""
    paths, model = call.parts.paths, call.parts.model()
    if not model.configured:
        return {"text": _NO_MODEL, "model": None}
    if not _asking.acquire(blocking=False):
        raise Refusal(f"{MAX_ASKED_AT_ONCE} programs are asking already. Try again shortly.")
    try:
        reply = model.complete(prompts.for_a_program(output.clean(args.text, paths)))
    finally:
        _asking.release()
    if not reply.text.strip():
        raise ModelError(f"{model.name} answered with no text. Ask again.")
    text = output.clean(reply.text, paths).strip()
    return {"text": text, "model": model.name, "cut_off": reply.cut_off}


@action(Grade.STANDARD)
def chat(call: Call, args: Message) -> results.ChatAnswer:
    """Take the person's turn with the companion, with memory, tools and learning."""
    parts, turn = call.parts, Turn(attended=args.attended)
    zone = args.zone or local_zone_name()
    whole = strip_controls(args.text)
    if results.SLASH_COMMAND.fullmatch(whole.strip()):
        raise Refusal("Slash commands work in a conversation: run yantrik, or open the console.")
    # No model, tool or search gets the private part, so none of them can keep it.
    if (text := without_private(whole)) != whole:
        if not text:
            raise Refusal(_ALL_PRIVATE)
        turn.notice("The part marked <private> was left out.")
    chatting.start(parts, settings_for(parts.paths, args), args.session, text, zone, turn)
    if not args.wait:
        return {"text": "", "turn": turn.id}
    try:
        return turn.outcome()
    finally:
        parts.conversations.release(turn)


@action(Grade.SAFE)
def follow(call: Call, args: Following) -> results.TurnProgress:
    """Get a turn's next `events`, its `result` once answered, and `done` once it has ended."""
    turn = call.parts.conversations.turn(args.turn)
    if (progress := turn.follow(args.after, args.seconds))["done"]:
        call.parts.conversations.release(turn)
    return progress


@action(Grade.STANDARD)
def stop(call: Call, args: OneTurn) -> results.Stopped:
    """Stop a turn. What its tools have done stays done."""
    turn = call.parts.conversations.turn(args.turn)
    turn.cancel.set()
    return {"stopped": turn.answered.wait(1)}


@action(Grade.SAFE)
def why(call: Call, args: Session) -> results.Explanation:
    """Show exactly what went into a conversation's last turn, and why each memory did."""
    conversation = call.parts.conversations.find(args.session)
    status = retraction.prune(conversation, _services(call))
    last = [e for e in conversation.held[-1:] if e.incognito == status.incognito]
    if (found := conversation.why) is None or not last or (status.away and not last[0].unchecked):
        raise NotFound(
            "There is no turn to explain: the conversation is new, or its last turn held something "
            "that is now forgotten."
        )
    return found | {"stored": sorted(last[0].stored)}


@action(Grade.STANDARD)
def resume(call: Call, args: Resuming) -> results.Resumed:
    """Get a conversation so far, and the model for its next turn. MACHINE.md is read afresh."""
    conversation, services = call.parts.conversations.resume(args.session or "-"), _services(call)
    status = retraction.prune(conversation, services)
    transcript.save_waiting(services, conversation)
    turn, running = conversation.turn, conversation.latest if conversation.is_answering else None
    past = transcript.load(services, conversation, status, offset=args.offset)
    conversation.machine_notes = None
    model = call.parts.model(args)
    model.ask_about_relay()
    return {
        "exchanges": [_past(e) for e in past.exchanges if not (running and running.id == e.id)],
        "earlier": past.earlier,
        "running": {"said": running.said, "turn": turn.id} if turn and running else None,
        "trouble": status.away,
        "incognito": status.incognito,
        "model": model.name if model.configured else None,
        "host": model.destination if model.configured and not model.is_local else None,
    }


@action(Grade.STANDARD)
def clear(call: Call, args: Session) -> results.Cleared:
    """Start a new conversation under this name. The old one is kept under another."""
    ended, services = call.parts.conversations.end(args.session), _services(call)
    if ended:
        transcript.save_waiting(services, ended)
    name = ended.name if ended else args.session
    kept = name and services.as_person("memory", "end_conversation", session=name)["session"]
    return {"cleared": bool(kept or (ended and ended.held)), "session": kept or None}


def _services(call: Call) -> Services:
    return Services(call.parts.paths, local_zone_name())


def _past(exchange: Exchange) -> results.PastExchange:
    return {
        "said": exchange.said,
        "answer": exchange.answer,
        "at": datetime.fromtimestamp(exchange.at).astimezone().isoformat(timespec="seconds"),
        "lines": exchange.lines,
        "is_plain": not exchange.audience,
        "kept": exchange.keeping is Keeping.KEPT,
    }
