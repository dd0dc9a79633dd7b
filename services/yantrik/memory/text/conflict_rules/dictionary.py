"""Compiles the word lists into look-up tables, once, at import."""

from collections.abc import Iterator

import Stemmer

from yantrik.language.words import base_forms

from . import categories, grammar, lexicon

Phrase = tuple[str, ...]

PAST_FORMS = base_forms(grammar.IRREGULAR_VERBS)
_BASE_FORMS = PAST_FORMS | {"goes": "go", "called": "name"}
# Words that the stemmer would misfile: "responsibility" is no "response", "expensive" no "expense".
_BASE_FORMS |= {"responsibility": "own", "expensive": "pricey", "production": "prod"}
_BASE_FORMS |= {"dating": "courting", "stateful": "statefull"}


def stems(words: list[str]) -> list[str]:
    # A stemmer is not thread-safe and by default remembers its words: make one with no cache.
    stemmer = Stemmer.Stemmer("english", 0)
    return list(stemmer.stemWords([_BASE_FORMS.get(word, word) for word in words]))


def _phrases(entries: str) -> list[Phrase]:
    return [tuple(stems(entry.split("_"))) for entry in entries.split()]


def _concepts() -> Iterator[tuple[Phrase, tuple[str, bool]]]:
    for word in lexicon.NEGATABLE.split():
        for prefix in ("un", "in", "im", "non", "non-"):
            yield tuple(stems([prefix + word])), (stems([word])[0], True)
    for key, entries in lexicon.SYNONYMS.items():
        yield from ((phrase, (key, False)) for phrase in _phrases(entries))
    for key, (same, opposite) in lexicon.OPPOSITES.items():
        yield from ((phrase, (key, False)) for phrase in _phrases(same))
        yield from ((phrase, (key, True)) for phrase in _phrases(opposite))


# Stemmed phrase -> its key, and whether it denies that key.
CONCEPTS = dict(_concepts())
_CONCEPT_KEYS = frozenset(key for key, _ in CONCEPTS.values())


def keys(entries: str) -> frozenset[str]:
    """The keys that tokens for these words will have."""
    return frozenset(
        entry if entry in _CONCEPT_KEYS else CONCEPTS.get(phrase, (" ".join(phrase), False))[0]
        for entry, phrase in zip(entries.split(), _phrases(entries), strict=True)
    )


def _members(kind: str, entries: str) -> Iterator[tuple[Phrase, tuple[str, str]]]:
    for entry in entries.split():
        spellings = entry.split("/")
        for spelling in spellings:
            yield tuple(spelling.split("_")), (spellings[0].lower(), kind)


def _exact_phrases() -> Iterator[tuple[Phrase, tuple[str, str]]]:
    for kind, entries in (grammar.FUNCTION_WORDS | categories.CATEGORIES).items():
        yield from _members(kind, entries)
    for country, cities in categories.PLACES.items():
        yield from _members("country", country)
        yield from _members("city", cities)


# Unstemmed phrase -> its key and kind.
EXACT = dict(_exact_phrases())
PHRASE_OPENERS = frozenset(phrase[0] for phrase in (*EXACT, *CONCEPTS) if len(phrase) > 1)
COUNTRY_OF = {
    key: country.split("/")[0]
    for country, cities in categories.PLACES.items()
    for _, (key, _) in _members("city", cities)
}

FUNCTION_KINDS = frozenset(grammar.FUNCTION_WORDS) | {",", ":", "'s"}
CATEGORY_KINDS = frozenset(categories.CATEGORIES)
STATES = frozenset(categories.STATES.split())
LABELS = frozenset(grammar.LABELS.split())
VERBS = frozenset(
    stems(grammar.VERBS.split() + [v.partition(":")[0] for v in grammar.IRREGULAR_VERBS.split()])
)
NOUNS_FIRST = frozenset(grammar.NOUNS_FIRST.split())
LIGHT = keys(lexicon.LIGHT)
SINGLE = keys(lexicon.SINGLE)
PERSONAL = keys(lexicon.PERSONAL)
ROLES = keys(lexicon.ROLES)
LISTING = keys(lexicon.LISTING)
HAVING = keys(lexicon.HAVING)
HABITS = keys(lexicon.HABITS)
DUTIES = keys(lexicon.DUTIES)
IN_USE = keys(lexicon.IN_USE)
WAYS = keys("walk cycle bike drive")
ONCE = keys(lexicon.ONCE)
SCOPES = keys(lexicon.SCOPES)
SERIES = keys(lexicon.SERIES)
KIND_NOUNS = {kind: keys(kind) for kind in CATEGORY_KINDS} | {
    kind: keys(nouns) for kind, nouns in lexicon.VALUE_NOUNS.items()
}
GENERIC = keys(lexicon.GENERIC)
NAMED = keys(lexicon.NAMED)
QUALITIES = frozenset(categories.QUALITIES.split())
ADJECTIVES = keys(lexicon.ADJECTIVES)
VERB_NOUNS = {key: keys(nouns) for verb, nouns in lexicon.VERB_NOUNS.items() for key in keys(verb)}
DAY_PARTS = keys("morning afternoon evening night")
KIN = keys(lexicon.KIN)
ACTIVITIES = keys(lexicon.ACTIVITIES)
REPORTING = keys(grammar.REPORTING)
