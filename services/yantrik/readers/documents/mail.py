"""Saved mail, as text without its attachments."""

import re

from yantrik.readers.content import Content
from yantrik.readers.documents.plain import paragraphs, text_of

_BASE64 = re.compile(r"(?<=\n\n)(?:[A-Za-z0-9+/]{60,}+\n)++(?:[A-Za-z0-9+/=]++$)?", re.MULTILINE)


def read(data: bytes) -> Content:
    return paragraphs(_BASE64.sub(lambda run: "\n" * run[0].count("\n"), text_of(data)))
