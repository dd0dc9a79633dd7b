"""Ranking: a sum of named signals, so that every hit can say what put it there."""

from dataclasses import dataclass

import numpy as np

from yantrik.memory.gate import View
from yantrik.memory.index.arrays import top
from yantrik.memory.recall.query import Query
from yantrik.models.runtime import Embedder

_SEEDS = 100


@dataclass
class Ranked:
    position: int
    score: float
    why: list[str]
    likeness: float
    coverage: float  # the share of the query's words that it holds, the rare ones counting most


def rank(view: View, query: Query, embedder: Embedder, count: int) -> list[Ranked]:
    index, mask = view.index, view.mask
    population = int(np.count_nonzero(mask))
    if not population:
        return []
    found = {t: index.words.find(t, mask, population) for t in query.words}
    total = sum(m.rarity for m in found.values()) or 1.0
    words = np.zeros(len(mask), np.float32)
    typical = index.words.typical_length(mask)
    for m in found.values():
        words[m.positions] += index.words.weights(m.positions, m.counts, typical) * m.rarity / total
    hit = np.flatnonzero(words)
    rows = np.union1d(
        hit[top(words[hit], _SEEDS)], index.vectors.nearest(query.vector, mask, _SEEDS)
    )
    likeness = np.nan_to_num(embedder.likeness(index.vectors.cosines(query.vector, rows)))
    score = likeness + words[rows]
    return [
        Ranked(
            int(rows[i]),
            float(score[i]),
            [f"meaning {likeness[i]:.2f}"],
            float(likeness[i]),
            float(words[rows[i]]),
        )
        for i in top(score, count)
    ]
