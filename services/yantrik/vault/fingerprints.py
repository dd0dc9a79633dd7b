"""Recognising the vault's values after it has locked. Fingerprints never leave RAM."""

import hashlib
import os
from collections.abc import Iterable, Iterator

from yantrik.purge.vault_values import MIN_CHARACTERS, Span, lowered, redact_spans, spellings_of

_ANCHOR_MASK = (1 << 20) - 1


class Fingerprints:
    """Finds what `VaultValues` finds, from keyed hashes in place of the values.

    A short hash of a value's four middle characters says where the value may lie, and a hash of the
    whole value confirms it. For "swordfish", each "ordf" in a text has the nine characters around
    it hashed.
    """

    def __init__(self, values: Iterable[str]) -> None:
        self._key = os.urandom(32)
        self._lengths: dict[int, set[int]] = {}  # by anchor
        self._digests: set[bytes] = set()
        for spelling in map(lowered, spellings_of(values)):
            middle = _middle(len(spelling))
            anchor = hash(spelling[middle : middle + MIN_CHARACTERS]) & _ANCHOR_MASK
            self._lengths.setdefault(anchor, set()).add(len(spelling))
            self._digests.add(self._digest(spelling))

    def redact(self, text: str) -> str:
        return redact_spans(text, self._spans) if self._digests else text

    def _spans(self, text: str) -> Iterator[Span]:
        for at in range(len(text)):
            for length in self._lengths.get(
                hash(text[at : at + MIN_CHARACTERS]) & _ANCHOR_MASK, ()
            ):
                start = at - _middle(length)
                if start >= 0 and self._digest(text[start : start + length]) in self._digests:
                    yield start, start + length

    def _digest(self, spelling: str) -> bytes:
        return hashlib.blake2b(spelling.encode(), key=self._key, digest_size=16).digest()


def _middle(length: int) -> int:
    return max(length - MIN_CHARACTERS, 0) // 2
