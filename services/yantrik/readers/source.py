"""A file to import, as text."""

import hashlib
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.errors import YantrikError
from yantrik.host.text import decode
from yantrik.readers.items import Problem

MAX_LINE = 1 << 20
MAX_DOCUMENT = 256 << 20

_PACKED = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"{\\rtf": "in Rich Text Format",
    b"SQLite format 3": "a database",
}
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Signs of another encoding: four accents in a row, real UTF-8, or a byte that Windows-1252 lacks.
_NOT_WESTERN = re.compile(
    "[\udc80-\udcff]{4}|[^\x00-\x7f\udc80-\udcff]|[\udc81\udc8d\udc8f\udc90\udc9d]"
)
_BAD_ENCODING = "This line is neither UTF-8 nor Windows-1252. Save the file as UTF-8."


class Source:
    """Text with LF line ends, which can be read more than once."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self.path = path
        if not stream.seekable():
            stream = io.BytesIO(self._bounded_pipe(stream))
        head = stream.read(8192)
        self._bytes = stream.seek(0, io.SEEK_END)
        # A stream must be cut into lines before they are decoded, so its width is needed first.
        encoding = json.detect_encoding(head)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        self._text = io.TextIOWrapper(stream, encoding, errors)
        self._refuse_binary(head)

    def head(self, size: int) -> str:
        self._text.seek(0)
        return self._text.read(size)

    def lines(self) -> Iterator[tuple[int, str] | Problem]:
        """Yield numbered lines without their ends, holding at most one in memory."""
        self._text.seek(0)
        number = 0
        while line := self._text.readline(MAX_LINE + 1):
            number += 1
            if _is_too_long(line.removesuffix("\n")):
                while line and not line.endswith("\n"):
                    line = self._text.readline(MAX_LINE)
                yield Problem(number, "This line is over 1 MiB. Split it into several memories.")
            elif (text := _decoded(line.removesuffix("\n"))) is None:
                yield Problem(number, _BAD_ENCODING)
            else:
                yield number, text

    def whole(self) -> str:
        """Return the whole text, for formats that cannot be read line by line."""
        if self._bytes > MAX_DOCUMENT:
            raise YantrikError(f"{self.path} is over 256 MiB. Split it, or convert it to JSONL.")
        text = _decoded(self.head(MAX_DOCUMENT))
        if text is None:
            raise YantrikError(f"{self.path} is neither UTF-8 nor Windows-1252. Save it as UTF-8.")
        return text

    def _bounded_pipe(self, stream: BinaryIO) -> bytes:
        data = stream.read(MAX_DOCUMENT + 1)
        if len(data) > MAX_DOCUMENT:
            raise YantrikError(f"{self.path} is a pipe of over 256 MiB. Import it from a file.")
        return data

    def _refuse_binary(self, head: bytes) -> None:
        for magic, what in _PACKED.items():
            if head.startswith(magic):
                raise YantrikError(f"{self.path} is {what}. Unpack it or save it as plain text.")
        text = self.head(len(head))
        undecodable = text.count("\ufffd") if self._text.errors == "replace" else 0
        if len(_CONTROLS.findall(text)) + undecodable > len(text) / 50:
            raise YantrikError(f"{self.path} is a binary file. Import JSONL, JSON or Markdown.")


def file_id(path: Path) -> str:
    """Tell one project's CLAUDE.md from another's, without showing agents where either is."""
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]


def _is_too_long(line: str) -> bool:
    return len(line) > MAX_LINE // 4 and len(line.encode(errors="surrogateescape")) > MAX_LINE


def _decoded(text: str) -> str | None:
    """Decode any bytes that were not UTF-8. Return None if the result would be garbled."""
    text = text.removeprefix("\ufeff")  # files joined with cat keep their BOMs
    if not _UNDECODED.search(text):
        return text
    return None if _NOT_WESTERN.search(text) else decode(text.encode(errors="surrogateescape"))
