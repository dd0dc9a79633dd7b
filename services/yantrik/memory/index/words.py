"""Search by words: BM25 over an inverted index that grows in place."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.index.arrays import Floats, Growing, Mask, Positions
from yantrik.memory.language.terms import term_id

_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.5  # BM25's b

# A posting is a position shifted left, with how often the term occurs there in the low bits.
_COUNT_BITS = 4
_MAX_COUNT = (1 << _COUNT_BITS) - 1
_STORED = np.dtype([("term", "<u4"), ("count", "u1")])


def encode(terms: Iterable[str]) -> bytes:
    """The stored form: for each distinct term, its hash and its count."""
    counts = Counter(map(term_id, terms))
    return np.array([(t, min(n, _MAX_COUNT)) for t, n in counts.items()], _STORED).tobytes()


@dataclass(frozen=True)
class Matches:
    """Where one term occurs among the visible memories."""

    positions: Positions  # ascending
    counts: NDArray[np.uint32]
    rarity: float  # BM25's idf


class WordIndex:
    """Postings read at start sit in one sorted array; later ones in a small list for each term."""

    def __init__(self, room: int) -> None:
        self._lengths = Growing(np.float32, room=room)
        self._loading: list[NDArray[np.uint64]] | None = []
        self._terms = np.empty(0, np.uint32)
        self._starts = np.zeros(1, np.intp)
        self._postings = np.empty(0, np.uint32)
        self._recent: dict[int, array[int]] = {}

    def extend(self, blobs: Sequence[bytes]) -> None:
        stored = np.frombuffer(b"".join(blobs), _STORED)
        sizes = np.fromiter(map(len, blobs), np.intp, len(blobs)) // _STORED.itemsize
        rows = np.repeat(np.arange(len(blobs)), sizes)
        postings = ((rows + len(self._lengths.values)) << _COUNT_BITS) | stored["count"]
        self._lengths.extend(np.bincount(rows, stored["count"], len(blobs)))
        if self._loading is not None:
            self._loading.append(
                stored["term"].astype(np.uint64) << 32 | postings.astype(np.uint64)
            )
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

    def find(self, term: str, visible: Mask, population: int) -> Matches:
        """Rarity counts visible memories only, so that a score tells nothing of hidden ones."""
        postings = self._postings_of(term_id(term))
        positions = (postings >> _COUNT_BITS).astype(np.intp)
        if population < len(visible):
            keep = visible.take(positions)
            postings, positions = postings[keep], positions[keep]
        rarity = math.log(1 + (population - len(positions) + 0.5) / (len(positions) + 0.5))
        return Matches(positions, postings & np.uint32(_MAX_COUNT), rarity)

    def weights(self, positions: Positions, counts: NDArray[np.uint32], typical: float) -> Floats:
        """BM25's term weight: 1 for one occurrence in a memory of typical length."""
        times = counts.astype(np.float32)
        length = self._lengths.values.take(positions) * np.float32(_LENGTH_WEIGHT / typical)
        weights: Floats = (
            times * (_SATURATION + 1) / (times + _SATURATION * (length + (1 - _LENGTH_WEIGHT)))
        )
        return weights

    def typical_length(self, visible: Mask) -> float:
        step = 1 + np.count_nonzero(visible) // 4096
        lengths = self._lengths.values[::step][visible[::step]]
        return max(float(lengths.mean()), 1.0) if len(lengths) else 1.0

    def _postings_of(self, term: int) -> NDArray[np.uint32]:
        slot = int(np.searchsorted(self._terms, np.uint32(term)))
        known = slot < len(self._terms) and self._terms[slot] == term
        loaded = self._postings[self._starts[slot] : self._starts[slot + 1] if known else 0]
        if term not in self._recent:
            return loaded
        return np.concatenate([loaded, np.array(self._recent[term], np.uint32)])
