"""Deciding who answers a message: code, or the language model."""

from yantrik.contracts.memory.talk import SortedPart
from yantrik.shell.companion.plain import changes, memories, reminders
from yantrik.shell.companion.plain.turn import app_in
from yantrik.shell.companion.scene import Scene

SURE = 0.9

# A model sees only some of the person's reminders, and may change none of theirs.
_WITH_ANY_MODEL = ("reminders", "cancel", "skip", "move")
# Code does these at once and in the person's words. A small model would be slow, and reword them.
_WITH_A_SMALL_MODEL = (*_WITH_ANY_MODEL, "keep", "state", "forget", "secret", "list", "open")


def is_plain(scene: Scene, parts: list[SortedPart]) -> bool:
    if not scene.model.configured:
        return True
    if not (scene.remembers and parts):
        return False
    is_an_answer = changes.is_accepted(scene) or reminders.is_continued(scene, parts)
    return is_an_answer or all(_suits_code(scene, part) for part in parts)


def is_sure(part: SortedPart, *intents: str) -> bool:
    return part["intent"] in intents and part["chances"][part["intent"]] >= SURE


def _suits_code(scene: Scene, part: SortedPart) -> bool:
    if not scene.model.is_small:
        return is_sure(part, *_WITH_ANY_MODEL) and scene.parts.paths.has_run("brain")
    if part["intent"] == "ask":  # a quotation is surer than a small model's retelling
        return memories.has_an_answer(scene, part["subject"] or part["text"])
    if part["intent"] == "open" and not app_in(scene, part):
        return False
    return part["intent"] in ("remind", *_WITH_ANY_MODEL) or is_sure(part, *_WITH_A_SMALL_MODEL)
