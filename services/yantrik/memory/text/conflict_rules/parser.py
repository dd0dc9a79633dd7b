"""Parsing one clause: subject, verb, the other phrases, polarity and markers."""

import re
from dataclasses import dataclass, field

from . import dictionary as words
from .clauses import ADVERBS, AUXILIARIES, find_verb
from .model import Slot, Term, Token

_CHANGE_VERBS = frozenset({"move", "switch", "replace"})
_MOVES_WITH_TO = words.keys("push drop cut grow fall go bring put turn")
_LOSSES = words.keys("leave sell drop remove lose delete uninstall retire decommission")
_SWAPS = words.keys("replace switch stop drop leave trade")
_RECOLOURS = words.keys("paint repaint dye dyed")
_LEADS_TO_VERB = words.keys("stop start decide agree choose want favourite like keep try get plan")
_STATE_VERBS = words.keys("set choose pick decide agree schedule book get join turn enabled")
_CHANGE_WORDS = ("renam", "rebrand", "took over", "taken ")
_PLURAL = re.compile(r"(?:[^aeiouys]|[gcs]e)s$")
BE = Token("is", "be", "word")
_HAVE = Token("has", "have", "word")


@dataclass
class Draft:
    """A claim while its clause is being read."""

    text: str
    speaker: Token
    subject: list[Term] = field(default_factory=list)
    verb: Token = BE
    rest: list[Term] = field(default_factory=list)
    rejected: list[Token] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    negated: bool = False


def read_clause(tokens: list[Token], speaker: Token, previous: Draft | None) -> Draft | None:
    if tokens[0].key == "if" or any(token.kind == "hedge" for token in tokens):
        return None
    text = " ".join(dict.fromkeys(token.text for token in tokens))
    draft = Draft(text.replace(" 's", "'s").replace(" ,", ","), speaker)
    at = find_verb(tokens)
    if at is None:
        at = _first_value(tokens)
    head, tail = tokens[:at], tokens[at:]
    if any(token.kind == "vague" for token in head):
        return None
    draft.subject = _read_phrases([_as_noun(token) for token in head], "subject", draft)
    draft.rest = _read_phrases(_read_verb(tail, draft), "rest", draft)
    if not draft.subject and not _find_subject(head, draft, previous):
        return None
    _read_appointment(draft)
    _read_swap(draft)
    _read_change(draft)
    _read_polarity(draft)
    if _is_person(draft):
        draft.marks.add("person")
    return draft


def _as_noun(token: Token) -> Token:
    """In a subject an opposite names another thing: the private key is not the public key."""
    return token._replace(key=f"not {token.key}", opposite=False) if token.opposite else token


def _first_value(tokens: list[Token]) -> int:
    """Where the missing "is" belongs in a note such as "Dentist Tuesday 3pm"."""
    for at, token in enumerate(tokens):
        if at and (token.kind == "link" or token.kind in words.STATES or token.amount is not None):
            return at
    return len(tokens)


def _find_subject(head: list[Token], draft: Draft, previous: Draft | None) -> bool:
    """Supply the subject of "She moved" or "... and works at X". False if it cannot be known."""
    kinds = {token.kind for token in head}
    if "we" in kinds:
        return True
    if previous and ("pronoun" in kinds or draft.verb.form != "base"):
        draft.subject = previous.subject
        return True
    # The "they" of "They postponed the reunion" is nobody in particular.
    changes = draft.verb.key in _CHANGE_VERBS | _MOVES_WITH_TO
    return "pronoun" not in kinds or (head[0].key == "they" and changes)


def _read_verb(tokens: list[Token], draft: Draft) -> list[Token]:
    """Read auxiliaries and the main verb into the draft, and return what follows them."""
    auxiliary = ""
    for at, token in enumerate(tokens):
        if token.kind in ADVERBS:
            _read_adverb(token, draft)
        elif token.kind in AUXILIARIES:
            auxiliary = token.kind
            draft.verb = _HAVE if auxiliary == "have" or token.key == "had" else BE
            if auxiliary in ("was", "did"):
                draft.marks.add("past")
        elif not _is_main_verb(token, auxiliary):
            return tokens[at:]
        else:
            if token.form == "past" and auxiliary in ("", "have"):
                draft.marks.add("past")
            draft.verb = _verb_sense(token, auxiliary)
            return _read_second_verb(tokens[at + 1 :], draft)
    return []


def _verb_sense(verb: Token, auxiliary: str) -> Token:
    """Tell "closes at 6" from "is closed", and "called Sam" from "is called Sam"."""
    if verb.key == "open" and verb.opposite and verb.form != "past":
        return verb._replace(key="end", opposite=False)
    if verb.text.lower() == "called" and auxiliary in ("", "have"):
        return verb._replace(key="call")
    return verb


def _is_main_verb(token: Token, auxiliary: str) -> bool:
    if token.kind != "word":
        return False
    if auxiliary in ("be", "was", ":"):
        return token.form in ("past", "ing") or token.key in words.PERSONAL | words.ROLES
    return token.form == "past" if auxiliary == "have" else True


def _read_second_verb(tokens: list[Token], draft: Draft) -> list[Token]:
    """In "stopped eating meat" and "decided to use pnpm" the second verb is the predicate."""
    first = draft.verb.key
    at = 1 if tokens and tokens[0].key == "to" else 0
    if first not in _LEADS_TO_VERB or first == "like" or at >= len(tokens):
        return tokens
    if tokens[at].form != ("base" if at else "ing"):
        return tokens
    draft.marks.discard("past")
    draft.verb = tokens[at]
    if first in ("stop", "start"):
        draft.marks.add("change")
        draft.negated ^= first == "stop"
    return tokens[at + 1 :]


def _read_adverb(token: Token, draft: Draft) -> None:
    if token.key == "without":
        draft.negated = not draft.negated
    elif token.kind in ("not", "ceased"):
        draft.negated = True
    if token.kind == "ceased":
        draft.marks.add("change")
    elif token.kind in ("change", "also", "only", "always"):
        draft.marks.add(token.kind)


def _read_phrases(tokens: list[Token], slot: Slot, draft: Draft) -> list[Term]:
    terms: list[Term] = []
    phrase, link, article = 0, "", ""
    for at, token in enumerate(tokens):
        kind = token.kind
        if _rejects(token, tokens, draft, after_terms=slot == "rest" and bool(terms)):
            phrase, link, article = phrase + 1, "instead", ""
        elif kind in ADVERBS:
            _read_adverb(token, draft)
        elif kind in ("link", ",", ":"):
            phrase, link, article = phrase + 1, token.key if kind == "link" else "", ""
        elif kind in ("a", "the", "'s"):
            article = "a" if kind == "a" else "the"
        elif kind == "self" or (token.key == "user" and at == 0 and token.text[-1] == "r"):
            terms.append(Term(draft.speaker, slot, phrase, link, article))
            article = "the" if token.key == "my" else article
        elif kind not in words.FUNCTION_KINDS:
            terms.append(Term(_in_series(token, tokens[at - 1], at), slot, phrase, link, article))
    draft.rejected += [term.token for term in terms if term.link == "instead"]
    return [term for term in terms if term.link != "instead"]


def _rejects(token: Token, tokens: list[Token], draft: Draft, after_terms: bool) -> bool:
    """Whether the phrase that this token opens is the alternative that lost."""
    if token.kind == "instead" or (token.key in ("not", "never") and after_terms):
        return True
    if token.key == "from":
        moves = draft.verb.key in _MOVES_WITH_TO and any(other.key == "to" for other in tokens)
        return moves or draft.verb.key in _CHANGE_VERBS
    return token.key in ("over", "to", "than") and after_terms and draft.verb.key == "favourite"


def _in_series(token: Token, before: Token, at: int) -> Token:
    if at and token.kind == "number" and (before.key in words.SERIES or token.text[0] == "#"):
        return token._replace(kind="serial", amount=None)
    return token


def _read_appointment(draft: Draft) -> None:
    """Read "A replaced B as lead" and "we made A the lead" as "A is now the lead"."""
    if draft.verb.key == "replace" and draft.subject:
        title = [term for term in draft.rest if term.link == "as"]
    elif draft.verb.key in ("make", "name") and draft.verb.form == "past":
        title = [term for term in draft.rest if term.article == "the" and not term.phrase]
        holder = [term._replace(slot="subject") for term in draft.rest if term not in title]
        if not title or not holder or draft.rest[0] in title:
            return
        draft.subject = holder
    else:
        return
    if title:
        draft.verb = BE
        draft.rest = [Term(term.token, "rest", article="the") for term in title]
        draft.marks.add("change")


def _read_swap(draft: Draft) -> None:
    """Find the loser in "swapped A for B", "replaced A with B" and "A was replaced by B"."""
    if draft.verb.key not in _SWAPS or not draft.rest:
        return
    lost = [term for term in draft.rest if term.phrase == 0]
    kept = draft.rest[len(lost) :]
    if not kept:
        return
    if draft.verb.key == "replace" and kept[0].link in ("by", "with"):
        if not lost:
            lost, draft.subject = draft.subject, []
    elif not lost or kept[0].link != "for" or kept[0].token.kind == "word" or kept[0].token.amount:
        return
    draft.verb = draft.verb._replace(key="replace")
    draft.rejected += [term.token for term in lost]
    draft.rest = [t._replace(link="with") if t.phrase == kept[0].phrase else t for t in kept]


def _read_change(draft: Draft) -> None:
    verb = draft.verb
    goes_to = next((term for term in draft.rest if term.link == "to"), None)
    if verb.key in _MOVES_WITH_TO and goes_to and goes_to.token.amount is not None:
        if verb.form == "past":
            draft.verb = verb = verb._replace(key="switch")
    elif verb.key == "join" and draft.rest and draft.rest[0].token.kind == "name":
        draft.marks.add("change")
    elif verb.key in _RECOLOURS and draft.rest and draft.rest[-1].token.kind == "colour":
        draft.verb = verb = verb._replace(key="switch")
    if verb.key in _CHANGE_VERBS or verb.text.lower().startswith(_CHANGE_WORDS):
        draft.marks.add("change")
    lasting = draft.verb.key in _CHANGE_VERBS | _STATE_VERBS | words.ONCE | words.ROLES
    entered = bool(draft.rest) and draft.rest[0].token.kind in words.STATES and verb.key == "go"
    if lasting or entered or ("change" in draft.marks and draft.verb.key == "be"):
        draft.marks.discard("past")


def _read_polarity(draft: Draft) -> None:
    verb = draft.verb
    ended = verb.key == "stop" or (verb.key in _LOSSES and verb.form == "past")
    if verb.text == "retired" and not draft.rest:
        # "The old endpoint is retired" says that it is gone. "Dad is retired" does not.
        ended = any(term.article == "the" for term in draft.subject[:1])
    if verb.key == "confirmed" and verb.opposite and draft.rest and not draft.rest[0].link:
        ended, verb = True, verb._replace(opposite=False)
    if (ended and not any(term.link == "to" for term in draft.rest)) or verb.key == "avoid":
        draft.verb = Token(verb.text, "have", "word")
        draft.negated = not draft.negated
        draft.marks = draft.marks - {"past"} | {"change"}
    if len(draft.rest) > 1 and draft.rest[0].token.text == "off" and not draft.rest[1].phrase:
        # "Is off the diet" denies "is on the diet".
        draft.rest, draft.negated = draft.rest[1:], not draft.negated
    for token in (verb, *(term.token for term in draft.rest)):
        draft.negated ^= token.opposite


def _is_person(draft: Draft) -> bool:
    """Whether the subject is the speaker or a bare name. A project's name passes too."""
    if not 0 < len(draft.subject) <= 2:
        return False
    first, last = draft.subject[0], draft.subject[-1]
    if last.token is draft.speaker:
        return True
    bare = not last.article and last.token.amount is None and last.token.key not in words.SINGLE
    common = last.token.form or (last.token.kind == "word" and _PLURAL.search(last.token.text))
    return bare and not common and (first is last or last.token.kind == "name")
