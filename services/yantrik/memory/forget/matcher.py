"""Telling which texts repeat some forgotten ones, while those are still at hand."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable

from yantrik.memory.access.hashes import Hasher, How, Marks, Tombstone
from yantrik.memory.model.records import Activity, Fix, Memory, Proposal, Triple
from yantrik.memory.model.user_text import sayings
from yantrik.memory.storage import working_memory
from yantrik.memory.text import grammar_words, wording
from yantrik.memory.text.terms import fold, terms
from yantrik.purge.needles import Needles

Worded = Memory | Triple | Proposal | Fix | Activity | working_memory.Item

_KEY = os.urandom(32)  # these marks are never stored
_CUT = "…"  # ends a long command where capture cut it
_LEAST_OPENING = 12  # characters
_GROUPS = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_COMMON = re.compile(r"(?:19|20)\d\d(?:-\d\d-\d\d)?|\d+00")  # a year, a date or a round sum
_LEAST_CODE_DIGITS = 4


class Search:
    """It matches as a tombstone would, and also finds a cut-off text, or its code by itself."""

    def __init__(
        self, texts: Collection[str], topics: Collection[str] = (), *, rewordings: bool = True
    ) -> None:
        hasher, self.topics = Hasher(_KEY), topics
        self.texts = set(texts)
        self.parts = {part for text in self.texts for part in (text, *wording.sentences(text))}
        self.codes = {code for part in self.parts for code in _codes(part)}
        self._codes = Needles(self.codes)
        tombstones = [_tombstone(topic=hasher.topic(topic)) for topic in topics]
        tombstones.append(
            _tombstone(
                wholes=set(map(hasher.whole, self.parts)),
                phrases={phrase for text in self.texts for phrase in hasher.phrases(text)},
                gists={gist for text in self.texts if rewordings for gist in hasher.gists(text)},
            )
        )
        self._marks = Marks(_KEY, tombstones)
        cues = [_cues(text) for text in (*self.parts, *topics)]
        self._cues = Needles(cue for some in cues for cue in some)
        self._least_cues = min([2, *map(len, cues)])  # even a rewording keeps that many
        self._openings: dict[str, list[str]] = {}
        for said in map(_spaced, self.parts):
            self._openings.setdefault(said[:_LEAST_OPENING], []).append(said)

    def is_cued(self, text: str) -> bool:
        """A quick test that spares most texts the slow comparison."""
        plain = fold(unicodedata.normalize("NFKC", text))
        if _CUT in text or self._has_code(plain):
            return True
        return len(self._cues.in_text(plain)) >= self._least_cues

    def in_text(self, text: str) -> set[How]:
        if not self.is_cued(text):
            return set()
        found = {how for _, how in self._marks.matches(text)}
        if self._has_code(text):
            found.add(How.CODE)
        return found | {How.PHRASE} if any(map(self._is_cut_short, text.split("\n"))) else found

    def in_document(self, text: str) -> set[How]:
        """By paragraphs, since a sentence may be wrapped, and by lines, which may be a list."""
        parts = {part for block in text.split("\n\n") for part in (block, *block.splitlines())}
        return {how for part in parts for how in self.in_text(part)}

    def in_record(self, item: Worded) -> set[How]:
        texts = (
            [item.text or ""] if isinstance(item, Proposal | working_memory.Item) else sayings(item)
        )
        return {how for text in texts for how in self.in_text(text)}

    def _has_code(self, text: str) -> bool:
        text = text.lower()
        return bool(self._codes.in_text(text) and self.codes.intersection(_GROUPS.findall(text)))

    def _is_cut_short(self, line: str) -> bool:
        """Whether it ends with the opening of a forgotten text, and then the sign of a cut."""
        said = _spaced(line) if line.endswith(_CUT) else ""
        starts = (place for place in range(len(said)) if not place or said[place - 1] == " ")
        return any(
            whole.startswith(said[start:])
            for start in starts
            for whole in self._openings.get(said[start : start + _LEAST_OPENING], ())
        )


def _tombstone(
    wholes: Iterable[str] = (),
    phrases: Iterable[str] = (),
    gists: Iterable[str] = (),
    topic: Iterable[str] = (),
) -> Tombstone:
    return Tombstone(
        id="",
        at=0,
        who="",
        subject="topic",
        ids=[],
        wholes=list(wholes),
        phrases=list(phrases),
        gists=list(gists),
        topic=list(topic),
        scheme=wording.SCHEME,
    )


def _cues(text: str) -> set[str]:
    """The starts of its stems, since a stem may end otherwise than its word."""
    stems = {fold(term) for term, _ in terms(text) if term.isalnum()} or set(wording.words(text))
    return {stem[: max(len(stem) - 2, 3)] if stem.isalpha() else stem for stem in stems}


def _codes(sentence: str) -> set[str]:
    """Its long numbers, if it speaks of a code: "The safe's code is 90-41-77" gives 90-41-77."""
    groups = set(_GROUPS.findall(sentence.lower()))
    if groups.isdisjoint(grammar_words.CODES):
        return set()
    numbers = (group for group in groups if sum(map(str.isdigit, group)) >= _LEAST_CODE_DIGITS)
    return {number for number in numbers if not _COMMON.fullmatch(number)}


def _spaced(text: str) -> str:
    return " ".join(wording.words(text))
