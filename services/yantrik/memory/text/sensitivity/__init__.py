"""Classing a text as health, finance or private. An agent needs a grant to read each class."""

import re

from yantrik.hooks.private_marks import without_private
from yantrik.language.sentences import STOP
from yantrik.memory.text.sensitivity import private, probe
from yantrik.memory.text.sensitivity.evidence import ENOUGH, weigh
from yantrik.memory.text.sensitivity.kinds import Embed, kinds_in
from yantrik.memory.text.sensitivity.lexicon import CLASSES
from yantrik.memory.text.sensitivity.numbers import has_account
from yantrik.memory.text.sensitivity.probe import Floats
from yantrik.models.windows import windows

__all__ = ["CLASSES", "classify"]

# A health or finance text is hidden already, so it needs this higher margin to be private too.
_HIDDEN_ALREADY = 1.5
_NUMBERS = {"code", "identity"}
_CLAUSE_END = re.compile(rf"(?:{STOP})\s?|[,;]\s|\n|\s(?:and|but|because|so)\s")


def classify(
    text: str, vectors: Floats | None = None, embedder: str = "", embed: Embed | None = None
) -> frozenset[str]:
    """Return a text's classes. `vectors` are its passages, from the model named `embedder`.

    `embed` runs that model. It is called only for a sentence whose words look private.
    """
    found = _health_and_finance(text, vectors, embedder)
    if not private.load().reads(embedder, vectors):
        vectors = embed = None
    kinds = kinds_in(text, vectors, embed, _HIDDEN_ALREADY if found else 0)
    if "account" in kinds:
        found.add("finance")
    elif found and kinds & _NUMBERS and not has_account(text):
        found = _classes_without_numbers(text, found)
    if kinds - {"account"} or without_private(text) != text:
        found.add("private")
    return frozenset(found)


def _health_and_finance(text: str, vectors: Floats | None, embedder: str) -> set[str]:
    """Class by the lexicon, then let the vectors add a class. They never take one away."""
    evidence = weigh(text)
    found = {name for name in CLASSES if evidence.points[name] >= ENOUGH}
    if vectors is not None and probe.load().reads(embedder, vectors):
        passages = [evidence] if len(vectors) == 1 else map(weigh, windows(text))
        for vector, passage in zip(vectors, passages, strict=True):
            found |= probe.load().classes(vector, passage, len(vectors))
    return found


def _classes_without_numbers(text: str, found: set[str]) -> set[str]:
    """Drop the classes that come only from the name of a code or an identity number.

    "My tax number is 12345678" is only private. With "and I owe $900" it is finance too.
    """
    clauses = _CLAUSE_END.split(text)
    rest = list(map(_without_its_number, clauses))
    if rest == clauses or sum(len(clause.split()) for clause in rest) > 12:
        return found
    points = weigh(". ".join(rest)).points
    return {name for name in found if points[name]}


def _without_its_number(clause: str) -> str:
    """Cut "door code 4471 Ana has asthma" to "Ana has asthma"."""
    digits = [match.end() for match in re.finditer(r"\d+", clause)]
    for end in (*digits[-1:], len(clause)):
        if kinds_in(clause[:end], None, None) & _NUMBERS:
            return " ".join(clause[:end].split()[:-10]) + clause[end:]
    return clause
