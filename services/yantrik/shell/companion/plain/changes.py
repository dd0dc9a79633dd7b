"""Ending, skipping and moving a reminder. What could lose a wanted time is offered first."""

import re
import time
from collections.abc import Callable

from yantrik.contracts.memory.talk import SortedPart
from yantrik.dates import has_time_words, is_time_phrase, split_move
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.conversations import Offer
from yantrik.shell.companion.plain import reminders
from yantrik.shell.companion.scene import Scene
from yantrik.surface.wire import Json

_SEVERAL = re.compile(r"(?i)\b(?:all|every|both|reminders|alarms)\b")
_SEVERAL_A_DAY = re.compile(r"BY(?:HOUR|MINUTE)=\d+,|HOURLY|MINUTELY")
_YES = re.compile(r"(?i)(?:(?:y|yes|yeah|yep|ok|okay|sure|please|do it|go ahead)\W*)+")
_OUTCOMES = {"cancel_reminder": "cancelled", "skip_reminder": "skipped", "edit_reminder": "moved"}


def is_accepted(scene: Scene) -> bool:
    offer = scene.conversation.offer
    is_open = offer and time.time() - offer.made_at < reminders.OPEN_SECONDS
    return bool(is_open and _YES.fullmatch(scene.exchange.said))


def accepted(scene: Scene) -> str:
    """Carry out the open offer if the message is a yes. Return "" if it is not."""
    offer, is_yes = scene.conversation.offer, is_accepted(scene)
    scene.conversation.offer = None
    return _carry_out(scene, offer) if offer and is_yes else ""


def cancel(scene: Scene, part: SortedPart) -> str:
    def change(reminder: Json) -> str:
        question = f"Shall I end it for good? {lines.of_reminder(reminder)}"
        offer = Offer("cancel_reminder", reminder["id"], {}, time.time())
        return _do_or_ask(scene, part, offer, question, asks=bool(reminder["repeats"]))

    return _with_one(scene, part, part["subject"], change)


def skip(scene: Scene, part: SortedPart) -> str:
    def change(reminder: Json) -> str:
        if not reminder["repeats"]:
            return f"I changed nothing, since this does not repeat. {lines.of_reminder(reminder)}"
        question = f"I can skip only its next time, {lines.when(reminder)}. Shall I?"
        offer = Offer("skip_reminder", reminder["id"], {}, time.time())
        return _do_or_ask(scene, part, offer, question, asks=has_time_words(part["text"]))

    return _with_one(scene, part, part["subject"], change)


def move(scene: Scene, part: SortedPart) -> str:
    words, now = part["subject"].removeprefix("it "), reminders.now_in(scene)
    if not (found := split_move(f"it to {words}" if is_time_phrase(words, now) else words, now)):
        return 'I changed nothing. Say which reminder and when: "move the dentist to Friday at 4".'

    def change(reminder: Json) -> str:
        new = scene.as_owner("brain", "preview_reminder", id=reminder["id"], text="it", at=found[1])
        loses = reminder["repeats"] and (
            not new["repeats"] or _SEVERAL_A_DAY.search(reminder["rule"])
        )
        instead = new["repeats"] or f"just once, {found[1]}"
        present = reminder["repeats"] or lines.when(reminder)
        question = f"It comes {present}. Shall it come {instead} instead?"
        offer = Offer("edit_reminder", reminder["id"], {"at": found[1]}, time.time())
        return _do_or_ask(scene, part, offer, question, asks=bool(loses))

    return _with_one(scene, part, found[0], change)


def _do_or_ask(scene: Scene, part: SortedPart, offer: Offer, question: str, *, asks: bool) -> str:
    """A negation always asks: "don't cancel it" is too like "don't remind me"."""
    if not (asks or grounding.negates(part["text"])):
        return _carry_out(scene, offer)
    scene.conversation.offer = offer
    return f"{question}\nNothing changes unless you say yes."


def _carry_out(scene: Scene, offer: Offer) -> str:
    old = next((one for one in reminders.waiting(scene) if one["id"] == offer.reminder), None)
    if old is None:
        return "That reminder is no longer waiting, so I changed nothing."
    changed = scene.as_owner("brain", offer.action, id=offer.reminder, **offer.arguments)
    scene.conversation.reminder = offer.reminder
    scene.ran(offer.action, _OUTCOMES[offer.action], item_id=offer.reminder)
    if offer.action == "cancel_reminder":
        return f"I have cancelled the reminder for {lines.of_reminder(old)}"
    skipped = f"I have skipped {lines.when(old)}. " * (offer.action == "skip_reminder")
    return skipped + reminders.promise(changed)


def _with_one(scene: Scene, part: SortedPart, subject: str, change: Callable[[Json], str]) -> str:
    """Change the one reminder that is meant. With no subject, that is the last one spoken of."""
    if not (waiting := reminders.waiting(scene)):
        return "You have no reminder waiting, so I changed nothing."
    if reminders.naming_words(subject):
        meant = reminders.matching(waiting, subject)
    else:
        last = [one for one in waiting if one["id"] == scene.conversation.reminder]
        meant = [] if _SEVERAL.search(part["text"]) else last
    if len(meant) == 1:
        return change(meant[0])
    lead = "I changed nothing. Say it again with the words of one of these:"
    return "\n".join([lead, *reminders.as_lines(scene, meant or waiting)])
