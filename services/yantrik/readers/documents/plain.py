"""Plain text, and the first step of every format that is text."""

import codecs
import re

from yantrik.host.text import decode
from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.outline import Outline

_SAMPLE = 8192
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROL = re.compile(rb"[\x00-\x06\x10-\x19\x1c-\x1e]")
_DATA_URI = re.compile(r"data:[\w/+.;=-]{0,100};base64,[A-Za-z0-9+/=%]*+")
_PARAGRAPH = re.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+", re.MULTILINE)


class Binary(Unreadable):
    """The file is not text, and not a format that holds text."""


def read(data: bytes) -> Content:
    return paragraphs(text_of(data))


def paragraphs(text: str) -> Content:
    outline, line, position = Outline(), 1, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line += text.count("\n", position, paragraph.start())
        position = paragraph.start()
        outline.add(paragraph[0], line)
    return outline.content()


def text_of(data: bytes) -> str:
    refuse_binary(data)
    return tidied(decode(data))


def refuse_binary(data: bytes) -> None:
    """Random bytes have 8% of these controls. A text may have a stray one."""
    sample = b"" if data.startswith(_WIDE_BOMS) else data[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // 32:
        raise Binary("It is a binary file. If it holds text, save it as UTF-8.")


def tidied(text: str) -> str:
    """End lines with LF, as `grep -n` counts them, and drop embedded pictures."""
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    for mark in "\r\0\v\f\x85\u2028\u2029":  # other programs take most of these for line ends
        text = text.replace(mark, " ")
    return _DATA_URI.sub("", text)
