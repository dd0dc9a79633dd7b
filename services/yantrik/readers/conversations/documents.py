"""Reading a JSON document piece by piece: it may be too large to hold, or cut off."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

import ijson
from zstandard import ZstdError

from yantrik.readers.content import Unreadable
from yantrik.readers.conversations.streams import CHUNK, as_utf8
from yantrik.readers.conversations.values import Record
from yantrik.readers.items import Problem

MAX_DEPTH = 200

_OUTLINE_DEPTH = 3
_OPENS, _CLOSES = ("start_map", "start_array"), ("end_map", "end_array")
_ERRORS = (ijson.JSONError, ValueError, ArithmeticError, ZstdError)
# An escaped backslash, a whole surrogate pair, or half of one, at which the parser would give up.
_ESCAPE = re.compile(rb"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_DAMAGED = f"The JSON is damaged, cut off or nested over {MAX_DEPTH} levels deep"


def outline(start: bytes) -> Record:
    """Return the outer values of a document that may be cut off, under their paths.

    `[{"a": {"b": 1, "c": "cut o` gives {"item.a": None, "item.a.b": 1, "item.a.c": None}.
    """
    found: Record = {}
    path = list[str]()
    with suppress(*_ERRORS):
        for event, value in _events([start]):
            if event in _OPENS:
                path.append("item")
            elif event in _CLOSES:
                path.pop()
            elif len(path) <= _OUTLINE_DEPTH:
                if event == "map_key":
                    path[-1], value = value, None
                found[".".join(path)] = value
    return found


def listed(stream: BinaryIO, key: str) -> Iterator[Record | Problem]:
    """Yield each object of the document's list, which is the document itself or under `key`.

    A document that is an object comes last, without what was yielded.
    """
    found = 0
    try:
        for value in _objects(_events(iter(partial(as_utf8(stream).read1, CHUNK), b"")), key):
            found += 1
            yield value
    except _ERRORS:
        if not found:
            raise Unreadable(f"{_DAMAGED}. Export or download it again.") from None
        yield Problem(1, f"{_DAMAGED} after entry {found}. Export or download it again.")


def _objects(events: Iterable[tuple[str, Any]], key: str) -> Iterator[Record]:
    top = list[Any]()
    stack: list[Any] = [top]
    name = ""
    for event, value in events:
        if event == "map_key":
            name = value
        elif event in _CLOSES:
            closed = stack.pop()
            parent = stack[-1]
            outer = top[0].get(key) if isinstance(top[0], dict) else top[0]
            if isinstance(closed, dict) and parent is outer and isinstance(parent, list):
                parent.pop()
                yield closed
        else:
            value = {} if event == "start_map" else [] if event == "start_array" else value
            if isinstance(stack[-1], dict):
                stack[-1][name] = value
            else:
                stack[-1].append(value)
            if event in _OPENS:
                stack.append(value)
                if len(stack) > MAX_DEPTH:
                    raise ValueError("nested too deeply")
    yield from (value for value in top if isinstance(value, dict))


def _events(chunks: Iterable[bytes]) -> Iterator[tuple[str, Any]]:
    """Yield the parser's events, up to the very place of an error."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    try:
        for chunk in _mended(chunks):
            parser.send(chunk)
            yield from events
            events.clear()
        parser.close()
    except _ERRORS:
        yield from events
        raise


def _mended(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Replace halves of surrogate pairs. Pieces end at a comma, so that none splits an escape."""
    held = list[bytes]()
    for chunk in chunks:
        before, comma, after = chunk.rpartition(b",")
        if comma:
            yield _whole_pairs(b"".join([*held, before, comma]))
            held.clear()
        held.append(after)
    if rest := b"".join(held):
        yield _whole_pairs(rest)


def _whole_pairs(data: bytes) -> bytes:
    if b"\\ud" not in data and b"\\uD" not in data:
        return data
    return _ESCAPE.sub(lambda escape: escape[1] or rb"\ufffd", data)
