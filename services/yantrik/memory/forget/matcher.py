"""Finding repeats of texts that are being forgotten, while the texts themselves are still known."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

from yantrik.memory.access.hashes import Hasher, MatchKind, Tombstone, TombstoneMatcher
from yantrik.memory.model.records import Activity, Fix, Memory, Proposal, Triple
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.storage import working_memory
from yantrik.memory.text import grammar_words, wording
from yantrik.memory.text.terms import fold, terms
from yantrik.purge.needles import Needles

TextRecord = Memory | Triple | Proposal | Fix | Activity | working_memory.Item

_KEY = os.urandom(32)  # these hashes are never stored
_CUT = "…"  # ends a long command where capture cut it
_LEAST_OPENING = 12  # characters
_GROUPS = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_COMMON = re.compile(r"(?:19|20)\d\d(?:-\d\d-\d\d)?|\d+00")  # a year, a date or a round sum
_LEAST_CODE_DIGITS = 4


class RepeatFinder:
    """Matches as a tombstone would, and also finds a truncated copy, or a code from the text."""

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
        self._matcher = TombstoneMatcher(_KEY, tombstones)
        prefixes = [_stem_prefixes(text) for text in (*self.parts, *topics)]
        self._stem_prefixes = Needles(prefix for some in prefixes for prefix in some)
        self._least_prefixes = min([2, *map(len, prefixes)])  # even a rewording keeps that many
        self._known: dict[str, set[MatchKind]] = {}
        self._openings: dict[str, list[str]] = {}
        for said in map(_spaced, self.parts):
            self._openings.setdefault(said[:_LEAST_OPENING], []).append(said)

    def may_repeat(self, text: str) -> bool:
        """Return False for most unrelated texts, far more quickly than `in_text` would."""
        plain = fold(unicodedata.normalize("NFKC", text))
        if _CUT in text or self._has_code(plain):
            return True
        return len(self._stem_prefixes.in_text(plain)) >= self._least_prefixes

    def in_text(self, text: str) -> set[MatchKind]:
        """Return the ways in which the text repeats a forgotten text or topic."""
        if not self.may_repeat(text):
            return set()
        if text not in self._known:  # a plan asks about each suspect several times
            self._known[text] = self._kinds_in(text)
        return set(self._known[text])

    def _kinds_in(self, text: str) -> set[MatchKind]:
        found = {kind for _, kind in self._matcher.matches(text)}
        if self._has_code(text):
            found.add(MatchKind.CODE)
        if any(map(self._is_cut_short, text.split("\n"))):
            found.add(MatchKind.PHRASE)
        return found

    def in_document(self, text: str) -> set[MatchKind]:
        """Match each paragraph (a sentence may be wrapped) and each line (for lists)."""
        parts = {part for block in text.split("\n\n") for part in (block, *block.splitlines())}
        return {kind for part in parts for kind in self.in_text(part)}

    def in_record(self, item: TextRecord) -> set[MatchKind]:
        if isinstance(item, Proposal) and item.based_on:
            return self.in_text(item.text or "") | self.in_document(item.text or "")
        if isinstance(item, Proposal | working_memory.Item):
            return self.in_text(item.text or "")
        texts = matchable_texts(item)
        return {kind for text in texts for kind in self.in_text(text)}

    def _has_code(self, text: str) -> bool:
        text = text.lower()
        return bool(self._codes.in_text(text) and self.codes.intersection(_GROUPS.findall(text)))

    def _is_cut_short(self, line: str) -> bool:
        """Return whether the line ends with the start of a forgotten text and then "…"."""
        said = _spaced(line) if line.endswith(_CUT) else ""
        starts = (place for place in range(len(said)) if not place or said[place - 1] == " ")
        return any(
            whole.startswith(said[start:])
            for start in starts
            for whole in self._openings.get(said[start : start + _LEAST_OPENING], ())
        )


def _tombstone(**hashes: Iterable[str]) -> Tombstone:
    """Return a tombstone that has only these lists of hashes."""
    fields: dict[str, Any] = {"ids": [], "wholes": [], "phrases": []}
    fields |= {name: list(values) for name, values in hashes.items()}
    return Tombstone(id="", at=0, who="", subject="topic", scheme=wording.SCHEME, **fields)


def _stem_prefixes(text: str) -> set[str]:
    """Return the start of each stem. A whole stem may not occur in its word: happi, happy."""
    stems = {fold(term) for term, _ in terms(text) if term.isalnum()} or set(wording.words(text))
    return {stem[: max(len(stem) - 2, 3)] if stem.isalpha() else stem for stem in stems}


def _codes(sentence: str) -> set[str]:
    """Return the long numbers of a sentence about a code, as in "The safe's code is 90-41-77"."""
    groups = set(_GROUPS.findall(sentence.lower()))
    if groups.isdisjoint(grammar_words.CODES):
        return set()
    numbers = (group for group in groups if sum(map(str.isdigit, group)) >= _LEAST_CODE_DIGITS)
    return {number for number in numbers if not _COMMON.fullmatch(number)}


def _spaced(text: str) -> str:
    return " ".join(wording.words(text))
