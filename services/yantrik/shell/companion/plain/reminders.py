"""Setting and listing reminders. Their times are read by code, never by a model."""

import time
from datetime import datetime

from yantrik.contracts.memory.talk import SortedPart
from yantrik.dates import is_time_phrase, read_request
from yantrik.host.zones import find_zone
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.conversations import OpenQuestion
from yantrik.shell.companion.scene import Scene
from yantrik.surface.wire import Json

_LISTED = 20
OPEN_SECONDS = 15 * 60  # how long a question waits for its answer
_MOST_ANSWERS = 4
_CHANGES_THE_SUBJECT = 0.9  # the chance from which another intent is believed
_OTHER_INTENTS = ("keep", "ask", "reminders", "cancel", "forget", "list", "chat", "secret")
_NAMES_NONE = grounding.stems("reminder alarm timer nudge one last next")


def is_continued(scene: Scene, parts: list[SortedPart]) -> bool:
    """Return whether the message answers "When?", or another question about a reminder."""
    question, said, now = scene.conversation.question, scene.exchange.said, now_in(scene)
    if not question or time.time() - question.asked_at > OPEN_SECONDS:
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
    every = waiting(scene)
    if not (shown := matching(every, part["subject"]) or every):
        return "You have no reminder waiting."
    more = [f"And {len(shown) - _LISTED} more: yantrik remind"] * (len(shown) > _LISTED)
    return "\n".join(["Your reminders:", *as_lines(scene, shown), *more])


def _set(scene: Scene, words: str, *answers: str) -> str:
    request = read_request(words, now_in(scene), *answers)
    if request.question:
        if len(answers) < _MOST_ANSWERS:
            scene.conversation.question = OpenQuestion((words, *answers), time.time())
        return f"{request.question} No reminder is set yet."
    reminder = scene.as_owner("brain", "set_reminder", text=request.text, at=request.at)
    scene.conversation.reminder = reminder["id"]
    scene.ran("set_reminder", "set", item_id=reminder["id"])
    return promise(reminder)


def promise(reminder: Json) -> str:
    return f"I will remind you on {lines.of_reminder(reminder)}"


def naming_words(subject: str) -> set[str]:
    return grounding.stems(subject) - _NAMES_NONE


def matching(among: list[Json], subject: str) -> list[Json]:
    """Return the reminders that have the most of the subject's words, and at least half."""
    wanted = naming_words(subject)
    counts = [len(wanted & grounding.stems(reminder["text"])) for reminder in among]
    best = max(*counts, 1, len(wanted) / 2)
    return [reminder for reminder, count in zip(among, counts, strict=True) if count == best]


def waiting(scene: Scene) -> list[Json]:
    return list(scene.as_owner("brain", "reminders")["reminders"])


def as_lines(scene: Scene, reminders: list[Json]) -> list[str]:
    scene.exchange.quoted += [reminder["text"] for reminder in reminders[:_LISTED]]
    return [f"  {lines.of_reminder(reminder)}" for reminder in reminders[:_LISTED]]


def now_in(scene: Scene) -> datetime:
    return datetime.now(find_zone(scene.services.zone))
