"""One of the person's turns, from the message to what was learned from it."""

from dataclasses import replace

from yantrik.contracts.memory.talk import SortedPart
from yantrik.contracts.shell import ChatAnswer
from yantrik.errors import YantrikError
from yantrik.host.settings import LlmSettings
from yantrik.language.sentences import split_sentences
from yantrik.llm.client import Model
from yantrik.llm.errors import Cancelled
from yantrik.policy.rights import COMPANION
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.shell import output
from yantrik.shell.companion import (
    afterword,
    extraction,
    grounding,
    model_turn,
    retraction,
    routing,
    small_turn,
    sorting,
    transcript,
)
from yantrik.shell.companion.conversations import Conversation
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.plain import turn as plain_turn
from yantrik.shell.companion.retraction import MemoryStatus
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.parts import Parts

_HISTORY_BUDGETS = 2  # the history may be this many times the context
_MAX_HISTORY_CHARACTERS = 40_000
_LEFT_OUT = (
    "The model is not sent some earlier messages: something in them was forgotten, or what the "
    "companion may see has changed."
)
_NOT_KEPT = "This conversation is not kept while the model is sent what you said off the record."
_STAYS_DONE = "What ran before that stays done, so do not ask for it again."


def start(parts: Parts, llm: LlmSettings, session: str, text: str, zone: str, turn: Turn) -> None:
    conversation = parts.conversations.begin(session, turn)
    parts.approvals.reopen(COMPANION)  # the person may be saying that they changed their mind
    turn.start(lambda: _run(*_set_scene(parts, llm, conversation, text, zone, turn)))


def _set_scene(
    parts: Parts, llm: LlmSettings, conversation: Conversation, text: str, zone: str, turn: Turn
) -> tuple[Scene, MemoryStatus]:
    services, model = Services(parts.paths, zone), Model(llm, parts.keys, parts.local_model)
    said, status = output.clean(text, parts.paths).strip(), retraction.prune(conversation, services)
    if (trouble := status.away or services.trouble) and not model.configured:
        raise YantrikError(trouble)
    if trouble:
        turn.notice(f"The companion is without memory. {trouble}")
    if "[redacted: " in said:
        turn.notice(f"A secret in that message was left out. {TO_THE_VAULT}")
    exchange = Exchange(said, incognito=status.incognito, unchecked=bool(status.away))
    exchange.keeping = Keeping.NEVER if status.incognito else Keeping.WAITING
    with conversation.lock:
        before = next((e for e in conversation.held[-1:] if e.incognito == status.incognito), None)
        is_covered = bool(before and before.covers_the_next)
        exchange.off_the_record = is_covered or grounding.is_off_the_record(said)
        exchange.mark = conversation.mark
        conversation.add(exchange)
    remembers, budget = not (status.incognito or trouble), llm.context_characters
    scene = Scene(
        parts, services, model, budget, conversation, exchange, turn, remembers, True, before, []
    )
    return scene, status


def _run(scene: Scene, status: MemoryStatus) -> None:
    try:
        parts = [] if status.away else sorting.sort(scene.services, scene.exchange)
        if is_plain := routing.is_plain(scene, parts):
            scene.save()
            scene.turn.emit("text", text=(text := plain_turn.answer(scene, parts)), is_plain=True)
            result: ChatAnswer = {"text": text, "model": None}
        else:
            scene = _with_history(scene, status)
            result = _ask_the_model(scene, parts)
    except YantrikError as error:
        scene.save(error)
        raise
    _count(scene)
    if (cause := scene.save()) and not status.away:
        scene.turn.notice(f"This exchange is not stored yet. {cause}")
    scene.turn.answer(result | {"session": scene.conversation.name})
    if not (is_plain or "failed" in result):
        extraction.learn(scene, parts)
        scene.save()


def _with_history(scene: Scene, status: MemoryStatus) -> Scene:
    conversation, exchange = scene.conversation, scene.exchange
    shares = scene.model.may_see_memories
    if not shares:
        kept_from = f"Memories and files are kept from {scene.model.destination}."
        scene.turn.notice(f"{kept_from} To allow it: yantrik setup")
    exchange.audience = transcript.audience_of(scene.services.caller, shares=shares)
    allowed, since = transcript.for_a_model(scene.services, conversation, status, exchange.audience)
    expected = {name for name, at in conversation.sent.items() if at >= since}
    if not (status.away or status.incognito) and expected - {one.id for one in allowed}:
        scene.turn.notice(_LEFT_OUT)
    room = min(_HISTORY_BUDGETS * scene.budget, _MAX_HISTORY_CHARACTERS)
    earlier = transcript.trimmed(allowed, min(conversation.sent.values(), default=0), room)
    conversation.sent = {one.id: one.at for one in earlier}
    conversation.question = conversation.offer = None
    for one in earlier:
        exchange.seen |= one.read
    exchange.quoted += [text for one in earlier for text in (one.said, one.answer)]
    if not exchange.incognito and any(one.off_the_record for one in earlier):
        exchange.keeping = Keeping.NEVER
        scene.turn.notice(_NOT_KEPT)
    scene.save()
    return replace(scene, shares=shares, earlier=earlier)


def _ask_the_model(scene: Scene, parts: list[SortedPart]) -> ChatAnswer:
    """If it fails after a tool has run, the turn still has a result, which lists that tool."""
    try:
        text = small_turn.answer(scene, parts) if scene.model.is_small else model_turn.answer(scene)
    except YantrikError as error:
        if isinstance(error, Cancelled) or not scene.exchange.texts("tool"):
            raise
        # Only the cause is given, since the advice after it is to try again.
        cause = f"{next(iter(split_sentences(str(error))))} {_STAYS_DONE}"
        scene.turn.emit("error", text=cause)
        return {"text": "", "model": scene.model.name, "failed": cause}
    if not scene.exchange.incognito:
        scene.conversation.sent[scene.exchange.id] = scene.exchange.at
    afterword.add(scene, parts)
    return {"text": text, "model": scene.model.name}


def _count(scene: Scene) -> None:
    try:
        if scene.remembers:
            scene.parts.bond.count_turn()
    except (YantrikError, OSError) as error:
        scene.turn.notice(f"This turn was not counted. {error}")
