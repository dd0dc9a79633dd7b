"""Searching bytes for many texts in one pass."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from ahocorasick_rs import BytesAhoCorasick, Implementation

# Anything shorter turns up by chance, in a column's name or a timestamp.
MIN_BYTES = 12
# A shorter text that is a whole memory is still sought: as a phrase, or else as a whole word.
_SHORT_PHRASE = re.compile(r"(?=.{6})\S+( \S+)+")
_LEAST_WORD_BYTES = 4
# A store cuts a long text across blocks, and a leftover may be only a part of one.
_PIECE_CHARACTERS = 48
_MAX_PIECES = 32
_WINDOW = 4 << 20


def is_searchable(text: str) -> bool:
    return len(_raw(text)) >= MIN_BYTES


def pieces(text: str) -> list[str]:
    """Return what to search for: a short text whole, or evenly spaced pieces of a long one.

    A text of 100 characters gives three pieces of 48, which start at 0, 26 and 52.
    """
    last = len(text) - _PIECE_CHARACTERS
    if last <= 0:
        return [text] if is_searchable(text) else []
    steps = min(-(-last // _PIECE_CHARACTERS), _MAX_PIECES - 1)
    return [
        text[start : start + _PIECE_CHARACTERS]
        for start in (last * n // steps for n in range(steps + 1))
    ]


def short_phrases(texts: Iterable[str]) -> set[str]:
    return {text for text in texts if not is_searchable(text) and _SHORT_PHRASE.fullmatch(text)}


def short_words(texts: Iterable[str]) -> set[str]:
    short = {text for text in texts if _LEAST_WORD_BYTES <= len(_raw(text)) < MIN_BYTES}
    return short - short_phrases(short)


def words_in_prose(words: Iterable[str], path: Path) -> set[str]:
    """Return the words that stand alone in a text file. Other files have them by chance."""
    with path.open("rb") as file:
        start = file.read(_WINDOW)
        if not start or start.startswith(b"{") or b"\0" in start:
            return set()
        content = start + file.read()
    alone = {word: rb"(?<![\w./-])%s(?![\w/-]|\.\w)" % re.escape(_raw(word)) for word in words}
    return {word for word, pattern in alone.items() if re.search(pattern, content)}


class Needles:
    """A set of texts to search for. Each search returns those that it found."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(dict.fromkeys(filter(None, texts)))
        raw = [_raw(text) for text in self.texts]
        self._finder = BytesAhoCorasick(raw, implementation=Implementation.ContiguousNFA)
        self._longest = max(map(len, raw), default=0)

    def in_text(self, text: str) -> set[str]:
        return self._in(_raw(text))

    def in_file(self, path: Path) -> set[str]:
        with path.open("rb") as file:
            return self.in_stream(file)

    def in_stream(self, file: BinaryIO) -> set[str]:
        """Read in windows: a mapped file would crash the search if its owner shortened it."""
        found, tail = set(), b""
        file.seek(0)
        while self.texts and (window := file.read(_WINDOW)):
            found |= self._in(tail + window)
            tail = window[-self._longest :]
        return found

    def _in(self, content: bytes) -> set[str]:
        matches = self._finder.find_matches_as_indexes(content, overlapping=True)
        return {self.texts[number] for number, _, _ in matches}


def _raw(text: str) -> bytes:
    return text.encode(errors="replace")
