"""Whether a sentence that a model wrote says only what it was given."""

import re

from yantrik.language.sentences import split_sentences
from yantrik.purge.forget_requests import is_only_a_request

_STEM = 4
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
    """Its names and numbers were all said, most of its words too, and it denies what was denied."""
    wanted = stems(fact)
    if not wanted or len(wanted & stems(said)) < _SHARE * len(wanted):
        return False
    if not _particulars(fact) <= set(_words(said.casefold())):
        return False
    clause, is_question = max(_clauses(said), key=lambda found: len(wanted & stems(found[0])))
    if len(_CLAUSE_END.split(fact)) > 1:  # it spans clauses, and so may any denial
        clause = said
    return not is_question and bool(_NEGATION.search(fact)) == bool(_NEGATION.search(clause))


def is_off_the_record(said: str) -> bool:
    return bool(_OFF_THE_RECORD.search(said))


def is_not_to_keep(said: str) -> bool:
    """Nor is a request to forget, which names the very thing that is to go."""
    return is_off_the_record(said) or is_only_a_request(said)


def is_grounded_change(old: str, new: str, said: str) -> bool:
    """It adds something, and what it adds was stated. A question states nothing."""
    stated = " ".join(clause for clause, asks in _clauses(said) if not asks)
    added = stems(new) - stems(old)
    if bool(_NEGATION.search(new)) != bool(_NEGATION.search(old)):
        return is_grounded(new, said)
    particulars = _particulars(new) - set(_words(old.casefold()))
    return (
        bool(added or particulars)
        and len(added & stems(stated)) >= _SHARE * len(added)
        and particulars <= set(_words(stated.casefold()))
    )


def is_faithful_merge(merged: str, *sides: str) -> bool:
    """It has just the names and numbers of the sides, most of their words, and any denial."""
    both = "\n".join(sides)
    for text, source in ((merged, both), *((side, merged) for side in sides)):
        wanted = stems(text)
        if not wanted or len(wanted & stems(source)) < _SHARE * len(wanted):
            return False
        if not _particulars(text) <= set(_words(source.casefold())):
            return False
    return bool(_NEGATION.search(merged)) == bool(_NEGATION.search(both))


def stems(text: str) -> set[str]:
    words = (word for word in _words(_NEGATION.sub(" ", text.casefold())) if word not in _FILLERS)
    return {word.removesuffix("s")[:_STEM] for word in words} - {"", "don", "doe", "isn", "wasn"}


def _words(text: str) -> list[str]:
    return [re.split("['’]", word)[0] for word in _WORD.findall(text)]


def _particulars(fact: str) -> set[str]:
    first, *rest = _words(fact)
    names = (word for word in rest if word[0].isupper())
    numbers = (word for word in (first, *rest) if any(map(str.isdigit, word)))
    return {word.casefold() for word in (*names, *numbers)} - _FILLERS


def _clauses(said: str) -> list[tuple[str, bool]]:
    """Each with whether it asks. "Can you remember that ...?" tells."""
    found = []
    for sentence in split_sentences(said, at_every_stop=True):
        *firsts, last = _CLAUSE_END.split(sentence)
        asks = sentence.rstrip().endswith(("?", "？")) and not _ASKS_TO_KEEP.search(sentence)
        found += [*((clause, False) for clause in firsts), (last, asks)]
    return found
