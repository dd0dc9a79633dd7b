"""Asking a model that reads the query and a memory together, however long the memory is."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from yantrik.memory.search.query import Query
from yantrik.models.on_demand import OnDemand
from yantrik.models.runtime import Reranker
from yantrik.models.tables import Floats
from yantrik.models.windows import windows


class Rerankers(NamedTuple):
    chosen: OnDemand[Reranker]
    multilingual: OnDemand[Reranker]


class Text(NamedTuple):
    whole: str
    closest: int | None  # the number of its window that is closest to the query; None: read it all
    prefix: str = ""


def logits(
    score: Callable[[str, Sequence[str]], Floats], query: Query, texts: list[Text]
) -> list[float]:
    """Give each text the score of its best excerpt."""
    excerpts = [_excerpts(query, text) for text in texts]
    scores = iter(score(query.text, list(chain.from_iterable(excerpts))).tolist())
    return [max(next(scores) for _ in own) for own in excerpts]


def _excerpts(query: Query, text: Text) -> set[str]:
    """Return the text's window that is closest in meaning, and the one closest in words."""
    if text.closest is None:
        return {text.whole}
    parts = windows(text.whole)
    by_words = max(parts, key=lambda part: sum(term in part.casefold() for term in query.words))
    return {text.prefix + part for part in (by_words, parts[min(text.closest, len(parts) - 1)])}
