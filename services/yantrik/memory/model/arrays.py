"""Small numpy helpers that the indexes share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Floats = NDArray[np.float32]

NOWHERE = -1  # stands for "no row"

_SAMPLE_STEP = 64


class GrowingArray:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, dtype: DTypeLike, width: tuple[int, ...] = (), room: int = 0) -> None:
        self._data: NDArray[Any] = np.empty((_with_headroom(room), *width), dtype)
        self.values = self._data[:0]

    def extend(self, more: Any) -> None:
        start, end = len(self.values), len(self.values) + len(more)
        if end > len(self._data):
            self._data = np.empty((_with_headroom(end), *self._data.shape[1:]), self._data.dtype)
            self._data[:start] = self.values
        self._data[start:end] = more
        self.values = self._data[:end]


def _with_headroom(rows: int) -> int:
    return rows + rows // 2 + 64  # untouched pages cost no RAM


def union(parts: Sequence[NDArray[Any]]) -> Rows:
    """Return the distinct values in ascending order. Quicker than np.unique for a few hundred."""
    merged = np.sort(np.concatenate(parts)).astype(np.intp, copy=False)
    first = np.ones(len(merged), np.bool_)
    first[1:] = merged[1:] != merged[:-1]
    return merged[first]


def top(scores: NDArray[Any], count: int) -> Rows:
    """Return the indices of the highest scores, best first. Among equals, the last comes first."""
    places = np.arange(len(scores)) if len(scores) <= count else _finalists(scores, count)
    order = np.argsort(scores[places], kind="stable")[::-1]
    return places[order[:count]]


def _finalists(scores: NDArray[Any], count: int) -> Rows:
    """Return a few more indices than needed, using a sample to find the cutoff quickly."""
    sample = np.sort(scores[::_SAMPLE_STEP])
    cutoff = sample[-min(3 * count // (2 * _SAMPLE_STEP) + 4, len(sample))]
    places = np.flatnonzero(scores >= cutoff)
    if len(places) < count:
        cutoff = np.partition(scores, -count)[-count]
        places = np.flatnonzero(scores >= cutoff)
    tied = scores[places] == cutoff
    return np.concatenate([places[tied][-count:], places[~tied]])
