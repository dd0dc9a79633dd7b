"""One of the person's turns, from the message to what was learned from it."""

from yantrik.errors import YantrikError
from yantrik.host.settings import LlmSettings
from yantrik.llm.client import Model
from yantrik.policy.rights import COMPANION
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.shell import output
from yantrik.shell.companion import extraction, model_turn, plain_turn, retraction
from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.parts import Parts

_HISTORY_BUDGETS = 2  # the history may be this many times the context
_MAX_HISTORY_CHARACTERS = 40_000
_MAX_KEPT_ANSWER = 16_000
_PRUNED = (
    "Earlier messages are left out of this conversation: something in them was forgotten, or "
    "what the companion may see has changed."
)


def start(parts: Parts, llm: LlmSettings, session: str, text: str, zone: str, turn: Turn) -> None:
    conversation = parts.conversations.begin(session, turn)
    parts.approvals.reopen(COMPANION)  # the person may be saying that they changed their mind
    turn.start(lambda: _run_turn(_set_scene(parts, llm, conversation, text, zone, turn)))


def _set_scene(
    parts: Parts, llm: LlmSettings, conversation: Conversation, text: str, zone: str, turn: Turn
) -> Scene:
    services, model = Services(parts.paths, zone), Model(llm, parts.keys)
    shares = model.may_see_memories or not model.configured
    exchange = Exchange(output.clean(text, parts.paths).strip())
    status = retraction.prune(conversation, services, shared=shares)
    with conversation.lock:
        conversation.trim(min(_HISTORY_BUDGETS * llm.context_characters, _MAX_HISTORY_CHARACTERS))
        conversation.exchanges.append(exchange)
        conversation.why = None
    if status.trouble and not model.configured:
        raise YantrikError(status.trouble)
    for happened, notice in (
        (status.pruned and model.configured, _PRUNED),
        (status.trouble, f"The companion is without memory. {status.trouble}"),
        ("[redacted: " in exchange.said, f"A secret in that message was left out. {TO_THE_VAULT}"),
        (
            not shares,
            f"Memories and files are kept from {model.destination}. To allow it: yantrik setup",
        ),
    ):
        if happened:
            turn.notice(notice)
    remembers = not (status.incognito or status.trouble)
    budget = llm.context_characters
    return Scene(parts, services, model, budget, conversation, exchange, turn, remembers, shares)


def _run_turn(scene: Scene) -> None:
    if scene.model.configured:
        text = model_turn.answer(scene)
    else:
        text = plain_turn.answer(scene)
        scene.turn.emit("text", text=text)
    scene.exchange.answer = text[:_MAX_KEPT_ANSWER] or "(no answer)"
    if scene.remembers:
        try:
            scene.parts.bond.count_turn()
        except (YantrikError, OSError) as error:
            scene.turn.notice(f"This turn was not counted. {error}")
    scene.turn.answer({"text": text, "model": scene.model.name if scene.model.configured else None})
    if scene.model.configured:
        extraction.learn(scene)
