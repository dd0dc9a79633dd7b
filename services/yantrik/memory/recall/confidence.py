"""How likely a hit is to answer the question. benchmarks/confidence.py fits these weights."""

import math

from yantrik.memory.recall.search import Hit

DEFAULT_THRESHOLD = 0.5

# Logistic weights: a constant, then one for each of `features`.
_WITH_RERANKER = (-3.0, 5.0, 2.0, 0.3)
_WITHOUT_RERANKER = (-5.0, 8.0, 2.0)


def features(hit: Hit) -> list[float]:
    reranked = [] if hit.logit is None else [hit.logit]
    return [hit.ranked.likeness, hit.ranked.coverage, *reranked]


def confidence(hit: Hit) -> float:
    constant, *weights = _WITHOUT_RERANKER if hit.logit is None else _WITH_RERANKER
    odds = constant + sum(w * x for w, x in zip(weights, features(hit), strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)
