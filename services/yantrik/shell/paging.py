"""Keeping results small enough for a model: a page at a time."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from typing_extensions import TypedDict

from yantrik.shell.kit import Call, Field, Json

MIND_CHARACTERS = 8_000
_MARGIN = 32_000  # cleaned beyond a page, so that a secret which starts on it is seen whole

Offset = Annotated[int, Field(ge=0, description="To read on: the last result's next_offset")]
Item = TypeVar("Item")


class Page(TypedDict):
    truncated: bool
    next_offset: int | None


class TextPage(Page):
    text: str


class ListPage(Page):
    total: int


def text_page(call: Call, text: str, offset: int) -> TextPage:
    """Return a page of a text. For a mind it is cleaned first, so that no secret is cut in two."""
    if call.caller.is_person:
        return {"text": text[offset:], **_page(len(text), len(text))}
    end = offset + MIND_CHARACTERS
    text = _cleaned_start(call, text, end + _MARGIN)
    return {"text": text[offset:end], **_page(end, len(text))}


def list_page(call: Call, key: str, items: Sequence[Any], offset: int) -> Json:
    """Return a page of a list, with the items under `key`."""
    shown, page = paged(call, items, offset)
    return {key: shown, **page}


def paged(call: Call, items: Sequence[Item], offset: int) -> tuple[list[Item], ListPage]:
    shown = items[offset:] if call.caller.is_person else fitting(items[offset:])
    return list(shown), {"total": len(items), **_page(offset + len(shown), len(items))}


def fitting(items: Sequence[Any]) -> Sequence[Any]:
    """Return the first items that fit a mind's page, and at least one."""
    size = 0
    for count, item in enumerate(items):
        size += len(json.dumps(item, ensure_ascii=False)) + len(", ")
        if count and size > MIND_CHARACTERS:
            return items[:count]
    return items


def _cleaned_start(call: Call, text: str, characters: int) -> str:
    """Clean enough of the text to give `characters`. Cleaning all of a large file takes seconds."""
    taken = characters + _MARGIN
    while len(cleaned := call.clean(text[:taken])) < characters and taken < len(text):
        taken *= 2
    return cleaned


def _page(end: int, total: int) -> Page:
    return {"truncated": end < total, "next_offset": end if end < total else None}
