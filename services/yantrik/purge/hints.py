"""Hints at the vault's values, for the time between a restart and the first unlock.

Hints lie on the disk in clear, so they are made to collide: they can say that a text may hold a
value, and cannot confirm a guess. "Hunter2!xyz" gives two words, ten characters, mixed, and ten
bits of a salted hash, which one in 1,024 texts of that shape shares.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Literal, Self

from pydantic import BaseModel

from yantrik.purge.vault_values import MIN_CHARACTERS, lowered

_BITS = 10
_MAX_WORDS = 6
_IDENTIFYING_LENGTH = 16  # a word this long stands for its whole value
_WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_SHORT_OPTION = re.compile(r"(?<!\S)-[a-z]")

Kind = Literal["digits", "letters", "mixed"]
Hint = tuple[int, int, Kind, int]  # words, characters, their kind, and the hash


class Hints(BaseModel, frozen=True):
    salt: str
    hints: frozenset[Hint]

    @classmethod
    def of(cls, values: Iterable[str], salt: str) -> Self:
        """Make hints at the values. Reuse one salt: each new salt would give away more bits."""
        sought = (value for value in values if len(value.strip()) >= MIN_CHARACTERS)
        parts = filter(None, map(_identifying_words, sought))
        return cls(salt=salt, hints=frozenset(_hint(words, salt) for words in parts))

    def match(self, text: str) -> bool:
        """Whether the text may hold a value, even one joined to an option, as in `-pVALUE`."""
        text = lowered(text)
        return any(map(self._match, {text, _SHORT_OPTION.sub(" ", text)}))

    def _match(self, text: str) -> bool:
        words = _WORD.findall(text)
        ends = [0, *accumulate(map(len, words))]
        return any(
            _hint(words[start : start + count], self.salt) in self.hints
            for count, lengths in self._shapes.items()
            for start in range(len(words) - count + 1)
            if ends[start + count] - ends[start] in lengths
        )

    @cached_property
    def _shapes(self) -> dict[int, set[int]]:
        """For each number of words, the lengths that a hinted value can have."""
        shapes: dict[int, set[int]] = {}
        for count, length, _, _ in self.hints:
            shapes.setdefault(count, set()).add(length)
        return shapes


def _identifying_words(value: str) -> list[str]:
    words: list[str] = _WORD.findall(lowered(value))
    longest = max(words, key=len, default="")
    return [longest] if len(longest) >= _IDENTIFYING_LENGTH else words[:_MAX_WORDS]


def _hint(words: list[str], salt: str) -> Hint:
    joined = "".join(words)
    kind: Kind = "digits" if joined.isdigit() else "letters" if joined.isalpha() else "mixed"
    bits = min(len(joined), _BITS) if kind == "digits" else _BITS  # there are few short numbers
    digest = hashlib.sha256(" ".join([salt, *words]).encode()).digest()
    return len(words), len(joined), kind, int.from_bytes(digest[:4]) % (1 << bits)
