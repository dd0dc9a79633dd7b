"""Setting, listing and changing reminders. Their times are read by code, never by a model."""

import re
import time
from collections.abc import Callable
from datetime import datetime

from yantrik.contracts.memory.talk import SortedPart
from yantrik.dates import is_time_phrase, read_request, split_move
from yantrik.host.zones import find_zone
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.conversations import OpenQuestion
from yantrik.shell.companion.scene import Scene
from yantrik.surface.wire import Json

_LISTED = 20
_OPEN_SECONDS = 15 * 60  # how long a question waits for its answer
_MOST_ANSWERS = 4
_CHANGES_THE_SUBJECT = 0.9  # the chance from which another intent is believed
_OTHER_INTENTS = ("keep", "ask", "reminders", "cancel", "forget", "list", "chat", "secret")
_SEVERAL = re.compile(r"(?i)\b(?:all|every|both|reminders|alarms)\b")
_NAMES_NONE = grounding.stems("reminder alarm timer nudge one last next")


def is_continued(scene: Scene, parts: list[SortedPart]) -> bool:
    """Return whether the message answers "When?", or another question about a reminder."""
    question, said, now = scene.conversation.question, scene.exchange.said, _now(scene)
    if not question or time.time() - question.asked_at > _OPEN_SECONDS:
        return False
    if is_time_phrase(said, now):
        return True
    chances, (request, *answers) = parts[0]["chances"], question.words
    if sum(chances[intent] for intent in _OTHER_INTENTS) > _CHANGES_THE_SUBJECT:
        return False
    if chances["remind"] > _CHANGES_THE_SUBJECT and read_request(said, now).text:
        return False
    return not read_request(request, now, *answers).text


def continued(scene: Scene, parts: list[SortedPart]) -> str:
    """Take the message as the answer to an open question. Return "" if it is none."""
    question, goes_on = scene.conversation.question, is_continued(scene, parts)
    scene.conversation.question = None
    return _set(scene, *question.words, scene.exchange.said) if question and goes_on else ""


def remind(scene: Scene, part: SortedPart) -> str:
    return _set(scene, part["text"])


def listed(scene: Scene, part: SortedPart) -> str:
    waiting = _waiting(scene)
    if not (shown := _matching(waiting, part["subject"]) or waiting):
        return "You have no reminder waiting."
    more = [f"And {len(shown) - _LISTED} more: yantrik remind"] * (len(shown) > _LISTED)
    return "\n".join(["Your reminders:", *_as_lines(scene, shown), *more])


def cancel(scene: Scene, part: SortedPart) -> str:
    def change(reminder: Json) -> str:
        _change(scene, "cancel_reminder", "cancelled", reminder)
        return f"I have cancelled the reminder for {lines.of_reminder(reminder)}"

    return _with_one(scene, part, part["subject"], change)


def skip(scene: Scene, part: SortedPart) -> str:
    def change(reminder: Json) -> str:
        if not reminder["repeats"]:
            return f"I changed nothing, since this does not repeat. {lines.of_reminder(reminder)}"
        changed = _change(scene, "skip_reminder", "skipped", reminder)
        return f"I will skip {lines.when(reminder)}. The next is {lines.of_reminder(changed)}"

    return _with_one(scene, part, part["subject"], change)


def move(scene: Scene, part: SortedPart) -> str:
    words, now = part["subject"], _now(scene)
    if not (found := split_move(f"it to {words}" if is_time_phrase(words, now) else words, now)):
        return 'I changed nothing. Say which reminder and when: "move the dentist to Friday at 4".'

    def change(reminder: Json) -> str:
        return _promise(_change(scene, "edit_reminder", "moved", reminder, at=found[1]))

    return _with_one(scene, part, found[0], change)


def _set(scene: Scene, words: str, *answers: str) -> str:
    request = read_request(words, _now(scene), *answers)
    if request.question:
        if len(answers) < _MOST_ANSWERS:
            scene.conversation.question = OpenQuestion((words, *answers), time.time())
        return f"{request.question} No reminder is set yet."
    reminder = scene.as_owner("brain", "set_reminder", text=request.text, at=request.at)
    scene.conversation.reminder = reminder["id"]
    scene.ran("set_reminder", "set", item_id=reminder["id"])
    return _promise(reminder)


def _promise(reminder: Json) -> str:
    return f"I will remind you on {lines.of_reminder(reminder)}"


def _with_one(scene: Scene, part: SortedPart, subject: str, change: Callable[[Json], str]) -> str:
    """Change the one reminder that is meant. With no subject, that is the last one spoken of."""
    if not (waiting := _waiting(scene)):
        return "You have no reminder waiting, so I changed nothing."
    if grounding.stems(subject) - _NAMES_NONE:
        meant = _matching(waiting, subject)
    else:
        last = [one for one in waiting if one["id"] == scene.conversation.reminder]
        meant = waiting if _SEVERAL.search(part["text"]) else last
    if len(meant) == 1:
        return change(meant[0])
    lead = "I changed nothing. Say it again with the words of one of these:"
    return "\n".join([lead, *_as_lines(scene, meant or waiting)])


def _change(scene: Scene, action: str, outcome: str, reminder: Json, **args: str) -> Json:
    changed = scene.as_owner("brain", action, id=reminder["id"], **args)
    scene.conversation.reminder = reminder["id"]
    scene.ran(action, outcome, item_id=reminder["id"])
    return changed


def _matching(waiting: list[Json], subject: str) -> list[Json]:
    """Return the reminders that have the most of the subject's words, and at least half."""
    wanted = grounding.stems(subject) - _NAMES_NONE
    counts = [len(wanted & grounding.stems(reminder["text"])) for reminder in waiting]
    best = max(*counts, 1, len(wanted) / 2)
    return [reminder for reminder, count in zip(waiting, counts, strict=True) if count == best]


def _waiting(scene: Scene) -> list[Json]:
    return list(scene.as_owner("brain", "reminders")["reminders"])


def _as_lines(scene: Scene, reminders: list[Json]) -> list[str]:
    scene.exchange.quoted += [reminder["text"] for reminder in reminders[:_LISTED]]
    return [f"  {lines.of_reminder(reminder)}" for reminder in reminders[:_LISTED]]


def _now(scene: Scene) -> datetime:
    return datetime.now(find_zone(scene.services.zone))
