"""Similarity by shared terms, for languages that the embedder cannot read."""

import math
from collections.abc import Collection, Iterable


def overlap(one: Collection[str], other: Collection[str]) -> float:
    """Return the cosine of two sets of terms, from 0 to 1.

    A term counts by its length, since in any language the short words say the least:
    "где мой паспорт" has 0.61 with "паспорт лежит в сейфе", and 0.19 with "мой кот спит".
    """
    return _weight(set(one).intersection(other)) / math.sqrt(_weight(one) * _weight(other) or 1)


def _weight(terms: Iterable[str]) -> int:
    return sum(len(term) ** 2 for term in terms)
