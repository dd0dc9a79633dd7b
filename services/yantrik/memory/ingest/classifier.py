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
    Passage,
    highest,
)
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.search_data import vectors_of
from yantrik.memory.text.labels.classes import FOR_A_PASSAGE, FOR_CODE, FULL, Verdict, classify
from yantrik.memory.text.labels.reader import Reader
from yantrik.models.runtime import Embedder

Item = TypeVar("Item", bound=Classed | Activity)

_PRIVATE = Verdict(frozenset({PRIVATE}))
_CAPTURED = (PROMPT_SOURCE, "inference")  # by a hook, or by a plugin over HTTP
_FOR_METADATA = -1.0  # log odds: a program's field names look strange to the models
_JSON_SIGNS = re.compile(r'[_"{}\[\]]')
_FILE_AND_LINE = re.compile(r"\.[a-zA-Z]+:\d+$")


def with_class(item: Item, *names: str) -> Item:
    """Return the record with these classes added to its own."""
    return replace(item, sensitivity=highest(item.sensitivity, *names))


@dataclass(frozen=True)
class Classifier:
    """Finds sensitivity classes. Pass `passages` if the text's vectors are already known."""

    reader: Reader
    log: ClassLog

    @property
    def embedder(self) -> Embedder:
        return self.reader.embedder

    def of_text(self, text: str, passages: Floats | None = None) -> Verdict:
        return classify(self.reader, text, passages)

    def of_metadata(self, packed: str) -> Verdict:
        """Read {"annual_salary": 85000} as the words that it is made of."""
        return self.of_text(" ".join(_JSON_SIGNS.sub(" ", packed).split())).leaning(_FOR_METADATA)

    def of_record(self, item: Classed | Activity, passages: Floats | None = None) -> Verdict:
        if isinstance(item, Activity):
            text = "\n".join(user_text.matchable_texts(item))
            return classify(self.reader, text, None, FOR_CODE if item.diff else FULL)
        if isinstance(item, Fix):
            return self.of_text(item.text)
        if isinstance(item, Passage):
            vectors = vectors_of(self.embedder, item) if passages is None else passages
            effort = FOR_CODE if item.is_code else FOR_A_PASSAGE
            return classify(self.reader, item.in_context, vectors, effort)
        passages = self.embedder.passages(item.text) if passages is None else passages
        found = self.of_text(item.text, passages)
        if isinstance(item, Memory) and item.metadata:
            found |= self.of_metadata(item.metadata)
        phrases = _phrases_on(item) if isinstance(item, Memory) else []
        is_private = any(PRIVATE in self.of_text(phrase).sure for phrase in phrases)
        return found | _PRIVATE if is_private else found

    def of_stored(self, item: Classed | Activity, passages: Floats | None = None) -> Verdict:
        """Judge a record that was stored under older rules, unless the person has classed it."""
        if item.id in self.log.chosen:
            return Verdict()
        found = self.of_record(item, passages)
        if user_text.redact_by_rules(item) is not item or _holds_more_than_was_typed(item):
            return found | _PRIVATE
        # A doubt adds nothing to a record that is hidden already.
        return found if item.sensitivity in ("ordinary", PRIVATE) else Verdict(found.sure)

    def raised(self, view: UnfilteredView, wanted: Iterable[tuple[Classed, str]]) -> list[Classed]:
        """Add a class to each record, and return those whose class that raises.

        A memory's later revisions rise with it, as if it had had the class when they were written.
        """
        risen: dict[str, Classed] = {}
        for first, name in wanted:
            item: Classed | None = first
            only_doubt = first.id in self.log.held  # which says nothing of a later revision
            while item is not None:
                item = risen.get(item.id, item)
                if (higher := with_class(item, name)) == item:
                    break
                risen[item.id] = higher
                successor = item.superseded_by if isinstance(item, Memory) else None
                follows = successor not in self.log.chosen and not only_doubt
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
