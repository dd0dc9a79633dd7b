"""The plain conversation file: {"role", "text", "at", "session", "ref"} on each line."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.content import Turn
from yantrik.readers.conversations.log import Found, Role, public
from yantrik.readers.conversations.streams import lines
from yantrik.readers.conversations.values import Record, joined, label, moment, string
from yantrik.readers.items import Problem

_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_NO_TEXT = 'This turn has no text. Give it as a string: {"role": "user", "text": "..."}.'


def matches(line: Record) -> bool:
    return _role(line) is not None and ("text" in line or "content" in line)


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    for found in lines(stream):
        if isinstance(found, Problem):
            yield found
        elif role := _role(found[1]):
            yield from _turn(role, *found)


def _role(line: Record) -> Role | None:
    return _ROLES.get(string(line.get("role")).lower())


def _turn(role: Role, number: int, line: Record) -> Iterator[Found]:
    content = line["text"] if line.get("text") is not None else line.get("content")
    if text := public(joined(content)):
        session, ref, at = label(line.get("session")), label(line.get("ref")), line.get("at")
        yield Turn(role=role, text=text, session=session, ref=ref, at=moment(at), line=number)
    elif not isinstance(content, str | list) and not line.get("tool_calls"):
        yield Problem(number, _NO_TEXT)
