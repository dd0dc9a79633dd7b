"""Finding a record's class, and raising it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from yantrik.hooks.turns import typed
from yantrik.memory.core import Core
from yantrik.memory.model import fields
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.records import PROMPT_SOURCE, Activity, Change, Fix, Memory, highest
from yantrik.memory.storage.class_log import Classed
from yantrik.memory.storage.index.index import Index
from yantrik.memory.text.sensitivity import classify

PRIVATE = "private"

_CAPTURED = (PROMPT_SOURCE, "inference")  # by a hook, or by a plugin over HTTP
_FILE_AND_LINE = re.compile(r"\.[a-zA-Z]+:\d+$")


def classes_in(core: Core, text: str, passages: Floats | None = None) -> set[str]:
    return set(classify(text, passages, core.embedder.card.name, core.embedder.passages))


def classes_of(core: Core, item: Classed | Activity, passages: Floats | None = None) -> set[str]:
    """What the classifier finds in a record. `passages` are its vectors, if they are at hand."""
    if isinstance(item, Activity):
        return classes_in(core, "\n".join(fields.sayings(item)))
    if isinstance(item, Fix):
        return classes_in(core, item.text)
    passages = core.embedder.passages(item.text) if passages is None else passages
    found = classes_in(core, item.text, passages)
    if isinstance(item, Memory) and item.metadata:
        found |= classes_in(core, item.metadata)
    if isinstance(item, Memory) and any(PRIVATE in classes_in(core, t) for t in _phrases_on(item)):
        found.add(PRIVATE)
    return found


def _phrases_on(memory: Memory) -> list[str]:
    """Return the labels that say something, such as the ref "door code 4471".

    A label of one word is an id, and "My notes.md:120" is a place in a file.
    """
    labels = (vars(memory)[name] or "" for name in fields.ASIDES if name != "metadata")
    return [label for label in labels if " " in label and not _FILE_AND_LINE.search(label)]


def must_be_private(core: Core, item: Classed | Activity, passages: Floats | None = None) -> bool:
    """For a record that was stored under older rules. A credential in it is hidden, not erased."""
    if item.id in core.classes.chosen:
        return False
    return (
        fields.by_rules(item) is not item
        or _holds_more_than_was_typed(item)
        or PRIVATE in classes_of(core, item, passages)
    )


def _holds_more_than_was_typed(item: Classed | Activity) -> bool:
    """A captured prompt may hold a file or a notice that the agent's tool had added to it."""
    captured = isinstance(item, Memory) and item.source in _CAPTURED and not item.confirmed_at
    return captured and typed(item.text) != item.text


def with_classes(core: Core, index: Index, wanted: Iterable[tuple[Classed, str]]) -> list[Classed]:
    """Add a class to each record, and return those that it raises.

    The later revisions of a memory rise with it, as if it had had the class when they were written.
    """
    risen: dict[str, Classed] = {}
    for first, name in wanted:
        item: Classed | None = first
        while item is not None:
            item = risen.get(item.id, item)
            if (higher := highest(item.sensitivity, name)) == item.sensitivity:
                break
            risen[item.id] = replace(item, sensitivity=higher)
            item = _next_revision(core, index, item)
    return list(risen.values())


def saving(items: list[Classed]) -> Change:
    return Change(
        updated=[item for item in items if isinstance(item, Memory)],
        saved=[item for item in items if not isinstance(item, Memory)],
    )


def _next_revision(core: Core, index: Index, item: Classed) -> Memory | None:
    successor = item.superseded_by if isinstance(item, Memory) else None
    if successor is None or successor in core.classes.chosen:
        return None
    position = index.catalog.position(successor)
    return None if position is None else index.catalog.memory(position)
