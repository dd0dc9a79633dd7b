"""Learning after a turn: the facts in the person's message are stored as provisional.

Only the person's message is read. Recalled text and tool results could otherwise be laundered into
new memories.
"""

import re

from yantrik.contracts.memory.talk import SortedPart
from yantrik.errors import YantrikError
from yantrik.llm.formats import json_in, message, object_schema
from yantrik.policy.rights import COMPANION, REMEMBER
from yantrik.shell.companion.grounding import is_grounded, is_not_to_keep
from yantrik.shell.companion.scene import Scene

SOURCE = "learned"

_MAX_FACTS, _MAX_FACT_CHARACTERS, _MAX_TOKENS = 5, 400, 400
_MIN_CHARACTERS = 10
_MAY_STATE = 0.05
_KINDS = ("identity", "preference", "decision", "note")
# Matches more than the check on tools does, because nobody asked for these facts to be kept.
_HINTS_AT_PRIVACY = re.compile(
    r"(?i)\b(?:do not|don['’]?t|never) (?:remember|save|store|keep|note|record)\b"
    r"|(?<!n't )(?<!not )\bforget\b"
)
_PROMPT = (
    "Extract the lasting facts that the user states in their message: about themselves, the "
    "people they know, their things and their decisions. Write each as one short sentence that "
    'stands alone, in the user\'s own words, calling them "the user". A question, a request or '
    "small talk holds no fact. Answer only with JSON: "
    f'{{"facts": [{{"text": "...", "kind": "{" | ".join(_KINDS)}"}}]}}. '
    'With no facts: {"facts": []}'
)
_FACT = object_schema(text={"type": "string"}, kind={"type": "string", "enum": list(_KINDS)})
_SCHEMA = object_schema(facts={"type": "array", "items": _FACT, "maxItems": _MAX_FACTS})


def learn(scene: Scene, parts: list[SortedPart]) -> None:
    if scene.model.is_small and all(part["chances"]["state"] < _MAY_STATE for part in parts):
        return  # on a CPU, asking would hold up the next message
    said, audit = scene.exchange.said, scene.parts.audit
    allowed = scene.remembers and scene.services.caller.may(REMEMBER)
    # What a tool has stored would only be stored again in other words.
    if not allowed or scene.exchange.written or len(said) < _MIN_CHARACTERS:
        return
    if scene.exchange.off_the_record or is_not_to_keep(said) or _HINTS_AT_PRIVACY.search(said):
        return
    try:
        if (facts := _extract(scene)) is None:
            audit.record(COMPANION, "shell.learn", None, "unusable output")
        for text, kind in facts or ():
            _store(scene, text, kind)
    except YantrikError as error:
        audit.record(COMPANION, "shell.learn", None, "failed")
        scene.turn.notice(f"Nothing was learned from that message. {error}")


def _extract(scene: Scene) -> list[tuple[str, str]] | None:
    said = scene.exchange.said
    reply = scene.model.complete(
        [message("system", _PROMPT), message("user", said)],
        schema=_SCHEMA,
        max_tokens=_MAX_TOKENS,
        cancel=scene.turn.cancel,
    )
    for notice in reply.notices:
        scene.turn.notice(notice)
    listed = None if reply.cut_off else (json_in(reply.text) or {}).get("facts")
    if not isinstance(listed, list):
        return None
    facts = (fact if isinstance(fact, dict) else {"text": fact} for fact in listed[:_MAX_FACTS])
    return [
        (text, str(fact["kind"]) if fact.get("kind") in _KINDS else "note")
        for fact in facts
        if isinstance(text := fact.get("text"), str)
        if len(text) <= _MAX_FACT_CHARACTERS and is_grounded(text, said)
    ]


def _store(scene: Scene, text: str, kind: str) -> None:
    outcome = scene.wrote(
        scene.services.memory("remember", text=text, kind=kind, provisional=True, source=SOURCE)
    )
    if outcome["outcome"] == "stored":
        scene.turn.emit("learned", id=outcome["id"], text=text)
