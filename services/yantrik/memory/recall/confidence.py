"""How likely a hit is to answer the question. benchmarks/confidence.py fits these weights."""

import math

from yantrik.memory.recall.search import Hit

DEFAULT_THRESHOLD = 0.5

# Logistic weights: a constant, then one for each of `evidence`.
_WITH_RERANKER = (-3.0, 5.0, 2.0, 0.3)
_WITHOUT_RERANKER = (-5.0, 8.0, 2.0)


def evidence(hit: Hit) -> dict[str, float]:
    reranked = {} if hit.logit is None else {"reranker": hit.logit}
    found = {"meaning": hit.ranked.likeness, "words": hit.ranked.coverage, **reranked}
    return {name: round(value, 3) for name, value in found.items()}


def confidence(hit: Hit) -> float:
    constant, *weights = _WITHOUT_RERANKER if hit.logit is None else _WITH_RERANKER
    odds = constant + sum(w * x for w, x in zip(weights, evidence(hit).values(), strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)
