"""A turn with no language model: each part of the message is done, or plainly not done."""

from collections.abc import Callable

from yantrik.contracts.memory.talk import Intent, SortedPart
from yantrik.errors import Exit, YantrikError
from yantrik.shell.companion.plain import changes, memories, reminders
from yantrik.shell.companion.scene import Scene

WITH_A_MODEL = (
    "With a model I could also hold a conversation, learn from what you say, and work the apps "
    "for you. Choose one with: yantrik setup"
)
_LIKELY, _LIKELY_A_FACT = 0.6, 0.8

_ABLE = (
    "I can remember, answer from memory, set and list reminders, forget, and open apps. "
    f"{WITH_A_MODEL}"
)
_UNSURE = (
    "I am not sure what you want, so I did nothing and made no memory. Start with "
    '"remember that", "remind me to" or "forget about", or ask a question.'
)
_OFF = "Incognito is on, so I read nothing and keep nothing. /incognito ends it."
# These change nothing; or, for a reminder, nothing unless the message has a task and a time.
_HARMLESS = ("ask", "list", "reminders", "command", "chat", "secret", "remind")


def answer(scene: Scene, parts: list[SortedPart]) -> str:
    scene.conversation.why = {"model": None, "items": []}
    if scene.remembers and (continued := _tried(scene, lambda: _continued(scene, parts))):
        return continued
    reply = "\n".join(_answer(scene, part) for part in parts)
    # A conversation at a terminal has opened with this advice.
    is_first = not (scene.before or scene.conversation.resumed or scene.model.configured)
    if is_first and WITH_A_MODEL not in reply:
        scene.turn.notice(f"No model is set up. {WITH_A_MODEL}")
    return reply


def _continued(scene: Scene, parts: list[SortedPart]) -> str:
    return changes.accepted(scene) or reminders.continued(scene, parts)


def is_believed(part: SortedPart) -> bool:
    """Return whether the intent is likely enough for what it would change."""
    intent, chances = part["intent"], part["chances"]
    if intent in ("keep", "state"):
        return chances["keep"] + chances["state"] >= _LIKELY_A_FACT
    return intent in _HARMLESS or chances[intent] >= _LIKELY


def _answer(scene: Scene, part: SortedPart) -> str:
    intent = part["intent"]
    if not is_believed(part):
        return _UNSURE
    if not scene.remembers and intent not in ("open", "chat", "command"):
        return _OFF
    return _tried(scene, lambda: _HANDLERS[intent](scene, part))


def _tried(scene: Scene, work: Callable[[], str]) -> str:
    try:
        return work()
    except YantrikError as error:
        if error.exit_code == Exit.UNAVAILABLE and not scene.exchange.texts("tool"):
            raise
        if error.exit_code == Exit.DENIED:
            return f"I did not do that. {error} See the companion's grants: yantrik grants"
        return f"I did not do that. {error}"


def _open(scene: Scene, part: SortedPart) -> str:
    if scene.services.trouble:
        raise YantrikError(scene.services.trouble)
    if not (name := app_in(scene, part)):
        apps = ", ".join(sorted(scene.parts.registry.apps))
        return f"I did not open that. The apps that I can open are: {apps}."
    shown = scene.services.open_app(name)
    scene.ran("open_app", "opened", name)
    return shown


def app_in(scene: Scene, part: SortedPart) -> str | None:
    words = {word.strip(".!\"'").removesuffix("s") for word in part["subject"].lower().split()}
    return next((app for app in scene.parts.registry.apps if app.removesuffix("s") in words), None)


_HANDLERS: dict[Intent, Callable[[Scene, SortedPart], str]] = {
    "keep": memories.keep,
    "state": memories.overhear,
    "ask": memories.look_up,
    "list": memories.latest,
    "forget": memories.forget,
    "remind": reminders.remind,
    "reminders": reminders.listed,
    "cancel": changes.cancel,
    "skip": changes.skip,
    "move": changes.move,
    "open": _open,
    "command": lambda *_: f"I cannot do that without a language model, so I did nothing. {_ABLE}",
    "chat": lambda *_: _ABLE,
    "secret": memories.withhold,
}
