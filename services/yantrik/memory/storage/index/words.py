"""Search by words: BM25 over an inverted index that grows in place."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.model.arrays import Floats, GrowingArray, Mask, Rows, top
from yantrik.memory.text.terms import term_id

Postings = NDArray[np.uint32]
"""Ascending. Each is a row shifted left, with the term's count there in the low bits."""

_COUNT_BITS = 4
_MAX_COUNT = (1 << _COUNT_BITS) - 1
_STORED = np.dtype([("term", "<u4"), ("count", "u1")])

_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.5  # BM25's b
_LONGEST = 2.5  # times the typical length: a rare word in a long text must still stand out
SEARCH_POSTINGS = 20_000  # and one more for every ten memories
_COMMON_TERM_WEIGHT = 1.5  # more than a term weighs, unless it is repeated many times


def encode(terms: Iterable[str]) -> bytes:
    """Return the stored form: for each distinct term, its hash and its count."""
    counts = Counter(map(term_id, terms))
    return np.array([(t, min(n, _MAX_COUNT)) for t, n in counts.items()], _STORED).tobytes()


def counts_at(postings: Postings, rows: Rows) -> Floats:
    """Return how often a term occurs in each of these memories."""
    if not len(postings):
        return np.zeros(len(rows), np.float32)
    wanted = rows.astype(np.uint32)
    found = postings.take(np.searchsorted(postings, wanted << _COUNT_BITS), mode="clip")
    return np.where(found >> _COUNT_BITS == wanted, found & _MAX_COUNT, 0).astype(np.float32)


def among(postings: Postings, mask: Mask) -> Postings:
    return postings[mask.take(postings >> _COUNT_BITS)]


class WordIndex:
    """Postings read at start sit in one sorted array; later ones in a small list for each term."""

    def __init__(self, room: int) -> None:
        self._lengths = GrowingArray(np.float32, room=room)
        self._loading: list[NDArray[np.uint64]] | None = []
        self._terms = np.empty(0, np.uint32)
        self._starts = np.zeros(1, np.intp)
        self._postings = np.empty(0, np.uint32)
        self._recent: dict[int, array[int]] = {}

    @property
    def lengths(self) -> Floats:
        """How many terms each memory has."""
        return self._lengths.values

    def extend(self, blobs: Sequence[bytes]) -> None:
        stored = np.frombuffer(b"".join(blobs), _STORED)
        sizes = np.fromiter(map(len, blobs), np.intp, len(blobs)) // _STORED.itemsize
        rows = np.repeat(np.arange(len(blobs)), sizes)
        postings = ((rows + len(self.lengths)) << _COUNT_BITS) | stored["count"]
        self._lengths.extend(np.bincount(rows, stored["count"], len(blobs)))
        if self._loading is not None:
            self._loading.append(stored["term"].astype(np.uint64) << 32 | postings.view(np.uint64))
            return
        for term, posting in zip(stored["term"].tolist(), postings.tolist(), strict=True):
            self._recent.setdefault(term, array("I")).append(posting)

    def finish_loading(self) -> None:
        pairs = np.concatenate([np.empty(0, np.uint64), *(self._loading or [])])
        self._loading = None
        pairs.sort()
        self._postings, terms = pairs.view("<u4")[0::2].copy(), pairs.view("<u4")[1::2]
        changes = np.flatnonzero(terms[1:] != terms[:-1]) + 1
        self._starts = np.concatenate([[0], changes, [len(terms)]]) if len(terms) else self._starts
        self._terms = terms[self._starts[:-1]]

    def postings(self, term: str) -> Postings:
        key = term_id(term)
        slot = int(np.searchsorted(self._terms, np.uint32(key)))
        known = slot < len(self._terms) and self._terms[slot] == key
        loaded = self._postings[self._starts[slot] : self._starts[slot + 1] if known else 0]
        if key not in self._recent:
            return loaded
        return np.concatenate([loaded, np.array(self._recent[key], np.uint32)])

    def holding(self, term: str) -> Rows:
        """Return the rows with this term or another of the same hash, including removed ones."""
        return (self.postings(term) >> _COUNT_BITS).astype(np.intp)

    def search(self, terms: Iterable[str], visible: Mask) -> "Bm25":
        """Prepare a query. Its statistics count only visible memories, so as to leak nothing."""
        population = int(np.count_nonzero(visible))
        postings = [self.postings(term) for term in terms]
        if population < len(visible):
            postings = [among(found, visible) for found in postings]
        rarity = [math.log(1 + (population - len(p) + 0.5) / (len(p) + 0.5)) for p in postings]
        step = 1 + population // 4096
        sample = self.lengths[::step][visible[::step]]
        typical = max(float(sample.mean()), 1.0) if len(sample) else 1.0
        shares = np.array(rarity, np.float32) / np.float32(sum(rarity) or 1)
        return Bm25(postings, shares, self.lengths, typical)


@dataclass(frozen=True)
class Bm25:
    """One query's terms. A memory of typical length that holds each of them once scores 1."""

    postings: list[Postings]
    shares: Floats  # each term's part of the query's summed rarity
    lengths: Floats
    typical_length: float

    def scores(self, rows: Rows) -> Floats:
        """Return a matrix of scores, indexed by term and then by memory."""
        counts = np.array([counts_at(found, rows) for found in self.postings], np.float32)
        weights = self._weights(counts.reshape(len(self.postings), len(rows)), rows)
        return weights * self.shares[:, None]

    def best(self, count: int, within: Mask | None = None) -> Rows:
        """Return the top rows. In a large store the commonest terms add score but no candidates."""
        lists = self.postings if within is None else [among(p, within) for p in self.postings]
        totals, spent, common = np.zeros(len(self.lengths), np.float32), 0, []
        for term in np.argsort(-self.shares):
            if spent and spent + len(lists[term]) > SEARCH_POSTINGS + len(totals) // 10:
                common.append(term)
                continue
            rows = (lists[term] >> _COUNT_BITS).astype(np.intp)
            counts = (lists[term] & _MAX_COUNT).astype(np.float32)
            totals[rows] += self._weights(counts, rows) * self.shares[term]
            spent += len(rows)
        matched = np.flatnonzero(totals > 0)
        if common:
            # Only what the common terms could still lift into the top is looked up in them.
            leaders = matched[top(totals[matched], count)]
            reach = _COMMON_TERM_WEIGHT * self.shares[common].sum()
            matched = matched[totals[matched] >= totals[leaders[-1]] - reach]
        for term in common:
            counts = counts_at(lists[term], matched)
            totals[matched] += self._weights(counts, matched) * self.shares[term]
        return matched[top(totals[matched], count)]

    def _weights(self, counts: Floats, rows: Rows) -> Floats:
        relative = np.minimum(self.lengths.take(rows) / self.typical_length, _LONGEST)
        length = relative * _LENGTH_WEIGHT
        damping = _SATURATION * (length + (1 - _LENGTH_WEIGHT))
        weights: Floats = counts * (_SATURATION + 1) / (counts + damping)
        return weights
