"""The items and problems that readers yield. Lines count from 1."""

from dataclasses import dataclass, field
from typing import NamedTuple

_MAX_NOTE_CHARACTERS = 800


class Link(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Item:
    """One record to import. The record is empty for a line that has links and no text."""

    line: int
    record: dict[str, object]
    links: tuple[Link, ...] = ()  # the triples that a note gives
    # A note's words without its headings: as stored, and as written if that differs.
    own: tuple[str, ...] = field(default=(), compare=False)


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


def first_text(record: dict[str, object], *spellings: str) -> str:
    """Return the text under the first of these keys that has one."""
    return next(filter(None, (text_of(record.get(name)) for name in spellings)), "")
