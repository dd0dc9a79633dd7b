"""Finding the vault's values in text, by what they are and not by how they look."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, quote_plus

from ahocorasick_rs import AhoCorasick, Implementation

MARKER = "[redacted: vault]"
MIN_CHARACTERS = 4

# A shorter value is sought only as a whole word and unencoded: 1234 is no secret in 51234.
_DISTINCT_FROM = 8
_ANY_MARKER = re.compile(r"(\[redacted: [a-z-]{3,20}])")

Span = tuple[int, int]
Finder = Callable[[str], Iterable[Span]]  # the places of values in a lowered text


class VaultValues:
    """Finds and redacts a set of values, in any case and in their common encodings."""

    def __init__(self, values: Iterable[str]) -> None:
        self.spellings = spellings_of(values)
        self._values = list(self.spellings.values())
        # The default, a DFA, takes hundreds of megabytes for a few long values.
        self._finder = AhoCorasick(
            map(lowered, self.spellings), implementation=Implementation.ContiguousNFA
        )

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def values_in(self, text: str) -> set[str]:
        """Return the values that occur, also a short one inside a word, which `redact` leaves."""
        matches = self._finder.find_matches_as_indexes(lowered(text), overlapping=True)
        return {self._values[number] for number, _, _ in matches}

    def redact(self, text: str) -> str:
        if not self.values_in(text):
            return text
        return redact_spans(text, self._spans)

    def _spans(self, text: str) -> Iterator[Span]:
        return (match[1:] for match in self._finder.find_matches_as_indexes(text, overlapping=True))


def spellings_of(values: Iterable[str]) -> dict[str, str]:
    """Map each way in which a value may be written to that value."""
    sought = [value for value in map(str.strip, values) if len(value) >= MIN_CHARACTERS]
    return {spelled: value for value in sought for spelled in _spellings(value)}


def redact_spans(text: str, find: Finder) -> str:
    """Replace each span that `find` gives with the marker. Earlier markers are left alone."""
    pieces = _ANY_MARKER.split(text)
    pieces[::2] = (_replace(piece, find) for piece in pieces[::2])
    return "".join(pieces)


def _replace(text: str, find: Finder) -> str:
    pieces, done = [], 0
    for start, end in sorted(
        span for span in find(lowered(text)) if _counts_as_a_match(text, *span)
    ):
        if start >= done:
            pieces += [text[done:start], MARKER]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _counts_as_a_match(text: str, start: int, end: int) -> bool:
    beside = text[max(start - 1, 0) : start] + text[end : end + 1]
    return end - start >= _DISTINCT_FROM or not any(c.isascii() and c.isalnum() for c in beside)


def lowered(text: str) -> str:
    """Return the text in lower case at the same length, so that spans hold in the original."""
    return text.replace("İ", "i").lower().replace("ς", "σ").encode(errors="replace").decode()


def _spellings(value: str) -> Iterator[str]:
    value = value.encode(errors="replace").decode()
    yield from (value, " ".join(value.split()), value.replace("\r\n", "\n"))
    yield from (json.dumps(value, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    if len(value) < _DISTINCT_FROM:
        return
    raw = value.encode()
    yield from (quote(raw), quote(raw, safe=""), quote_plus(raw), raw.hex())
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(raw).decode()
        for lead in range(3):  # inside a longer text, such as user:password, at each alignment
            whole = (lead + len(raw)) * 4 // 3
            yield encode(bytes(lead) + raw).decode()[(0, 2, 3)[lead] : whole]
