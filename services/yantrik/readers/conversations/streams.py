"""Reading JSON lines in bounded memory, from a stream that need not seek."""

import codecs
import io
import json
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from yantrik.host.text import decode
from yantrik.readers.content import Unreadable
from yantrik.readers.conversations.values import Record
from yantrik.readers.items import Problem

MAX_LINE = 64 << 20  # a line with screenshots reaches tens of MB
CHUNK = 1 << 16

_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_MAX_NEIGHBOUR = 16 << 20
_TOO_LONG = f"This line is over {MAX_LINE >> 20} MiB. Take the images out of it to have it read."
_DAMAGED = "This line is not a JSON object. Mend it or delete it."
_BAD_PACKING = "The compressed data is damaged from here on. Restore the file from a backup."
_NOTHING = "No line of this file is a JSON object. Restore it from a backup, or export it again."


class _Chunks(io.RawIOBase):
    """A stream of the bytes that an iterator yields."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._left = filter(None, chunks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._left or next(self._chunks, b"")
        size = min(len(data), len(buffer))
        buffer[:size], self._left = data[:size], data[size:]
        return size


def as_utf8(stream: BinaryIO) -> io.BufferedReader:
    """Return the stream's text, unpacked and without a BOM. Reading it may raise ZstdError."""
    return io.BufferedReader(_Chunks(_recoded(stream)), CHUNK)


def _recoded(stream: BinaryIO) -> Iterator[bytes]:
    head = stream.read(CHUNK)
    chunks: Iterator[bytes] = chain([head], iter(partial(stream.read, CHUNK), b""))
    if head.startswith(_ZSTANDARD):
        packed = io.BufferedReader(_Chunks(chunks))
        unpacked = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
        yield from iter(partial(unpacked.read1, CHUNK), b"")
    elif (encoding := json.detect_encoding(head)) == "utf-8":
        yield from chunks
    else:
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))


def lines(stream: BinaryIO) -> Iterator[tuple[int, Record] | Problem]:
    """Yield each line's number and object. A damaged last line is one still being written."""
    text, number, found = as_utf8(stream), 0, False
    damaged = list[Problem]()
    try:
        while line := text.readline(MAX_LINE):
            number += 1
            if line.isspace():
                continue
            yield from damaged
            damaged.clear()
            if len(line) == MAX_LINE and not line.endswith(b"\n"):
                while line and not line.endswith(b"\n"):
                    line = text.readline(CHUNK)
                yield Problem(number, _TOO_LONG)
            elif (value := _object(line)) is None:
                damaged.append(Problem(number, _DAMAGED))
            else:
                found = True
                yield number, value
    except zstandard.ZstdError:
        if not found:
            raise Unreadable(_BAD_PACKING) from None
        yield Problem(number + 1, _BAD_PACKING)
    if not found:
        raise Unreadable(_NOTHING)


def _object(line: bytes) -> Record | None:
    try:
        value = json.loads(decode(line), strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def neighbour(path: Path | None, levels: int, name: str) -> str:
    """Return the text of a small file in a folder above a transcript, whose own folder is 0."""
    folders = path.absolute().parents if path else ()
    try:
        if levels >= len(folders) or not (file := folders[levels] / name).is_file():
            return ""
        with file.open("rb") as stream:
            return decode(stream.read(_MAX_NEIGHBOUR))
    except OSError:
        return ""
