"""Cuts a text into sentences and clauses, and finds each clause's verb."""

import re
from collections.abc import Iterator
from itertools import islice

from yantrik.language.sentences import split_sentences

from .dictionary import FUNCTION_KINDS, LABELS, NOUNS_FIRST, REPORTING, SCOPES
from .model import Token

# A long text is a document and not a fact: only its opening is read.
MAX_CHARACTERS = 4000
MAX_SENTENCES = 24
MAX_SENTENCE_CHARACTERS = 500

AUXILIARIES = frozenset({"be", "was", "have", "aux", "did", ":"})
ADVERBS = frozenset({"not", "ceased", "change", "also", "only", "always", "filler", "hedge"})
_PRONOUNS = frozenset({"self", "we", "pronoun"})
_BEFORE_NOUN = frozenset({"a", "the", "'s", "link"})

_PREFIX = re.compile(r"([^\W\d][\w-]{0,30}(?: [A-Z]\w{0,30})?): +")
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|im)\b", re.IGNORECASE)


def split_speaker(text: str) -> tuple[str, str]:
    """Split "Dana: I moved" into speaker and words. "Timeout: 30 s" has no speaker."""
    text = text[:MAX_CHARACTERS].strip()
    found = _PREFIX.match(text)
    if not found:
        return "", text
    label, rest = found[1], text[found.end() :]
    if label.lower() in LABELS:
        return "", rest
    is_talk = _FIRST_PERSON.search(rest) or "!" in rest or "?" in rest
    return (label, rest) if is_talk else ("", text)


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences that are not questions."""
    parts = (part.strip(" \t\r-*•") for part in split_sentences(text))
    statements = (part for part in parts if part and not part.endswith(("?", "？")))
    return (part[:MAX_SENTENCE_CHARACTERS] for part in islice(statements, MAX_SENTENCES))


def clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut at "but" and the like, and at a comma or "and" that has a verb on both sides."""
    return (_subject_first(_unreported(_without_lead_in(clause))) for clause in _cut(tokens))


def _cut(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for at, token in enumerate(tokens):
        if token.kind == "break" or (
            token.kind in (",", "and", ":") and _joins_clauses(tokens[start:at], tokens[at + 1 :])
        ):
            if start < at:
                yield tokens[start:at]
            start = at + 1
    if start < len(tokens):
        yield tokens[start:]


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """Drop the "Good news," of "Good news, the rent is 800", but keep what it says of change."""
    at = next((at for at, token in enumerate(tokens[:5]) if token.kind == ","), 0)
    lead, rest = tokens[:at], tokens[at + 1 :]
    if not lead or not rest or rest[0].kind not in ("the", "self", "we") or not find_verb(rest):
        return tokens
    if all(t.kind in ADVERBS or (t.kind == "word" and t.key not in SCOPES) for t in lead):
        return [token for token in lead if token.kind in ("change", "hedge", "also")] + rest
    return tokens


def _unreported(tokens: list[Token]) -> list[Token]:
    """Turn "Nora said that she is vegan" into "Nora is vegan"."""
    at = next((at for at, token in enumerate(tokens[:4]) if token.key in REPORTING), None)
    if at is None or any(token.kind in ("not", "hedge") for token in tokens[:at]):
        return tokens
    teller, told = tokens[:at], tokens[at + 1 :]
    if told and told[0].key == "that":
        told = told[1:]
    elif not told or told[0].kind not in ("the", "self", "we", "pronoun", "name"):
        return tokens
    if not find_verb(told):
        return tokens
    if teller and told[0].key in ("he", "she", "they", "his", "her", "their"):
        return teller + told[1:]
    return told


def _subject_first(tokens: list[Token]) -> list[Token]:
    """Move an opening phrase such as "In production," to the end."""
    if tokens[0].key == "as_of":
        # When a change took effect is no part of the fact.
        comma = next((at for at, token in enumerate(tokens[:6]) if token.kind == ","), 0)
        return tokens[:1] + tokens[comma + 1 :]
    if tokens[0].kind != "link" or tokens[0].key == "if":
        return tokens
    for at, token in enumerate(tokens[:8]):
        if token.kind == "," or (at > 1 and token.key in ("i", "we")):
            return tokens[at + (token.kind == ",") :] + tokens[:at]
    return tokens


def _joins_clauses(before: list[Token], after: list[Token]) -> bool:
    end = next((at for at, t in enumerate(after) if t.kind in (",", "and", "break")), len(after))
    verb = find_verb(after[:end])
    if verb is None or (verb == end - 1 and after[verb].kind == "word"):
        return False
    return find_verb(before) is not None


def find_verb(tokens: list[Token]) -> int | None:
    """Where the predicate starts. Many nouns are also verbs, so the likeliest candidate wins."""
    best, best_score = None, 0
    previous: Token | None = None
    for at, token in enumerate(tokens):
        if token.kind in ADVERBS:
            continue
        if token.kind == ":":
            # The colon stands for "is", unless a real verb follows it.
            best, best_score = at, 2
        elif token.kind in AUXILIARIES:
            return at if best_score < 5 else best
        elif token.key in ("when", "if", "while", "unless", "that") and best is not None:
            break
        elif (score := _verb_score(previous, tokens, at)) > best_score:
            best, best_score = at, score
        previous = token
    return best


def _verb_score(previous: Token | None, tokens: list[Token], at: int) -> int:
    token = tokens[at]
    if token.kind != "word":
        return 0
    if previous is None or previous.kind == ":":
        return _opening_score(tokens, at)
    if previous.kind in _BEFORE_NOUN or previous.key == "my":
        return 0
    if previous.kind == "number" and token.text.endswith("s") and at + 1 == len(tokens):
        return 0
    if previous.kind in _PRONOUNS:
        return 5
    following = tokens[at + 1] if at + 1 < len(tokens) else None
    has_object = following is not None and following.kind != "word"
    if token.form in ("s", "past"):
        return 3 + (has_object or not _is_nounish(token))
    if token.form == "base":
        plural = previous.text.endswith("s")
        return 1 + plural + (plural and (has_object or not _is_nounish(token)))
    unlisted = token.text.endswith("s") and following and following.kind in ("a", "the", "link")
    return 1 if unlisted else 0


def _opening_score(tokens: list[Token], at: int) -> int:
    """A clause may open with its verb: "Use tabs", "Never squash", "Moved to Leeds"."""
    token = tokens[at]
    if at and tokens[at - 1].key in ("always", "never"):
        return 5
    if not token.form or token.form == "ing":
        return 0
    if _is_nounish(token):
        return 2 if at + 1 < len(tokens) and tokens[at + 1].kind in FUNCTION_KINDS else 0
    return 4 if token.form == "base" else 2


def _is_nounish(token: Token) -> bool:
    return token.text.lower().removesuffix("s") in NOUNS_FIRST
