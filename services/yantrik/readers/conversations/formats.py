"""Telling which kind of conversation a file holds, and reading it."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from zstandard import ZstdError

from yantrik.readers.content import Unreadable
from yantrik.readers.conversations import (
    chatgpt,
    claude,
    claude_export,
    codex,
    copilot,
    cursor,
    gemini,
    kimi,
    opencode,
    plain,
)
from yantrik.readers.conversations.documents import outline
from yantrik.readers.conversations.log import Found
from yantrik.readers.conversations.streams import as_utf8
from yantrik.readers.conversations.values import Record

HEAD_BYTES = 256 << 10

_READERS: dict[str, Callable[[BinaryIO, Path | None], Iterator[Found]]] = {
    "claude": claude.read,
    "codex": codex.read,
    "gemini": gemini.read,
    "kimi": kimi.read,
    "opencode": opencode.read,
    "copilot": copilot.read,
    "cursor": cursor.read,
    "chatgpt": chatgpt.read,
    "claude-export": claude_export.read,
    "plain": plain.read,
}
FORMATS = tuple(_READERS)

_Tests = dict[str, Callable[[Record], bool]]
_BY_LINE: _Tests = {
    "claude": claude.matches,
    "codex": codex.matches,
    "gemini": gemini.matches,
    "kimi": kimi.matches,
    "copilot": copilot.matches,
    "cursor": cursor.matches,
    "plain": plain.matches,
}
_EXPORTS: _Tests = {"chatgpt": chatgpt.matches, "claude-export": claude_export.matches}
_DOCUMENT_KEYS = (b'"mapping"', b'"chat_messages"', b'"projectHash"')
_LINES_TRIED = 50


def recognise(name: str, head: bytes) -> str | None:
    """Return the format of a file that starts with these HEAD_BYTES, if it is a conversation."""
    if head.startswith(opencode.MAGIC):
        return "opencode" if opencode.matches(PurePath(name).name, head) else None
    text = _start_of_text(head)
    if text.startswith((b"{", b"[")) and (found := _as_document(text)):
        return found
    if not text.startswith(b"{"):
        return None
    lines = text.split(b"\n", _LINES_TRIED)[:_LINES_TRIED]
    # A line of an indented document may look like a turn.
    if lines[1:] and not name.endswith(".jsonl") and not re.search(rb"\}\s*$", lines[0][-80:]):
        return None
    return next(filter(None, (_first_match(_BY_LINE, outline(line)) for line in lines)), None)


def read(format: str, stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    """Yield a file's events in order. `path` is None for a file that is not on the disk."""
    if format not in _READERS:
        raise Unreadable(f"This is no conversation format. Choose from {', '.join(FORMATS)}.")
    return _READERS[format](stream, path)


def _start_of_text(head: bytes) -> bytes:
    stream, text = as_utf8(io.BytesIO(head)), b""
    with suppress(ZstdError):  # what comes before the damage may be enough
        while len(text) < HEAD_BYTES and (more := stream.read1()):
            text += more
    return text.lstrip()


def _as_document(text: bytes) -> str | None:
    if not any(key in text for key in _DOCUMENT_KEYS):
        return None
    found = outline(text)
    if gemini.matches(found):
        return "gemini"
    inner = {re.sub(r"^(?:conversations\.)?item\.", "", key): found[key] for key in found}
    return _first_match(_EXPORTS, inner)


def _first_match(tests: _Tests, fields: Record) -> str | None:
    return next((name for name, matches in tests.items() if matches(fields)), None)
