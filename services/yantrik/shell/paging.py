"""Keeping results small enough for a model: a page at a time."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

from yantrik.shell.kit import Call, Field, Json

MIND_CHARACTERS = 8_000
_MARGIN = 32_000  # cleaned beyond a page, so that a secret which starts on it is seen whole

Offset = Annotated[int, Field(ge=0, description="To read on: the last result's next_offset")]


def text_page(call: Call, text: str, offset: int) -> Json:
    """A mind's pages are cut from the cleaned text, so that no secret comes out in halves."""
    if call.caller.is_person:
        return {"text": text[offset:], **_place(len(text), len(text))}
    end = offset + MIND_CHARACTERS
    text = _cleaned_start(call, text, end + _MARGIN)
    return {"text": text[offset:end], **_place(end, len(text))}


def list_page(call: Call, key: str, items: Sequence[Any], offset: int) -> Json:
    shown = items[offset:] if call.caller.is_person else fitting(items[offset:])
    return {key: list(shown), "total": len(items), **_place(offset + len(shown), len(items))}


def fitting(items: Sequence[Any]) -> Sequence[Any]:
    """The first items that fit a mind's page, and at least one."""
    size = 0
    for count, item in enumerate(items):
        size += len(json.dumps(item, ensure_ascii=False)) + len(", ")
        if count and size > MIND_CHARACTERS:
            return items[:count]
    return items


def _cleaned_start(call: Call, text: str, characters: int) -> str:
    """At least that many, or all there are. Cleaning a large file whole takes seconds."""
    taken = characters + _MARGIN
    while len(cleaned := call.clean(text[:taken])) < characters and taken < len(text):
        taken *= 2
    return cleaned


def _place(end: int, total: int) -> Json:
    return {"truncated": end < total, "next_offset": end if end < total else None}
