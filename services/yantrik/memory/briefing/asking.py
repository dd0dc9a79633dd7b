"""Recognising a question about where work was left off, by its likeness to a few such questions."""

from functools import cache

import numpy as np

from yantrik.memory.search.query import Query
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

_QUESTIONS = (
    "where did we leave off?",
    "what were we working on last time?",
    "what happened in the last session?",
    "what is left to do on this project?",
    "what is the current status of this project?",
    "catch me up, and pick up where we stopped",
    "what was I doing here yesterday?",
    "what did the last agent do?",
    "summary of recent work",
    "handoff from the previous session",
)
_ALIKE_FROM = 0.63


def asks_for_handoff(embedder: Embedder, query: Query) -> bool:
    return bool(embedder.similarity(_vectors(embedder) @ query.vector).max() >= _ALIKE_FROM)


@cache
def _vectors(embedder: Embedder) -> Floats:
    return np.array(list(map(embedder.query, _QUESTIONS)))
