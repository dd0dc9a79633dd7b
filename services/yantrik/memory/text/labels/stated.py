"""Finding the decisions, standing preferences and work left for later in what somebody said.

It is a model like the screen, with labels of its own. Most sentences are cleared by their words.
"""

import re
from collections.abc import Iterator
from typing import Literal

from yantrik.memory.text.labels import screen
from yantrik.memory.text.statements import HEADING, statements
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder

Kind = Literal["decision", "preference", "todo"]

KINDS: tuple[Kind, ...] = ("decision", "preference", "todo")
WEIGHTS = TRAINED / "stated.npz"

# In log odds. Years of transcripts call for more caution than what is said now.
SURE, LIKELY, PERHAPS = 0.5, -0.6, -2.0
_SUSPECT_BY_WORDS = -2.0
_LEAST_TODO = 0.0  # or "the build needs Node 22" would be lost as a fact
# A label says it outright.
_LABELS: dict[Kind, re.Pattern[str]] = {
    "decision": re.compile(r"(?i)(?:decisions?|decided)\W{0,2}: "),
    "preference": re.compile(r"(?i)(?:(?:new )?rule|convention|preference)\W{0,2}: "),
    "todo": re.compile(
        r"(?i)(?:(?:(?:left|still) )?to[- ]?dos?|tomorrow|next(?: time| steps?)?|later"
        r"|remaining(?: work)?|follow[- ]?ups?)\W{0,2}: "
    ),
}
_LONGEST = 400


def find(embedder: Embedder, text: str, least: float = SURE) -> Iterator[tuple[Kind, str]]:
    """Yield each such statement with its kind. A label in a heading holds for the list below."""
    of_list: Kind | None = None
    for statement in statements(text):
        first = statement.sentences[0]
        is_item = first.margin < first.start
        if statement.junk == HEADING:
            of_list = _labelled(statement.text.strip("#*: ") + ": ")
        elif not is_item and text[first.margin - 1 : first.margin] == "\n":
            of_list = None
        if statement.junk or len(statement.text) > _LONGEST:
            continue
        if kind := (is_item and of_list) or kind_of(embedder, statement.text, least):
            yield kind, statement.text


def _labelled(sentence: str) -> Kind | None:
    return next((kind for kind in KINDS if _LABELS[kind].match(sentence)), None)


def kind_of(embedder: Embedder, sentence: str, least: float = SURE) -> Kind | None:
    if labelled := _labelled(sentence):
        return labelled
    odds = screen.scores(WEIGHTS, sentence)
    if (least <= _SUSPECT_BY_WORDS or odds.max() > _SUSPECT_BY_WORDS) and embedder.is_default:
        vector = embedder.whole(sentence)
        if not embedder.is_english(sentence, vector):
            return None
        odds = screen.scores(WEIGHTS, sentence, vector)
    kind = KINDS[odds.argmax()]
    return kind if odds.max() > (max(least, _LEAST_TODO) if kind == "todo" else least) else None
