"""Small numpy helpers that the indexes share."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
Floats = NDArray[np.float32]

_SAMPLE_STEP = 64


class Growing:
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


def top(scores: NDArray[Any], count: int) -> Positions:
    """The places of the highest scores, best first; among equals, the latest."""
    if len(scores) <= count:
        places = np.arange(len(scores))
    else:
        cutoff = _cutoff(scores, count)
        above, equal = np.flatnonzero(scores > cutoff), np.flatnonzero(scores == cutoff)
        places = np.concatenate([equal[-count:], above])
    order = np.argsort(scores[places], kind="stable")[::-1]
    return places[order[:count]]


def _cutoff(scores: NDArray[Any], count: int) -> Any:
    """A score that at least `count` reach. A sample finds one far quicker than a full selection."""
    sample = np.sort(scores[::_SAMPLE_STEP])
    guess = sample[-min(2 * count // _SAMPLE_STEP + 8, len(sample))]
    if np.count_nonzero(scores >= guess) >= count:
        return guess
    return np.partition(scores, -count)[-count]
