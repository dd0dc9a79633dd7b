"""Finding the decisions, standing preferences and work left for later in what somebody said.

It is a model like the screen, with labels of its own. Most sentences are cleared by their words.
"""

from collections.abc import Iterator
from typing import Literal

from yantrik.memory.text.labels import screen
from yantrik.memory.text.statements import statements
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder

Kind = Literal["decision", "preference", "todo"]

KINDS: tuple[Kind, ...] = ("decision", "preference", "todo")
WEIGHTS = TRAINED / "stated.npz"

_SUSPECT_BY_WORDS, _SURE_FROM = -1.5, 0.5  # in log odds
_LONGEST = 400


def find(embedder: Embedder, text: str) -> Iterator[tuple[Kind, str]]:
    """Yield each such statement with its kind."""
    for statement in statements(text):
        is_candidate = not statement.junk and len(statement.text) <= _LONGEST
        if is_candidate and (kind := kind_of(embedder, statement.text)):
            yield kind, statement.text


def kind_of(embedder: Embedder, sentence: str) -> Kind | None:
    odds = screen.scores(WEIGHTS, sentence)
    if odds.max() > _SUSPECT_BY_WORDS and embedder.is_default:
        vector = embedder.whole(sentence)
        if not embedder.is_english(sentence, vector):
            return None
        odds = screen.scores(WEIGHTS, sentence, vector)
    return KINDS[odds.argmax()] if odds.max() > _SURE_FROM else None
