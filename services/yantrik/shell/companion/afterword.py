"""What the person is told after a model's answer: what it did not do, and what it could not see."""

from contextlib import suppress

from yantrik.contracts.memory.talk import SortedPart
from yantrik.errors import YantrikError
from yantrik.shell.companion import retraction
from yantrik.shell.companion.plain import memories
from yantrik.shell.companion.routing import is_sure
from yantrik.shell.companion.scene import Scene

# For each intent: the outcomes that fulfil it, and what to say if none came about.
_EXPECTED = {
    "remind": (("set",), "No reminder was set."),
    "keep": (("stored", "duplicate"), "Nothing was stored for that."),
    "forget": (("proposed", "forgotten", "dropped"), "Nothing was forgotten."),
}


def add(scene: Scene, parts: list[SortedPart]) -> None:
    outcomes = {event["outcome"] for event in scene.turn.events if event["type"] == "tool"}
    for part in parts:
        if is_sure(part, *_EXPECTED) and outcomes.isdisjoint(_EXPECTED[part["intent"]][0]):
            scene.turn.notice(_EXPECTED[part["intent"]][1])
        elif part["intent"] == "command" and scene.model.is_small and not outcomes:
            scene.turn.notice("No action was taken.")
        elif part["intent"] == "ask" and scene.remembers:
            with suppress(YantrikError):  # the context has told of it already
                _show_hidden_answer(scene, part["subject"] or part["text"])


def _show_hidden_answer(scene: Scene, question: str) -> None:
    def hidden(ids: set[str]) -> set[str]:
        return retraction.lost_ids(scene.services.as_companion, ids) if scene.shares else ids

    if not hidden({hit["id"] for hit in memories.nearest(scene, question)}):
        return
    hits = memories.confident(scene, question)
    if unseen := hidden({hit["id"] for hit in hits}):
        scene.exchange.told |= unseen
        quoted = (memories.quoted(hit) for hit in hits if hit["id"] in unseen)
        scene.turn.emit(
            "private", text="\n".join(["From memory, not shown to the model:", *quoted])
        )
