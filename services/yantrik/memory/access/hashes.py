"""The keyed hashes that a tombstone keeps of a forgotten text, and matching new texts to them.

A tombstone holds no text. Forgetting "I owe Havel 3,200 euros" stores hashes of three sorts:

- `wholes`, of the text and of each sentence. They match "i owe havel 3,200 euros." as WHOLE.
- `phrases`, each "OPENING LENGTH HASH", where OPENING is a short hash of the first three words.
  A new text is scanned for known openings, and only there are LENGTH words hashed. They match
  "Note that I owe Havel 3,200 euros" as PHRASE.
- `gists`, of the main words (see text/gists.py). They match "The user owes Havel 3200 euros" as
  REWORDED, but not "I owe Havel 3,500 euros".

Forgetting a topic stores hashes of its terms, which match any text that has them all as TOPIC.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations
from math import comb
from typing import Literal

from yantrik.memory.model.records import Activity, Fix, Memory, Triple
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.text import gists, wording
from yantrik.memory.text.terms import terms
from yantrik.memory.text.wording import Word

Subject = Literal["memory", "triples", "topic", "fix"]

LEAST_PHRASE = 3  # words
_OPENING_DIGITS = 3  # so few that many openings share a hash, which then confirms no guess
_NO_OPENING = "-"  # of a phrase of one or two words
_GIST_BYTES = 12  # the last byte is XORed with the gist's traits
_TOPIC_TRIES, _TOPIC_TRIES_A_TERM = 2000, 64
_UNSPACED = re.compile(f"[{wording.UNSPACED}]")
_TATWEEL, _TATWEEL_STAND_IN = "\u0640", "\u06ff"


class MatchKind(Enum):
    """How a text repeats a forgotten one."""

    WHOLE = auto()  # it is that text, or one of its sentences
    PHRASE = auto()  # it contains that text, or one of its sentences
    TOPIC = auto()  # it has every term of a forgotten topic
    REWORDED = auto()  # it says the same in other words
    SHORT = auto()  # it contains a forgotten text of two words
    MENTIONED = auto()  # it contains a forgotten text of one word, or negates a longer one
    CODE = auto()  # it has a code from a forgotten text; only forget/matcher.py finds this


BLOCKING = frozenset((MatchKind.WHOLE, MatchKind.PHRASE, MatchKind.TOPIC, MatchKind.REWORDED))
"""The matches that stop a new text from being stored."""
SWEEPING = BLOCKING | {MatchKind.SHORT}
"""The matches for which a reminder or captured event is removed when a text is forgotten."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Tombstone:
    """One act of forgetting. Its fields are stored in tombstones.log under these names."""

    id: str
    at: float
    who: str
    subject: Subject
    ids: list[str]  # of the records, which no restore brings back
    wholes: list[str]  # the hash of each text, and of each of its sentences
    phrases: list[str]  # "OPENING LENGTH HASH" for each memory's text and sentences
    gists: list[str] = field(default_factory=list)
    topic: list[str] = field(default_factory=list)  # a hash for each of the topic's terms
    topic_set: str = ""  # or instead "COUNT HASH", with one hash for all the terms
    spared: list[str] = field(default_factory=list)  # the ids of records that match, but were kept
    # The mind that forgot, unless the person did. Other writers are blocked only by `wholes`.
    only_from: str | None = None
    scheme: int = 1  # see text/wording.py
    key: str = ""  # in hex, if it was adopted from a backup's log
    origin: str | None = None  # with `counter`, which change of which machine this was
    counter: int | None = None

    def applies_to(self, writer: str) -> bool:
        return self.only_from in (None, writer)


Match = tuple[Tombstone, MatchKind]


class Hasher:
    """Computes a tombstone's hashes under one key and scheme."""

    def __init__(self, key: bytes, scheme: int = wording.SCHEME) -> None:
        self.scheme = scheme
        self._keyed = hashlib.blake2b(key=key, digest_size=16)

    def digest(self, text: str) -> bytes:
        hashed = self._keyed.copy()
        hashed.update(text.encode(errors="replace"))
        return hashed.digest()

    def of_words(self, words: Sequence[str]) -> str:
        return self.digest(" ".join(words)).hex()

    def whole(self, text: str) -> str:
        return self.of_words(self._words(text))

    def wholes(self, text: str) -> set[str]:
        return set(map(self.whole, {text, *wording.sentences(text)}))

    def phrases(self, text: str) -> set[str]:
        """Return the phrases of the text and of its sentences, except those with very few terms."""
        parts = {text, *wording.sentences(text)}
        said = [self._words(p) for p in parts if p == text or len(terms(p)) >= LEAST_PHRASE]
        return {f"{self.opening(words)} {len(words)} {self.of_words(words)}" for words in said}

    def opening(self, words: Sequence[str]) -> str:
        if len(words) < LEAST_PHRASE:
            return _NO_OPENING
        return self.of_words(words[:LEAST_PHRASE])[:_OPENING_DIGITS]

    def gists(self, text: str) -> set[str]:
        sentences = gists.sentences_of(wording.read(text))
        found = (gist for one in sentences for gist in one.gists(alone=len(sentences) == 1))
        hashed = ((self.digest(spelled)[:_GIST_BYTES], traits) for spelled, traits in found)
        return {f"{digest[:-1].hex()}{digest[-1] ^ traits:02x}" for digest, traits in hashed}

    def topic(self, text: str) -> list[str]:
        found = _terms_of_scheme_1(text) if self.scheme == 1 else [t for t, _ in terms(text)]
        return sorted({self.of_words(["\0term", term]) for term in found})

    def topic_set(self, topic: str) -> str:
        """Return "COUNT HASH" for all the topic's terms, so that none can be guessed by itself.

        Return "" for a topic of one term, and for scripts whose terms are single characters.
        """
        wanted = sorted({term for term, _ in terms(topic)})
        if len(wanted) < 2 or _UNSPACED.search(topic):
            return ""
        return f"{len(wanted)} {self.of_words(['topic:', *wanted])}"

    def _words(self, text: str) -> list[str]:
        return [word.text for word in wording.read(text, self.scheme)]


class TombstoneMatcher:
    """Finds the tombstones that a text matches. `kinds` are the matches that count as covering."""

    def __init__(
        self,
        key: bytes,
        tombstones: Iterable[Tombstone] = (),
        kinds: frozenset[MatchKind] = BLOCKING,
    ) -> None:
        self._key, self._kinds = key, kinds
        self.ids: set[str] = set()
        self._tables: dict[tuple[str, int], _Table] = {}
        for tombstone in tombstones:
            self.add(tombstone)

    def add(self, tombstone: Tombstone) -> None:
        self.ids.update(tombstone.ids)
        if (group := (tombstone.key, tombstone.scheme)) not in self._tables:
            # Copied, since readers hold no lock.
            self._tables = self._tables | {group: _Table(hasher_of(tombstone, self._key))}
        self._tables[group].add(tombstone)

    def matches(self, text: str) -> list[Match]:
        return [match for table in self._tables.values() for match in table.matches(text)]

    def covering(self, text: str, writer: str) -> list[Tombstone]:
        """Return the tombstones that block this writer from storing the text."""
        found = {
            tombstone.id: tombstone
            for tombstone, kind in self.matches(text)
            if kind in self._kinds and (kind is MatchKind.WHOLE or tombstone.applies_to(writer))
        }
        return list(found.values())

    def covering_record(self, item: Memory | Triple | Fix | Activity) -> list[Tombstone]:
        """Return the tombstones that cover a text of the record, and have not spared it."""
        texts = matchable_texts(item) if self._tables else ()
        found = (tombstone for text in texts for tombstone in self.covering(text, item.writer))
        return [t for t in found if t.applies_to(item.writer) and item.id not in t.spared]


def hasher_of(tombstone: Tombstone, own_key: bytes) -> Hasher:
    return Hasher(bytes.fromhex(tombstone.key) or own_key, tombstone.scheme)


class _Table:
    """The hashes of one key and scheme. A lookup costs the same however many there are."""

    def __init__(self, hasher: Hasher) -> None:
        self._hasher = hasher
        self._wholes: dict[str, list[Tombstone]] = {}
        self._phrases: dict[str, list[Tombstone]] = {}
        self._lengths: dict[str, frozenset[int]] = {}  # of the phrases, by their opening
        self._gists: dict[bytes, list[tuple[Tombstone, int]]] = {}
        self._topics: dict[str, list[Tombstone]] = {}  # by the first of their hashes
        self._topic_sets: dict[str, list[Tombstone]] = {}
        self._topic_sizes: frozenset[int] = frozenset()

    def add(self, tombstone: Tombstone) -> None:
        for hashed in tombstone.wholes:
            self._wholes.setdefault(hashed, []).append(tombstone)
        for opening, length, hashed in map(str.split, tombstone.phrases):
            self._phrases.setdefault(hashed, []).append(tombstone)
            self._lengths[opening] = self._lengths.get(opening, frozenset()) | {int(length)}
        for gist in map(bytes.fromhex, tombstone.gists):
            self._gists.setdefault(gist[:-1], []).append((tombstone, gist[-1]))
        if tombstone.topic:
            self._topics.setdefault(tombstone.topic[0], []).append(tombstone)
        if tombstone.topic_set:
            size, hashed = tombstone.topic_set.split()
            self._topic_sets.setdefault(hashed, []).append(tombstone)
            self._topic_sizes |= {int(size)}

    def matches(self, text: str) -> Iterator[Match]:
        words = wording.read(text, self._hasher.scheme)
        whole = self._hasher.of_words([word.text for word in words])
        yield from ((tombstone, MatchKind.WHOLE) for tombstone in self._wholes.get(whole, ()))
        if self._phrases:
            yield from self._contained(words)
        if self._gists:
            yield from self._rewordings(words)
        yield from ((tombstone, MatchKind.TOPIC) for tombstone in self._mentioned_topics(text))

    def _contained(self, words: list[Word]) -> Iterator[Match]:
        said, short = [word.text for word in words], self._lengths.get(_NO_OPENING, frozenset())
        for start in range(len(said)):
            opening = self._hasher.opening(said[start : start + LEAST_PHRASE])
            for end in (start + length for length in short.union(self._lengths.get(opening, ()))):
                hashed = self._hasher.of_words(said[start:end]) if end <= len(said) else ""
                if tombstones := self._phrases.get(hashed):
                    kind = _kind_of_containment(words, start, end)
                    yield from ((tombstone, kind) for tombstone in tombstones)

    def _rewordings(self, words: list[Word]) -> Iterator[Match]:
        for sentence in gists.sentences_of(words):
            for spelled, chosen in sentence.choices():
                digest = self._hasher.digest(spelled)
                for tombstone, hidden in self._gists.get(digest[: _GIST_BYTES - 1], ()):
                    if sentence.rewords(chosen, gists.Trait(hidden ^ digest[_GIST_BYTES - 1])):
                        yield tombstone, MatchKind.REWORDED

    def _mentioned_topics(self, text: str) -> Iterator[Tombstone]:
        held = set(self._hasher.topic(text)) if self._topics else set()
        for hashed in held:
            yield from (t for t in self._topics.get(hashed, ()) if held.issuperset(t.topic))
        found = [term for term, _ in terms(text)] if self._topic_sizes else []
        for size in self._topic_sizes:
            for chosen in _groups(found, size):
                yield from self._topic_sets.get(
                    self._hasher.of_words(["topic:", *sorted(chosen)]), ()
                )


def _kind_of_containment(words: list[Word], start: int, end: int) -> MatchKind:
    """Classify the forgotten phrase at words[start:end], by its length and the words around it."""
    inside, around = words[start:end], words[max(start - 8, 0) : end + 8]
    if any(gists.is_secret(word.text, around) for word in inside):
        return MatchKind.PHRASE
    clauses = inside[0].clause, inside[-1].clause
    outside = (*words[max(start - 8, 0) : start], *words[end : end + 8])
    if any(word.clause in clauses and gists.negates(word.text) for word in outside):
        return MatchKind.MENTIONED
    if len(inside) >= LEAST_PHRASE:
        return MatchKind.PHRASE
    # Two Chinese characters are usually one word.
    return (
        MatchKind.SHORT
        if len(inside) == 2 and not _UNSPACED.match(inside[0].text)
        else MatchKind.MENTIONED
    )


def _groups(found: list[str], size: int) -> Iterator[tuple[str, ...]]:
    """Yield every choice of `size` terms; in a long text, only of terms that are close."""
    if comb(len(distinct := set(found)), size) <= _TOPIC_TRIES:
        yield from combinations(distinct, size)
        return
    reach = size - 1
    while comb(reach + 1, size - 1) <= _TOPIC_TRIES_A_TERM:
        reach += 1
    for place, term in enumerate(found):
        following = found[place + 1 : place + 1 + reach]
        yield from ((term, *others) for others in combinations(following, size - 1))


def _terms_of_scheme_1(text: str) -> list[str]:
    """Return the terms as scheme 1 read them: split at vowel marks, with a tatweel as a letter."""
    split = wording.OPTIONAL_MARKS.sub(" ", text.replace(_TATWEEL, _TATWEEL_STAND_IN))
    found = [term.replace(_TATWEEL_STAND_IN, _TATWEEL) for term, _ in terms(split)]
    return found if split == text else found + [term for term, _ in terms(text)]
