"""Comparing two texts' claims: line them up, and judge the terms left over on each side."""

from itertools import pairwise

from . import dictionary as words
from .competing import CALENDAR, values_compete
from .dictionary import CATEGORY_KINDS, LIGHT, SCOPES
from .model import SELF, Claim, Claims, Contradiction, Term
from .slots import ValuePair, changed_slot
from .templates import compare_templates
from .values import same_value

# Prepositions that limit a claim to some cases.
_LIMITING_LINKS = frozenset({"for", "during", "after", "before", "when", "while", "if", "unless"})
# "Notes on X" names a topic and claims nothing.
_TITLES = frozenset({"note", "thought", "idea", "comment", "question", "update", "detail", "todo"})
_MAX_QUOTE = 80
# Claims that differ in more terms than this are about different things.
_MAX_UNMATCHED = 8


def compare(older: Claims, newer: Claims) -> Contradiction | None:
    """Return the first contradiction between two texts' claims, if there is one."""
    for new in newer.claims:
        for old in older.claims:
            found = _compare_claims(old, new) if _may_contradict(old, new) else None
            if found and not _is_restated(old, newer) and not _is_restated(new, older):
                return found
    for new_template in newer.templates:
        for old_template in older.templates:
            found = compare_templates(old_template, new_template)
            if found and old_template not in newer.templates:
                return found
    return None


def _is_restated(claim: Claim, others: Claims) -> bool:
    """Whether the other text makes this claim too, and so holds that both are true."""
    return any(c.keys == claim.keys and c.negated == claim.negated for c in others.claims)


def _may_contradict(old: Claim, new: Claim) -> bool:
    """A cheap first test: whether the two have enough in common."""
    if old.subject and old.subject <= _TITLES:
        return False
    shared = (old.keys & new.keys) - {"be"}
    if "talk" in old.marks:
        return bool(shared - (LIGHT - words.PERSONAL) - old.subject) and _same_subject(old, new)
    return bool(shared - LIGHT or (shared and old.subject == new.subject)) or _rejects(new, old)


def _same_subject(old: Claim, new: Claim) -> bool:
    # "We moved from A to B" is about whatever A was used for.
    if not new.subject and _rejects(new, old) and len({t.phrase for t in new.terms if t.link}) == 1:
        return True
    old_extra, new_extra = old.subject - new.keys, new.subject - old.keys
    # Notes often drop "I", or say "we" for it.
    # In "I keep the thermostat at 21" the thermostat is what matters.
    if not ("person" in old.marks and "person" in new.marks):
        old_extra, new_extra = old_extra - {SELF}, new_extra - {SELF}
    if not old_extra and not new_extra:
        return True
    if new_extra:
        return not old_extra and all(_is_aside(key) for key in new_extra)
    # An update may shorten the name: "the budget review" becomes "the review".
    shortened = "change" in new.marks and _head(old) in new.subject and not old_extra & SCOPES
    return (shortened and not _has_serial(old, old_extra)) or all(
        _is_aside(key) for key in old_extra
    )


def _rejects(new: Claim, old: Claim) -> bool:
    return any(
        term.slot == "rest" and term.token.key == token.key and token.key not in LIGHT
        for token in new.rejected
        for term in old.terms
    )


def _is_aside(key: str) -> bool:
    """Whether a key of the subject may go unsaid, as in "the (weekly) class"."""
    return key.startswith("period:")


def _head(claim: Claim) -> str:
    keys = [t.token.key for t in claim.terms if t.slot == "subject" and not t.link]
    return next((key for key in reversed(keys) if key not in LIGHT), "")


def _has_serial(claim: Claim, keys: frozenset[str]) -> bool:
    return any(term.token.key in keys and term.token.kind == "serial" for term in claim.terms)


def _compare_claims(old: Claim, new: Claim) -> Contradiction | None:
    left, right = _unmatched(old, new), _unmatched(new, old)
    if max(len(left), len(right)) > _MAX_UNMATCHED:
        return None
    same_subject = _same_subject(old, new)
    if same_subject and (found := _rejection(old, new, left, right)):
        return found
    if same_subject and old.negated != new.negated:
        if _denies(old, new, left, right) if old.negated else _denies(new, old, right, left):
            return Contradiction("negation", _against(old.text, new.text))
        return None
    if old.negated or new.negated or "also" in new.marks or _are_events(old, new):
        return None
    pair = _competing_values(old, new, left, right) if same_subject else None
    if pair := pair or changed_slot(old, new, _weighty(left), _weighty(right)):
        return Contradiction("value", _against(_quote(pair[0], left), _quote(pair[1], right)))
    return None


def _unmatched(claim: Claim, other: Claim) -> list[Term]:
    return [
        term
        for term in claim.terms
        if term.token.key not in other.keys
        and not (
            term.token.amount is not None
            and any(same_value(term.token, theirs.token) for theirs in other.terms)
        )
    ]


def _weighty(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.token.key not in LIGHT and term.token.key != SELF]


def _are_events(old: Claim, new: Claim) -> bool:
    """Whether these are past events, which may both be true. "The total was 40" is no event."""
    if "past" in old.marks and "past" in new.marks:
        dated = any(term.token.kind in CALENDAR for term in (*old.terms, *new.terms))
        return dated or old.verb not in ("be", "price") or "person" in old.marks
    return "past" in new.marks or ("past" in old.marks and "change" not in new.marks)


def _rejection(old: Claim, new: Claim, left: list[Term], right: list[Term]) -> Contradiction | None:
    """Return a contradiction if the newer claim rejects what the older one chose."""
    if not new.rejected or old.negated or new.negated or "past" in old.marks:
        return None
    rejected = {token.key for token in new.rejected} - LIGHT
    lost = [term for term in left if term.token.key in rejected]
    chosen = [term for term in _weighty(right) if term.slot == "rest"]
    if not lost or not chosen:
        return None
    others = [term for term in _weighty(left) if term.phrase != lost[0].phrase]
    if _scopes_differ(others, [term for term in chosen if term.phrase != chosen[0].phrase]):
        return None
    if old.verb == "like" and new.verb == "favourite":
        return None
    return Contradiction("value", _against(_quote(lost[0], left), _quote(chosen[0], right)))


def _denies(denial: Claim, claim: Claim, denied: list[Term], claimed: list[Term]) -> bool:
    """Whether the denial covers the claim. A narrower denial is only an exception to it."""
    if denial.verb == "have" and "visit" in denial.keys & claim.keys:
        # "Has never been to" covers all of the past.
        return not _weighty(denied)
    if ("past" in claim.marks) != ("past" in denial.marks) and denial.verb not in claim.keys:
        return False
    if _is_history(denial, claim) or _is_history(claim, denial):
        return False
    denied, claimed = _weighty(denied), _weighty(claimed)
    if "change" in denial.marks:
        denied = _without_dates(denied, claimed)
        is_about_use = all(term.token.key in words.IN_USE for term in claimed)
        if denial.verb == "have" and not denied and is_about_use:
            return True
    if any(term.slot != "verb" for term in denied):
        return False
    if denied and claim.verb not in LIGHT and claim.verb not in denial.keys:
        return False
    if any(term.token.key in SCOPES for term in claimed) and "always" not in denial.marks:
        return not denied and ("change" in denial.marks or "person" in denial.marks)
    return len((denial.keys & claim.keys) - LIGHT - claim.subject) > 0 or not (denied or claimed)


def _is_history(claim: Claim, other: Claim) -> bool:
    """Whether one claim is about some time gone by and the other about now."""
    gone_by = "past" in claim.marks and not claim.keys.isdisjoint(("last", "yesterday", "ago"))
    return gone_by and "past" not in other.marks


def _without_dates(terms: list[Term], others: list[Term]) -> list[Term]:
    """Drop the words that date a change, as in "quit in March"."""
    if any(term.token.kind in CALENDAR for term in others):
        return terms
    return [t for t in terms if t.token.kind not in ("day", "month", "year", "duration")]


def _competing_values(
    old: Claim, new: Claim, left: list[Term], right: list[Term]
) -> ValuePair | None:
    if not _verbs_agree(old, new):
        return None
    for one in left:
        for other in right:
            if (
                one.slot == other.slot == "rest"
                and values_compete(one, other, old, new)
                and _rest_agrees(_beside(one, left), _beside(other, right), one, old, new)
            ):
                return one, other
    return None


def _verbs_agree(old: Claim, new: Claim) -> bool:
    if _lacks_attribute(old, new) or _lacks_attribute(new, old):
        return False
    if old.verb in new.keys or new.verb in old.keys:
        return True
    if new.verb == "join":
        return "school" in old.keys
    return {old.verb, new.verb} <= LIGHT or _is_vague(old) or _is_vague(new)


def _is_vague(claim: Claim) -> bool:
    """Whether the verb can stand in for another: "backups run", but not "I run"."""
    if claim.verb in words.ACTIVITIES:
        return claim.verb == "run" and SELF not in claim.subject
    return claim.verb in LIGHT


def _lacks_attribute(claim: Claim, other: Claim) -> bool:
    return (
        claim.verb in words.PERSONAL
        and claim.verb not in other.keys
        and bool({"person", "holder"} & claim.marks or claim.verb in ("owner", "lead", "name"))
    )


def _beside(value: Term, terms: list[Term]) -> list[Term]:
    """The unmatched terms that are not part of the value itself."""
    others = [term for term in _weighty(terms) if term.slot == "rest" and term is not value]
    if value.token.amount is None:
        return [term for term in others if term.phrase != value.phrase]
    return [term for term in others if term.token.text != value.token.text]


def _rest_agrees(left: list[Term], right: list[Term], value: Term, old: Claim, new: Claim) -> bool:
    """Whether the words around two competing values leave them about the same thing."""
    changed = "change" in new.marks
    if old.verb != new.verb and (_is_predicate(left, old) or _is_predicate(right, new)):
        return False
    if value.token.kind == "number" and old.verb != new.verb and _counts(left + right, old, new):
        return False
    if value.token.kind in CALENDAR and (changed or old.verb in LIGHT - {"have", "run", "work"}):
        # One event has one moment, however many of its parts differ.
        left = [term for term in left if not _tells_when(term)]
        right = [term for term in right if not _tells_when(term)]
    if value.token.amount is not None:
        left, right = _without_range_end(left, value), _without_range_end(right, value)
    if changed:
        return not _scopes_differ(left, _without_dates(right, left))
    if left and right:
        if any(term.phrase == 0 and not term.link for term in left + right):
            return False
        return not _scopes_differ(left, right) and not any(map(_limits, left + right))
    is_choice = value.token.kind in CATEGORY_KINDS - words.STATES
    return not any(_limits(term) or (is_choice and term.phrase == 0) for term in left + right)


def _without_range_end(terms: list[Term], start: Term) -> list[Term]:
    """In "9 to 5" the 5 belongs to the value."""
    return [t for t in terms if t.link not in ("to", "until") or t.token.kind != start.token.kind]


def _is_predicate(terms: list[Term], claim: Claim) -> bool:
    """Whether a leftover word follows "is" and so does the work of a verb."""
    return claim.verb == "be" and any(term.token.kind in words.STATES for term in terms)


def _tells_when(term: Term) -> bool:
    return term.token.kind in CALENDAR or term.token.key in words.DAY_PARTS


def _counts(terms: list[Term], old: Claim, new: Claim) -> bool:
    """Whether one of the terms is what a number counts, as in "has 12 endpoints"."""
    return any(
        number.token.kind == "number" and noun.phrase == number.phrase and noun in terms
        for claim in (old, new)
        for number, noun in pairwise(claim.terms)
    )


def _limits(term: Term) -> bool:
    return term.token.key in SCOPES or term.link in _LIMITING_LINKS or term.token.kind == "serial"


def _scopes_differ(left: list[Term], right: list[Term]) -> bool:
    return any(
        one.link == other.link or (_limits(one) and _limits(other))
        for one in left
        for other in right
    )


def _quote(value: Term, terms: list[Term]) -> str:
    if value.token.amount is not None:
        return value.token.text
    phrase = [t for t in terms if t.slot == value.slot and t.phrase == value.phrase] or [value]
    return " ".join(t.token.text for t in phrase if t is value or t.token.key not in LIGHT)


def _against(old: str, new: str) -> str:
    return f'"{old[:_MAX_QUOTE]}" against "{new[:_MAX_QUOTE]}"'
