"""Decides whether two terms are competing values for one attribute."""

from . import dictionary as words
from .dictionary import CATEGORY_KINDS, HAVING, LIGHT, LISTING, NAMED
from .model import Claim, Term

CALENDAR = frozenset({"day", "month", "year", "weekday", "quarter", "time"})

# Prepositions that can introduce the same value: "is on Monday", "moved to Tuesday".
_NEUTRAL_LINKS = frozenset({"", "in", "on", "at", "to", "of", "as", "into", "under", "by"})
_PLACE_LINKS = frozenset({"in", "at", "on", "under", "behind", "inside", "next"})
_ADJECTIVE_ENDINGS = ("ful", "ous", "ble", "ive", "less", "ish", "ed", "ly", "ic", "ent", "ant")


def values_compete(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    one, other = old.token, new.token
    if _is_counted(old, older) or _is_counted(new, newer):
        return False
    if "serial" in (one.kind, other.kind) or not _links_agree(old, new, older, newer):
        return False
    if one.amount is not None or other.amount is not None:
        return _competing_amounts(old, new, older, newer)
    if old.link != new.link and older.verb == newer.verb and newer.verb in words.HABITS:
        return False
    if _is_list(older, newer):
        return one.kind == other.kind and one.kind in words.STATES
    if one.kind in CATEGORY_KINDS and other.kind in CATEGORY_KINDS:
        shared = _attributes(older) & _attributes(newer) - NAMED - {older.verb}
        return one.kind == other.kind or bool(shared)
    if {one.kind, other.kind} & words.QUALITIES and _attributes(older) <= NAMED:
        return "job" in (one.kind, other.kind) and "job" in (older.verb, newer.verb)
    if one.key in LIGHT and other.key in LIGHT:
        return False
    return _competing_words(old, new, older, newer)


def _links_agree(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    if old.link == new.link or {old.link, new.link} <= _NEUTRAL_LINKS:
        return True
    if {old.link, new.link} <= _PLACE_LINKS:
        return True
    if old.token.kind == new.token.kind in CATEGORY_KINDS and {old.link, new.link} == {"", "with"}:
        return True
    if "" in (old.link, new.link) and older.verb != newer.verb and _names_attribute(older, newer):
        return "for" not in (old.link, new.link)
    if "change" in newer.marks and new.link in ("to", "with", "until", ""):
        return old.link not in ("with", "near") or newer.verb != "move"
    return old.token.amount is not None and bool({old.link, new.link} & _NEUTRAL_LINKS)


def _competing_amounts(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    one, other = old.token, new.token
    if one.amount is None or other.amount is None:
        return False
    kinds = {one.kind, other.kind}
    if len(kinds) == 2 and ("number" not in kinds or kinds & (CALENDAR - {"time", "year"})):
        return False
    if len(kinds) == 2 and (_counts_noun(old, older) or _counts_noun(new, newer)):
        return False
    labelled = _has_label(old, older) or _has_label(new, newer)
    if labelled and (_is_list(older, newer) or (len(kinds) == 2 and old.link != new.link)):
        return False
    # One person swims on Mondays and on Thursdays; one meeting has one day.
    habit = "person" in older.marks and (older.verb in LISTING or older.verb in HAVING)
    return not (habit and one.kind == "weekday" and older.verb != "run") or _replaces(newer)


def _is_counted(term: Term, claim: Claim) -> bool:
    """Whether a plain word is only what a number counts: the "grade" of "third grade"."""
    return term.token.kind == "word" and any(
        other.slot == "rest" and other.phrase == term.phrase and other.token.kind == "number"
        for other in claim.terms
    )


def _counts_noun(term: Term, claim: Claim) -> bool:
    """Whether a bare number has its own noun: "400 tests" does not compete with "90 seconds"."""
    after = claim.terms[claim.terms.index(term) + 1 :][:1]
    return term.token.kind == "number" and any(
        noun.phrase == term.phrase and noun.token.kind == "word" for noun in after
    )


def _has_label(term: Term, claim: Claim) -> bool:
    """Whether a number follows the name it belongs to, as in "Python 3.11"."""
    before = claim.terms[claim.terms.index(term) - 1]
    return before.slot == "rest" and before.phrase == term.phrase and before.token.amount is None


def _replaces(newer: Claim) -> bool:
    return "change" in newer.marks or "only" in newer.marks


def _is_list(older: Claim, newer: Claim) -> bool:
    if {"only", "holder"} & (older.marks | newer.marks) or newer.verb == "switch":
        return False
    if "change" in newer.marks and older.verb == newer.verb and newer.verb in words.HABITS:
        return False
    return older.verb in LISTING or newer.verb in LISTING or _lists_in_noun(older)


def _lists_in_noun(claim: Claim) -> bool:
    """Whether the list word follows the verb, as in "is allergic to" and "is good at"."""
    rest = [term for term in claim.terms if term.slot == "rest"]
    return len(rest) > 1 and rest[0].token.key in LISTING and rest[1].link != ""


def _names_attribute(older: Claim, newer: Claim) -> bool:
    """Whether both claims are about an attribute that has one value at a time."""
    return any(_attributes(one) & other.keys for one, other in ((older, newer), (newer, older)))


def _attributes(claim: Claim) -> set[str]:
    named = {claim.verb, *words.VERB_NOUNS.get(claim.verb, ())} - HAVING
    subject = [term.token.key for term in claim.terms if term.slot == "subject"]
    if claim.verb in ("be", "switch"):
        named.update(subject)
    elif "person" not in claim.marks or "holder" in claim.marks:
        named.add(claim.verb)
    return named & words.SINGLE


def _is_name(term: Term) -> bool:
    return term.token.kind != "word"


def _competing_words(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    """Two words of no known type compete only where the sentence leaves room for one."""
    if "holder" in older.marks or "holder" in newer.marks:
        one_role = older.verb == newer.verb != "be" or "favourite" in older.subject & newer.subject
        return one_role or _may_be_names(old, new, older, newer)
    if older.verb == newer.verb == "switch" and not (old.link and new.link):
        # The object is what was changed, and not its value.
        return False
    if _names_attribute(older, newer):
        return _fill_attribute(old, new, older, newer)
    names = _is_name(old) and _is_name(new)
    if "talk" in older.marks | newer.marks and not (names and older.verb == newer.verb):
        return False
    alike = _is_name(old) == _is_name(new)
    if "only" in older.marks & newer.marks or (newer.verb == "switch" and new.link == "to"):
        return alike or not (old.article or new.article)
    if _fill_one_place(old, new, older, newer):
        return True
    if not names:
        return alike and older.verb == newer.verb and _replaces(newer) and _has_role(old, older)
    if _replaces(newer) or _shares_object(old, older, newer):
        return True
    if "person" in older.marks and not old.link:
        return False
    return older.verb not in HAVING or bool(old.link and "person" not in older.marks)


def _fill_one_place(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    """Whether both say where or how one thing is: "the key is in X", "hashed with X"."""
    if is_adjective(old) or is_adjective(new):
        return False
    if "person" in older.marks and not _shares_object(old, older, newer):
        return False
    if old.link in _PLACE_LINKS and newer.verb == "move" and new.link in ("to", "into"):
        return True
    if old.link in _PLACE_LINKS and new.link in _PLACE_LINKS:
        return older.verb not in ("work", "have") and (old.link == new.link or _both_the(old, new))
    if older.verb != newer.verb or old.link != new.link or old.link in ("for", "of"):
        return False
    if old.link:
        return older.verb not in HAVING or _shares_object(old, older, newer)
    # "The house style is Chicago" names one value; "Heron is a library" is one of many truths.
    is_attribute = older.verb == "be" and len(older.subject) > 1 and "person" not in older.marks
    return is_attribute and "a" not in (old.article, new.article)


def _both_the(old: Term, new: Term) -> bool:
    return old.article == new.article == "the"


def is_adjective(term: Term) -> bool:
    token = term.token
    if token.kind != "word" or term.article:
        return False
    return token.key in words.ADJECTIVES or token.text.endswith(_ADJECTIVE_ENDINGS)


def _may_be_names(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    """In a text written without capitals, any word may be a name."""
    return all(_is_name(t) or c.text.islower() for t, c in ((old, older), (new, newer)))


def _fill_attribute(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    if "favourite" in older.keys and older.verb == "favourite" and "person" in older.marks:
        return _replaces(newer) or _shares_object(old, older, newer)
    if older.verb == newer.verb == "be" and _attributes(older) | _attributes(newer) <= NAMED:
        return old.link == new.link and _may_be_names(old, new, older, newer)
    return _is_name(old) == _is_name(new) or not (old.article or new.article)


def _has_role(term: Term, claim: Claim) -> bool:
    return claim.verb not in ("be", "have", "need") or bool(term.link)


def _shares_object(value: Term, older: Claim, newer: Claim) -> bool:
    """Whether both name one purpose or object beside the value, as in "use X for billing"."""
    return older.verb not in ("need", "have") and any(
        term.slot == "rest"
        and term.phrase != value.phrase
        and term.token.key in newer.keys
        and (term.token.key not in LIGHT or term.token.key in words.GENERIC)
        for term in older.terms
    )
