"""Classing a text as health, finance or private. An agent needs a grant to read each class.

One sentence sets the class of the whole text, so each part of it is read, with rising effort:

1. Every sentence is screened by its words, and every window by its words and its vector.
2. The few most suspect sentences get a vector of their own.
3. The few parts that are still in doubt go to the judge.

What stays in doubt is held as private, until the person says what it is.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from yantrik.hooks.private_marks import without_private
from yantrik.language.sentences import split_sentences
from yantrik.memory.text.labels import features, numbers, screen, shapes
from yantrik.memory.text.labels.names import PRIVATE_KINDS
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.text.labels.screen import Odds
from yantrik.models.tables import Floats
from yantrik.models.windows import windows
from yantrik.policy.rights import CLASSES
from yantrik.redaction.codes import may_be_wallet_phrase

# In log odds.
_SUSPECT_BY_WORDS = -4.0
_DOUBTFUL = (-3.2, 2.0)
_HELD_FROM, _SURE_FROM = -2.0, -0.5
_MIXED = 1.0  # taken off a window, which can pair one sentence's words with another's number

_NO_DOUBT = -100.0

_PART_WORDS, _STEP_WORDS, _PART_CHARACTERS = 20, 12, 240
# A list's number, or a quoted question, belongs with what follows. A comma after it keeps it there.
_FALSE_END = re.compile(r"(?:(?<!\d)\d\.|[.!?][\"'”’)]++)(?= )")


class Effort(NamedTuple):
    """Bounds on the cost of classing one text."""

    suspects: int
    closer_looks: int


FULL, FOR_A_PASSAGE, FOR_CODE = Effort(6, 3), Effort(3, 2), Effort(1, 1)


@dataclass(frozen=True)
class Verdict:
    sure: frozenset[str] = frozenset()
    doubt: float = _NO_DOUBT  # the log odds that it has some class, less those that hold it

    def __or__(self, other: "Verdict") -> "Verdict":
        return Verdict(self.sure | other.sure, max(self.doubt, other.doubt))

    def leaning(self, odds: float) -> "Verdict":
        return Verdict(self.sure, self.doubt + odds)

    @property
    def is_held(self) -> bool:
        return not self.sure and self.doubt > 0

    @property
    def classes(self) -> frozenset[str]:
        return frozenset({"private"}) if self.is_held else self.sure


@dataclass
class _Part:
    text: str
    vector: Floats | None
    odds: Odds  # by class
    discount: float = 0

    @property
    def highest(self) -> float:
        return max(self.odds.values()) - self.discount


def classify(
    reader: Reader, text: str, passages: Floats | None = None, effort: Effort = FULL
) -> Verdict:
    """Pass `passages` if the text's vectors are known. Without them, only suspects get one."""
    parts = _screened(reader, text, passages, effort)
    low, high = _DOUBTFUL
    doubtful = (part for part in parts if any(low < odds < high for odds in part.odds.values()))
    for part in sorted(doubtful, key=lambda part: -part.highest)[: effort.closer_looks]:
        part.odds = reader.closer_look(part.text, part.odds, part.vector)
    found = {name: max(part.odds[name] - part.discount for part in parts) for name in CLASSES}
    sure = {name for name, odds in found.items() if odds > _SURE_FROM} | _by_shape(text)
    return Verdict(frozenset(sure), max(found.values()) - _HELD_FROM)


def _by_shape(text: str) -> set[str]:
    plain = features.plain(text)
    is_private = (
        without_private(text) != text
        or may_be_wallet_phrase(text)
        or shapes.has_identity_number(plain)
    )
    found = {"private": is_private, "finance": numbers.has_account(plain)}
    return {name for name, holds in found.items() if holds}


def _screened(reader: Reader, text: str, passages: Floats | None, effort: Effort) -> list[_Part]:
    cuts = [text] if passages is not None and len(passages) == 1 else windows(text)
    sentences = list(dict.fromkeys(_sentences(text)))
    vectors: list[Floats | None] = [None] * len(cuts) if passages is None else list(passages)
    parts = [_part(reader, cut, vector) for cut, vector in zip(cuts, vectors, strict=True)]
    if len(sentences) > 1 or len(cuts) > 1:  # a window can drown one of its sentences
        chances = math.log(max(len(sentences), 1)) / 4  # each is a chance of a false alarm
        for window in parts:
            window.discount = _MIXED + chances
        parts += [_part(reader, sentence, None, chances) for sentence in sentences]
    by_words = (p for p in parts if p.vector is None and _is_suspect(reader, p))
    for part in sorted(by_words, key=lambda part: -part.highest)[: effort.suspects]:
        part.vector = reader.embedder.passages(part.text)[0]
        part.odds = _by_class(reader.screened(part.text, part.vector))
    return parts


def _is_suspect(reader: Reader, part: _Part) -> bool:
    """The screen knows few words of other scripts, so there they clear nothing."""
    is_foreign = not reader.embedder.literacy.knows_the_script(part.text)
    return is_foreign or part.highest > _SUSPECT_BY_WORDS


def _part(reader: Reader, text: str, vector: Floats | None, discount: float = 0) -> _Part:
    odds = screen.odds(text) if vector is None else reader.screened(text, vector)
    return _Part(text, vector, _by_class(odds), discount)


def _by_class(odds: Odds) -> Odds:
    return {
        "health": odds["health"],
        "finance": max(odds["finance"], odds["account"]),
        "private": float(np.logaddexp.reduce([odds[kind] for kind in PRIVATE_KINDS])),
    }


def _sentences(text: str) -> Iterator[str]:
    """Yield the sentences and lines that have a word, with long ones cut into overlapping parts."""
    text = _FALSE_END.sub(r"\g<0>,", text).replace("; ", ";\n")
    for words in map(str.split, split_sentences(text, at_every_stop=True)):
        for at in range(0, max(len(words) - _PART_WORDS + _STEP_WORDS, 1), _STEP_WORDS):
            part = " ".join(words[at : at + _PART_WORDS])[:_PART_CHARACTERS]
            if any(map(str.isalpha, part)):
                yield part
