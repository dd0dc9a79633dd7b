"""Finding the decisions, standing preferences and work left for later in what somebody said.

It is a model like the screen, with labels of its own. Most sentences are cleared by their words.
"""

import re
from collections.abc import Iterator
from typing import Literal

from yantrik.memory.text.labels import screen
from yantrik.memory.text.statements import statements
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder

Kind = Literal["decision", "preference", "todo"]

KINDS: tuple[Kind, ...] = ("decision", "preference", "todo")
WEIGHTS = TRAINED / "stated.npz"

# In log odds. Years of transcripts call for more caution than what is said now.
SURE, LIKELY = 0.5, -0.6
_SUSPECT_BY_WORDS = -2.0
# A label says it outright.
_LABELS: dict[Kind, re.Pattern[str]] = {
    "decision": re.compile(r"(?i)(?:decision|decided)\W{0,2}: "),
    "preference": re.compile(r"(?i)(?:(?:new )?rule|convention|preference)\W{0,2}: "),
    "todo": re.compile(r"(?i)(?:to[- ]?do|tomorrow|next(?: time| steps?)?|later)\W{0,2}: "),
}
_LONGEST = 400


def find(embedder: Embedder, text: str, least: float = SURE) -> Iterator[tuple[Kind, str]]:
    """Yield each such statement with its kind."""
    for statement in statements(text):
        is_candidate = not statement.junk and len(statement.text) <= _LONGEST
        if is_candidate and (kind := kind_of(embedder, statement.text, least)):
            yield kind, statement.text


def kind_of(embedder: Embedder, sentence: str, least: float = SURE) -> Kind | None:
    if labelled := next((kind for kind in KINDS if _LABELS[kind].match(sentence)), None):
        return labelled
    odds = screen.scores(WEIGHTS, sentence)
    if odds.max() > _SUSPECT_BY_WORDS and embedder.is_default:
        vector = embedder.whole(sentence)
        if not embedder.is_english(sentence, vector):
            return None
        odds = screen.scores(WEIGHTS, sentence, vector)
    return KINDS[odds.argmax()] if odds.max() > least else None
