"""Reads each clause as a claim: subject, verb, the other phrases, polarity and markers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from . import dictionary as words
from .clauses import ADVERBS, AUXILIARIES, clauses, find_verb, sentences, split_speaker
from .model import SELF, Claim, Claims, Slot, Template, Term, Token
from .templates import read_template
from .tokens import tokenize

MAX_CLAIMS = 32

_CHANGE_VERBS = frozenset({"move", "switch", "replace"})
_MOVES_WITH_TO = words.keys("push drop cut grow fall go bring put turn")
_LOSSES = words.keys("leave sell drop remove lose delete uninstall")
_LEADS_TO_VERB = words.keys("stop start decide agree choose want favourite like keep try get plan")
_STATE_VERBS = words.keys("set choose pick decide agree schedule book get join")
_BE = Token("is", "be", "word")
_HAVE = Token("has", "have", "word")


@dataclass
class _Draft:
    """A claim while its clause is being read."""

    text: str
    speaker: Token
    subject: list[Term] = field(default_factory=list)
    verb: Token = _BE
    rest: list[Term] = field(default_factory=list)
    rejected: list[Token] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    negated: bool = False


def read_claims(text: str) -> Claims:
    """Parse a text once, for any number of comparisons."""
    name, body = split_speaker(text)
    speaker = Token(name or "I", words.stems([name.lower()])[0] if name else SELF, "name")
    claims: list[Claim] = []
    templates: list[Template] = []
    previous: _Draft | None = None
    for sentence in sentences(body):
        if template := read_template(sentence):
            templates.append(template)
            continue
        for clause in clauses(tokenize(sentence)):
            draft = _read_clause(clause, speaker, previous)
            if draft is None or (name and not _is_about(draft, speaker)):
                continue
            claims += map(_finish, _readings(draft))
            previous = draft
    return Claims(tuple(claims[:MAX_CLAIMS]), tuple(templates))


def _is_about(draft: _Draft, speaker: Token) -> bool:
    """In talk, a clause that names neither its speaker nor a value is a remark."""
    terms = draft.subject + draft.rest
    return any(term.token is speaker or term.token.amount is not None for term in terms)


def _read_clause(tokens: list[Token], speaker: Token, previous: _Draft | None) -> _Draft | None:
    if tokens[0].key == "if" or any(token.kind == "hedge" for token in tokens):
        return None
    text = " ".join(dict.fromkeys(token.text for token in tokens))
    draft = _Draft(text.replace(" 's", "'s").replace(" ,", ","), speaker)
    at = find_verb(tokens)
    if at is None:
        at = _first_value(tokens)
    head, tail = tokens[:at], tokens[at:]
    if any(token.kind == "vague" for token in head):
        return None
    draft.subject = _read_phrases(head, "subject", draft)
    draft.rest = _read_phrases(_read_verb(tail, draft), "rest", draft)
    if not draft.subject and not _find_subject(head, draft, previous):
        return None
    _read_change(draft)
    _read_polarity(draft)
    if _is_person(draft):
        draft.marks.add("person")
    return draft


def _first_value(tokens: list[Token]) -> int:
    """Where the missing "is" belongs in a note such as "Dentist Tuesday 3pm"."""
    opens = (at for at, t in enumerate(tokens) if at and (t.kind == "link" or t.amount is not None))
    return next(opens, len(tokens))


def _find_subject(head: list[Token], draft: _Draft, previous: _Draft | None) -> bool:
    """Supply the subject of "She moved" or "... and works at X". False if it cannot be known."""
    kinds = {token.kind for token in head}
    if "we" in kinds:
        return True
    if previous and ("pronoun" in kinds or draft.verb.form != "base"):
        draft.subject = previous.subject
        return True
    return "pronoun" not in kinds


def _read_verb(tokens: list[Token], draft: _Draft) -> list[Token]:
    """Read auxiliaries and the main verb into the draft, and return what follows them."""
    auxiliary = ""
    for at, token in enumerate(tokens):
        if token.kind in ADVERBS:
            _read_adverb(token, draft)
        elif token.kind in AUXILIARIES:
            auxiliary = token.kind
            draft.verb = _HAVE if auxiliary == "have" or token.key == "had" else _BE
            if auxiliary in ("was", "did"):
                draft.marks.add("past")
        elif not _is_main_verb(token, auxiliary):
            return tokens[at:]
        else:
            if token.form == "past" and auxiliary in ("", "have"):
                draft.marks.add("past")
            draft.verb = token
            return _read_second_verb(tokens[at + 1 :], draft)
    return []


def _is_main_verb(token: Token, auxiliary: str) -> bool:
    if token.kind != "word":
        return False
    if auxiliary in ("be", "was", ":"):
        return token.form in ("past", "ing") or token.key in words.PERSONAL | words.ROLES
    return token.form == "past" if auxiliary == "have" else True


def _read_second_verb(tokens: list[Token], draft: _Draft) -> list[Token]:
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


def _read_adverb(token: Token, draft: _Draft) -> None:
    if token.kind in ("not", "ceased"):
        draft.negated = True
    if token.kind == "ceased":
        draft.marks.add("change")
    elif token.kind in ("change", "also", "only", "always"):
        draft.marks.add(token.kind)


def _read_phrases(tokens: list[Token], slot: Slot, draft: _Draft) -> list[Term]:
    terms: list[Term] = []
    phrase, link, article = 0, "", ""
    for at, token in enumerate(tokens):
        kind = token.kind
        if _rejects(token, draft, after_terms=slot == "rest" and bool(terms)):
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


def _rejects(token: Token, draft: _Draft, after_terms: bool) -> bool:
    """Whether the phrase that this token opens is the alternative that lost."""
    if token.kind == "instead" or (token.key in ("not", "never") and after_terms):
        return True
    if token.key == "from":
        return draft.verb.key in _CHANGE_VERBS or draft.verb.key in _MOVES_WITH_TO
    return token.key in ("over", "to", "than") and after_terms and draft.verb.key == "favourite"


def _in_series(token: Token, before: Token, at: int) -> Token:
    if at and token.kind == "number" and (before.key in words.SERIES or token.text[0] == "#"):
        return token._replace(kind="serial", amount=None)
    return token


def _read_change(draft: _Draft) -> None:
    verb = draft.verb
    goes_to = next((term for term in draft.rest if term.link == "to"), None)
    if verb.key in _MOVES_WITH_TO and goes_to and goes_to.token.amount is not None:
        if verb.form == "past":
            draft.verb = verb = verb._replace(key="switch")
    elif verb.key == "join" and draft.rest and draft.rest[0].token.kind == "name":
        draft.verb = verb._replace(key="employer")
        draft.marks.add("change")
    if verb.key == "replace" and any(term.link == "with" for term in draft.rest):
        draft.rejected += [term.token for term in draft.rest if term.phrase == 0]
        draft.rest = [term for term in draft.rest if term.phrase]
    if verb.key in _CHANGE_VERBS or verb.text.lower().startswith(("renam", "took over", "taken ")):
        draft.marks.add("change")
    if "change" in draft.marks or verb.key in _STATE_VERBS or verb.key in words.ONCE:
        draft.marks.discard("past")


def _read_polarity(draft: _Draft) -> None:
    verb = draft.verb
    ended = verb.key == "stop" or (verb.key in _LOSSES and verb.form == "past")
    if (ended and not any(term.link == "to" for term in draft.rest)) or verb.key == "avoid":
        draft.verb = Token(verb.text, "have", "word")
        draft.negated = not draft.negated
        draft.marks = draft.marks - {"past"} | {"change"}
    for token in (verb, *(term.token for term in draft.rest)):
        draft.negated ^= token.opposite


def _is_person(draft: _Draft) -> bool:
    """Whether the subject is the speaker or a bare name. A project's name passes too."""
    if not 0 < len(draft.subject) <= 2:
        return False
    first, last = draft.subject[0], draft.subject[-1]
    if last.token is draft.speaker:
        return True
    bare = not last.article and last.token.amount is None and last.token.key not in words.SINGLE
    return bare and (first is last or last.token.kind == "name")


def _readings(draft: _Draft) -> Iterator[_Draft]:
    """The clause as it stands and, for "A owns billing", also as "billing's owner is A"."""
    yield draft
    if "person" not in draft.marks or not draft.rest or draft.rest[0].article == "a":
        return
    if any(term.link == "by" for term in draft.rest) or draft.verb.text.endswith(" to"):
        return
    keys = {term.token.key for term in draft.rest}
    titled = draft.rest[0].article or keys & (words.ROLES | words.SINGLE)
    is_title = draft.verb.key in ("be", "switch") and not draft.rest[0].link and titled
    if (draft.verb.key in words.ROLES or is_title) and not keys & words.LISTING:
        held = [term._replace(slot="subject") for term in draft.rest]
        holder = [Term(term.token._replace(kind="name"), "rest") for term in draft.subject]
        marks = draft.marks - {"person"} | {"holder"}
        yield _Draft(draft.text, draft.speaker, held, draft.verb, holder, [], marks, draft.negated)


def _finish(draft: _Draft) -> Claim:
    terms = (*draft.subject, Term(draft.verb, "verb"), *draft.rest)
    return Claim(
        text=draft.text,
        terms=terms,
        keys=frozenset(term.token.key for term in terms).union(_implied(draft)),
        subject=frozenset(term.token.key for term in draft.subject) - words.LIGHT,
        verb=draft.verb.key,
        rejected=tuple(draft.rejected),
        marks=frozenset(draft.marks),
        negated=draft.negated,
    )


def _implied(draft: _Draft) -> Iterator[str]:
    """Keys that the other text may spell out: "Postgres" implies "database"."""
    for term in draft.rest:
        token = term.token
        if token.kind in words.CATEGORY_KINDS:
            yield words.KIND_KEYS[token.kind]
        elif token.kind in ("price", "weight"):
            yield token.kind
        elif token.key in words.COUNTRY_OF:
            yield words.COUNTRY_OF[token.key]
        elif token.kind == "number" and "person" in draft.marks and len(draft.rest) == 1:
            yield "age"
    placed = draft.verb.key == "be" and "person" not in draft.marks
    if draft.verb.key == "move" or (placed and any(t.link in ("in", "at") for t in draft.rest)):
        yield "home"
