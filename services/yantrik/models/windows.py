"""Cutting a long text into windows that a model can take in. Stored vectors follow these cuts."""

import re
from collections.abc import Iterator

# In UTF-8 bytes, which track tokens across scripts far better than characters do.
_WHOLE_BYTES = 500
_WINDOW_BYTES = 240  # in a longer window, one sentence is drowned by the rest
_CUTS = (
    re.compile(r"(?<=[.!?]\s)|(?<=[。！？\n])"),
    re.compile(r"(?<=\s)"),
    re.compile(r"(?<=.)(?=.)"),
)


def windows(text: str) -> list[str]:
    """Split the text into parts that join up to it, cutting after sentences where possible.

    Six sentences of 100 bytes become three windows of two. Five would stay whole.
    """
    if _size(text) <= _WHOLE_BYTES:
        return [text]
    parts = [""]
    for piece in _pieces(text, 0):
        if _size(parts[-1] + piece) > _WINDOW_BYTES:
            parts.append("")
        parts[-1] += piece
    return parts


def window(text: str, number: int) -> str:
    """Return the text's window with this number, or its last if it has fewer."""
    parts = windows(text)
    return parts[min(number, len(parts) - 1)]


def _pieces(text: str, level: int) -> Iterator[str]:
    for piece in _CUTS[level].split(text):
        if _size(piece) <= _WINDOW_BYTES:
            yield piece
        else:
            yield from _pieces(piece, level + 1)


def _size(text: str) -> int:
    return len(text.encode())
