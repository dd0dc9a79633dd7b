"""Listing, changing and redacting the fields of a record that hold a caller's own text."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from yantrik.memory.model import metadata
from yantrik.memory.model.fields import SIDE_TEXT, TEXT, names_with
from yantrik.memory.model.records import Activity, Fix, Memory, Passage, Record, Triple
from yantrik.memory.text.predicates import name_of_object
from yantrik.policy.rights import DEFAULT_NAMESPACE, HOUSEHOLD
from yantrik.redaction import Secret, redact

Item = TypeVar("Item", bound=Record | Activity)

SIDE_FIELDS = names_with(Memory, SIDE_TEXT)
_DEFAULT_LABELS = {
    ("domain", "general"),
    ("namespace", DEFAULT_NAMESPACE),
    ("namespace", HOUSEHOLD),
}
_ESCAPE = re.compile(r"\\[nrt]")
_MARKER = re.compile(r"\[redacted: ([^]]+)]")


def texts_of(item: Record | Activity) -> list[str]:
    """Return every text of the record, as it is stored."""
    return [text for name in names_with(type(item), TEXT) if (text := vars(item)[name])]


def side_texts(item: Memory) -> list[str]:
    """Return a memory's free text besides `text`, such as its ref and its metadata's strings."""
    labels = ((name, vars(item)[name]) for name in SIDE_FIELDS if name != "metadata")
    heading = [item.heading] if isinstance(item, Passage) and item.heading else []
    given = [text for name, text in labels if text and (name, text) not in _DEFAULT_LABELS]
    return heading + given + metadata.strings(item.metadata)


def matchable_texts(item: Memory | Triple | Fix | Activity) -> list[str]:
    """Return the texts in which the record could repeat something that was forgotten."""
    if isinstance(item, Fix):
        return _unescaped(
            item.text,
            *item.text.split("\n"),
            item.command,
            item.committed,
            *_diff_texts(item.patch),
        )
    if isinstance(item, Activity):
        # Not the project's own path, or a topic such as "home" would stop all capture.
        within = item.folder.partition(f"{item.project}/")[2]
        return _unescaped(
            item.text, item.error, *item.error.split("\n"), within, *_diff_texts(item.diff)
        )
    return [item.text, *(side_texts(item) if isinstance(item, Memory) else ())]


def _diff_texts(diff: str | None) -> list[str]:
    """Return a diff's old side and its new side, without the signs."""
    lines = (diff or "").split("\n")
    return ["\n".join(one[1:] for one in lines if one[:1] in (" ", sign)) for sign in "-+"]


def _unescaped(*parts: str | None) -> list[str]:
    """Return each text as it is, and with printf's escapes as spaces so that words stay apart."""
    spellings = (text for part in parts if part for text in (part, _ESCAPE.sub(" ", part)))
    return list(dict.fromkeys(spellings))


def map_texts(item: Item, change: Callable[[str], str]) -> Item:
    """Apply `change` to each text of the record. Return the same object if nothing changed."""
    changed: dict[str, Any] = {}
    for name in names_with(type(item), TEXT):
        if (old := vars(item)[name]) and (name, old) not in _DEFAULT_LABELS:
            new = metadata.map_texts(old, change) if name == "metadata" else change(old)
            changed |= {name: new} if new != old else {}
    return replace(item, **changed) if changed else item


def redact_by_rules(item: Item, taken: list[Secret] | None = None) -> Item:
    """Return the record as the current rules redact it. The secrets are added to `taken`."""
    result: Any = map_texts(item, lambda text: redact(text, taken).text)
    if isinstance(result, Triple):
        result = replace(
            result, object=redact_object(result.subject, result.predicate, result.object, taken)
        )
    elif isinstance(result, Memory) and result.metadata:
        result = replace(result, metadata=metadata.redacted(result.metadata, taken))
    return item if result == item else result


def redact_like_live(item: Item, live: Item | None) -> Item:
    """Redact a backup's record as its live copy was redacted, or by the rules if there is none."""
    if live is None:
        return redact_by_rules(item)
    texts: dict[str, Any] = {name: vars(live)[name] or "" for name in names_with(type(item), TEXT)}
    result = replace(item, **{name: text for name, text in texts.items() if "[redacted: " in text})
    return item if result == item else result


def redact_object(
    subject: str, predicate: str, object_: str, taken: list[Secret] | None = None
) -> str:
    """Redact a triple's object in context: only "nas password" shows that it is a secret."""
    label = f"{name_of_object(subject, predicate)}: "
    return redact(label + object_, taken).text.removeprefix(label)


def kinds_redacted(text: str) -> tuple[str, ...]:
    """Return the kinds of secret that the text's "[redacted: KIND]" markers name."""
    return tuple(dict.fromkeys(_MARKER.findall(text)))
