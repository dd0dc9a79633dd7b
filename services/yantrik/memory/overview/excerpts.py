"""The part of a hit that shows why it was found, with the query's words marked."""

from bisect import bisect
from collections.abc import Iterator, Set
from itertools import pairwise

from yantrik.memory.text.terms import TOKEN, term_set

LENGTH = 600

_LEAD = 120  # characters before the match
_LONG_WORD = 20

Span = tuple[int, int]


class Marker:
    def __init__(self, terms: Set[str]) -> None:
        self._terms = terms
        self._verdicts: dict[str, bool] = {}  # so that each word is stemmed once for all hits

    def excerpt(self, text: str, closest: str) -> list[str]:
        """Return pieces of the text, of which every second one is marked.

        `closest` is the part that is nearest in meaning, which is shown if no word matches.
        """
        marks = list(self._marks(text))
        start = 0
        if len(text) > LENGTH:
            match = _densest(text, marks) if marks else max(text.find(closest), 0)
            start = _word_start(text, min(match - _LEAD, len(text) - LENGTH), match)
        end = _word_end(text, start + LENGTH)
        cuts = [start, *(cut for a, b in marks if start <= a and b <= end for cut in (a, b)), end]
        pieces = [text[a:b] for a, b in pairwise(cuts)]
        pieces[0] = "…" * (start > 0) + pieces[0]
        pieces[-1] += "…" * (end < len(text))
        return pieces

    def _marks(self, text: str) -> Iterator[Span]:
        for token in TOKEN.finditer(text):
            if token.lastgroup == "run":
                yield from self._in_unspaced(token[0], token.start())
            elif self._matches(token[0]):
                yield token.span()

    def _matches(self, word: str) -> bool:
        if word not in self._verdicts:
            self._verdicts[word] = not self._terms.isdisjoint(term_set(word))
        return self._verdicts[word]

    def _in_unspaced(self, run: str, offset: int) -> Iterator[Span]:
        """Mark pairs of characters, or the single one that is the whole query."""
        width, done = 1 if len(self._terms) == 1 else 2, 0
        for place in range(len(run) - width + 1):
            if run[place : place + width] in self._terms:
                yield offset + max(place, done), offset + place + width
                done = place + width


def _densest(text: str, marks: list[Span]) -> int:
    """Return the start of the first mark that has the most different marked words after it."""
    starts = [start for start, _ in marks]
    words = [text[start:end].lower() for start, end in marks]
    variety = [
        len(set(words[first : bisect(starts, start + LENGTH - 2 * _LEAD)]))
        for first, start in enumerate(starts)
    ]
    return starts[variety.index(max(variety))]


def _word_end(text: str, latest: int) -> int:
    if latest >= len(text):
        return len(text)
    return space if (space := text.rfind(" ", latest - _LONG_WORD, latest)) > 0 else latest


def _word_start(text: str, earliest: int, latest: int) -> int:
    if earliest <= 0:
        return 0
    return text.find(" ", earliest, latest) + 1 or earliest
