"""Sorting what the person types to the companion: a fact, a question, a reminder, and so on.

One model like the screen gives the intent. spans.py then finds the words that it is about.
"""

from functools import lru_cache
from itertools import groupby
from typing import get_args

import numpy as np

from yantrik.contracts.memory.talk import Intent, SortedPart
from yantrik.language.sentences import split_sentences
from yantrik.memory.text.labels import screen, spans
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

INTENTS: tuple[Intent, ...] = get_args(Intent)
WEIGHTS = TRAINED / "intents.npz"

_MOST_SENTENCES = 8
_READ_CHARACTERS = 2000
_STANDS_ALONE = 0.85  # the chance from which a sentence is taken by itself


def parts_of(embedder: Embedder, text: str) -> list[SortedPart]:
    """Split a message whose sentences ask for different things.

    "I parked on level 3. Remind me to pay at 5" has two parts. "Tom is vegan. Remember that" has one.
    """
    whole, sentences = sort(embedder, text), list(split_sentences(text))
    if not 1 < len(sentences) <= _MOST_SENTENCES or whole["intent"] == "secret":
        return [whole]
    each = [one for one in (sort(embedder, s) for s in sentences) if one["intent"] != "chat"]
    if not each or not all(map(_stands_alone, each)):
        return [whole]
    parts = list[SortedPart]()
    for intent, alike in groupby(each, lambda one: one["intent"]):
        run = list(alike)
        joined = " ".join(one["text"] for one in run)
        parts += [{**run[0], "text": joined}] if intent == "state" else run
    return parts


def sort(embedder: Embedder, text: str) -> SortedPart:
    read = text[:_READ_CHARACTERS]
    odds = screen.scores(WEIGHTS, read, embedder.whole(read) if embedder.is_default else None)
    chances = np.exp(odds - odds.max())
    chances /= chances.sum()
    intent = INTENTS[chances.argmax()]
    return {
        "text": text,
        "intent": intent,
        "chances": {name: round(c, 3) for name, c in zip(INTENTS, chances.tolist(), strict=True)},
        "subject": spans.find(text, intent),
    }


def closeness(embedder: Embedder, text: str, choices: list[str]) -> list[float]:
    vector = embedder.query(text[:_READ_CHARACTERS]) if choices else None
    return [round(float(_vector(embedder, choice) @ vector), 3) for choice in choices]


@lru_cache(maxsize=512)
def _vector(embedder: Embedder, choice: str) -> Floats:
    return embedder.query(choice)


def _stands_alone(part: SortedPart) -> bool:
    """ "Remember that" and "forget it" name nothing, so they are about the sentence beside them."""
    is_empty = part["intent"] in ("keep", "forget") and len(part["subject"].split()) < 2
    return part["chances"][part["intent"]] >= _STANDS_ALONE and not is_empty
