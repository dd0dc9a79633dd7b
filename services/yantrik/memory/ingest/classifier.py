"""Finding a record's class, and raising it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from yantrik.hooks.turns import typed
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.model import user_text
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.records import (
    PRIVATE,
    PROMPT_SOURCE,
    Activity,
    Classed,
    Fix,
    Memory,
    highest,
)
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.text.sensitivity import classify
from yantrik.models.runtime import Embedder

Item = TypeVar("Item", bound=Classed | Activity)

_CAPTURED = (PROMPT_SOURCE, "inference")  # by a hook, or by a plugin over HTTP
_FILE_AND_LINE = re.compile(r"\.[a-zA-Z]+:\d+$")


def with_class(item: Item, *names: str) -> Item:
    """Return the record with these classes added to its own."""
    return replace(item, sensitivity=highest(item.sensitivity, *names))


@dataclass(frozen=True)
class Classifier:
    """Finds sensitivity classes. Pass `passages` if the text's vectors are already known."""

    embedder: Embedder
    log: ClassLog

    def classes_in(self, text: str, passages: Floats | None = None) -> set[str]:
        return set(classify(text, passages, self.embedder.card.name, self.embedder.passages))

    def classes_of(self, item: Classed | Activity, passages: Floats | None = None) -> set[str]:
        if isinstance(item, Activity):
            return self.classes_in("\n".join(user_text.matchable_texts(item)))
        if isinstance(item, Fix):
            return self.classes_in(item.text)
        passages = self.embedder.passages(item.text) if passages is None else passages
        found = self.classes_in(item.text, passages)
        if isinstance(item, Memory) and item.metadata:
            found |= self.classes_in(item.metadata)
        if isinstance(item, Memory) and any(
            PRIVATE in self.classes_in(t) for t in _phrases_on(item)
        ):
            found.add(PRIVATE)
        return found

    def must_be_private(self, item: Classed | Activity, passages: Floats | None = None) -> bool:
        """Return whether the current rules make an already stored record private."""
        if item.id in self.log.chosen:
            return False
        return (
            user_text.redact_by_rules(item) is not item
            or _holds_more_than_was_typed(item)
            or PRIVATE in self.classes_of(item, passages)
        )

    def raised(self, view: UnfilteredView, wanted: Iterable[tuple[Classed, str]]) -> list[Classed]:
        """Add a class to each record, and return those whose class that raises.

        A memory's later revisions rise with it, as if it had had the class when they were written.
        """
        risen: dict[str, Classed] = {}
        for first, name in wanted:
            item: Classed | None = first
            while item is not None:
                item = risen.get(item.id, item)
                if (higher := with_class(item, name)) == item:
                    break
                risen[item.id] = higher
                successor = item.superseded_by if isinstance(item, Memory) else None
                follows = successor not in self.log.chosen
                item = view.get(successor) if successor and follows else None
        return list(risen.values())


def _phrases_on(memory: Memory) -> list[str]:
    """Return the labels that say something, such as the ref "door code 4471".

    A label of one word is an id, and "My notes.md:120" is a place in a file.
    """
    labels = (vars(memory)[name] or "" for name in user_text.SIDE_FIELDS if name != "metadata")
    return [label for label in labels if " " in label and not _FILE_AND_LINE.search(label)]


def _holds_more_than_was_typed(item: Classed | Activity) -> bool:
    """Return whether a captured prompt holds a file or notice that the agent's tool added."""
    captured = isinstance(item, Memory) and item.source in _CAPTURED and not item.confirmed_at
    return captured and typed(item.text) != item.text
