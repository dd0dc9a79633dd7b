"""Reads a text as claims, adding what each clause implies without saying."""

from collections.abc import Iterator

from . import dictionary as words
from .clauses import clauses, sentences, split_speaker
from .model import SELF, Claim, Claims, Template, Term, Token
from .parser import BE, Draft, read_clause
from .templates import read_template
from .tokens import tokenize

MAX_CLAIMS = 32

_KEEPS = words.keys("keep store hold")


def read_claims(text: str) -> Claims:
    """Parse a text once, for any number of comparisons."""
    name, body = split_speaker(text)
    speaker = Token(name or "I", words.stems([name.lower()])[0] if name else SELF, "name")
    claims: list[Claim] = []
    templates: list[Template] = []
    previous: Draft | None = None
    for sentence in sentences(body):
        if template := read_template(sentence):
            templates.append(template)
            continue
        for clause in _asserted(list(clauses(tokenize(sentence)))):
            draft = read_clause(clause, speaker, previous)
            if draft is None or (name and not _is_about(draft, speaker)):
                continue
            claims += map(_finish, _readings(draft))
            previous = draft
        if len(claims) >= MAX_CLAIMS:
            break
    return Claims(tuple(claims[:MAX_CLAIMS]), tuple(templates))


def _asserted(found: list[list[Token]]) -> list[list[Token]]:
    """Omit a leading condition: "if the build fails, retry" does not say that it fails."""
    supposes = len(found) > 1 and any(token.key in ("when", "if") for token in found[0][:1])
    return found[1:] if supposes else found


def _is_about(draft: Draft, speaker: Token) -> bool:
    """Whether a chat clause is more than a remark: it has a value, or is about the speaker."""
    if "person" not in draft.marks and any(term.token.amount is not None for term in draft.rest):
        return bool(draft.subject)
    draft.marks.add("talk")
    return bool(draft.rest) and any(term.token is speaker for term in draft.subject)


def _readings(draft: Draft) -> Iterator[Draft]:
    """Yield the clause, and for "A owns billing" also "billing's owner is A"."""
    yield draft
    if not draft.subject or not draft.rest or draft.rest[0].article == "a":
        return
    if "person" not in draft.marks and draft.verb.key not in words.ROLES:
        return
    if any(term.link == "by" for term in draft.rest) or draft.verb.text.endswith(" to"):
        return
    first = draft.rest[0]
    if first.link == "with":
        return
    keys = {term.token.key for term in draft.rest}
    if draft.verb.key == "switch" and any(term.link == "to" for term in draft.rest):
        return
    is_duty = draft.verb.key in words.DUTIES and first.article == "the" and not first.link
    titled = first.article or keys & (words.ROLES | words.SINGLE)
    is_title = draft.verb.key in ("be", "switch") and not first.link and titled
    if draft.verb.key in words.ROLES or is_duty or (is_title and not keys & words.KIN):
        held = [term._replace(slot="subject") for term in draft.rest]
        holder = [Term(term.token._replace(kind="name"), "rest") for term in draft.subject]
        marks = draft.marks - {"person"} | {"holder"}
        verb = BE if first.link == "as" else draft.verb
        yield Draft(draft.text, draft.speaker, held, verb, holder, [], marks, draft.negated)


def _finish(draft: Draft) -> Claim:
    terms = (*draft.subject, Term(draft.verb, "verb"), *draft.rest)
    return Claim(
        text=draft.text,
        terms=terms,
        keys=frozenset(term.token.key for term in terms).union(_implied(draft)),
        subject=frozenset(term.token.key for term in draft.subject) - words.GENERIC,
        verb=draft.verb.key,
        rejected=tuple(draft.rejected),
        marks=frozenset(draft.marks),
        negated=draft.negated,
    )


def _implied(draft: Draft) -> Iterator[str]:
    """Yield keys that the other text may spell out: "Postgres" implies "database"."""
    verb, person = draft.verb.key, "person" in draft.marks
    yield from words.VERB_NOUNS.get(verb, ())
    if verb == "go" and draft.rest and draft.rest[0].token.kind != "word":
        yield "visit" if "past" in draft.marks else "school"
    for term in draft.rest:
        token = term.token
        yield from words.KIND_NOUNS.get(token.kind, ())
        if token.kind == "duration" and verb in _KEEPS:
            yield "retention"
        elif token.key in words.COUNTRY_OF:
            yield words.COUNTRY_OF[token.key]
        elif token.kind == "number" and person and len(draft.rest) == 1:
            yield "age"
    if verb == "be" and person and draft.rest and draft.rest[0].link == "from":
        yield "origin"
    placed = verb == "be" and not person and any(t.link in ("in", "at") for t in draft.rest)
    if placed or verb == "move" or any(t.token.key == "address" for t in draft.subject):
        yield "home"
