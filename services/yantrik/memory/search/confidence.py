"""How likely a hit is to answer the question. benchmarks/confidence.py fits the weights."""

import math
import re
from collections.abc import Iterator

import numpy as np

from yantrik.contracts.memory.reads import Confidence
from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder
from yantrik.models.windows import windows

DEFAULT_THRESHOLD = 0.5

# Logistic weights: a constant, then one for each entry of the evidence.
_WITH_RERANKER = (-2.85, 1.77, 9.04, -1.81, 0.1)
_WITHOUT_RERANKER = (-4.71, 5.01, 8.56, -2.12)

_NOTHING_LEFT = 0.6  # for a hit that lacks no word: about the best similarity that words reach
_WINDOWS_OF_A_PASSAGE = 3
_NAME_OR_NUMBER = re.compile(r"(?<=\s)[A-Z]\w+|\b\w*\d\w*")


def judge(embedder: Embedder, query: Query, hits: list[Hit]) -> Iterator[Confidence]:
    """Yield each hit's evidence and confidence, which is never above that of an earlier hit."""
    ceiling = 1.0 if query.words else 0.0
    for hit in hits:
        evidence = _evidence(embedder, query, hit)
        constant, *weights = _WITHOUT_RERANKER if hit.logit is None else _WITH_RERANKER
        odds = constant + sum(w * x for w, x in zip(weights, evidence.values(), strict=True))
        readable = _is_readable(embedder, hit)
        chance = 1 / (1 + math.exp(-odds)) if readable and not hit.ranked.other_step else 0.0
        ceiling = min(ceiling, round(chance, 3))
        yield {"evidence": evidence, "confidence": ceiling, "readable": readable}


def _is_readable(embedder: Embedder, hit: Hit) -> bool:
    """Return whether the model can read the hit, and the query's words that the hit lacks.

    In "where is my паспорт kept?", the one word that it cannot read is the whole question.
    """
    return hit.ranked.readable and all(map(embedder.literacy.knows_the_script, hit.ranked.lacking))


def _evidence(embedder: Embedder, query: Query, hit: Hit) -> dict[str, float]:
    """Return the inputs of the logistic model.

    A near miss shares the question's subject, so the words that the hit lacks are weighed too.
    """
    lacking, rest = _lacking(query, hit), _NOTHING_LEFT
    if lacking:
        cosine = np.array([embedder.query(" ".join(lacking)) @ hit.window.vector])
        rest = float(embedder.similarity(cosine)[0])
    names = {name.lower() for name in _NAME_OR_NUMBER.findall(query.text)}
    evidence = {
        "meaning": hit.ranked.similarity,
        "meaning of the words it lacks": rest,
        "lacks a name or number": float(not names.isdisjoint(lacking)),
    }
    if hit.logit is not None:
        evidence["reranker"] = hit.logit
    return {name: round(value, 3) for name, value in evidence.items()}


def _lacking(query: Query, hit: Hit) -> list[str]:
    """Return the query's words that are in neither the hit's opening nor its best passage."""
    held = [dict(terms(part)).keys() & query.words.keys() for part in windows(hit.memory.text)]
    passages = (held[0].union(*held[n : n + _WINDOWS_OF_A_PASSAGE]) for n in range(len(held)))
    elsewhere = set[str]().union(*held) - max(passages, key=len)
    far = (word for term, word in query.words.items() if term in elsewhere)
    return list(dict.fromkeys([*hit.ranked.lacking, *far]))
