"""Search by meaning: int8 vectors, with a one-bit sketch of each to shortlist in large stores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.model.arrays import Floats, GrowingArray, Mask, Rows, top, union

EXACT_UP_TO = 4096  # this many memories are compared exactly; more are shortlisted first
_SHORTLIST = 768  # and one more for every thousand rows
_BLOCK = 65536  # slots a pass, to stay in the CPU's cache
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
    """Return the stored form: for each window, a float32 scale and int8 codes."""
    packed = np.empty(len(vectors), _layout(vectors.shape[1]))
    packed["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
    packed["codes"] = np.rint(vectors / packed["scale"][:, None])
    return packed.tobytes()


class VectorIndex:
    """Each window of each memory has a slot. `_owners` gives the memory's row for each slot."""

    def __init__(self, dimensions: int, room: int) -> None:
        self._layout = _layout(dimensions)
        self._codes = GrowingArray(np.int8, (dimensions,), room)
        self._scales = GrowingArray(np.float32, room=room)
        self._owners = GrowingArray(np.int32, room=room)
        self._first_slot = GrowingArray(np.int32, room=room)  # by row, like the next
        self._windows = GrowingArray(np.int16, room=room)
        self._sketch = [GrowingArray(np.uint64, room=room) for _ in range(-(-dimensions // 64))]
        self._centre = np.zeros(dimensions, np.float32)
        self._centred_at = 0
        self._aligned = True  # every slot's number is its memory's row, which saves a lookup
        self._room = room
        self._counted = min(int(dimensions * _COUNTED_SHARE), _MAX_COUNTED)

    def grow(self, count: int) -> None:
        """Make room for new memories."""
        self._first_slot.extend(np.zeros(count))
        self._windows.extend(np.zeros(count))

    def put(self, rows: Rows, blobs: Sequence[bytes]) -> None:
        start = len(self._owners.values)
        packed = np.frombuffer(b"".join(blobs), self._layout)
        windows = np.fromiter(map(len, blobs), np.intp, len(blobs)) // self._layout.itemsize
        self._first_slot.values[rows] = start + np.cumsum(windows) - windows
        self._windows.values[rows] = windows
        self._owners.extend(np.repeat(rows, windows))
        added = self._owners.values[start:]
        self._aligned &= np.array_equal(added, np.arange(start, start + len(added)))
        self._scales.extend(packed["scale"])
        self._codes.extend(packed["codes"])
        self._sketch_from(start)

    def replace(self, rows: Rows, blobs: Sequence[bytes]) -> None:
        for row in rows.tolist():
            self.remove(row)
        self.put(rows, blobs)

    def remove(self, row: int) -> None:
        slots = self._slots(np.array([row]))
        for column in (self._codes, self._scales, *self._sketch):
            column.values[slots] = 0
        self._windows.values[row] = 0

    @property
    def embedded(self) -> Mask:
        return self._windows.values > 0

    def passages(self, row: int) -> Floats | None:
        """Return the vector of each of a memory's windows, or None if it has none yet."""
        first, count = self._first_slot.values.item(row), self._windows.values.item(row)
        return self._decode(slice(first, first + count)) if count else None

    def cosines(self, query: Floats, rows: Rows) -> Floats:
        """Return each memory's best cosine with the query over its windows; NaN if it has none."""
        windows = self._windows.values[rows].astype(np.intp)
        if len(windows) and (windows == 1).all():
            return self._dot(query, self._first_slot.values[rows])
        result = np.full(len(rows), np.nan, np.float32)
        if windows.any():
            starts = (np.cumsum(windows) - windows)[windows > 0]
            result[windows > 0] = np.maximum.reduceat(self._dot(query, self._slots(rows)), starts)
        return result

    def best_window(self, query: Floats, row: int) -> Window:
        first, count = self._first_slot.values.item(row), self._windows.values.item(row)
        if not count:
            return Window(0, np.zeros_like(query))
        windows = self._decode(slice(first, first + count))
        best = int((windows @ query).argmax())
        return Window(best, windows[best])

    def nearest(self, query: Floats, visible: Mask, count: int) -> Rows:
        """Return the visible memories closest to the query, best first."""
        population = int(np.count_nonzero(visible))
        if population <= EXACT_UP_TO:
            candidates = np.flatnonzero(visible & self.embedded)
        else:
            wanted = max(_SHORTLIST + population // 1000, 8 * count)
            candidates = self._shortlist(query, visible, wanted)
        return candidates[top(self.cosines(query, candidates), count)]

    def _shortlist(self, query: Floats, visible: Mask, count: int) -> Rows:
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
            aligned = self._aligned and len(owners) == len(visible)
            agreement *= visible if aligned else visible[owners]
        slots = top(agreement, count)
        return union([owners[slots[agreement[slots] > 0]]])

    def _sketch_from(self, start: int) -> None:
        total = len(self._owners.values)
        # Signs tell most when taken about the mean, which is renewed as the store grows tenfold.
        if total >= max(10 * self._centred_at, _CENTRE_SAMPLE):
            self._centre = self._decode(np.arange(0, total, total // _CENTRE_SAMPLE)).mean(axis=0)
            self._centred_at, start = max(total, self._room), 0
            self._sketch = [GrowingArray(np.uint64, room=self._centred_at) for _ in self._sketch]
        for first in range(start, total, _DECODE_BLOCK):
            words = self._pack(self._decode(slice(first, first + _DECODE_BLOCK)) > self._centre)
            for column, values in zip(self._sketch, words.T, strict=True):
                column.extend(values)

    def _pack(self, signs: Mask) -> NDArray[np.uint64]:
        packed = np.zeros((len(signs), 8 * len(self._sketch)), np.uint8)
        bits = np.packbits(signs, axis=1)
        packed[:, : bits.shape[1]] = bits
        return packed.view(np.uint64)

    def _slots(self, rows: Rows) -> Rows:
        windows = self._windows.values[rows].astype(np.intp)
        shifts = self._first_slot.values[rows] - (np.cumsum(windows) - windows)
        slots: Rows = np.repeat(shifts, windows) + np.arange(windows.sum())
        return slots

    def _dot(self, query: Floats, slots: Rows) -> Floats:
        blocks = (
            slots[start : start + _DECODE_BLOCK] for start in range(0, len(slots), _DECODE_BLOCK)
        )
        sums = [
            self._codes.values.take(block, axis=0).astype(np.float32) @ query for block in blocks
        ]
        cosines: Floats = np.concatenate(sums) * self._scales.values[slots]
        return cosines

    def _decode(self, slots: Any) -> Floats:
        vectors: Floats = self._codes.values[slots] * self._scales.values[slots][:, None]
        return vectors
