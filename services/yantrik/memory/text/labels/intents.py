"""Sorting what the person types to the companion: a fact, a question, a reminder, and so on."""

from functools import lru_cache
from itertools import groupby
from typing import get_args

import numpy as np

from yantrik.contracts.memory.talk import Intent, SortedPart
from yantrik.language.sentences import split_sentences
from yantrik.models import sorter
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

INTENTS: tuple[Intent, ...] = get_args(Intent)
ALWAYS_NAME = ("keep", "open", "move")  # these intents always have a subject
MAY_NAME = ("ask", "reminders", "cancel", "skip", "forget")

_MOST_SENTENCES = 8
_READ_CHARACTERS = 2000
_BY_RULE = 0.8  # the chance that is given where the sorter cannot read
_SURE_OF_THE_WORDS = 0.5
_STANDS_ALONE = 0.85  # the chance from which a sentence is taken by itself


def parts_of(embedder: Embedder, text: str) -> list[SortedPart]:
    """Split a message whose sentences ask for different things.

    "I parked on level 3. Remind me at 5 to pay" is two parts. "Tom is vegan. Note that" is one.
    """
    whole, sentences = sort(embedder, text), list(split_sentences(text))
    if not 1 < len(sentences) <= _MOST_SENTENCES or whole["intent"] == "secret":
        return [whole]
    each = [one for one in (sort(embedder, s) for s in sentences) if one["intent"] != "chat"]
    if len(each) < 2 or not all(map(_stands_alone, each)):
        return [whole]
    parts = list[SortedPart]()
    for intent, alike in groupby(each, lambda one: one["intent"]):
        run = list(alike)
        joined = " ".join(one["text"] for one in run)
        parts += [{**run[0], "text": joined}] if intent == "state" else run
    return parts


def sort(embedder: Embedder, text: str) -> SortedPart:
    """The sorter reads only English. The write filter tells a foreign fact from a request."""
    start = text[:_READ_CHARACTERS]
    if not any(map(str.isalnum, start)):
        return _by_rule(text, "chat")
    if not embedder.is_english(start):
        return _by_rule(text, "ask" if text.rstrip().endswith(("?", "？", "؟")) else "state")
    reading = sorter.read(embedder, text)
    chances = np.exp(reading.intents - reading.intents.max())
    chances /= chances.sum()
    intent = INTENTS[chances.argmax()]
    if intent == "keep" and reading.sureness < _SURE_OF_THE_WORDS and " " in reading.subject:
        reading = reading._replace(subject=text)  # better a word too many than half a fact
    has_subject = intent in ALWAYS_NAME or (intent in MAY_NAME and not reading.names_nothing)
    return {
        "text": text,
        "intent": intent,
        "chances": {name: round(c, 3) for name, c in zip(INTENTS, chances.tolist(), strict=True)},
        "subject": reading.subject.rstrip(",;:?!") if has_subject else "",
    }


def _by_rule(text: str, intent: Intent) -> SortedPart:
    chances: dict[str, float] = {name: _BY_RULE * (name == intent) for name in INTENTS}
    return {"text": text, "intent": intent, "chances": chances, "subject": ""}


def closeness(embedder: Embedder, text: str, choices: list[str]) -> list[float]:
    if not choices:
        return []
    vector = embedder.query(text[:_READ_CHARACTERS])
    return [round(float(_vector(embedder, choice) @ vector), 3) for choice in choices]


@lru_cache(maxsize=512)
def _vector(embedder: Embedder, choice: str) -> Floats:
    return embedder.query(choice)


def _stands_alone(part: SortedPart) -> bool:
    """ "Remember that" and "forget it" name nothing, so they are about the sentence beside them."""
    is_empty = part["intent"] in ("keep", "forget") and len(part["subject"].split()) < 2
    return part["chances"][part["intent"]] >= _STANDS_ALONE and not is_empty
