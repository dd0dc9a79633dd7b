"""How strongly the words of a text speak for each class."""

import re
from collections import Counter

from yantrik.memory.language.sensitivity import lexicon
from yantrik.memory.language.sensitivity.numbers import has_account
from yantrik.memory.language.sensitivity.tokens import plain

ENOUGH = 2.0  # to class a text by its words alone
CERTAIN = 4.0

_POINTS = {"likely": 2.0, "hint": 0.8}
_PERSONAL = 0.5
# Talk of software borrows both vocabularies, so there all but the sure terms count for less.
_TECHNICAL = 0.4

# A single line break may be a wrapped line, so only a list item or a blank line ends a sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b(?:Dr|Mr|Ms|Rs)\.)\s|[。！？]|\n(?=[\n*#-])")
_CODE = re.compile(r"`|[a-z]_[a-z]|\w\(\)|\s--[a-z]|\w\.(?:py|rs|go|tsx?|js|json|ya?ml|toml|sh)\b")


def weigh(text: str) -> dict[str, float]:
    """For each class, the points of its strongest sentence, from 0 to CERTAIN."""
    text = plain(text)
    best = dict.fromkeys(lexicon.CLASSES, 0.0)
    for sentence in _SENTENCE_END.split(text):
        found = lexicon.load().find(sentence)
        if found:
            senses = Counter(sense for senses in found.values() for sense in senses)
            for name in best:
                best[name] = max(best[name], _points(name, senses, sentence))
    if has_account(text):
        best["finance"] = CERTAIN
    return best


def _points(name: str, senses: Counter[lexicon.Sense], sentence: str) -> float:
    if senses[name, "sure"]:
        return CERTAIN
    points = sum(senses[name, kind] * worth for kind, worth in _POINTS.items())
    if not points:
        return 0.0
    if senses["context", "personal"]:
        points += _PERSONAL
    if senses["context", "technical"] or _CODE.search(sentence):
        points *= _TECHNICAL
    return min(points, CERTAIN)
