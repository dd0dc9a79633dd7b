"""Asking the cross-encoder how well a memory answers, however long the memory is."""

from itertools import chain

from yantrik.memory.search.query import Query
from yantrik.models.runtime import Reranker
from yantrik.models.windows import windows


def logits(reranker: Reranker, query: Query, texts: list[tuple[str, int]]) -> list[float]:
    """Score each text. Each comes with the number of its window that is closest to the query."""
    excerpts = [_excerpts(query, text, closest) for text, closest in texts]
    scores = iter(reranker.score(query.text, list(chain.from_iterable(excerpts))).tolist())
    return [max(next(scores) for _ in own) for own in excerpts]


def _excerpts(query: Query, text: str, closest: int) -> set[str]:
    """Return the text's window that is closest in meaning, and the one closest in words."""
    parts = windows(text)
    by_words = max(parts, key=lambda part: sum(term in part.casefold() for term in query.words))
    return {by_words, parts[min(closest, len(parts) - 1)]}
