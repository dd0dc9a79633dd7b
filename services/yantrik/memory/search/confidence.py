"""How likely a hit is to answer the question: a logistic model over a few pieces of evidence."""

import json
import math
import re
from functools import cache

import numpy as np

from yantrik.contracts.memory.reads import Confidence
from yantrik.memory.search.hits import Hit
from yantrik.memory.search.query import Query
from yantrik.memory.text.terms import terms
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder
from yantrik.models.windows import windows

DEFAULT_THRESHOLD = 0.5
WEIGHTS = TRAINED / "confidence.json"  # one set for each mix of evidence, each with a "constant"
JUDGE, RERANKER = "judge", "reranker"

_NOTHING_LEFT = 0.6  # for a hit that lacks no word: about the best similarity that words reach
_WINDOWS_OF_A_PASSAGE = 3
_NAME_OR_NUMBER = re.compile(r"(?<=\s)[A-Z]\w+|\b\w*\d\w*")


def of(embedder: Embedder, query: Query, hit: Hit, verdict: float | None) -> Confidence:
    """`verdict` is the judge's, if it has read the hit."""
    evidence = {"meaning": hit.ranked.similarity}
    if verdict is not None:
        evidence |= {JUDGE: verdict, **_of_lacking_words(embedder, query, hit)}
    if hit.logit is not None:
        evidence[RERANKER] = hit.logit
    weights = _weights()[frozenset(evidence)]
    odds = weights["constant"] + sum(weights[name] * value for name, value in evidence.items())
    readable = _is_readable(embedder, query, hit)
    may_answer = readable and query.words and not hit.ranked.other_step
    return {
        "evidence": {name: round(value, 3) for name, value in evidence.items()},
        "confidence": round(1 / (1 + math.exp(-odds)), 3) if may_answer else 0.0,
        "readable": readable,
    }


@cache
def _weights() -> dict[frozenset[str], dict[str, float]]:
    return {frozenset(one) - {"constant"}: one for one in json.loads(WEIGHTS.read_bytes())}


def _is_readable(embedder: Embedder, query: Query, hit: Hit) -> bool:
    """Return whether the models can read the hit, and the query's words that the hit lacks.

    In "where is my паспорт kept?", the one word that an English model cannot read is the question.
    """
    lacking = () if embedder.is_bridged(query.vector) else hit.ranked.lacking
    return hit.ranked.readable and all(map(embedder.literacy.knows_the_script, lacking))


def _of_lacking_words(embedder: Embedder, query: Query, hit: Hit) -> dict[str, float]:
    """A near miss shares the question's subject, so the words that the hit lacks are weighed."""
    lacking, rest = _lacking(query, hit), _NOTHING_LEFT
    if lacking:
        cosine = np.array([embedder.own_vector(" ".join(lacking)) @ hit.window.vector])
        rest = float(embedder.similarity(cosine)[0])
    names = {name.lower() for name in _NAME_OR_NUMBER.findall(query.text)}
    return {
        "meaning of the words it lacks": rest,
        "lacks a name or number": float(not names.isdisjoint(lacking)),
    }


def _lacking(query: Query, hit: Hit) -> list[str]:
    """Return the query's words that are in neither the hit's opening nor its best passage."""
    held = [dict(terms(part)).keys() & query.words.keys() for part in windows(hit.memory.text)]
    passages = (held[0].union(*held[n : n + _WINDOWS_OF_A_PASSAGE]) for n in range(len(held)))
    elsewhere = set[str]().union(*held) - max(passages, key=len)
    far = (word for term, word in query.words.items() if term in elsewhere)
    return list(dict.fromkeys([*hit.ranked.lacking, *far]))
