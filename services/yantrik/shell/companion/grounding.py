"""Checking that a sentence written by a model says only what its source said."""

import re

from yantrik.language.sentences import split_sentences
from yantrik.purge.forget_requests import is_only_a_request

_STEM, _SHORT = 4, 9
_SHARE = 2 / 3
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
_CLAUSE_END = re.compile(r"(?i)[,;:]\s|\s(?:and|but|because|although|though|so)\s")
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|none|nothing|cannot|without)\b|n['’]t\b")
_ASKS_TO_KEEP = re.compile(r"(?i)\b(?:remember|note|save|keep in mind)\b")
_OFF_THE_RECORD = re.compile(
    r"(?i)\b(?:do not|don['’]?t|never) (?:remember|save|store|keep|note|record) "
    r"(?:this|that|it|any\w*|what)\b|\boff the record\b"
)
_FILLERS = frozenset(
    """a an the this that these those of in on at to for from with by as and or but so is are was
    were be been am has have had do does did will would can not no i me my mine we our us he she
    him his her they them their it its user person owner named called name""".split()  # noqa: SIM905
)


def is_grounded(fact: str, said: str) -> bool:
    """Return whether the message states the fact.

    "I moved to Leeds in 2019" grounds "The user moved to Leeds". It does not ground "The user
    moved to York" (a new name) or "The user never moved to Leeds" (a new negation).
    """
    if not _is_covered(fact, said):
        return False
    wanted = stems(fact)
    clause, is_question = max(_clauses(said), key=lambda found: len(wanted & stems(found[0])))
    if len(_CLAUSE_END.split(fact)) > 1:  # the fact spans clauses, so look at all for a negation
        clause = said
    return not is_question and negates(fact) == negates(clause)


def is_off_the_record(said: str) -> bool:
    return bool(_OFF_THE_RECORD.search(said))


def says_no_more(said: str) -> bool:
    """Return whether a message is one short clause, such as "that was off the record"."""
    return len(said.split()) <= _SHORT and len(_clauses(said)) == 1


def is_not_to_keep(said: str) -> bool:
    """A request to forget counts too, since it names the very thing that is to be forgotten."""
    return is_off_the_record(said) or is_only_a_request(said)


def is_grounded_change(old: str, new: str, said: str) -> bool:
    """Return whether `new` adds something to `old`, and the message states what it adds."""
    stated = " ".join(clause for clause, asks in _clauses(said) if not asks)
    added = stems(new) - stems(old)
    if negates(new) != negates(old):
        return is_grounded(new, said)
    particulars = _names_and_numbers(new) - set(_words(old.casefold()))
    return (
        bool(added or particulars)
        and len(added & stems(stated)) >= _SHARE * len(added)
        and particulars <= set(_words(stated.casefold()))
    )


def is_faithful_merge(merged: str, *sides: str) -> bool:
    """Return whether the merge neither adds to the sides nor loses part of one."""
    both = "\n".join(sides)
    keeps_all = all(_is_covered(side, merged) for side in sides)
    return keeps_all and _is_covered(merged, both) and negates(merged) == negates(both)


def adds_nothing(sentence: str, source: str) -> bool:
    """Return whether the source has all of the sentence's names and numbers."""
    return not _words(sentence) or _names_and_numbers(sentence) <= set(_words(source.casefold()))


def stems(text: str) -> set[str]:
    words = (word for word in _words(_NEGATION.sub(" ", text.casefold())) if word not in _FILLERS)
    return {word.removesuffix("s")[:_STEM] for word in words} - {"", "don", "doe", "isn", "wasn"}


def _is_covered(text: str, source: str) -> bool:
    """Return whether the source has most of the text's words, and all its names and numbers."""
    wanted = stems(text)
    if not wanted or len(wanted & stems(source)) < _SHARE * len(wanted):
        return False
    return adds_nothing(text, source)


def negates(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _words(text: str) -> list[str]:
    return [re.split("['’]", word)[0] for word in _WORD.findall(text)]


def _names_and_numbers(fact: str) -> set[str]:
    first, *rest = _words(fact)
    names = (word for word in rest if word[0].isupper())
    numbers = (word for word in (first, *rest) if any(map(str.isdigit, word)))
    return {word.casefold() for word in (*names, *numbers)} - _FILLERS


def _clauses(said: str) -> list[tuple[str, bool]]:
    """Return each clause, and whether it is a question. "Can you remember that ...?" is not one."""
    found = []
    for sentence in split_sentences(said, at_every_stop=True):
        *firsts, last = _CLAUSE_END.split(sentence)
        asks = sentence.endswith(("?", "？")) and not _ASKS_TO_KEEP.search(sentence)
        found += [*((clause, False) for clause in firsts), (last, asks)]
    return found
