"""Is a text about health, about money, or private? A mind needs a grant for each class."""

import math
import re

from yantrik.capture.marks import without_private
from yantrik.memory.language.sensitivity import private, probe, shapes
from yantrik.memory.language.sensitivity.evidence import ENOUGH, weigh
from yantrik.memory.language.sensitivity.lexicon import CLASSES
from yantrik.memory.language.sensitivity.numbers import has_account
from yantrik.memory.language.sensitivity.probe import Floats
from yantrik.memory.language.sensitivity.tokens import plain
from yantrik.models.windows import windows

__all__ = ["CLASSES", "classify"]

# Plain minds cannot see health or finance anyway, so a slight doubt does not add `private` to them.
_HIDDEN_ALREADY = 1.5
_CLAUSE_END = re.compile(r"[.,;!?]\s|\n|\s(?:and|but|because|so)\s")


def classify(text: str, vectors: Floats | None = None, embedder: str = "") -> frozenset[str]:
    """Return a text's classes. `vectors` are its passages, from the model named `embedder`."""
    found = _health_and_finance(text, vectors, embedder)
    kinds = _private_kinds(text, vectors, embedder, _HIDDEN_ALREADY if found else 0)
    if "account" in kinds:
        found.add("finance")
    elif found and kinds & {"code", "identity"}:
        found &= _beside_the_numbers(text, found)
    if kinds - {"account"} or without_private(text) != text:
        found.add("private")
    return frozenset(found)


def _private_kinds(text: str, vectors: Floats | None, embedder: str, bar: float) -> set[str]:
    """Return the likeliest kind of each passage, if its margin is above the bar."""
    model, parts = private.load(), windows(text)
    readable = vectors is not None and model.reads(embedder, vectors)
    kinds = {"identity"} if shapes.has_identity_number(plain(text)) else set()
    for place, part in enumerate(parts):
        margins = model.margins(part, vectors[place] if vectors is not None and readable else None)
        # Each passage is a chance of a false alarm, so one among many must be clearer.
        if margins.max() > bar + math.log(len(parts)):
            kinds.add(private.KINDS[margins.argmax()])
    return kinds


def _health_and_finance(text: str, vectors: Floats | None, embedder: str) -> set[str]:
    """The vectors can add a class but never take one away: a miss leaks, a false alarm hides."""
    evidence = weigh(text)
    found = {name for name in CLASSES if evidence.points[name] >= ENOUGH}
    if vectors is not None and probe.load().reads(embedder, vectors):
        passages = [evidence] if len(vectors) == 1 else map(weigh, windows(text))
        for vector, passage in zip(vectors, passages, strict=True):
            found |= probe.load().classes(vector, passage, len(vectors))
    return found


def _beside_the_numbers(text: str, found: set[str]) -> set[str]:
    """Return the classes that remain without the clauses that give a code or an identity number.

    "My tax number is 12345678" is only private. With "and I owe $900" it is finance too.
    """
    clauses = _CLAUSE_END.split(text)
    rest = [c for c in clauses if not _private_kinds(c, None, "", 0) & {"code", "identity"}]
    if len(rest) == len(clauses) or has_account(text):
        return found
    return {name for name, points in weigh(". ".join(rest)).points.items() if points}
