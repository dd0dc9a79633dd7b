"""Splitting a text into sentences.

A sentence ends at a line break, and at a stop that a space follows. Chinese and Japanese stops
need no space. "Ask Dr. Rao. Is v1.2 out?" gives "Ask Dr. Rao." and "Is v1.2 out?".

Tombstones store a hash of each sentence of a forgotten text, so these rules must not change.
"""

import re
from collections.abc import Iterator

# The punctuation that ends a sentence, for patterns that split clauses too.
STOP = r"(?<![.!?…])[.!?…]++[\"'”’)]*+(?=\s)|[。！？]++[」』”]*+"

_ABBREVIATION = (
    r"(?<![\w.])(?:(?i:e\.g|i\.e|vs|cf|approx|incl|[ap]\.m)|Dr|Mrs?|Ms|Prof|St|No|U\.[SK]|[A-Z]"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_LONGEST_ABBREVIATION = 10


def split_sentences(text: str, *, at_every_stop: bool = False) -> list[str]:
    """Return the sentences, each with its stop and without the space around it.

    With `at_every_stop`, an abbreviation or initial ends a sentence too. Use that where joining
    "I chose plan B." to the next sentence does more harm than splitting "Dr. Rao".
    """
    return [text[start:end] for start, end in sentence_spans(text, at_every_stop=at_every_stop)]


def sentence_spans(text: str, *, at_every_stop: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence that `split_sentences` returns."""
    start = 0
    for stop in re.finditer(rf"{STOP}|\n|\Z", text):
        end = stop.end()
        tail = text[max(start, end - _LONGEST_ABBREVIATION) : end]
        if not at_every_stop and stop[0] == "." and re.search(_ABBREVIATION, tail):
            continue
        part = text[start:end]
        if part.strip():
            yield end - len(part.lstrip()), start + len(part.rstrip())
        start = end
