"""A file as text, however it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.errors import YantrikError
from yantrik.readers.items import Problem

MAX_LINE = 1 << 20
MAX_DOCUMENT = 256 << 20

# UTF-32 comes first: its little-endian mark starts like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PACKED = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"{\\rtf": "in Rich Text Format",
    b"SQLite format 3": "a database",
}
_CONTROLS = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Western text has few accents in a row, and never sits on one line with real UTF-8.
_NOT_WESTERN = re.compile("[\udc80-\udcff]{4}|[^\x00-\x7f\udc80-\udcff]")
_BAD_ENCODING = "This line is neither UTF-8 nor Windows-1252. Save the file as UTF-8."


class Source:
    """Text with LF line ends, which can be read more than once."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self.path = path
        if not stream.seekable():
            stream = io.BytesIO(self._bounded_pipe(stream))
        encoding = self._encoding(stream.read(8192))
        self._bytes = stream.seek(0, io.SEEK_END)
        errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
        self._text = io.TextIOWrapper(stream, encoding, errors)

    def head(self, size: int) -> str:
        self._text.seek(0)
        return self._text.read(size)

    def lines(self) -> Iterator[tuple[int, str] | Problem]:
        """Numbered lines without their ends, holding at most one in memory."""
        self._text.seek(0)
        number = 0
        while line := self._text.readline(MAX_LINE + 1):
            number += 1
            if _is_too_long(line.removesuffix("\n")):
                while line and not line.endswith("\n"):
                    line = self._text.readline(MAX_LINE)
                yield Problem(number, "This line is over 1 MiB. Split it into several memories.")
            elif (text := _repaired(line.removesuffix("\n"))) is None:
                yield Problem(number, _BAD_ENCODING)
            else:
                yield number, text

    def whole(self) -> str:
        """All of a file that cannot be read line by line."""
        if self._bytes > MAX_DOCUMENT:
            raise YantrikError(f"{self.path} is over 256 MiB. Split it, or convert it to JSONL.")
        repaired = _repaired(self.head(MAX_DOCUMENT))
        if repaired is None:
            raise YantrikError(f"{self.path} is neither UTF-8 nor Windows-1252. Save it as UTF-8.")
        return repaired

    def _bounded_pipe(self, stream: BinaryIO) -> bytes:
        data = stream.read(MAX_DOCUMENT + 1)
        if len(data) > MAX_DOCUMENT:
            raise YantrikError(f"{self.path} is a pipe of over 256 MiB. Import it from a file.")
        return data

    def _encoding(self, head: bytes) -> str:
        for mark, encoding in _MARKS:
            if head.startswith(mark):
                return encoding
        for magic, what in _PACKED.items():
            if head.startswith(magic):
                raise YantrikError(f"{self.path} is {what}. Unpack it or save it as plain text.")
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 100:
            return "utf-16-be" if even > odd else "utf-16-le"
        if len(_CONTROLS.findall(head)) > len(head) / 50:
            raise YantrikError(f"{self.path} is a binary file. Import JSONL, JSON or Markdown.")
        return "utf-8-sig"


def _is_too_long(line: str) -> bool:
    return len(line) > MAX_LINE // 4 and len(line.encode(errors="surrogateescape")) > MAX_LINE


def _repaired(text: str) -> str | None:
    """Read bytes that were not UTF-8 as Windows-1252, or give None if they are not that either."""
    text = text.removeprefix("\ufeff")  # joined files keep their marks
    if text.isascii() or not _UNDECODED.search(text):
        return text
    if _NOT_WESTERN.search(text):
        return None
    western = text.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return None if "\ufffd" in western else western
