"""Choosing the few memories that a new one might be in conflict with."""

import numpy as np

from yantrik.memory.access.view import View
from yantrik.memory.conflicts import origins
from yantrik.memory.conflicts.detector import Pair, Side, in_order
from yantrik.memory.model.arrays import Floats, union
from yantrik.memory.model.records import Memory
from yantrik.memory.text.terms import terms
from yantrik.models import rivalry
from yantrik.models.runtime import Embedder

_CONSIDERED = 24
_JUDGED = 3
_LEAST_CLOSENESS = 0.3
_WORDS = 0.5  # the weight of a full match of words, beside a similarity of 1
_SEARCHED_CHARACTERS = 500
_MAX_WINDOWS = 4  # of a long memory, which is checked by its start


def of(
    view: View, embedder: Embedder, memory: Memory, passages: Floats
) -> list[tuple[Pair, float]]:
    """Return the likeliest pairs, older side first, each with how close its sides are."""
    passages = passages[:_MAX_WINDOWS]
    sought = rivalry.sought(passages) if embedder.is_default else passages
    bm25 = view.search_words(dict(terms(memory.text[:_SEARCHED_CHARACTERS])))
    rows = union([bm25.best(_CONSIDERED // 2), *(view.nearest(v, _CONSIDERED) for v in sought)])
    # A memory that awaits its vectors can be found only by its words.
    by_words = np.minimum(bm25.scores(rows).sum(axis=0), 1)
    by_window = embedder.similarity(np.array([view.cosines(vector, rows) for vector in sought]))
    by_window = np.where(np.isnan(by_window), by_words, by_window)
    closeness, pairs = by_window.max(axis=0) + _WORDS * by_words, list[tuple[Pair, float]]()
    for place in np.lexsort((-rows, -closeness)).tolist():
        if closeness[place] < _LEAST_CLOSENESS or len(pairs) == _JUDGED:
            break
        row, window = int(rows[place]), int(by_window[:, place].argmax())
        other = view.memory(row)
        if other.id != memory.id and not origins.belong_together(memory, other):
            theirs = view.best_window(passages[window], row)
            vector = theirs.vector if theirs.vector.any() else None
            own = Side(memory, window, passages[window])
            pair = in_order(own, Side(other, theirs.number, vector))
            pairs.append((pair, float(closeness[place])))
    return pairs
