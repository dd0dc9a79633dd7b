"""A turn with no model: a few plain requests, and answers from memory."""

import re
from collections.abc import Callable
from datetime import datetime

from yantrik.contracts.shell import ContextItem
from yantrik.dates import read_request
from yantrik.errors import YantrikError
from yantrik.host.zones import find_zone
from yantrik.policy.rights import COMPANION
from yantrik.purge.forget_requests import topic_in
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.scene import Scene, Written
from yantrik.shell.companion.tools.base import shown
from yantrik.surface.wire import Json

WITH_A_MODEL = (
    "With a model I could also hold a conversation, learn from what you say, and work the apps "
    "for you. Choose one with: yantrik setup"
)
_CAN_DO = (
    'No model is set up, so I keep to plain requests: "remember that ...", a question for '
    f'memory, "remind me to ... in 20 minutes", "open notes", "forget about ...". {WITH_A_MODEL}'
)
_OFF = "Incognito is on, so I read nothing and keep nothing. /incognito ends it."
_POLITE = re.compile(r"(?i)(?:(?:hey|hi|ok|yantrik|please|(?:can|could|would|will) you)\b[ ,]*)*")
_ASKS = re.compile(
    r"(?is)(?:wh(?:at|ere|en|o|om|ose|ich|y)|how|is|are|was|were|do|does|did|have|has|am|tell me"
    r"|recall|show me)\b|.*[?？]\s*$"
)
_SMALL_TALK = re.compile(
    r"(?i)(?:hello|there|help|thanks?(?: you)?|good \w+|(?:how|who) are you|what can you do)?\W*"
)
_COMMAND = re.compile(
    r"(?i)(?:open|launch|start|run|execute|install|write|make"
    r"|forget|delete|erase|remove|wipe|purge)\s"
)
_NEAREST, _LISTED = 3, 10


def answer(scene: Scene) -> str:
    scene.conversation.why = {"model": None, "items": []}
    request = _POLITE.sub("", scene.exchange.said.strip(), count=1)
    if _SMALL_TALK.fullmatch(request):
        return _CAN_DO
    if (opening := _OPEN.fullmatch(request)) and opening[1].lower() in scene.parts.registry.apps:
        return _open(scene, opening[1])
    if not scene.remembers:
        return _OFF
    if grounding.is_off_the_record(request) and not topic_in(request):
        return "I will not keep that."
    reply = _act_on(scene, request)
    # Give this advice once. A conversation at a terminal has already opened with it.
    if not (scene.earlier or scene.conversation.resumed or reply is _CAN_DO):
        scene.turn.notice(f"No model is set up. {WITH_A_MODEL}")
    return reply


def _act_on(scene: Scene, request: str) -> str:
    if topic := topic_in(request):
        return _forget(scene, topic)
    for pattern, handle in _REQUESTS:
        if found := pattern.fullmatch(request):
            return handle(scene, found[1].strip())
    if _ASKS.match(request):
        return _look_up(scene, request)
    return _CAN_DO if _COMMAND.match(request) else _overhear(scene, request)


def _remember(scene: Scene, text: str) -> str:
    outcome = _store(scene, text.rstrip("?"), provisional=False)
    return _kept(outcome) or f"I did not keep that. {outcome['reason']}"


def _overhear(scene: Scene, text: str) -> str:
    """Offer the text as a provisional memory. The write filter refuses requests and chatter."""
    return _kept(_store(scene, text, provisional=True)) or _CAN_DO


def _store(scene: Scene, text: str, *, provisional: bool) -> Written:
    filing = {"source": lines.FROM_THE_PERSON, "provisional": provisional}
    outcome = scene.services.memory("remember", text=text[0].upper() + text[1:], **filing)
    _record(scene, "remember", outcome["outcome"], outcome["id"])
    return scene.wrote(outcome)


def _kept(outcome: Written) -> str | None:
    replies = {"stored": "I will remember that", "duplicate": "I know that already"}
    reply = replies.get(outcome["outcome"])
    return reply and f"{reply} ({str(outcome['id'])[:8]})."


def _look_up(scene: Scene, question: str) -> str:
    hits = [h for h in scene.read_own("memory", "answer", query=question)["hits"] if h["confident"]]
    lead = "From memory:"
    if not hits:
        found = scene.read_own("memory", "recall", query=question, top_k=_NEAREST, relevant=True)
        hits, lead = found["hits"], "I am not sure. This is the nearest that I remember:"
    _explain(scene, hits)
    if not hits:
        more = "" if scene.exchange.personal else " `yantrik ask` also searches what I may not see."
        return f"I remember nothing about that.{more}"
    return "\n".join([lead, *map(_quoted, hits)])


def _about_the_person(scene: Scene, words: str) -> str:
    facts: list[Json] = []
    for kind in ("identity", "preference", "user"):
        found = scene.read_own("memory", "list_memories", kind=kind, limit=_LISTED)["memories"]
        facts += [memory | {"why": [f"among the latest of kind {kind}"]} for memory in found]
    del facts[_LISTED:]
    _explain(scene, facts)
    if not facts:
        return _look_up(scene, "about me")
    return "\n".join(["From memory:", *map(_quoted, facts), "All of it: yantrik list"])


def _reminders(scene: Scene, words: str) -> str:
    waiting = scene.read_own("brain", "reminders")["reminders"][:_LISTED]
    scene.exchange.quoted += [reminder["text"] for reminder in waiting]
    listed = [f"  {_due(reminder)}: {reminder['text']}" for reminder in waiting]
    return "\n".join(["Your reminders:", *listed]) if listed else "I see no reminder waiting."


def _due(reminder: Json) -> str:
    return f"{datetime.fromisoformat(reminder['due']):%a %F at %H:%M}"


def _explain(scene: Scene, hits: list[Json]) -> None:
    items: list[ContextItem] = [
        {"section": "Recalled for this message", "line": line, "why": "; ".join(hit["why"])}
        for hit, line in zip(hits, shown(scene, hits), strict=True)
    ]
    scene.conversation.why = {"model": None, "items": items}


def _quoted(hit: Json) -> str:
    writer = [] if hit["writer"] in ("person", COMPANION) else [f"from {hit['writer']}"]
    origin = ", ".join([hit["at"][:10], *writer, *hit["flags"]])
    return f"  {lines.shortened(hit['text'])} ({origin})"


def _remind(scene: Scene, words: str) -> str:
    found = read_request(words, datetime.now(find_zone(scene.services.zone)))
    if found.question:
        if re.match(r"(?i)me (?:wh|how)", words):  # "remind me where I parked"
            return _look_up(scene, words[3:])
        return 'When? Say it like: "remind me to call the plumber in 20 minutes".'
    reminder = scene.services.brain("set_reminder", text=found.text, at=found.at)
    _record(scene, "set_reminder", "set")
    return f"I will remind you on {_due(reminder)}: {reminder['text']}"


def _forget(scene: Scene, topic: str) -> str:
    if re.match(r"(?i)(?:it|that|this)(?:$|\s*[,.;:!])", topic):  # "Forget it, I'll do it myself"
        return 'Name it, as in "forget about the old lease", or use /forget.'
    proposal = scene.services.memory("propose_forgetting", topic=topic)
    _record(scene, "forget_topic", "proposed")
    scene.turn.emit("proposal", id=proposal["id"])
    return "That needs your confirmation."


def _open(scene: Scene, name: str) -> str:
    if scene.services.trouble:
        raise YantrikError(scene.services.trouble)
    return scene.services.open_app(name)


def _record(scene: Scene, tool: str, outcome: str, item_id: str | None = None) -> None:
    scene.parts.audit.record(COMPANION, f"tool.{tool}", item_id, outcome)


_OPEN = re.compile(
    r"(?i)(?:open|launch|start|show) (?:the |my )?([\w-]+)(?: app)?(?:,? please)?\W*"
)
_REQUESTS: tuple[tuple[re.Pattern[str], Callable[[Scene, str], str]], ...] = (
    (
        re.compile(r"(?i)(who am I|(?:what do you (?:know|remember)|tell me) about me)\W*"),
        _about_the_person,
    ),
    (
        re.compile(r"(?i)(?:what are|show(?: me)?|list|do I have(?: any)?)(?: my)? (reminders)\W*"),
        _reminders,
    ),
    (re.compile(r"(?is)remind (.*?[^\s?])[\s?]*"), _remind),
    (re.compile(r"(?is)set (?:a |an )?(?:reminder|alarm):? (.*?[^\s?])[\s?]*"), _remind),
    (re.compile(r"(?is)remember ((?:wh(?:at|ere|en|o|ich)|how)\b.*\?)\s*"), _look_up),
    (
        re.compile(
            r"(?is)(?:remember|note|do(?: not|n['’]?t) forget)(?: that| this)?[:,]?\s+(\w.*)"
        ),
        _remember,
    ),
)
