"""Scoring a text for health and finance by the lexicon's terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from yantrik.language.sentences import split_sentences
from yantrik.memory.text.sensitivity import lexicon
from yantrik.memory.text.sensitivity.numbers import has_account
from yantrik.memory.text.sensitivity.tokens import overlapping, plain

ENOUGH = 2.0  # points that class a text by its words alone

_LIKELY, _HINT, _PERSONAL = 2.0, 0.8, 0.5
# Talk of software borrows both vocabularies, so there all but the sure terms count for less.
_TECHNICAL, _TECHNICAL_AND_PERSONAL = 0.4, 0.6

# Terms further apart than a stretch do not bear on each other. No term is longer than the overlap.
_STRETCH_WORDS, _STEP_WORDS = 50, 42
# These end no sentence: the line break of a wrapped line, and the stop in "Rs. 500".
_FALSE_END = re.compile(r"\n(?!\r?\n|[*#-])|(?<=\bRs)\.(?=\s)")
_CODE = re.compile(r"`|[a-z]_[a-z]|\w\(\)|\s--[a-z]|\w\.(?:py|rs|go|tsx?|js|json|ya?ml|toml|sh)\b")


@dataclass
class Evidence:
    """For each class, the points of the strongest sentence; and what any sentence was about."""

    points: dict[str, float] = field(default_factory=lambda: dict.fromkeys(lexicon.CLASSES, 0.0))
    personal: bool = False
    technical: bool = False
    figurative: bool = False


def weigh(text: str) -> Evidence:
    text = plain(text)
    evidence = Evidence()
    for stretch in filter(None, _stretches(text)):
        senses = [sense for senses in lexicon.load().find(stretch).values() for sense in senses]
        personal = ("context", "personal") in senses
        technical = ("context", "technical") in senses or bool(_CODE.search(stretch))
        for name, best in evidence.points.items():
            kinds = [kind for listed, kind in senses if listed == name]
            evidence.points[name] = max(best, _points(kinds, personal, technical))
        evidence.personal |= personal
        evidence.technical |= technical
        evidence.figurative |= ("context", "figurative") in senses
    if has_account(text):
        evidence.points["finance"] = ENOUGH
    return evidence


def _stretches(text: str) -> Iterator[str]:
    """Yield the sentences, with long ones cut into overlapping parts."""
    for sentence in split_sentences(re.sub(r";\s", "\n", _FALSE_END.sub(" ", text))):
        yield from map(" ".join, overlapping(sentence.split(), _STRETCH_WORDS, _STEP_WORDS))


def _points(kinds: list[str], personal: bool, technical: bool) -> float:
    if "sure" in kinds:
        return ENOUGH
    points = _LIKELY * kinds.count("likely") + _HINT * kinds.count("hint")
    if points and personal:
        points += _PERSONAL
    if technical:
        points *= _TECHNICAL_AND_PERSONAL if personal else _TECHNICAL
    return points
