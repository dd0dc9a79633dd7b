"""The JSON objects in a response: server-sent events, or one whole document.

httpx2's EventSource is too strict for model servers. Some send the wrong content type, no blank
line between events, or an `error:` field.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from yantrik.llm.errors import Malformed
from yantrik.llm.formats import parse_object
from yantrik.surface.wire import Json

DONE: Json = {"done": "[DONE]"}
_FIELDS = ("data", "error", "event", "id", "retry", "")  # a comment has an empty name


def events_in(body: Iterable[bytes]) -> Iterator[Json]:
    lines = _lines(body)
    first = next((line.lstrip() for line in lines if line.strip()), "")
    if not first.startswith("{"):
        yield from _stream(chain([first], lines))
    elif (whole := parse_object("\n".join([first, *lines]))) is not None:
        yield whole
    else:
        raise Malformed


def _stream(lines: Iterable[str]) -> Iterator[Json]:
    data = ""  # an event may span several lines
    for line in lines:
        field, _, value = line.partition(":")
        if field.strip() not in _FIELDS or (data and not line):
            raise Malformed
        if field == "error":
            yield {"error": parse_object(value) or value}
        elif field == "data" and value.strip():
            data += value
            if (event := DONE if data.strip() == "[DONE]" else parse_object(data)) is not None:
                data = ""
                yield event


def _lines(body: Iterable[bytes]) -> Iterator[str]:
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), ""
    for text in codecs.iterdecode(body, "utf-8-sig", "replace"):  # the protocol's only encoding
        continued, *others = newlines.decode(text).split("\n")
        line += continued
        for other in others:
            yield line
            line = other
    yield line.strip()
