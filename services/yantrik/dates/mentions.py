"""Finding the expressions of time in a sentence."""

import re
from itertools import islice
from string import ascii_lowercase, ascii_uppercase

from yantrik.dates import absolute, ranges, relative, spans
from yantrik.dates.rules import Meaning, Mention, Reading, Resolver

_RULES = (*relative.RULES, *absolute.RULES, *ranges.RULES)
_CUE = re.compile(r"[a-z]++|(?:19|2[01])(?=\d\d)")
_LOWER = str.maketrans(ascii_uppercase + "\xa0\u202f’", ascii_lowercase + "  '")
_MAX_MENTIONS = 16


def lowered(text: str) -> str:
    """Return the text in lower case, with every character at its old offset."""
    return text.lower() if text.isascii() else text.translate(_LOWER)


def find_mentions(reading: Reading) -> list[Mention]:
    """Return the mentions in order. Of two that overlap, keep the earlier, then the longer."""
    text = lowered(reading.text)
    cues = set(_CUE.findall(text))
    found = []
    for rule_cues, pattern, resolve in _RULES:
        if not rule_cues.isdisjoint(cues):
            for match in islice(pattern.finditer(text), _MAX_MENTIONS):
                if meaning := _meaning(resolve, match, reading):
                    found.append(Mention(*match.span(), *meaning))
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _meaning(resolve: Resolver, match: re.Match[str], reading: Reading) -> Meaning:
    try:
        meaning = resolve(match, reading)
    except (ValueError, OverflowError):
        return None  # "31 February" and "9999 years ago" name no time
    return meaning if meaning and meaning[0].start.year >= spans.FIRST_YEAR else None
