"""The JSON objects in a response: server-sent events, or one whole document."""

import codecs
import json
import re
from collections.abc import Iterator

from yantrik.surface.wire import Json

DONE: Json = {"done": "[DONE]"}
_LINE_END = re.compile(rb"\r\n|\n|\r(?=[^\n])")
_FIELDS = (b"data", b"error", b"event", b"id", b"retry", b"")  # the last is a comment's


class Malformed(Exception):
    """It is not what an OpenAI-compatible server sends."""


class Events:
    def __init__(self) -> None:
        self._rest = b""
        self._data = b""  # of an event that spans lines
        self._is_stream: bool | None = None

    def feed(self, received: bytes) -> Iterator[Json]:
        self._rest += received
        if self._is_stream is None:
            self._rest = self._rest.removeprefix(codecs.BOM_UTF8).lstrip()
            if not codecs.BOM_UTF8.startswith(self._rest):
                self._is_stream = not self._rest.startswith(b"{")
        if self._is_stream and (b"\n" in received or b"\r" in received):
            *lines, self._rest = _LINE_END.split(self._rest)
            for line in lines:
                yield from self._line(line)

    def end(self) -> Iterator[Json]:
        if self._is_stream:
            yield from self._line(self._rest.strip())
        elif self._rest:
            if (whole := object_in(self._rest)) is None:
                raise Malformed
            yield whole

    def _line(self, line: bytes) -> Iterator[Json]:
        field, _, value = line.partition(b":")
        if field.strip() not in _FIELDS or (self._data and not line):
            raise Malformed
        if field == b"error":
            yield {"error": object_in(value) or value.decode(errors="replace")}
        elif field == b"data" and value.strip():
            self._data += value
            if (
                event := DONE if self._data.strip() == b"[DONE]" else object_in(self._data)
            ) is None:
                return
            self._data = b""
            yield event


def object_in(raw: bytes) -> Json | None:
    try:
        found = json.loads(raw.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None
