"""Asking the cross-encoder how well a memory answers, however long the memory is."""

from yantrik.memory.recall.query import Query
from yantrik.models.runtime import Reranker

_EXCERPT_CHARACTERS = 600
_EXCERPT_STEP = 300


def logit(reranker: Reranker, query: Query, text: str, focus: float) -> float:
    """`focus` is how far into the text, 0 to 1, its meaning comes closest to the query."""
    return float(reranker.score(query.text, _excerpts(query, text, focus)).max())


def _excerpts(query: Query, text: str, focus: float) -> list[str]:
    """Of a text too long for the model: the part closest in meaning, and the one in words."""
    if len(text) <= _EXCERPT_CHARACTERS:
        return [text]
    starts = range(0, len(text) - _EXCERPT_STEP, _EXCERPT_STEP)
    parts = [text[start : start + _EXCERPT_CHARACTERS] for start in starts]
    by_words = max(parts, key=lambda part: sum(term in part.casefold() for term in query.words))
    return list({by_words, parts[min(int(focus * len(parts)), len(parts) - 1)]})
