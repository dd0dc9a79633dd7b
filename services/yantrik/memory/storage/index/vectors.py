"""Search by meaning: int8 vectors, with a one-bit sketch of each to shortlist in large stores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.model.arrays import Floats, Growing, Mask, Positions, top, union

EXACT_UP_TO = 4096  # this many rows are compared exactly; more are shortlisted first
_SHORTLIST = 768  # and one more for every thousand rows
_BLOCK = 65536  # rows a pass, to stay in the CPU's cache
_DECODE_BLOCK = 256
_COUNTED_SHARE = 0.6
_MAX_COUNTED = 254  # so that a count fits in a byte
_CENTRE_SAMPLE = 1024


class Window(NamedTuple):
    number: int
    vector: Floats


def _layout(dimensions: int) -> np.dtype[Any]:
    return np.dtype([("scale", "<f4"), ("codes", "i1", (dimensions,))])


def encode(vectors: Floats) -> bytes:
    """The stored form: for each window, a float32 scale and int8 codes."""
    packed = np.empty(len(vectors), _layout(vectors.shape[1]))
    packed["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
    packed["codes"] = np.rint(vectors / packed["scale"][:, None])
    return packed.tobytes()


class VectorIndex:
    """A row for each window of each memory. A memory with no vector yet has no row."""

    def __init__(self, dimensions: int, room: int) -> None:
        self._layout = _layout(dimensions)
        self._codes = Growing(np.int8, (dimensions,), room)
        self._scales = Growing(np.float32, room=room)
        self._owners = Growing(np.int32, room=room)
        self._first_row = Growing(np.int32, room=room)  # by position, like the next
        self._windows = Growing(np.int16, room=room)
        self._sketch = [Growing(np.uint64, room=room) for _ in range(-(-dimensions // 64))]
        self._centre = np.zeros(dimensions, np.float32)
        self._centred_at = 0
        self._aligned = True  # each row is the position of its memory, which spares a lookup
        self._room = room
        self._counted = min(int(dimensions * _COUNTED_SHARE), _MAX_COUNTED)

    def grow(self, count: int) -> None:
        """Make room for new memories."""
        self._first_row.extend(np.zeros(count))
        self._windows.extend(np.zeros(count))

    def put(self, positions: Positions, blobs: Sequence[bytes]) -> None:
        start = len(self._owners.values)
        packed = np.frombuffer(b"".join(blobs), self._layout)
        windows = np.fromiter(map(len, blobs), np.intp, len(blobs)) // self._layout.itemsize
        self._first_row.values[positions] = start + np.cumsum(windows) - windows
        self._windows.values[positions] = windows
        self._owners.extend(np.repeat(positions, windows))
        added = self._owners.values[start:]
        self._aligned &= np.array_equal(added, np.arange(start, start + len(added)))
        self._scales.extend(packed["scale"])
        self._codes.extend(packed["codes"])
        self._sketch_from(start)

    def remove(self, position: int) -> None:
        rows = self._rows(np.array([position]))
        for column in (self._codes, self._scales, *self._sketch):
            column.values[rows] = 0
        self._windows.values[position] = 0

    @property
    def embedded(self) -> Mask:
        return self._windows.values > 0

    def passages(self, position: int) -> Floats | None:
        """The vector of each of a memory's windows; None if it has none yet."""
        first, count = self._first_row.values.item(position), self._windows.values.item(position)
        return self._decode(slice(first, first + count)) if count else None

    def cosines(self, query: Floats, positions: Positions) -> Floats:
        """For each memory, its best window's cosine with the query; NaN if it has no vector."""
        windows = self._windows.values[positions].astype(np.intp)
        if len(windows) and (windows == 1).all():
            return self._dot(query, self._first_row.values[positions])
        result = np.full(len(positions), np.nan, np.float32)
        if windows.any():
            starts = (np.cumsum(windows) - windows)[windows > 0]
            result[windows > 0] = np.maximum.reduceat(
                self._dot(query, self._rows(positions)), starts
            )
        return result

    def best_window(self, query: Floats, position: int) -> Window:
        first, count = self._first_row.values.item(position), self._windows.values.item(position)
        if not count:
            return Window(0, np.zeros_like(query))
        windows = self._decode(slice(first, first + count))
        best = int((windows @ query).argmax())
        return Window(best, windows[best])

    def nearest(self, query: Floats, visible: Mask, count: int) -> Positions:
        """The visible memories closest to the query, best first."""
        population = int(np.count_nonzero(visible))
        if population <= EXACT_UP_TO:
            candidates = np.flatnonzero(visible & self.embedded)
        else:
            candidates = self._shortlist(
                query, visible, max(_SHORTLIST + population // 1000, 8 * count)
            )
        return candidates[top(self.cosines(query, candidates), count)]

    def _shortlist(self, query: Floats, visible: Mask, count: int) -> Positions:
        """Rank by how many signs agree, counting only where the query is far from zero."""
        leaning = query - self._centre
        strong = np.abs(leaning) >= np.sort(np.abs(leaning))[-self._counted]
        opposite, counted = self._pack(np.stack([leaning <= 0, strong]))
        owners = self._owners.values
        agreement = np.ones(len(owners), np.uint8)
        for start in range(0, len(owners), _BLOCK):
            block = slice(start, start + _BLOCK)
            for word, column in enumerate(self._sketch):
                same = column.values[block] ^ opposite[word]
                same &= counted[word]
                agreement[block] += np.bitwise_count(same)
        if not visible.all():
            agreement *= (
                visible if self._aligned and len(owners) == len(visible) else visible[owners]
            )
        rows = top(agreement, count)
        return union([owners[rows[agreement[rows] > 0]]])

    def _sketch_from(self, start: int) -> None:
        total = len(self._owners.values)
        # Signs tell most when taken about the mean, which is renewed as the store grows tenfold.
        if total >= max(10 * self._centred_at, _CENTRE_SAMPLE):
            self._centre = self._decode(np.arange(0, total, total // _CENTRE_SAMPLE)).mean(axis=0)
            self._centred_at, start = max(total, self._room), 0
            self._sketch = [Growing(np.uint64, room=self._centred_at) for _ in self._sketch]
        for first in range(start, total, _DECODE_BLOCK):
            words = self._pack(self._decode(slice(first, first + _DECODE_BLOCK)) > self._centre)
            for column, values in zip(self._sketch, words.T, strict=True):
                column.extend(values)

    def _pack(self, signs: Mask) -> NDArray[np.uint64]:
        packed = np.zeros((len(signs), 8 * len(self._sketch)), np.uint8)
        bits = np.packbits(signs, axis=1)
        packed[:, : bits.shape[1]] = bits
        return packed.view(np.uint64)

    def _rows(self, positions: Positions) -> Positions:
        windows = self._windows.values[positions].astype(np.intp)
        shifts = self._first_row.values[positions] - (np.cumsum(windows) - windows)
        rows: Positions = np.repeat(shifts, windows) + np.arange(windows.sum())
        return rows

    def _dot(self, query: Floats, rows: Positions) -> Floats:
        blocks = (
            rows[start : start + _DECODE_BLOCK] for start in range(0, len(rows), _DECODE_BLOCK)
        )
        sums = [
            self._codes.values.take(block, axis=0).astype(np.float32) @ query for block in blocks
        ]
        cosines: Floats = np.concatenate(sums) * self._scales.values[rows]
        return cosines

    def _decode(self, rows: Any) -> Floats:
        vectors: Floats = self._codes.values[rows] * self._scales.values[rows][:, None]
        return vectors
