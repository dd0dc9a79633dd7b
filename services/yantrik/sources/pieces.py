"""Turning one file into the passages and events that the memory service takes."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from yantrik.hooks.events import Scene, is_opted_out
from yantrik.hooks.redaction import redact_event
from yantrik.host.projects import project_of
from yantrik.readers import conversations, documents
from yantrik.readers.content import Command, Edit, Turn, Unreadable
from yantrik.readers.credentials import holds_credentials
from yantrik.readers.documents.names import is_code
from yantrik.readers.items import Problem
from yantrik.sources import cutting
from yantrik.surface.wire import Json

MAX_TEXT_BYTES, MAX_PACKED_BYTES = 32 << 20, 256 << 20
MAX_CONVERSATION_BYTES = 8 << 30

_PACKED = (".pdf", ".docx")
_LONGEST_HEADING, _LONGEST_LABEL = 80, 200
_LAST_MOMENT = 1 << 35
_EXPORTS = ("chatgpt", "claude-export")
_CREDENTIALS = "It holds keys or passwords, so it is left out. Keep those with: yantrik vault"


class Item(NamedTuple):
    """A passage or an event, for the list `under`; or with no `under`, fields of the file."""

    under: str
    fields: Json


def of_file(name: str, stream: BinaryIO, size: int, path: Path | None) -> Iterator[Item]:
    """`name` is the file's path within its source. `path` is None for a zip's member."""
    head = stream.read(conversations.HEAD_BYTES)
    if kind := conversations.recognise(name, head):
        _check_size(size, MAX_CONVERSATION_BYTES)
        stream.seek(0)
        yield Item("", {"format": kind})
        yield from _of_conversation(kind, conversations.read(kind, stream, path))
        return
    if not documents.is_document(name):
        raise documents.Binary("It is no document or conversation that Yantrik reads.")
    _check_size(
        size, limit := MAX_PACKED_BYTES if name.lower().endswith(_PACKED) else MAX_TEXT_BYTES
    )
    data = head + stream.read(limit)
    if holds_credentials(name, data):
        raise Unreadable(_CREDENTIALS)
    yield from _of_document(name, data)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"It is over {limit >> 20:,} MiB. Split it, or add it to a .gitignore.")


def _of_document(name: str, data: bytes) -> Iterator[Item]:
    content, subject = documents.read(PurePosixPath(name).name, data), _subject_of(name)
    for block in cutting.of_document(content.blocks):
        fields = {
            "text": block.text,
            "heading": _heading([subject, content.title, *block.headings]),
            "line": block.line,
            "page": block.page,
            "is_code": block.kind == "code",
            "at": _moment(content.at),
        }
        yield Item("passages", _given(fields))


def _subject_of(name: str) -> str:
    """Return the file's name and folder as words: "People/Ines Roy" for People/Ines_Roy.md."""
    path = PurePosixPath(*PurePosixPath(name).parts[-2:])
    return str(path) if is_code(name) else str(path.with_name(path.stem)).replace("_", " ")


@cache
def _shortened(heading: str) -> str:
    """Redact first, since half a secret would not be recognised."""
    text = " ".join(cutting.redacted(heading).split())
    return text if len(text) <= _LONGEST_HEADING else f"{text[:_LONGEST_HEADING]}…"


def _heading(parts: Iterable[str]) -> str:
    """Join the parts, without one that only repeats the end of the one before."""
    kept = list[str]()
    for part in map(_shortened, parts):
        if part and not (kept and _words(kept[-1]).endswith(_words(part))):
            kept.append(part)
    return " > ".join(kept[:1] + kept[1:][-4:])


def _words(text: str) -> str:
    return " " + re.sub(r"[\W_]+", " ", text.casefold()).strip()


def _of_conversation(kind: str, found: Iterable[Turn | Command | Edit | Problem]) -> Iterator[Item]:
    turns, session, folder, damaged = 0, "", "", 0
    for one in found:
        if isinstance(one, Problem):
            damaged += 1
            more = f" So are {damaged - 1:,} lines before it." * (damaged > 1)
            yield Item("", {"problem": f"Line {one.line} is left out. {one.message}{more}"})
            continue
        if one.folder and not folder:
            yield Item("", {"folder": (folder := one.folder)})
        if one.folder and _is_off(one.folder):
            continue
        if isinstance(one, Turn):
            # A gap in the numbers keeps one conversation's turns apart from the next one's.
            turns, session = turns + (1 if one.session == session else 2), one.session
            yield from _of_turn(one, turns, one.title if kind in _EXPORTS else "")
        elif one.folder and _moment(one.at):
            yield from (Item("events", event) for event in _events(one))


def _of_turn(turn: Turn, number: int, title: str) -> Iterator[Item]:
    shared = {
        "heading": _heading([title]),
        "line": turn.line,
        "at": _moment(turn.at),
        "role": turn.role,
        "turn": number,
        "session": turn.session[:_LONGEST_LABEL],
        "ref": turn.ref[:_LONGEST_LABEL],
        "project": turn.folder and _project(turn.folder),
    }
    for block in cutting.of_turn(turn.text):
        yield Item(
            "passages", _given({"text": block.text, "is_code": block.kind == "code", **shared})
        )


def _events(step: Command | Edit) -> Iterator[Json]:
    """Word the step as a hook would have reported it."""
    scene = Scene(step.folder, step.session, step.call, live=False)
    if isinstance(step, Command):
        events = scene.command(step.text, step.status, step.output)
    else:
        events = scene.edit(step.path, step.added, step.removed)
    for event in events:
        yield redact_event(event | {"at": step.at})


@cache
def _is_off(folder: str) -> bool:
    return os.path.isabs(folder) and is_opted_out(folder)  # noqa: PTH117


@cache
def _project(folder: str) -> str:
    return project_of(folder) if Path(folder).is_absolute() else folder  # as from Windows


def _moment(at: float | None) -> float | None:
    return at if at and 0 < at < _LAST_MOMENT else None


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
