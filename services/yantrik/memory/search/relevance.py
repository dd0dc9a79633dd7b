"""Which hits are about the query at all, for a caller that passes them on to a model.

It is laxer than the hooks' rule, since a question that misses its memory gets a wrong answer.
"""

import re
from collections.abc import Callable

from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.memory.text.terms import STOP_WORDS

_BY_MEANING, _ABOUT_ONESELF, _WITH_A_WORD = 0.36, 0.3, 0.24
_ONESELF = re.compile(r"(?i)\b(?:i|my|mine|our)\b")
_NAME = re.compile(r"(?<=[^.!?\s] )[A-Z]\w+")
_PLEASANTRIES = re.compile(
    r"(?i)(?:(?:hello|hi|hey|there|thanks?|you|ok(?:ay)?|yes|no|please|cheers|(?:good)?bye|good"
    r"|morning|afternoon|evening|night|how|are|great|cool)\b\W*)+"
)


def is_pleasantry(query: Query) -> bool:
    return _PLEASANTRIES.fullmatch(query.text) is not None


def keep(hits: list[Hit], passes: Callable[[Hit], object]) -> list[Hit]:
    """Return the hits that pass and those that overrule them, so no outdated fact comes alone."""
    wanted: set[str] = set()
    for hit in reversed(hits):
        if hit.memory.id in wanted or passes(hit):
            wanted |= {hit.memory.id, *hit.behind}
    return [hit for hit in hits if hit.memory.id in wanted]


def is_about(hit: Hit, query: Query) -> bool:
    keywords = set(filter(_is_keyword, query.words.values()))
    shared = keywords.difference(hit.ranked.lacking)
    # In another language, a capital letter may mark any noun.
    names = {name.lower() for name in _NAME.findall(query.text) if hit.ranked.readable}
    # One word weighs little in a long memory's meaning, and a name has none to speak of.
    if shared and (shared == keywords or shared & (names | query.exact)):
        return True
    unshared = _ABOUT_ONESELF if _ONESELF.search(query.text) else _BY_MEANING
    return hit.ranked.similarity >= (_WITH_A_WORD if shared else unshared)


def _is_keyword(word: str) -> bool:
    """Return False for stop words and short numbers, which turn up anywhere."""
    return word not in STOP_WORDS and (any(map(str.isalpha, word)) or len(word) > 3)
