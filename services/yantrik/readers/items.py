"""The items and problems that readers yield. Lines count from 1."""

from dataclasses import dataclass

_MAX_NOTE_CHARACTERS = 800


@dataclass(frozen=True)
class Item:
    """One record to import."""

    line: int
    record: dict[str, object]


@dataclass(frozen=True)
class Problem:
    """A part of the file that was left out. The message never quotes it: it may hold a secret."""

    line: int
    message: str
    on_purpose: bool = False  # the line is sound, and was left out


def note(line: int, text: str, **details: str | None) -> Item:
    """Return an item of arguments for `remember`, without the details that the source lacks."""
    known = {name: value for name, value in details.items() if value}
    # A longer passage goes in as the person's own text, which is never cut or refused.
    kind = "note" if len(text) <= _MAX_NOTE_CHARACTERS else "user"
    return Item(line, {"text": text, "kind": kind, **known})


def triple(line: int, subject: object, predicate: object, target: object) -> Item | Problem:
    parts = {"subject": subject, "predicate": predicate, "object": target}
    for name, value in parts.items():
        if not text_of(value):
            return Problem(line, f"This relation has no {name}.")
    return Item(line, {"record": "triple"} | {name: text_of(part) for name, part in parts.items()})


def text_of(value: object) -> str:
    """Return a JSON string or number as text; anything else is empty."""
    is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value).strip() if is_scalar else ""
