"""Decides whether two terms are competing values for one attribute."""

from .dictionary import CATEGORY_KINDS, HAVING, LIGHT, LISTING, SINGLE, STATES
from .model import Claim, Term

CALENDAR = frozenset({"day", "month", "year", "weekday", "quarter", "time"})
PLACES = frozenset({"city", "country"})

# Prepositions that can introduce the same value: "is on Monday", "moved to Tuesday".
_NEUTRAL_LINKS = frozenset({"", "in", "on", "at", "to", "of", "as", "into", "under", "by"})


def are_rivals(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    one, other = old.token, new.token
    if "serial" in (one.kind, other.kind) or not _links_agree(old, new, newer):
        return False
    if one.amount is not None or other.amount is not None:
        return _rival_amounts(old, new, older, newer)
    if _is_list(older, newer):
        return one.kind == other.kind and one.kind in STATES
    if one.kind in CATEGORY_KINDS and other.kind in CATEGORY_KINDS:
        return one.kind == other.kind or _names_attribute(older, newer)
    if one.key in LIGHT and other.key in LIGHT:
        return False
    return _rival_words(old, new, older, newer)


def _links_agree(old: Term, new: Term, newer: Claim) -> bool:
    if old.link == new.link or {old.link, new.link} <= _NEUTRAL_LINKS:
        return True
    if "change" in newer.marks and new.link in ("to", "with", ""):
        return old.link not in ("with", "near") or newer.verb != "move"
    return old.token.amount is not None and bool({old.link, new.link} & _NEUTRAL_LINKS)


def _rival_amounts(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    one, other = old.token, new.token
    if one.amount is None or other.amount is None:
        return False
    kinds = {one.kind, other.kind}
    if len(kinds) == 2 and ("number" not in kinds or kinds & (CALENDAR - {"time", "year"})):
        return False
    if _is_list(older, newer) and _has_label(old, older):
        return False
    # One person swims on Mondays and on Thursdays; one meeting has one day.
    habit = "person" in older.marks and (older.verb in LISTING or older.verb in HAVING)
    return not (habit and one.kind == "weekday" and older.verb != "run") or _replaces(newer)


def _has_label(term: Term, claim: Claim) -> bool:
    """Whether a number follows the name it belongs to, as in "Python 3.11"."""
    before = claim.terms[claim.terms.index(term) - 1]
    return before.slot == "rest" and before.phrase == term.phrase and before.token.amount is None


def _replaces(newer: Claim) -> bool:
    return "change" in newer.marks or "only" in newer.marks


def _is_list(older: Claim, newer: Claim) -> bool:
    if "only" in older.marks or "only" in newer.marks or newer.verb == "switch":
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
    named = {claim.verb} - HAVING
    subject = [term.token.key for term in claim.terms if term.slot == "subject"]
    if claim.verb in ("be", "switch"):
        named.update(subject)
    elif "person" not in claim.marks or "holder" in claim.marks:
        named.add(claim.verb)
    return named & SINGLE


def _is_name(term: Term) -> bool:
    return term.token.kind != "word"


def _rival_words(old: Term, new: Term, older: Claim, newer: Claim) -> bool:
    """Two words of no known type compete only where the sentence leaves room for one."""
    if "holder" in older.marks or "holder" in newer.marks:
        return _is_name(old) == _is_name(new) or not (old.article or new.article)
    alike = _is_name(old) == _is_name(new)
    if _names_attribute(older, newer):
        if "favourite" in older.keys and not older.subject - {"@self"}:
            return _replaces(newer) or _shares_object(older, newer)
        return alike or (old.article == new.article and not old.article)
    if "only" in older.marks & newer.marks or newer.verb == "switch":
        return alike or not (old.article or new.article)
    if not (_is_name(old) and _is_name(new)):
        return alike and older.verb == newer.verb and _replaces(newer) and _has_role(old, older)
    if _replaces(newer) or _shares_object(older, newer):
        return True
    if "person" in older.marks and not old.link:
        return False
    return older.verb not in HAVING or bool(old.link and "person" not in older.marks)


def _has_role(term: Term, claim: Claim) -> bool:
    return claim.verb not in ("be", "have", "need") or bool(term.link)


def _shares_object(older: Claim, newer: Claim) -> bool:
    """Whether both name the same purpose or object, as in "use X for billing"."""
    return any(
        term.slot == "rest"
        and term.token.kind in ("word", "name")
        and term.token.key in newer.keys
        and term.token.key not in LIGHT
        and older.verb not in ("need", "have")
        for term in older.terms
    )
