"""Recognising a reworded sentence by its gists: its stems, without person, tense or order.

"I had an affair with Jordan Pike in Lisbon" has the stems {affair, jordan, pike, lisbon}. Its
gists are that set, and the sets of three or more stems that lack only a detail, such as
{affair, jordan, pike}. A tombstone holds one hash for each gist, and none for a single stem.

A new sentence rewords the old one if some of its stems make up a gist, unless it is negated or
puts another value in place of the detail: "... with Jordan Pike in Porto".
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag
from functools import reduce
from itertools import combinations, groupby
from operator import or_
from typing import NamedTuple

from yantrik.memory.text import grammar_words as grammar
from yantrik.memory.text.terms import CLITIC, terms
from yantrik.memory.text.wording import Word

_MIN_STEMS, _MAX_STEMS = 3, 12
_MAX_RUN = 5  # a sentence with too few stems has a run of up to this many words as its gist
_LINKING = grammar.PERSON | grammar.LINKS | grammar.PREPOSITIONS
_GRAMMAR = _LINKING | grammar.SKIPPED | grammar.NEGATIONS
_CLITIC_VERBS = {"m": "be", "re": "be", "ve": "have"}


class Trait(IntFlag):
    """A gist's traits say which kinds of stem it lacks, and what its sentence was like."""

    NONE = 0
    WORD = 1
    NAME = 2
    VALUE = 4  # a number or a time
    NEGATED = 8
    SECRET = 16


_KINDS = Trait.WORD | Trait.NAME | Trait.VALUE


class Token(NamedTuple):
    text: str
    kind: Trait  # NONE for a grammar word
    place: int  # the index of its word in the sentence
    phrase: int  # stems with no grammar word between them share this number
    detail: bool  # its phrase follows a preposition


class Sentence:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self._tokens = list(_tokens(words))
        first = {token.text: token for token in reversed(self._tokens) if token.kind}
        self._stems = sorted(first.values(), key=lambda stem: stem.place)

    def gists(self, *, alone: bool) -> Iterator[tuple[str, Trait]]:
        """Yield each gist and its traits. A short sentence has one only if `alone` in its text."""
        stems = self._stems
        secrets = {stem for stem in stems if is_secret(stem.text, self.words)}
        secret = Trait.SECRET if secrets else Trait.NONE
        if len(stems) < _MIN_STEMS:
            if alone and stems:
                run = self._short_run()
                traits = secret | self._polarity(run)
                if len(run) >= _MIN_STEMS:
                    yield _in_order(run), traits
                if secret and len(stems) == 2:
                    yield _as_set(stems), traits
            return
        for omitted in self._details(any_stem=bool(secret)):
            kept = [stem for stem in stems if stem not in omitted]
            is_specific = _MIN_STEMS <= len(kept) <= _MAX_STEMS and 2 * len(kept) >= len(stems)
            if is_specific and (not secret or secrets.intersection(kept)):
                yield _as_set(kept), secret | self._polarity(kept) | _kinds(omitted)

    def choices(self) -> Iterator[tuple[str, Sequence[Token]]]:
        """Yield each selection of this sentence's tokens that could be another sentence's gist."""
        stems, tokens = self._stems, self._tokens
        # A longer sentence may skip fewer stems, so that the cost stays in step with its length.
        skips = 4 if len(stems) <= 8 else 2 if len(stems) <= 12 else int(len(stems) <= 24)
        for first, last in _spans(len(stems), _MAX_STEMS + skips):
            inner = stems[first + 1 : last]
            for size in range(max(len(inner) - skips, 0), len(inner) + 1):
                for middle in combinations(inner, size):
                    yield _as_set(chosen := (stems[first], *middle, stems[last])), chosen
        for first, last in _spans(len(tokens), _MAX_RUN):
            if last - first > 1 and tokens[last].kind:
                yield _in_order(run := tokens[first : last + 1]), run

    def rewords(self, chosen: Sequence[Token], traits: Trait) -> bool:
        """Whether this sentence says the same as the one whose gist the `chosen` tokens make up."""
        if traits & Trait.SECRET:  # "my PIN is not 482193" would bring the value back
            return True
        if self._polarity(chosen) != traits & Trait.NEGATED or self._is_about_another(chosen[0]):
            return False
        clauses = self._clauses(chosen)
        others = [stem for stem in self._stems if stem not in chosen]
        beside = [stem for stem in others if self._clauses([stem]) <= clauses]
        if len(beside) > len(self._stems) - len(others):  # it is mostly about something else
            return False
        values = [stem for stem in others if stem.kind != Trait.WORD]
        omitted, added = traits & _KINDS, _kinds([*beside, *values])
        return not (omitted and added and (omitted & added or (omitted | added) & Trait.WORD))

    def _details(self, *, any_stem: bool) -> Iterator[Sequence[Token]]:
        """Yield the stems that a rewording may omit: none, a modifier, some phrases, or the end."""
        stems = self._stems
        phrases = [list(group) for _, group in groupby(stems, lambda stem: stem.phrase)]
        details = [phrase for phrase in phrases if phrase[0].detail]
        yield ()
        if len(stems) > 2 * _MAX_STEMS:
            return
        for phrase in phrases:
            if any_stem or len(phrase) > 1:
                yield from ([stem] for stem in phrase)
        yield from details
        yield from (one + other for one, other in combinations(details, 2))
        yield from (stems[stems.index(phrase[0]) :] for phrase in phrases[1:])

    def _short_run(self) -> list[Token]:
        """Return the tokens from the first stem to the last, as in "allergic to penicillin"."""
        end = self._tokens.index(self._stems[-1]) + 1
        start = min(self._tokens.index(self._stems[0]), max(end - _MIN_STEMS, 0))
        return self._tokens[start:end]

    def _clauses(self, tokens: Sequence[Token]) -> set[int]:
        return {self.words[token.place].clause for token in tokens}

    def _polarity(self, tokens: Sequence[Token]) -> Trait:
        clauses = self._clauses(tokens)
        negated = any(word.clause in clauses and negates(word.text) for word in self.words)
        return Trait.NEGATED if negated else Trait.NONE

    def _is_about_another(self, first: Token) -> bool:
        """Whether another subject comes before this token: "Maya is ...", "my sister has ..."."""
        clause = self.words[first.place].clause
        for token in reversed(self._tokens[: self._tokens.index(first)]):
            word = self.words[token.place]
            if word.clause != clause or token.text == "i":
                break
            if token.kind == Trait.NAME and not token.detail:
                return True
        return False


def sentences_of(words: Sequence[Word]) -> list[Sentence]:
    return [Sentence(list(group)) for _, group in groupby(words, lambda word: word.sentence)]


def negates(word: str) -> bool:
    return word in grammar.NEGATIONS or word in grammar.REVERSALS or word.endswith("n't")


def is_secret(word: str, around: Sequence[Word]) -> bool:
    """Whether the word may be a code: it has five digits and is not a round number.

    Near a word such as "PIN", three digits are enough, or several numbers as in 31-07-52.
    """
    digits = 0 if word.isalpha() else sum(map(str.isdigit, word))
    if not digits or not any(other.text in grammar.CODES for other in around):
        return digits >= 5 and not word.endswith("00")
    return digits >= 3 or sum(other.text.isdigit() for other in around) > 1


def _tokens(words: Sequence[Word]) -> Iterator[Token]:
    phrase, preposition = 0, ""
    for place, word in enumerate(words):
        opens = not place or word.clause != words[place - 1].clause
        if opens:
            phrase, preposition = phrase + 1, ""
        text, verb = _without_clitic(word.text)
        # "written in Go" names a language, but "NOT" and "User" are only emphasis and habit.
        is_name = word.capital and not (opens or text in grammar.PERSON or negates(text))
        text = text if is_name else grammar.BASE_FORMS.get(text, text)
        if is_name or not (text in _GRAMMAR or text.endswith("n't")):
            stem = terms(text)[0][0] if text.isalpha() and len(text) > 2 else text
            role = f"{preposition}:" if preposition in grammar.ROLES else ""
            yield Token(role + stem, _kind(text, word), place, phrase, bool(preposition))
        elif text in _LINKING:
            phrase += 1
            if text not in grammar.PERSON and (preposition, text) != ("instead", "of"):
                preposition = text if text in grammar.PREPOSITIONS else ""
            spelled = filter(None, ("i" if text in grammar.PERSON else text, verb))
            yield from (Token(part, Trait.NONE, place, phrase, detail=False) for part in spelled)


def _without_clitic(word: str) -> tuple[str, str]:
    """Split "i'm" into "i" and "be". The "'s" of "user's" stands for no verb."""
    clitic = CLITIC.search(word)
    return (word[: clitic.start()], _CLITIC_VERBS.get(clitic[1], "")) if clitic else (word, "")


def _kind(text: str, word: Word) -> Trait:
    if text.removesuffix("s") in grammar.TIMES or any(map(str.isdigit, text)):
        return Trait.VALUE | Trait.NAME if word.capital and not text.isalpha() else Trait.VALUE
    is_name = text in grammar.RELATIVES or (word.capital and not text.endswith(("ly", "ing")))
    return Trait.NAME if is_name else Trait.WORD


def _kinds(stems: Sequence[Token]) -> Trait:
    return reduce(or_, (stem.kind for stem in stems), Trait.NONE)


def _spans(count: int, longest: int) -> Iterator[tuple[int, int]]:
    return ((a, b) for a in range(count) for b in range(a + 1, min(a + longest, count)))


def _as_set(stems: Sequence[Token]) -> str:
    return "\0set " + " ".join(sorted([stem.text for stem in stems]))


def _in_order(tokens: Sequence[Token]) -> str:
    return "\0run " + " ".join([token.text for token in tokens])
