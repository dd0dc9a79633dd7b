"""Fallbacks for short claims that the exact rules do not line up: look for one changed slot."""

from . import dictionary as words
from .competing import is_adjective
from .model import SELF, Claim, Term

# A longer claim has too many ways to be about something else.
_MAX_TERMS = 10
_MANY_VALUED = words.LISTING | words.HAVING | {"favourite"}
_NEVER_SINGLE = words.keys("like have need supported meeting")
_STATING = words.LIGHT | words.keys("price wear promise offer")

ValuePair = tuple[Term, Term]


def changed_slot(old: Claim, new: Claim, left: list[Term], right: list[Term]) -> ValuePair | None:
    """Return the two values, if only they differ. `left` and `right` are the unmatched terms."""
    if "talk" in old.marks | new.marks or max(len(old.terms), len(new.terms)) > _MAX_TERMS:
        return None
    if right and _is_renamed(old, new, right):
        return old.terms[-1], right[0]
    if not left or not right:
        return None
    if _is_other_agent(old, new, left, right) or _is_other_agent(new, old, right, left):
        return left[0], right[0]
    if old.subject == new.subject:
        if _is_other_way(old, new, left, right):
            return left[0], right[0]
        if _is_refilled(old, new, left, right):
            return left[-1], right[-1]
    return _other_amount(old, new, left, right) or _other_amount(new, old, right, left, turned=True)


def _is_refilled(old: Claim, new: Claim, left: list[Term], right: list[Term]) -> bool:
    """Whether the claims have the same words around two values of one sort."""
    # An update may bring its own verb and preposition.
    changed = "change" in new.marks
    left, right = ([t for t in side if t.slot != "verb"] for side in (left, right))
    if not (_is_one_slot(left) and _is_one_slot(right)):
        return False
    sorts = _sorts(left) & _sorts(right)
    if sorts <= {"noun", "manner"} or not changed:
        ours, theirs = left[0], right[0]
        if (old.verb, ours.link, ours.article) != (new.verb, theirs.link, theirs.article):
            return False
    if sorts == {"noun"}:
        return _takes_one_noun(old, left[0], right[0])
    if sorts == {"manner"}:
        return old.verb != "be" and "person" not in old.marks
    return bool(sorts) and _takes_one_value(old, new, left[0])


def _is_one_slot(terms: list[Term]) -> bool:
    return len({term.phrase for term in terms}) == 1 and all(t.slot == "rest" for t in terms)


def _sorts(terms: list[Term]) -> set[str]:
    """What the slot holds, loosely: "Black" is a colour but also a name."""
    if any(t.token.amount is not None or t.token.key in words.KIN | words.LISTING for t in terms):
        return set()
    if terms[0].token.key in words.DAY_PARTS:
        return {"day part"}
    if all(term.token.text.islower() and term.token.text.endswith("ly") for term in terms):
        return {"manner"}
    sorts = {t.token.kind if t.token.text.islower() else "name" for t in terms} - {"word"}
    if len(terms) == 1 and terms[0].token.text.islower() and not is_adjective(terms[0]):
        sorts |= {"noun"} if sorts.isdisjoint(words.QUALITIES - {"job"}) else set()
    return sorts


def _takes_one_noun(old: Claim, value: Term, other: Term) -> bool:
    """What a thing is, is made of or works in. Plain nouns after other verbs are mostly lists."""
    if len(old.terms) - old.terms.index(value) > 1 or old.terms[-2].slot != "verb":
        return False
    if (old.verb, value.link, value.article) != ("be", "", "a"):
        return (old.verb, value.link) in {("make", "of"), ("work", "in")}
    if "person" not in old.marks:
        return len(old.subject) > 1
    # A person is many things, but has one trade.
    tokens = (value.token, other.token)
    return any(t.kind == "job" for t in tokens) and all(t.key not in words.SINGLE for t in tokens)


def _takes_one_value(old: Claim, new: Claim, value: Term) -> bool:
    """A person uses many tools, but one "for formatting", and wears one "size"."""
    keys = {t.token.key for t in old.terms if t.slot == "rest" and t.token.key in new.keys}
    if "person" in old.marks and value.link in ("for", "of", "with"):
        return False
    if keys & words.KIN or old.verb in _NEVER_SINGLE | words.ROLES:
        return False
    if value.link == "from" and old.verb in words.LIGHT and SELF not in old.subject:
        return True
    if old.verb in _MANY_VALUED or keys & words.LISTING:
        return bool(keys & (words.SINGLE | words.GENERIC))
    return bool(keys - words.LIGHT) or (value.article == "a" and old.verb == new.verb)


def _is_other_way(old: Claim, new: Claim, left: list[Term], right: list[Term]) -> bool:
    """Whether one journey is made two ways: "walks to work", "takes the bus to work"."""
    return any(term.link == "to" and term.token.key in new.keys for term in old.terms) and all(
        len(side) == 1 and (side[0].token.key in words.WAYS or side[0].token.kind == "transport")
        for side in (left, right)
    )


def _is_other_agent(passive: Claim, active: Claim, ours: list[Term], theirs: list[Term]) -> bool:
    """Whether two people do one task: "tickets are triaged by A", "B triages the tickets"."""
    if passive.verb != active.verb or "person" not in active.marks:
        return False
    return all(t.link == "by" for t in ours) and all(t.slot == "subject" for t in theirs)


def _is_renamed(old: Claim, new: Claim, right: list[Term]) -> bool:
    """In "Falcon is now called Osprey" the old name is all that points back."""
    named = "name" in old.keys and old.terms[-1].token.key in new.keys
    return named and new.verb == "name" and "change" in new.marks and right[0].slot == "rest"


def _other_amount(
    plain: Claim, other: Claim, ours: list[Term], theirs: list[Term], turned: bool = False
) -> ValuePair | None:
    """One says "the rent is 750", and the other has the rent as its object beside a new amount."""
    if len(ours) != 1 or ours[0].slot != "rest" or ours[0].token.amount is None:
        return None
    topic = plain.subject - {SELF}
    objects = {term.token.key for term in other.terms if term.slot == "rest"}
    amounts = [t for t in theirs if t.slot == "rest" and t.token.amount is not None]
    if not topic or not topic <= objects or len(amounts) != 1:
        return None
    kinds = {ours[0].token.kind, amounts[0].token.kind}
    if len(kinds) > 1 and kinds not in ({"number", "time"}, {"number", "price"}):
        return None
    # Any further word in the object, or a name before it, may make it another thing.
    extra = [term for term in theirs if term is not amounts[0]]
    if any(term.slot == "rest" or term.token.kind != "word" for term in extra):
        return None
    # "The importer has a 60 s timeout" and "I leave the party at 11" are about something else.
    if "change" not in other.marks and (other.subject - {SELF} or other.verb not in _STATING):
        return None
    return (amounts[0], ours[0]) if turned else (ours[0], amounts[0])
